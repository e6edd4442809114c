#include "gateway/access/fix/fix_reporter.hpp"

#include "gateway/access/fix/report_parts.hpp"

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

OrdStatus pending_status(journal::FixRequestKind kind) noexcept {
  return kind == journal::FixRequestKind::Cancel ? OrdStatus::PendingCancel : OrdStatus::PendingReplace;
}

// A pending change outranks what the lots say. `answered` is a request that is no longer pending.
void keep_pending(fix::Report& report, const FixOrder& fix_order, Serial answered) noexcept {
  if (!report.leaves_qty || fix_order.pending_request == Serial{} || fix_order.pending_request == answered) return;
  report.ord_status = pending_status(fix_order.pending_kind);
}

// An order that the client has been told is over stays so, even when a fill follows that this news overtook.
void keep_ended(fix::Report& report, const FixOrder& fix_order) noexcept {
  if (fix_order.ending == FixOrder::Ending::None) return;
  report.ord_status = fix_order.ending == FixOrder::Ending::Expired ? OrdStatus::Expired : OrdStatus::Canceled;
  report.leaves_qty = {};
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
  keep_pending(report, fix_order, answered);
  keep_ended(report, fix_order);
  return report;
}

std::string_view FixReporter::echo_of(const oms::Order* order) const noexcept {
  const ClOrdIdEntry* entry = order != nullptr ? fix_order_of(*order).cl_ord_id : nullptr;
  return entry != nullptr ? fix_.echo_of(*entry) : std::string_view();
}

// For a cancel that no FIX request asked for. The gateway's own cancels don't say why they were made, so that is read
// from what covers the order now.
fix::CancelCause FixReporter::cause_of_cancel(const out::Report& news, const oms::Order& order) const noexcept {
  using Cause = fix::CancelCause;
  const oms::Outcome& outcome = news.event.outcome;
  if (news.kind != RequestKind::Cancel && news.kind != RequestKind::Reduce) {
    constexpr std::uint16_t kRemovedByPriceBand = 47;
    const bool is_immediate = outcome.time_in_force != TimeInForce::Rod;
    return is_immediate && outcome.exchange_status != kRemovedByPriceBand ? Cause::TimeInForce : Cause::Exchange;
  }
  if (news.asker.session != SessionId{}) return Cause::OtherClient;
  if (!state_.wants_cancelled(order)) return Cause::SessionClose;
  const std::uint32_t index = state_.book().orders().index_of(order);
  const oms::AccountIndex account = state_.account_of(order);
  if (fix_.wants_cancelled(index, order, account)) return Cause::MassCancel;
  if (order.user != oms::kNobody ? state_.halts().halted(order.user, account, order.legs())
                                 : state_.halts().everything.halted)
    return Cause::Halt;
  const Session* session = state_.sessions().find(order.origin.session);
  return session != nullptr && index < session->cancel_below ? Cause::Disconnection : Cause::CancelAll;
}

void FixReporter::on_outcome(const out::Report& news, const oms::Order* order) noexcept {
  if (order == nullptr) return report_without_order(news);
  const oms::Outcome& outcome = news.event.outcome;
  const FixOrder& fix_order = fix_order_of(*order);
  if (fix_order.cl_ord_id == nullptr && drop_copies_.empty()) return;
  const bool of_change = news.kind != RequestKind::New;
  const ClOrdIdEntry* change = of_change ? fix_.entry_of(news.asker) : nullptr;
  std::string_view asked = change != nullptr ? fix_.echo_of(*change) : std::string_view();
  if (change != nullptr && current_request != nullptr && current_request->cl_ord_id == change->id)
    asked = current_request->echo.view();
  detail_ = {.exchange_time = news.exchange_time, .echo = merged_echo(asked, echo_of(order))};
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
      if (outcome.reject != RejectCode::CancelledInQueue) report_lots(report, news, *order, change);
  }
}

void FixReporter::report_refusal(fix::Report& report, const ClOrdIdEntry* asker, const ClOrdIdEntry* owner) noexcept {
  if (asker != nullptr) {
    chain(report, *asker);
    report.type = MsgType::OrderCancelReject;
    return sender_.send(sender_.peers()[asker->session], report, detail_);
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
void FixReporter::report_lots(fix::Report& report, const out::Report& news, const oms::Order& order,
                              const ClOrdIdEntry* asker) noexcept {
  const oms::Outcome& outcome = news.event.outcome;
  const FixOrder& fix_order = fix_order_of(order);
  const auto tell = [&](ExecType type, std::uint64_t exec_id = 0) {
    if (asker != nullptr && type != ExecType::Trade) chain(report, *std::exchange(asker, nullptr));
    report.exec_type = type;
    report.ord_status = type == ExecType::Expired ? OrdStatus::Expired : status_by_lots(report);
    // The change that this outcome answers is pending until its own report has been sent.
    if (type == ExecType::Trade || type == ExecType::Restated)
      keep_pending(report, fix_order, asker != nullptr ? Serial{} : outcome.request);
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
    const bool was_asked_for = asker != nullptr && asker->kind == journal::FixRequestKind::Cancel;
    if (outcome.kind != EventKind::Expired && !was_asked_for) {
      detail_.cause = cause_of_cancel(news, order);
      detail_.exchange_status = outcome.exchange_status;
    }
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
  detail_ = {.echo = entry != nullptr && current_request != nullptr ? current_request->echo : fix::Echo{}};
  broadcast(report, entry);
}

void FixReporter::broadcast(fix::Report report, const ClOrdIdEntry* owner, std::uint64_t exec_id) noexcept {
  report.exec_id = exec_id != 0 ? exec_id : new_exec_id();
  if (owner != nullptr) sender_.send(sender_.peers()[owner->session], report, detail_);
  if (drop_copies_.empty()) return;
  const auto account = state_.directory().find_account(report.account);
  report.flags |= fix::Report::kCopy;
  fix::ReportDetail detail = detail_;
  // The SubIDs address a desk of the order's own session.
  if (!detail.echo.empty()) {
    const fix::EchoParts parts = fix::EchoParts::of(detail_.echo.view());
    detail.echo = fix::EchoParts{{}, parts.session, parts.parties}.joined();
  }
  for (const FixPeer* peer : drop_copies_) {
    const bool is_owner = owner != nullptr && owner->session == peer->index;
    if (account && !is_owner && state_.directory()[peer->config->user].has(*account))
      sender_.send(*peer, report, detail);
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
