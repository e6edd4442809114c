// How TAIFEX spells an order in two contracts at once. This is text alone: it knows no instrument, and allocates
// nothing. docs/combinations.md lists the forms.
#pragma once

#include "core/base/order_terms.hpp"

namespace ordergate {

enum class CombinationKind : std::uint8_t { None, Calendar, PriceSpread, Straddle, Strangle, Conversion };

// Both legs are on the order's side, and its price is their sum. In the other kinds the first leg is on the other
// side, and the price is the second leg's less the first's.
constexpr bool adds_legs(CombinationKind kind) noexcept {
  return kind == CombinationKind::Straddle || kind == CombinationKind::Strangle;
}

constexpr std::array<Side, 2> leg_sides(CombinationKind kind, Side side) noexcept {
  const Side other = side == Side::Buy ? Side::Sell : Side::Buy;
  return {adds_legs(kind) ? side : other, side};
}

using LegPrices = std::array<Price, 2>;

constexpr Price combined_price(CombinationKind kind, const LegPrices& legs) noexcept {
  return Price::from_millionths(legs[1].millionths + (adds_legs(kind) ? legs[0].millionths : -legs[0].millionths));
}

using LegSymbol = FixedText<15>;

struct Combination {
  CombinationKind kind{};
  std::array<LegSymbol, 2> legs;
};

// Only for the exchange's own spelling.
std::optional<Combination> parse_combination(std::string_view symbol) noexcept;
// The legs must be those of such a combination.
Symbol spelling_of(CombinationKind kind, std::string_view first, std::string_view second) noexcept;

// Whether the text begins like a combination: with a contract, and then a separator.
bool looks_like_combination(std::string_view text) noexcept;
// What was probably meant, with the legs as typed. It forgives lower case, spaces, and a second leg in full.
std::optional<Combination> guess_combination(std::string_view text) noexcept;
// Whether the exchange wants the legs the other way round. For two products the symbols can't tell, so it is false.
bool has_legs_reversed(const Combination& combination) noexcept;
// Whether the first contract's delivery month is the later. The year has one digit, so they are taken to lie within
// five years.
bool has_later_month(std::string_view first, std::string_view second) noexcept;

}  // namespace ordergate
