#include "gateway/fix/fix_reporter.hpp"

namespace ordergate::gateway {
namespace {

using fix::ExecType;
using fix::MsgType;
using fix::OrdStatus;

Price average(oms::Value value, Qty lots) noexcept {
  if (!lots) return {};
  const oms::Value half = value < 0 ? -lots.lots / 2 : lots.lots / 2;
  return Price::from_millionths(static_cast<std::int64_t>((value + half) / lots.lots));
}

// Of an order that the exchange has accepted.
OrdStatus status_by_lots(const fix::Report& report) noexcept {
  if (!report.leaves_qty) return report.cum_qty == report.order_qty ? OrdStatus::Filled : OrdStatus::Canceled;
  return report.cum_qty ? OrdStatus::PartiallyFilled : OrdStatus::New;
}

void keep_ended(fix::Report& report, const FixOrder& kept) noexcept {
  if (kept.ended == OrdStatus{}) return;
  report.ord_status = kept.ended;
  report.leaves_qty = {};
}

void set_reject(fix::Report& report, const Reject& why) noexcept {
  report.reject = why.code;
  report.reject_limit = why.limit;
  report.reject_actual = why.actual;
}

// An order that never came to be.
fix::Report describe_refused(const OrderTerms& terms, const Symbol& symbol, char side, const fix::Id& id) noexcept {
  return {.price = terms.price,
          .account = terms.account,
          .order_qty = terms.qty,
          .exec_type = ExecType::Rejected,
          .ord_status = OrdStatus::Rejected,
          .side = side,
          .price_type = terms.price_type,
          .time_in_force = terms.time_in_force,
          .cl_ord_id = id,
          .symbol = symbol};
}

fix::Id label_of(const oms::Origin& origin) noexcept {
  fix::Id id;
  std::ranges::copy(origin.tags.client_order_id.bytes, id.bytes.begin());
  return id;
}

// Makes it the answer to a cancel or a replace.
void chain(fix::Report& report, const FixName& asker) noexcept {
  report.other_id = std::exchange(report.cl_ord_id, asker.id);
  report.answers = asker.type;
}

}  // namespace

FixReporter::FixReporter(DayState& state, Bookkeeper& books, Pulse& pulse)
    : state_(state), fix_(*state.fix), books_(books), pulse_(pulse) {
  for (FixSession& session : fix_.sessions()) {
    if (state.directory[session.config.user].drop_copy) drop_copies_.push_back(&session);
  }
}

const FixOrder& FixReporter::kept_for(const oms::Order& order) const noexcept {
  return fix_[state_.book.orders().index_of(order)];
}

fix::Report FixReporter::describe(const oms::Order& order, Serial answered) const noexcept {
  const FixOrder& kept = kept_for(order);
  fix::Report report{.price = order.terms.price,
                     .avg_px = average(kept.filled_value, order.filled),
                     .account = order.terms.account,
                     .order_qty = order.terms.qty - kept.reduced,
                     .leaves_qty = order.open,
                     .cum_qty = order.filled,
                     .order_number = order.number,
                     .side = fix::side_of(order.terms.side),
                     .price_type = order.terms.price_type,
                     .time_in_force = order.terms.time_in_force,
                     .cl_ord_id = kept.name != nullptr ? kept.name->id : label_of(order.origin),
                     .symbol = state_.directory[order.instrument].symbol};
  report.ord_status = order.unanswered() ? OrdStatus::PendingNew : status_by_lots(report);
  if (order.state == OrderState::Rejected) report.ord_status = OrdStatus::Rejected;
  if (order.open && kept.pending_request != Serial{} && kept.pending_request != answered)
    report.ord_status = kept.pending;
  keep_ended(report, kept);
  return report;
}

void FixReporter::on_outcome(const journal::Event& event, const oms::Origin& asker, RequestKind kind,
                             const oms::Order& order) noexcept {
  const oms::Outcome& outcome = event.outcome;
  const FixOrder& kept = kept_for(order);
  if (kept.name == nullptr && drop_copies_.empty()) return;
  const bool of_change = kind != RequestKind::New;
  const FixName* change = of_change ? fix_.name_of(asker) : nullptr;
  fix::Report report = describe(order, outcome.request);
  set_reject(report, reject_of(event));

  switch (outcome.kind) {
    case EventKind::Status:
      return;
    case EventKind::Rejected:
      if (!of_change || change != nullptr) report_refusal(report, change, kept.name);
      return;
    case EventKind::InDoubt:
      report.flags = fix::Report::kInDoubt;
      [[fallthrough]];
    case EventKind::Queued:
      if (!of_change || change != nullptr) report_pending(report, change, kept.name);
      return;
    default:
      // The cancel of a queued order is told by the answer that follows.
      if (outcome.reject != RejectCode::CancelledInQueue) report_lots(report, outcome, change, kept);
  }
}

void FixReporter::report_refusal(fix::Report& report, const FixName* asker, const FixName* owner) noexcept {
  if (asker != nullptr) {
    chain(report, *asker);
    report.type = MsgType::OrderCancelReject;
    return send(fix_.sessions()[asker->session], report);
  }
  report.exec_type = ExecType::Rejected;
  report.ord_status = OrdStatus::Rejected;
  report.leaves_qty = {};
  broadcast(report, owner);
}

void FixReporter::report_pending(fix::Report& report, const FixName* asker, const FixName* owner) noexcept {
  if (!report.leaves_qty) return;  // the order is over, and a change to it can only be refused
  report.exec_type = ExecType::PendingNew;
  if (asker != nullptr) {
    chain(report, *asker);
    report.exec_type = asker->type == MsgType::OrderCancelRequest ? ExecType::PendingCancel : ExecType::PendingReplace;
  }
  report.ord_status = OrdStatus{raw(report.exec_type)};
  broadcast(report, owner);
}

// One outcome may be an acknowledgement, a fill and the removal of the rest, which FIX tells one by one.
void FixReporter::report_lots(fix::Report& report, const oms::Outcome& outcome, const FixName* asker,
                              const FixOrder& kept) noexcept {
  const auto tell = [&](ExecType type, std::uint64_t exec_id = 0) {
    if (asker != nullptr && type != ExecType::Trade) chain(report, *std::exchange(asker, nullptr));
    report.exec_type = type;
    report.ord_status = type == ExecType::Expired ? OrdStatus::Expired : status_by_lots(report);
    keep_ended(report, kept);
    broadcast(report, kept.name, exec_id);
    report.other_id = {};
    report.last_qty = {};
  };
  const ExecType amended = asker != nullptr ? ExecType::Replaced : ExecType::Restated;
  const bool lowers = lowers_order_qty(asker, outcome);
  report.price = outcome.price;
  report.price_type = outcome.price_type;
  report.time_in_force = outcome.time_in_force;
  if (outcome.kind == EventKind::Accepted) tell(ExecType::New);
  if (outcome.kind == EventKind::Repriced) tell(amended);

  if (outcome.fill_qty) {
    report.last_qty = outcome.fill_qty;
    report.last_px = outcome.fill_price;
    report.cum_qty = outcome.filled;
    report.leaves_qty = outcome.open + outcome.removed_qty;
    const oms::Value value = oms::Value{outcome.fill_price.millionths} * outcome.fill_qty.lots;
    report.avg_px = average(kept.filled_value + value, outcome.filled);
    tell(ExecType::Trade, exec_id_of_fill(outcome));
  }

  if (lowers) {
    report.order_qty -= outcome.removed_qty;
    report.leaves_qty = outcome.open;
    tell(amended);
  } else if (outcome.removed_qty || outcome.kind == EventKind::Cancelled) {
    report.leaves_qty = {};  // lots that are still open here have traded, and their report is on its way
    tell(outcome.kind == EventKind::Expired ? ExecType::Expired : ExecType::Canceled);
  }
}

void FixReporter::on_refusal(const journal::Event& event, const oms::Origin& asker, RequestKind kind,
                             const OrderTerms& terms, const Symbol& symbol) noexcept {
  const FixName* name = fix_.name_of(asker);
  if (kind != RequestKind::New) {
    if (name != nullptr) refuse(fix_.sessions()[name->session], *at_hand, nullptr, reject_of(event));
    return;
  }
  fix::Report report = name != nullptr ? describe_refused(terms, symbol, name->side, name->id)
                                       : describe_refused(terms, symbol, fix::side_of(terms.side), label_of(asker));
  set_reject(report, reject_of(event));
  broadcast(report, name);
}

void FixReporter::refuse(FixSession& session, const fix::Request& request, const oms::Order* order,
                         const Reject& why) noexcept {
  // The refusal of a duplicate has the status of the order that is there, which it leaves as it is.
  fix::Report report =
      order != nullptr ? describe(*order) : describe_refused(request.terms, request.symbol, request.side, {});
  report.exec_id = new_exec_id();
  report.exec_type = ExecType::Rejected;
  report.cl_ord_id = request.cl_ord_id;
  set_reject(report, why);
  if (request.type == MsgType::OrderMassCancelRequest) {
    report.type = MsgType::OrderMassCancelReport;
    report.mass_cancel_type = request.mass_cancel_type;
  } else if (request.type != MsgType::NewOrderSingle) {
    report.type = MsgType::OrderCancelReject;
    report.answers = request.type;
    report.other_id = request.other_id;
  }
  send(session, report);
}

void FixReporter::tell_status(FixSession& session, const fix::Request& request, const oms::Order* order) noexcept {
  fix::Report report =
      describe_refused({.price_type = {}, .time_in_force = {}}, request.symbol, request.side, request.cl_ord_id);
  if (order == nullptr) {
    report.reject = RejectCode::UnknownOrder;
  } else {
    report = describe(*order);
    if (report.leaves_qty && order->pending_cancels != 0) report.ord_status = OrdStatus::PendingCancel;
    if (order->state == OrderState::InDoubt) report.flags = fix::Report::kInDoubt;
  }
  report.exec_type = ExecType::OrderStatus;  // whose ExecID is 0
  if (request.type == MsgType::OrderStatusRequest) report.other_id = request.other_id;
  send(session, report);
}

void FixReporter::confirm_mass_cancel(FixSession& session, const fix::Request& request) noexcept {
  send(session, fix::Report{.exec_id = new_exec_id(),
                            .type = MsgType::OrderMassCancelReport,
                            .side = request.side,
                            .mass_cancel_type = request.mass_cancel_type,
                            .cl_ord_id = request.cl_ord_id,
                            .symbol = request.mass_cancel_type == '1' ? request.symbol : Symbol{}});
}

void FixReporter::broadcast(fix::Report report, const FixName* owner, std::uint64_t exec_id) noexcept {
  report.exec_id = exec_id != 0 ? exec_id : new_exec_id();
  if (owner != nullptr) send(fix_.sessions()[owner->session], report);
  if (drop_copies_.empty()) return;
  const auto account = state_.directory.find_account(report.account);
  report.flags |= fix::Report::kCopy;
  for (FixSession* session : drop_copies_) {
    const bool is_owner = owner != nullptr && owner->session == session->index;
    if (account && !is_owner && state_.directory[session->config.user].has(*account)) send(*session, report);
  }
}

void FixReporter::send(FixSession& session, const fix::Report& report) noexcept {
  const journal::FixReport record{{pulse_.moment().wall, session.config.key, session.next_out++}, report};
  [[maybe_unused]] const bool logged = books_.note(record);
  assert(logged);
  if (session.connection == ConnectionId{}) return;
  books_.tell(out::FixReport{{session.connection, session.index}, books_.log_end(), record});
}

void FixReporter::send(FixSession& session, const fix::Notice& notice, std::uint32_t next_in) noexcept {
  const std::uint32_t seq = notice.resets_sequence() ? 1 : session.next_out;
  const journal::FixNotice record{
      .envelope = {pulse_.moment().wall, session.config.key, notice.type == MsgType::None ? 0 : seq},
      .next_in = next_in,
      .notice = notice};
  [[maybe_unused]] const bool logged =
      books_.note(record, notice.type == MsgType::Logon ? session.config.comp_id : std::string_view());
  assert(logged);
  fix_.apply(record);
  books_.tell(out::FixNotice{{session.connection, session.index}, books_.log_end(), record});
  if (notice.type == MsgType::Logout) session.connection = {};
}

// A place in the log is used once, unless a power cut takes it back, and then the epoch is new.
std::uint64_t FixReporter::new_exec_id() const noexcept {
  return std::uint64_t{1} << 63U | raw(state_.epoch) << 38U | books_.log_end();
}

// The lots that were open before it name a fill, so the exchange's replay after a power cut gives the same ExecID.
std::uint64_t FixReporter::exec_id_of_fill(const oms::Outcome& outcome) const noexcept {
  constexpr std::uint64_t kDayBits = 0x1'FFFF;
  return (state_.trading_day & kDayBits) << 46U | std::uint64_t{outcome.order_number.rank()} << 16U |
         outcome.before.lots;
}

}  // namespace ordergate::gateway
