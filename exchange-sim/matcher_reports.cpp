// Writes out one of the matcher's events as the report that goes on a line, and makes an ack again from its order.
#include <utility>

#include "exchange-sim/leg_prices.hpp"
#include "exchange-sim/matcher.hpp"

namespace ordergate::sim {
namespace {

// LastPx is left zero, so that a client which reads it instead of the legs is found out.
void describe_combination(tmp::Report& report, const Combination& combination, bool buys) noexcept {
  report.symbol = tmp::text_symbol(combination.terms.symbol);
  if (report.last_qty == 0) return;
  report.leg_px = leg_prices(combination, std::exchange(report.last_px, 0));
  for (std::size_t leg = 0; leg < combination.legs.size(); ++leg) {
    report.leg_side[leg] = tmp::to_wire(combination.buys_leg(leg, buys) ? Side::Buy : Side::Sell);
    report.leg_qty[leg] = report.last_qty;
  }
}

}  // namespace

Event Matcher::plain_ack(std::uint16_t line, OrderIndex index, bool is_short) const noexcept {
  const LineConfig& config = config_.lines[line];
  const Order& order = systems_[config.session][config.market].orders.as_entered(index);
  const tmp::MessageType full = order.long_symbol ? tmp::MessageType::R32 : tmp::MessageType::R02;
  return {.user_define = order.user_define,
          .time = order.entered,
          .order = index,
          .ord_id = order.ord_id,
          .uniq_id = order.uniq_id,
          .price = order.price,
          .qty = order.qty,
          .leaves = order.qty,
          .before = order.qty,
          .line = line,
          .message_type = is_short ? tmp::MessageType::R22 : full,
          .exec_type = tmp::ExecType::New,
          .pri_type = order.pri_type,
          .time_in_force = order.time_in_force};
}

tmp::Report Matcher::report_of(const Event& event) const noexcept {
  const Order& order = order_of(event);
  const Listing& listing = listings_[order.instrument];
  tmp::Report report{{.ord_id = event.ord_id,
                      .price = event.price,
                      .ivac_no = order.ivac_no,
                      .cm_id = order.cm_id,
                      .fcm_id = order.fcm_id,
                      .qty = event.qty.lots,
                      .exec_type = event.exec_type,
                      .ord_no = order.ord_no,
                      .user_define = event.user_define,
                      .long_symbol = order.long_symbol,
                      .symbol_type = order.symbol_type,
                      .symbol = order.symbol_type == tmp::SymbolType::Numeric ? listing.numeric : listing.text,
                      .ivac_flag = order.ivac_flag,
                      .side = order.side,
                      .pri_type = event.pri_type,
                      .time_in_force = event.time_in_force,
                      .pos_eff = order.pos_eff},
                     {.msg_time = event.time, .message_type = event.message_type, .status_code = event.status},
                     event.last_px,
                     event.px_sub_total,
                     event.last_qty.lots,
                     event.filled.lots,
                     event.leaves.lots,
                     event.before.lots,
                     order.entered,
                     event.time,
                     event.uniq_id};
  if (const Combination* combination = combination_of(order)) describe_combination(report, *combination, order.buys());
  return report;
}

}  // namespace ordergate::sim
