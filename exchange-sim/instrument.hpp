// What the exchange knows of one contract: its prices, its sizes and when it trades.
#pragma once

#include <optional>
#include <string>

#include "exchange-sim/calendar.hpp"
#include "exchange-sim/systems.hpp"
#include "exchange-sim/tick_ladder.hpp"

namespace ordergate::sim {

// With hours for neither session, a product is always open. With hours for one, it doesn't trade in the other.
struct ProductHours {
  BySession<std::optional<Hours>> sessions;
  std::optional<TimeOfDay> last_day_close;  // the day session's usual close, unless another is given
};

// Prices are as on the wire: times 10^decimals.
struct Instrument {
  std::string symbol;
  Market market = Market::Futures;
  std::uint16_t pseq = 0;  // its numeric symbol; 0 if it has none
  char kind = 'I';         // P08's letter for what it is based on
  int decimals = 0;
  TickLadder ticks;
  std::int32_t reference_price = 0;
  std::int32_t limit_down = 0;
  std::int32_t limit_up = 0;
  std::int64_t protection_ticks = 0;   // how far a protected market order may go past its own side's best price
  bool takes_protected_market = true;  // an option combination does not
  std::int64_t multiplier = 1;
  std::uint16_t largest_order = UINT16_MAX;         // in lots
  std::uint16_t largest_market_order = UINT16_MAX;  // never above largest_order
  ProductHours hours;
  std::optional<Date> last_day;  // with it, hours.last_day_close is set
};

}  // namespace ordergate::sim
