// One row of the audit: something that happened, whom it concerns, and the words for it.
#pragma once

#include <functional>
#include <string>

#include "core/base/ids.hpp"
#include "core/base/order_number.hpp"
#include "core/base/time.hpp"

namespace ordergate::analyser {

struct Happening {
  std::string_view kind;
  std::string text;
  WallTime time;  // zero for that of the record before it
  WallTime exchange_time;
  TradeDate trade_date{};
  AccountId account{};
  std::string user;        // who did it, or whose order it happened to
  std::string about_user;  // the other one, if a user did it to another
  std::string symbol;
  bool is_product = false;  // the symbol is a product's code
  OrderNumber order_number;
  // Like a halt or a limit, it holds for every account, user or symbol that it doesn't narrow down.
  bool governs = false;
};

using Tell = std::function<void(const Happening&)>;

}  // namespace ordergate::analyser
