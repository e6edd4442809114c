// A trade as either record has it, reduced to what both can be expected to have.
#pragma once

#include "core/base/order_number.hpp"
#include "core/base/order_terms.hpp"

namespace ordergate::analyser {

struct TradeLine {
  TradeDate trade_date{};    // zero if its record has none
  OrderNumber order_number;  // likewise empty
  AccountId account{};
  FixedText<40> symbol;  // in capitals
  Side side{};
  std::optional<Price> price;
  std::int64_t lots = 0;
  int file_line = 0;  // zero for one of ours
};

}  // namespace ordergate::analyser
