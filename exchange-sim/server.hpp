// Puts an Exchange on its TCP ports, on one thread that sleeps whenever there is nothing to do.
#pragma once

#include "exchange-sim/config.hpp"

namespace ordergate::sim {

// Prints `ready` and then the exchange's notices on standard output. Returns on SIGINT or SIGTERM.
// Throws if it can't listen, or can't write the ledger or the trades file.
void serve(const Config& config);

}  // namespace ordergate::sim
