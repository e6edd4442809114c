// One thing that happened to a request or an order, as it was decided. The order book changes only by applying
// outcomes, and the log holds these same bytes, so recovery repeats the day without deciding anything again.
#pragma once

#include "core/base/order_number.hpp"
#include "core/base/order_state.hpp"
#include "core/base/order_terms.hpp"
#include "core/base/reject.hpp"

namespace ordergate::oms {

struct Outcome {
  static constexpr std::uint8_t kAnswer = 1;      // the one final outcome of `request`
  static constexpr std::uint8_t kReinstated = 2;  // the exchange has an order that the gateway had written off

  Price price;  // the order's, after the event; likewise open, filled, state, price_type and time_in_force
  Price fill_price;
  Serial request{};  // for an event that nobody asked for, the order's own
  Serial order{};    // zero if the request made or found no order
  Qty before;        // open at the exchange just before; zero unless the exchange filled or removed lots
  Qty fill_qty;
  Qty removed_qty;
  Qty open;
  Qty filled;
  RejectCode reject = RejectCode::None;
  std::uint16_t exchange_status = 0;
  OrderNumber order_number;
  EventKind kind{};
  OrderState state{};
  std::uint8_t flags = 0;
  PriceType price_type{};
  TimeInForce time_in_force{};

  bool answers() const noexcept { return (flags & kAnswer) != 0; }
  bool reinstates() const noexcept { return (flags & kReinstated) != 0; }
  // Whether it ends an order that was sent, on the gateway's own conclusion rather than on a report of the exchange.
  bool writes_off() const noexcept {
    return removed_qty && (kind == EventKind::Expired || reject == RejectCode::NeverArrived);
  }
};
static_assert(sizeof(Outcome) == 48);

}  // namespace ordergate::oms
