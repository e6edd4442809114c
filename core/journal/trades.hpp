// What a fill traded, contract by contract. A combination's fill is a trade in each of its legs.
#pragma once

#include "core/journal/records.hpp"

namespace ordergate::journal {

struct Trade {
  std::string_view symbol;
  Side side{};
  std::optional<Price> price;  // a leg has none if the exchange's report didn't fit the order
  std::uint8_t leg = 0;        // 1 or 2; zero unless the order is a combination
};

// `symbol`, `side` and `request_flags` are those of the Request that made the order.
template <class Visit>
void for_each_trade(const Event& fill, std::string_view symbol, Side side, std::uint8_t request_flags, Visit visit) {
  const auto combination = (request_flags & Request::kCombination) != 0 ? parse_combination(symbol) : std::nullopt;
  if (!combination) return visit(Trade{symbol, side, fill.outcome.fill_price});
  const std::array sides = leg_sides(combination->kind, side);
  for (std::size_t i = 0; i < sides.size(); ++i) {
    const auto price = (fill.flags & Event::kHasLegs) != 0 ? std::optional(fill.leg_prices[i]) : std::nullopt;
    visit(Trade{combination->legs[i].view(), sides[i], price, static_cast<std::uint8_t>(i + 1)});
  }
}

}  // namespace ordergate::journal
