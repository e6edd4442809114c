#include "core/oms/life_cycle.hpp"

namespace ordergate::oms {
namespace {

// Judged by quantities, not by status. A plain ack may give zero as the lots before it.
bool moves_lots(const Execution& report) noexcept {
  if (report.kind == EventKind::Rejected || report.kind == EventKind::Status) return false;
  return report.fill_qty || report.before > report.leaves;
}

// Whether a report that moves lots can be true of the order, if `open` of its lots are open.
bool lots_fit(const Book& book, const Order& order, const Execution& report, Qty open) noexcept {
  if (report.before > order.terms.qty || report.leaves.lots + report.fill_qty.lots > report.before.lots) return false;
  return book.has_applied(order, report.before) || report.before - report.leaves <= open;
}

// The state of an order that the exchange has accepted. It stays open until reports have explained every lot, so
// a cancel's result that overtakes a fill can't finish it.
OrderState accepted_state(Qty open, Qty filled, bool ends_filled) noexcept {
  if (open) return filled ? OrderState::PartlyFilled : OrderState::Working;
  return ends_filled ? OrderState::Filled : OrderState::Cancelled;
}

void take_lots(const Order& order, const Execution& report, Outcome& outcome) noexcept {
  outcome.before = report.before;
  outcome.fill_qty = report.fill_qty;
  outcome.fill_price = report.fill_qty ? report.fill_price : Price{};
  outcome.removed_qty = report.before - report.leaves - report.fill_qty;
  outcome.open -= report.before - report.leaves;
  outcome.filled += report.fill_qty;
  outcome.state =
      accepted_state(outcome.open, outcome.filled, report.leaves ? order.ends_filled : !outcome.removed_qty);
}

// A reprice that nothing awaits is a repeat, or one that the log has lost. Only its short id can tell which.
bool is_latest_reprice(const Order& order, const Change* change, const Execution& report) noexcept {
  if (change != nullptr) return change->origin.serial > order.priced_by;
  return order.priced_by == Serial{} || is_later(report.request, short_id(order.priced_by));
}

void take_price(const Order& order, const Change* change, const Execution& report, Outcome& outcome) noexcept {
  if (report.kind == EventKind::Repriced && is_latest_reprice(order, change, report)) {
    outcome.price = report.price;
    if (change == nullptr || change->kind != RequestKind::Reprice) return;
    outcome.price_type = change->price_type;
    outcome.time_in_force = change->time_in_force;
  } else if (report.kind == EventKind::Accepted && order.terms.price_type == PriceType::ProtectedMarket &&
             order.priced_by == Serial{}) {
    outcome.price = report.price;  // the limit that the exchange gave it
  }
}

// What a report amounts to when no request is waiting for it.
EventKind unasked_kind(const Execution& report, const Outcome& outcome) noexcept {
  if (outcome.fill_qty) return EventKind::Fill;
  if (!outcome.removed_qty) return EventKind::Repriced;
  return report.leaves ? EventKind::Reduced : EventKind::Cancelled;
}

}  // namespace

Outcome as_it_stands(const Order& order, const Change* change, EventKind kind) noexcept {
  return {.price = order.terms.price,
          .request = asker_of(order, change).serial,
          .order = order.origin.serial,
          .open = order.open,
          .filled = order.filled,
          .order_number = order.number,
          .kind = kind,
          .state = order.state,
          .price_type = order.terms.price_type,
          .time_in_force = order.terms.time_in_force};
}

std::optional<Outcome> implied_acceptance(const Order& order, const Execution& report) noexcept {
  if (!order.unanswered() || report.kind == EventKind::Accepted || report.kind == EventKind::Rejected) {
    return std::nullopt;
  }
  Outcome outcome = as_it_stands(order, nullptr, EventKind::Accepted);
  outcome.state = OrderState::Working;
  outcome.flags = Outcome::kAnswer;
  return outcome;
}

bool contradicts(const Book& book, const Order& order, const Execution& report) noexcept {
  if (!moves_lots(report)) return report.kind == EventKind::Accepted && order.state == OrderState::Rejected;
  return !lots_fit(book, order, report, order.open);
}

std::optional<Outcome> reinstatement(const Book& book, const Order& order, const Execution& report) noexcept {
  if (!order.written_off) return std::nullopt;
  const bool first_ack = report.kind == EventKind::Accepted && order.state == OrderState::Rejected;
  const bool new_fill = moves_lots(report) && report.fill_qty && !book.has_applied(order, report.before);
  if (!first_ack && !new_fill) return std::nullopt;
  if (moves_lots(report) && !lots_fit(book, order, report, order.written_off)) return std::nullopt;
  Outcome outcome = as_it_stands(order, nullptr, EventKind::Accepted);
  outcome.open = order.written_off;
  outcome.state = accepted_state(outcome.open, outcome.filled, false);
  outcome.flags = Outcome::kReinstated;
  return outcome;
}

std::optional<Outcome> on_execution(const Book& book, const Order& order, const Change* change,
                                    const Execution& report) noexcept {
  if (report.kind == EventKind::Rejected) {
    const bool of_new_order = order.unanswered() && report.request == short_id(order.origin.serial);
    if (change == nullptr && !of_new_order) return std::nullopt;
    Outcome outcome = on_refusal(order, change, RejectCode::Exchange);
    outcome.exchange_status = report.status;
    return outcome;
  }

  Outcome outcome = as_it_stands(order, change, report.kind);
  outcome.exchange_status = report.status;
  const bool first_ack = report.kind == EventKind::Accepted && order.unanswered();
  if (first_ack) outcome.state = OrderState::Working;
  if (moves_lots(report) && !contradicts(book, order, report) && !book.has_applied(order, report.before)) {
    take_lots(order, report, outcome);
  }
  take_price(order, change, report, outcome);

  if (first_ack || change != nullptr) {
    outcome.flags = Outcome::kAnswer;
    return outcome;
  }
  if (!outcome.before && outcome.price == order.terms.price) return std::nullopt;
  outcome.kind = unasked_kind(report, outcome);
  return outcome;
}

Outcome on_line_lost(const Order& order, const Change* change) noexcept {
  Outcome outcome = as_it_stands(order, change, EventKind::InDoubt);
  if (change == nullptr) outcome.state = OrderState::InDoubt;
  return outcome;
}

Outcome on_refusal(const Order& order, const Change* change, RejectCode code) noexcept {
  Outcome outcome = as_it_stands(order, change, EventKind::Rejected);
  outcome.reject = code;
  outcome.flags = Outcome::kAnswer;
  if (change != nullptr) return outcome;
  outcome.removed_qty = std::exchange(outcome.open, Qty{});
  outcome.state = OrderState::Rejected;
  return outcome;
}

Outcome on_removal(const Order& order, EventKind kind, RejectCode code) noexcept {
  Outcome outcome = as_it_stands(order, nullptr, kind);
  outcome.removed_qty = std::exchange(outcome.open, Qty{});
  outcome.state = OrderState::Cancelled;
  outcome.reject = code;
  if (order.unanswered()) outcome.flags = Outcome::kAnswer;
  return outcome;
}

}  // namespace ordergate::oms
