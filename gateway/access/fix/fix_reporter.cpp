#include "gateway/access/fix/fix_reporter.hpp"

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

// An order that the client has been told is over stays so, even when a fill follows that this news overtook.
void keep_ended(fix::Report& report, const FixOrder& fix_order) noexcept {
  if (fix_order.ending == FixOrder::Ending::None) return;
  report.ord_status = fix_order.ending == FixOrder::Ending::Expired ? OrdStatus::Expired : OrdStatus::Canceled;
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

// Makes the report the answer to a cancel or a replace.
void chain(fix::Report& report, const ClOrdIdEntry& asker) noexcept {
  report.other_id = std::exchange(report.cl_ord_id, asker.id);
  report.answers = MsgType{raw(asker.kind)};
}

}  // namespace

FixReporter::FixReporter(EngineContext& context, FixSender& sender, std::uint32_t trading_day)
    : context_(context), state_(context.state), fix_(*state_.fix()), sender_(sender), trading_day_(trading_day) {
  drop_copies_.reserve(FixConfig::kMaxDropCopies);
  find_drop_copies();
}

void FixReporter::find_drop_copies() noexcept {
  drop_copies_.clear();
  for (const FixPeer& peer : sender_.peers()) {
    if (peer.config->listed && state_.directory()[peer.config->user].drop_copy) drop_copies_.push_back(&peer);
  }
}

const FixOrder& FixReporter::fix_order_of(const oms::Order& order) const noexcept {
  return fix_[state_.book().orders().index_of(order)];
}

fix::Report FixReporter::describe(const oms::Order& order, Serial answered) const noexcept {
  const FixOrder& fix_order = fix_order_of(order);
  fix::Report report{.price = order.terms.price,
                     .avg_px = average(fix_order.filled_value, order.filled),
                     .account = order.terms.account,
                     .order_qty = order.terms.qty - fix_order.reduced,
                     .leaves_qty = order.open,
                     .cum_qty = order.filled,
                     .order_number = order.number,
                     .side = fix::side_of(order.terms.side),
                     .price_type = order.terms.price_type,
                     .time_in_force = order.terms.time_in_force,
                     .flags = order.is_combination() ? fix::Report::kCombination : std::uint8_t{0},
                     .trade_date = order.trade_date,
                     .cl_ord_id = fix_order.cl_ord_id != nullptr ? fix_order.cl_ord_id->id : label_of(order.origin),
                     .symbol = state_.symbol_of(order)};
  report.ord_status = order.unanswered() ? OrdStatus::PendingNew : status_by_lots(report);
  if (order.state == OrderState::Rejected) report.ord_status = OrdStatus::Rejected;
  if (order.open && fix_order.pending_request != Serial{} && fix_order.pending_request != answered) {
    const bool cancels = fix_order.pending_kind == journal::FixRequestKind::Cancel;
    report.ord_status = cancels ? OrdStatus::PendingCancel : OrdStatus::PendingReplace;
  }
  keep_ended(report, fix_order);
  return report;
}

void FixReporter::on_outcome(const out::Report& news, const oms::Order* order) noexcept {
  if (order == nullptr) return report_without_order(news);
  const oms::Outcome& outcome = news.event.outcome;
  const FixOrder& fix_order = fix_order_of(*order);
  if (fix_order.cl_ord_id == nullptr && drop_copies_.empty()) return;
  const bool of_change = news.kind != RequestKind::New;
  const ClOrdIdEntry* change = of_change ? fix_.entry_of(news.asker) : nullptr;
  fix::Report report = describe(*order, outcome.request);
  set_reject(report, reject_of(news.event));
  if ((news.event.flags & journal::Event::kHasLegs) != 0) {
    report.flags |= fix::Report::kHasLegPrices;
    report.leg_last_px = news.event.leg_prices;
  }
  if (outcome.reinstates()) return report_reinstated(report, outcome, fix_order.cl_ord_id);

  switch (outcome.kind) {
    case EventKind::Status:
      return;
    case EventKind::Rejected:
      if (!of_change || change != nullptr) report_refusal(report, change, fix_order.cl_ord_id);
      return;
    case EventKind::InDoubt:
      report.flags |= fix::Report::kInDoubt;
      [[fallthrough]];
    case EventKind::Queued:
      if (!of_change || change != nullptr) report_pending(report, change, fix_order.cl_ord_id);
      return;
    default:
      // The cancel of a queued order is told by the answer that follows.
      if (outcome.reject != RejectCode::CancelledInQueue) report_lots(report, outcome, change, fix_order);
  }
}

void FixReporter::report_refusal(fix::Report& report, const ClOrdIdEntry* asker, const ClOrdIdEntry* owner) noexcept {
  if (asker != nullptr) {
    chain(report, *asker);
    report.type = MsgType::OrderCancelReject;
    return sender_.send(sender_.peers()[asker->session], report);
  }
  report.exec_type = ExecType::Rejected;
  report.ord_status = OrdStatus::Rejected;
  report.leaves_qty = {};
  broadcast(report, owner);
}

void FixReporter::report_pending(fix::Report& report, const ClOrdIdEntry* asker, const ClOrdIdEntry* owner) noexcept {
  if (!report.leaves_qty) return;  // the order is over, and a change to it can only be refused
  report.exec_type = ExecType::PendingNew;
  if (asker != nullptr) {
    chain(report, *asker);
    report.exec_type =
        asker->kind == journal::FixRequestKind::Cancel ? ExecType::PendingCancel : ExecType::PendingReplace;
  }
  report.ord_status = OrdStatus{raw(report.exec_type)};
  broadcast(report, owner);
}

// One outcome may be an acknowledgement, a fill and the removal of the rest, which FIX tells one by one.
void FixReporter::report_lots(fix::Report& report, const oms::Outcome& outcome, const ClOrdIdEntry* asker,
                              const FixOrder& fix_order) noexcept {
  const auto tell = [&](ExecType type, std::uint64_t exec_id = 0) {
    if (asker != nullptr && type != ExecType::Trade) chain(report, *std::exchange(asker, nullptr));
    report.exec_type = type;
    report.ord_status = type == ExecType::Expired ? OrdStatus::Expired : status_by_lots(report);
    keep_ended(report, fix_order);
    broadcast(report, fix_order.cl_ord_id, exec_id);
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
    report.avg_px = average(fix_order.filled_value + value, outcome.filled);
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

void FixReporter::report_reinstated(fix::Report& report, const oms::Outcome& outcome,
                                    const ClOrdIdEntry* owner) noexcept {
  report.exec_type = ExecType::Restated;
  report.leaves_qty = outcome.open;
  report.ord_status = status_by_lots(report);
  broadcast(report, owner);
}

void FixReporter::report_without_order(const out::Report& refusal) noexcept {
  const ClOrdIdEntry* entry = fix_.entry_of(refusal.asker);
  if (refusal.kind != RequestKind::New) {
    assert(entry == nullptr || current_request != nullptr);
    if (entry != nullptr) refuse(sender_.peers()[entry->session], *current_request, nullptr, reject_of(refusal.event));
    return;
  }
  const OrderTerms& terms = refusal.terms;
  fix::Report report = entry != nullptr
                           ? describe_refused(terms, refusal.symbol, entry->side, entry->id)
                           : describe_refused(terms, refusal.symbol, fix::side_of(terms.side), label_of(refusal.asker));
  set_reject(report, reject_of(refusal.event));
  broadcast(report, entry);
}

void FixReporter::refuse(const FixPeer& peer, const fix::Request& request, const oms::Order* order,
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
  sender_.send(peer, report);
}

void FixReporter::tell_status(const FixPeer& peer, const fix::Request& request, const oms::Order* order) noexcept {
  fix::Report report =
      describe_refused({.price_type = {}, .time_in_force = {}}, request.symbol, request.side, request.cl_ord_id);
  if (order == nullptr) {
    report.reject = RejectCode::UnknownOrder;
  } else {
    report = describe(*order);
    if (report.leaves_qty && order->pending_cancels != 0) report.ord_status = OrdStatus::PendingCancel;
    if (order->state == OrderState::InDoubt) report.flags |= fix::Report::kInDoubt;
  }
  report.exec_type = ExecType::OrderStatus;  // whose ExecID is 0
  if (request.type == MsgType::OrderStatusRequest) report.other_id = request.other_id;
  sender_.send(peer, report);
}

void FixReporter::confirm_mass_cancel(const FixPeer& peer, const fix::Request& request) noexcept {
  sender_.send(peer, fix::Report{.exec_id = new_exec_id(),
                                 .type = MsgType::OrderMassCancelReport,
                                 .side = request.side,
                                 .mass_cancel_type = request.mass_cancel_type,
                                 .cl_ord_id = request.cl_ord_id,
                                 .symbol = request.mass_cancel_type == '1' ? request.symbol : Symbol{}});
}

void FixReporter::broadcast(fix::Report report, const ClOrdIdEntry* owner, std::uint64_t exec_id) noexcept {
  report.exec_id = exec_id != 0 ? exec_id : new_exec_id();
  if (owner != nullptr) sender_.send(sender_.peers()[owner->session], report);
  if (drop_copies_.empty()) return;
  const auto account = state_.directory().find_account(report.account);
  report.flags |= fix::Report::kCopy;
  for (const FixPeer* peer : drop_copies_) {
    const bool is_owner = owner != nullptr && owner->session == peer->index;
    if (account && !is_owner && state_.directory()[peer->config->user].has(*account)) sender_.send(*peer, report);
  }
}

// An offset in the log is unique within an epoch. A power cut can bring one back, but it also begins a new epoch.
std::uint64_t FixReporter::new_exec_id() const noexcept {
  return std::uint64_t{1} << 63U | raw(state_.epoch()) << 38U | context_.journal.end();
}

// A fill is identified by its order and the lots that were open before it. So it gets the same ExecID when the exchange
// replays it after a power cut.
std::uint64_t FixReporter::exec_id_of_fill(const oms::Outcome& outcome) const noexcept {
  constexpr std::uint64_t kDayBits = 0x1'FFFF;
  return (trading_day_ & kDayBits) << 46U | std::uint64_t{outcome.order_number.rank()} << 16U | outcome.before.lots;
}

}  // namespace ordergate::gateway
