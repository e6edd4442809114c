// The promise, checked against the exchange's ledger and books: each order that reached the exchange is known to the
// gateway, none reached it twice, and each request has one answer, which is true.
#pragma once

#include "tests/gateway/simulation/rig/world.hpp"

namespace ordergate::simulation {

// Mends the world, and lets all that is under way come to its end.
void come_to_rest(World& world);
// Does that, and returns a line for each breach.
std::string audit(World& world);

}  // namespace ordergate::simulation
