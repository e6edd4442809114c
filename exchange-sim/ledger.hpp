// The ledger: one CSV row for each request that reached the exchange, as a witness from outside the gateway.
#pragma once

#include <span>
#include <string>

#include "core/protocol/tmp/messages.hpp"
#include "exchange-sim/combination.hpp"
#include "exchange-sim/config.hpp"
#include "exchange-sim/csv_file.hpp"

namespace ordergate::sim {

struct LedgerRow {
  WallTime time;
  tmp::Request request;                    // its header names the line
  const Instrument* instrument = nullptr;  // null if the symbol is unknown
  bool accepted = false;
  std::uint8_t status = 0;                   // of the reply
  Qty filled;                                // on entry
  const Combination* combination = nullptr;  // if the symbol names one; `instrument` is then its terms
};

class LedgerFile {
 public:
  // Appends to the file. Throws if it can't, or if the file holds something else than a ledger.
  explicit LedgerFile(const std::string& path);

  // The rows are in the file when this returns. Throws otherwise: a ledger with holes would be a false witness.
  void append(std::span<const LedgerRow> rows);

 private:
  CsvFile file_;
};

}  // namespace ordergate::sim
