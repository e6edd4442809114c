// Everything that the exchange lists, read from the sections `instruments`, `contracts` and `products`.
#pragma once

#include <vector>

#include "exchange-sim/instrument.hpp"

namespace ordergate::sim {

// With `for_files`, every instrument gets a Pseq, and its numbers must fit the product files.
// Throws with the file, the line and the key.
std::vector<Instrument> read_instrument_list(const Setting& root, const Calendar& calendar, Date today, bool for_files);

}  // namespace ordergate::sim
