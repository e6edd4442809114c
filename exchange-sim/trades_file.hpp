// The trades file: one CSV row for each side of each trade. Unlike the ledger it has the resting side, so positions
// can be added up from it. A combination's trade is written as one trade in each leg.
#pragma once

#include "exchange-sim/config.hpp"
#include "exchange-sim/csv_file.hpp"
#include "exchange-sim/orders.hpp"

namespace ordergate::sim {

struct TradeRow {
  WallTime time;
  Date trade_date;
  const LineConfig* line = nullptr;  // the one that gets the fill
  const Instrument* instrument = nullptr;
  OrderNumber ord_no;
  std::uint32_t account = 0;
  Side side{};
  std::int32_t price = 0;  // as on the wire
  Qty qty;
  bool resting = false;
};

class TradesFile {
 public:
  // Appends to the file. Throws if it can't, or if the file holds something else than trades.
  explicit TradesFile(const std::string& path);

  // The rows are in the file when this returns. Throws otherwise.
  void append(std::span<const TradeRow> rows);

 private:
  CsvFile file_;
};

// Where the trades go if only the ledger is named. Empty if the ledger is not an ordinary file, or if its folder
// takes no new file.
std::string trades_path_beside(const std::string& ledger);

}  // namespace ordergate::sim
