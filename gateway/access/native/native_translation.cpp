#include "gateway/access/native/native_translation.hpp"

namespace ordergate::gateway {

std::array<native::LegFill, 2> leg_fills_in(const out::Report& report) noexcept {
  const auto combination = parse_combination(report.symbol.view());
  if (!combination) return {};
  const std::array sides = leg_sides(combination->kind, report.terms.side);
  const LegPrices& prices = report.event.leg_prices;
  return {{{prices[0], combination->legs[0], sides[0]}, {prices[1], combination->legs[1], sides[1]}}};
}

void add_times_and_user(native::Report& message, const out::Report& report, const oms::Directory& directory) noexcept {
  message.time = report.time;
  message.exchange_time = report.exchange_time;
  message.fix_client_order_id = report.fix_cl_ord_id;
  if (report.audience.order_user != oms::kNobody) message.user.assign(directory[report.audience.order_user].name);
}

}  // namespace ordergate::gateway
