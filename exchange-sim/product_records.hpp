// The contents of TAIFEX's product files for one system: ASCII records without line ends, in which numbers are padded
// with zeros and text with spaces. The layouts are those that libfon9 reads; no real file has been seen.
#pragma once

#include <span>

#include "exchange-sim/instrument.hpp"

namespace ordergate::sim {

// All are empty if the system lists nothing.
struct ProductRecords {
  std::string p08;  // the contracts
  std::string p09;  // their products
  std::string p11;  // their daily limits
};

// Whether its numbers fit their fields. It is true of a symbol that is too long to be listed at all.
bool fits_product_files(const Instrument& instrument) noexcept;

// Every instrument must fit.
ProductRecords product_records(std::span<const Instrument> instruments, Market market, TradingSession session,
                               Date trade_date);

}  // namespace ordergate::sim
