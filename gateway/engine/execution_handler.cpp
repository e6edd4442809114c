#include "gateway/engine/execution_handler.hpp"

namespace ordergate::gateway {
namespace {

constexpr Nanos kRetryCancelsAfter = std::chrono::seconds(2);

Cause cause_of(const VenueReport& report, std::uint32_t seq) noexcept {
  const auto flags = journal::Event::kFromExchange | (report.replayed ? journal::Event::kReplayed : 0U);
  return {report.t3, report.line, seq, static_cast<std::uint8_t>(flags)};
}

// Whether the legs of a combination's fill are those that the order asked for.
bool legs_fit(const VenueReport& report, const oms::Order& order) noexcept {
  return std::ranges::equal(report.legs, leg_sides(order.combination, order.terms.side), [&](LegTrade leg, Side side) {
    return leg.lots == report.execution.fill_qty && (leg.side == Side{} || leg.side == side);
  });
}

LegPrices leg_prices_in(const VenueReport& report, const oms::Instrument& leg) noexcept {
  return {Price::from_scaled(report.legs[0].scaled_price, leg.decimals),
          Price::from_scaled(report.legs[1].scaled_price, leg.decimals)};
}

oms::Execution with_prices(const VenueReport& report, const oms::Instrument& instrument) noexcept {
  oms::Execution execution = report.execution;
  execution.price = Price::from_scaled(report.scaled_price, instrument.decimals);
  execution.fill_price = Price::from_scaled(report.scaled_fill_price, instrument.decimals);
  return execution;
}

}  // namespace

bool ExecutionHandler::on(const VenueReport& report) noexcept {
  const bool answered_own_query = take(report);
  if (std::uint32_t& held_to = held_to_[report.line]; held_to != 0) {
    held_to = std::max(held_to, report.seq);
  } else {
    log_progress(report.line, report.seq);
  }
  return answered_own_query;
}

// A report's number is normally logged in its Event. This logs that of a report that led to none.
void ExecutionHandler::log_progress(LineIndex line, std::uint32_t seq) noexcept {
  if (seq <= context_.state.last_seq()[line]) return;
  journal::Line record = line_record(context_.config, line, journal::LineChange::Advanced, context_.clock.latest());
  record.last_seq = seq;
  context_.journal.write(record);
}

bool ExecutionHandler::take(const VenueReport& report) noexcept {
  const oms::Order* order = report.order;
  if (order == nullptr && !report.order_number.valid()) {
    if (report.execution.fill_qty) give_up_on(report);
    return false;
  }
  if (order == nullptr && report.refusal != Refusal::None) return false;  // nothing came of that request
  if (order == nullptr) order = adopt(report);
  if (order != nullptr) return apply(*order, report, held_to_[report.line] == 0 ? report.seq : 0);
  if (held_.full()) {
    give_up_on(report);
  } else {
    held_.push(report);
    held_to_[report.line] = std::max(held_to_[report.line], report.seq);
  }
  return false;
}

bool ExecutionHandler::apply(const oms::Order& order, const VenueReport& report, std::uint32_t seq_to_log) noexcept {
  const oms::Book& book = context_.state.book();
  const oms::Instrument& instrument = context_.state.directory()[order.instrument];
  const oms::Execution execution = with_prices(report, instrument);
  if (execution.kind == EventKind{}) {
    on_misfit(order, report);
    return false;
  }
  Cause cause = cause_of(report, seq_to_log);
  const oms::Change* change = change_answered_by(order, report);
  const RequestKind asked = change != nullptr ? change->kind : RequestKind::New;
  const bool is_own = change != nullptr && change->origin.session == SessionId{};
  const bool is_own_query = is_own && asked == RequestKind::Query;
  // After the close the exchange answers no query. But had it taken the order, the ack would have been in the replay.
  const bool is_not_there = report.refusal == Refusal::UnknownOrder || report.refusal == Refusal::TradingEnded;

  // What the report shows about the order, before what it says itself.
  if (const auto acceptance = oms::implied_acceptance(order, execution)) {
    parts_.outcomes.publish(order, nullptr, *acceptance, cause);
  } else if (const auto reinstatement = oms::reinstatement(book, order, execution)) {
    reinstate(order, *reinstatement, cause);
  } else if (is_own_query && is_not_there && order.state == OrderState::InDoubt && order.route == report.line) {
    // Only the order's own line can tell that it never arrived. On another, the query could have overtaken it.
    parts_.outcomes.publish(order, nullptr, oms::on_refusal(order, nullptr, RejectCode::NeverArrived), {cause.at});
  }

  if (oms::contradicts(book, order, execution)) on_misfit(order, report);
  if (auto outcome = oms::on_execution(book, order, change, execution)) {
    cause.details = &report.details;
    if (order.is_combination() && outcome->fill_qty) take_legs(order, report, *outcome, cause);
    parts_.outcomes.publish(order, change, *outcome, cause);
  }
  if (change != nullptr && report.refusal == Refusal::Temporary) {
    parts_.mass_cancel.restart_by(report.t3 + kRetryCancelsAfter);
  }
  if (asked == RequestKind::Cancel) parts_.session_close.on_cancel_answered(order, report, is_own);
  return is_own_query;
}

// A combination's price is made from those of its legs, because a short report has no other.
[[gnu::noinline]] void ExecutionHandler::take_legs(const oms::Order& order, const VenueReport& report,
                                                   oms::Outcome& fill, Cause& cause) noexcept {
  const LegPrices prices = leg_prices_in(report, context_.state.directory()[order.instrument]);
  if (report.legs[1].lots) fill.fill_price = combined_price(order.combination, prices);
  if (!legs_fit(report, order)) return on_misfit(order, report);
  cause.flags |= journal::Event::kHasLegs;
  cause.leg_prices = prices;
}

const oms::Change* ExecutionHandler::change_answered_by(const oms::Order& order,
                                                        const VenueReport& report) const noexcept {
  const oms::Execution& execution = report.execution;
  if (execution.kind == EventKind::Fill || execution.kind == EventKind::Accepted) return nullptr;
  const oms::Change* change = context_.state.book().find_change(order, execution.request);
  if (change == nullptr || change->stage == OrderState::Queued) return nullptr;
  // After a power cut serials are given out again. Another line's replay may then answer a lost request that had this
  // one's serial.
  return change->route == report.line ? change : nullptr;
}

[[gnu::noinline]] void ExecutionHandler::reinstate(const oms::Order& order, const oms::Outcome& outcome,
                                                   const Cause& cause) noexcept {
  context_.outbox.notify(notice::OrderReinstated{cause.line, order.number, order.terms.account});
  context_.meters.reinstated_orders.add(1);
  parts_.outcomes.publish(order, nullptr, outcome, cause);
  parts_.mass_cancel.restart();  // a halt may have passed it by as finished
  parts_.session_close.restart();
}

// If the report tells of a trade, the account's position is no longer known.
[[gnu::noinline]] void ExecutionHandler::on_misfit(const oms::Order& order, const VenueReport& report) noexcept {
  const Qty traded = report.execution.fill_qty;
  context_.outbox.notify(notice::ReportMisfit{report.line, order.number, report.seq, order.terms.account, traded});
  if (traded) parts_.controls.halt({.scope = journal::Scope::Account, .account = context_.state.account_of(order)});
}

[[gnu::noinline]] const oms::Order* ExecutionHandler::adopt(const VenueReport& report) noexcept {
  const State& state = context_.state;
  if (!report.revealed || state.book().orders().full()) return nullptr;
  const auto legs = oms::find_legs(report.revealed->symbol.view(), state.directory());
  const auto account = state.directory().find_account(report.revealed->terms.account);
  if (!legs || !account || !state.exposure().has_room_for(*account, *legs)) return nullptr;

  journal::Request request{.terms = report.revealed->terms,
                           .order_number = report.order_number,
                           .kind = RequestKind::New,
                           .disposition = journal::Disposition::Adopted,
                           .line = report.line,
                           .flags = journal::Request::kOwnNumber};
  note_legs(request, *legs);
  request.terms.price = Price::from_scaled(report.scaled_price, state.directory()[legs->first].decimals);
  request.trade_date = parts_.hours.trade_date(legs->first, request.terms.session);
  context_.outbox.notify(notice::OrderAdopted{report.line, report.order_number});
  return &parts_.log.add_order(request, report.revealed->symbol.view(), {*account, *legs});
}

std::optional<LineIndex> ExecutionHandler::line_of_oldest_held() const noexcept {
  return held_.empty() ? std::nullopt : std::optional(held_[0].line);
}

std::size_t ExecutionHandler::release_held() noexcept {
  std::size_t released = 0;
  for (; !held_.empty() && released < kLookedAtPerTurn && context_.room.for_step(); held_.pop(), ++released) {
    const oms::Order* order = context_.state.book().find(held_[0].order_number);
    order != nullptr ? static_cast<void>(apply(*order, held_[0], 0)) : give_up_on(held_[0]);
  }
  if (!held_.empty()) return released;
  halted_for_held_ = false;
  for (std::size_t line = 0; line < held_to_.size(); ++line) {
    log_progress(static_cast<LineIndex>(line), std::exchange(held_to_[line], 0));
  }
  return released;
}

void ExecutionHandler::halt_for_held() noexcept {
  assert(!held_.empty());
  if (halted_for_held_ || !context_.room.for_step()) return;
  halted_for_held_ = true;
  give_up_on(held_[0]);
}

// The exchange has an order that no limit counts, and it isn't known whose.
[[gnu::noinline]] void ExecutionHandler::give_up_on(const VenueReport& report) noexcept {
  const OrderNumber number = report.order_number.valid() ? report.order_number : OrderNumber{};
  context_.outbox.notify(notice::CannotAdopt{report.line, number});
  parts_.controls.halt({});
}

}  // namespace ordergate::gateway
