#include "gateway/access/native/native_translation.hpp"

namespace ordergate::gateway {

std::array<native::LegFill, 2> leg_fills_in(const out::Report& report) noexcept {
  const auto combination = parse_combination(report.symbol.view());
  if (!combination) return {};
  const std::array sides = leg_sides(combination->kind, report.terms.side);
  const LegPrices& prices = report.event.leg_prices;
  return {{{prices[0], combination->legs[0], sides[0]}, {prices[1], combination->legs[1], sides[1]}}};
}

}  // namespace ordergate::gateway
