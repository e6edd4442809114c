#include "exchange-sim/combination.hpp"

#include <algorithm>

#include "exchange-sim/symbols.hpp"

namespace ordergate::sim {
namespace {

using enum CombinationKind;

constexpr std::int64_t kLargestPrice = 214'748;  // TAIFEX's bound on either side of zero, in whole points
constexpr int kMonthsInDecade = 120;

// A weekly product's code ends in its week of the month. A monthly contract ends in the third.
int week_of(const Instrument& contract) noexcept {
  const char last = contract.symbol[kProductCodeBytes - 1];
  return last >= '1' && last <= '5' ? last - '0' : 3;
}

bool ends_before(const Instrument& first, const Instrument& second) {
  // A symbol has only the year's last digit, so the later month is the one that is less than five years ahead.
  const auto months = parse_symbol(second.symbol, 0)->month - parse_symbol(first.symbol, 0)->month;
  if (months != 0) return (months + kMonthsInDecade) % kMonthsInDecade < kMonthsInDecade / 2;
  if (first.last_day && second.last_day) return *first.last_day < *second.last_day;
  return week_of(first) < week_of(second);
}

bool can_combine(CombinationKind kind, const std::array<Leg, 2>& legs) {
  const Market market = kind == FuturesCalendar ? Market::Futures : Market::Options;
  for (const Leg& leg : legs) {
    if (leg.instrument->market != market || leg.lowest_price() > leg.instrument->limit_up) return false;
  }
  if (legs[0].instrument->decimals != legs[1].instrument->decimals) return false;
  return (kind != FuturesCalendar && kind != OptionCalendar) || ends_before(*legs[0].instrument, *legs[1].instrument);
}

// False if no price is left between the limits.
bool set_prices(Combination& combination) {
  const auto& [first, second] = combination.legs;
  Instrument& terms = combination.terms;
  const std::int32_t tick = std::min(first.instrument->ticks.finest_tick(), second.instrument->ticks.finest_tick());
  terms.ticks = TickLadder(std::vector{TickLadder::Step{.tick = tick}});

  const std::int64_t first_lowest = first.lowest_price();
  const std::int64_t first_highest = first.instrument->limit_up;
  const std::int64_t lowest = second.lowest_price() + (combination.is_sum ? first_lowest : -first_highest);
  const std::int64_t highest = second.instrument->limit_up + (combination.is_sum ? first_highest : -first_lowest);
  const std::int64_t point = Price::kOne / Price::from_scaled(1, terms.decimals).millionths;
  const std::int64_t bound = std::min<std::int64_t>(kLargestPrice * point, INT32_MAX);
  const std::int64_t limit_down = terms.ticks.round_up(std::max(lowest, -bound));
  const std::int64_t limit_up = terms.ticks.round_down(std::min(highest, bound));
  if (limit_down > limit_up) return false;
  terms.limit_down = static_cast<std::int32_t>(limit_down);
  terms.limit_up = static_cast<std::int32_t>(limit_up);
  return true;
}

}  // namespace

std::int64_t Leg::lowest_price() const noexcept {
  return instrument->ticks.round_up(std::max(instrument->limit_down, 1));
}

std::optional<Combination> combine(std::string_view symbol, CombinationKind kind, const std::array<Leg, 2>& legs) {
  if (!can_combine(kind, legs)) return std::nullopt;
  const Instrument& first = *legs[0].instrument;
  const Instrument& second = *legs[1].instrument;
  Combination combination{
      .terms = {.symbol = std::string(symbol),
                .market = first.market,
                .decimals = first.decimals,
                .protection_ticks = std::min(first.protection_ticks, second.protection_ticks),
                .takes_protected_market = first.market == Market::Futures,
                .largest_order = std::min(first.largest_order, second.largest_order),
                .largest_market_order = std::min(first.largest_market_order, second.largest_market_order)},
      .legs = legs,
      .is_sum = kind == Straddle || kind == Strangle};
  if (!set_prices(combination)) return std::nullopt;
  return combination;
}

}  // namespace ordergate::sim
