// An entry of the `contracts` section: the monthly contracts of one product that are listed on a given date, with
// TAIFEX's symbols, last days and daily limits.
#pragma once

#include "exchange-sim/products.hpp"

namespace ordergate::sim {

// Nearest month first. Throws with the file, the line and the key.
std::vector<Instrument> list_contracts(const std::string& product, const Setting& item, const Products& products,
                                       const Calendar& calendar, Date today);

}  // namespace ordergate::sim
