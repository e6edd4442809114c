#include "gateway/fix/fix_desk.hpp"

#include "core/protocol/fix/session.hpp"

namespace ordergate::gateway {
namespace {

using fix::MsgType;
using fix::Tag;
using Record = journal::FixRequest;

constexpr std::uint8_t kOfRequest = Record::kUsesUpId | Record::kIsRequest;

// Sixteenths of the journal ring, between the limits for new orders and for cancels: here even a refusal needs a
// record. What ended a connection at the first is taken when it is sent again, so that the cancels behind it get their
// turn.
constexpr std::size_t kRoomForRefusals = 10;
constexpr std::size_t kRoomForSessions = 11;

// Its beginning, by which the analyser groups requests.
Tags tags_of(const fix::Id& id) noexcept {
  Tags tags;
  std::copy_n(id.bytes.begin(), tags.client_order_id.bytes.size(), tags.client_order_id.bytes.begin());
  return tags;
}

}  // namespace

FixDesk::FixDesk(DayState& state, Bookkeeper& books, Pulse& pulse, RequestDesk& requests, Sweeper& sweeper,
                 CoreMeters& meters)
    : state_(state),
      fix_(*state.fix),
      books_(books),
      pulse_(pulse),
      requests_(requests),
      sweeper_(sweeper),
      meters_(meters),
      reporter_(state, books, pulse) {
  books.report_also_to(reporter_);
}

void FixDesk::on(const in::FixLogon& input) noexcept {
  if (!books_.logs_below(kRoomForSessions)) return books_.tell(out::FixAdmitted{input.link});
  FixSession& fix_session = fix_.sessions()[input.link.index];
  Session& session = state_.sessions.open(state_.sessions.next_id(), fix_session.config.user);
  books_.connect(session, input.link.connection, input.other_clock, input.peer.view(), pulse_.tick());
  fix_session.connection = session.connection;
  fix_session.session = session.id;
  books_.tell(out::FixAdmitted{input.link, session.id, fix_session.next_in, fix_session.next_out});
}

void FixDesk::on(const in::Logoff& input) noexcept {
  for (FixSession& session : fix_.sessions()) {
    if (session.connection == input.connection) session.connection = {};
  }
}

void FixDesk::log_out_all(fix::Why why) noexcept {
  for (FixSession& session : fix_.sessions()) {
    if (session.connection == ConnectionId{} || !books_.can_step()) continue;
    reporter_.send(session, {.type = MsgType::Logout, .why = why}, session.next_in);
  }
}

// No message may leave without a record, so a full log ends the connection. What it had sent is then not counted.
FixSession* FixDesk::admit(const FixLink& link, bool can_log) noexcept {
  FixSession& session = fix_.sessions()[link.index];
  if (session.connection != link.connection) return nullptr;
  if (can_log) return &session;
  session.connection = {};
  books_.tell(out::FixAdmitted{link});
  return nullptr;
}

void FixDesk::on(const in::FixNotice& input) noexcept {
  pulse_.tick();
  if (FixSession* session = admit(input.link, books_.logs_below(kRoomForSessions))) {
    reporter_.send(*session, input.notice, input.next_in);
  }
}

void FixDesk::on(const in::FixRequest& input, std::uint8_t flags) noexcept {
  const fix::Request& request = input.request;
  const std::size_t room = request.poss_dup ? kRoomForSessions : kRoomForRefusals;
  FixSession* session =
      admit(input.link, cancels(request) ? books_.logs_changes(kRecordBytes) : books_.logs_below(room));
  if (session == nullptr) return;
  if (input.coarse_t0) flags |= journal::Request::kCoarseT0;

  const FixName* used = fix_.find(session->index, request.cl_ord_id);
  if (is_in_doubt(request, used)) return on_doubt(*session, input, used);
  if (request.type == MsgType::OrderStatusRequest) {
    count(*session, input);
    return reporter_.tell_status(*session, request, order_of(used));
  }
  if (used != nullptr) return on_repeat(*session, input, *used);
  if (request.type == MsgType::OrderMassCancelRequest) return on_mass_cancel(*session, input);
  if (const Reject reject = lack_of_room(request)) {
    count(*session, input);
    return refuse(*session, request, order_of(fix_.find(session->index, request.other_id)), reject);
  }
  reporter_.at_hand = &request;
  request.type == MsgType::NewOrderSingle ? on_new_order(*session, input, flags) : on_change(*session, input, flags);
  reporter_.at_hand = nullptr;
}

oms::Order* FixDesk::order_of(const FixName* name) noexcept {
  return name == nullptr || name->order_number.empty() ? nullptr : state_.book.find(name->order_number);
}

const FixName* FixDesk::count(const FixSession& session, const in::FixRequest& input, std::uint8_t record_flags,
                              const oms::Order* order) noexcept {
  const fix::Request& request = input.request;
  const Record record{session.config.key, input.next_in, order != nullptr ? order->number : OrderNumber{},
                      request.type,       request.side,  record_flags};
  const std::string_view symbol = request.mass_cancel_type == '1' ? request.symbol.view() : "";
  books_.note(record, request.cl_ord_id.view(), symbol);
  return state_.apply(record, request.cl_ord_id, symbol);
}

void FixDesk::refuse(FixSession& session, const fix::Request& request, const oms::Order* order,
                     const Reject& why) noexcept {
  const bool is_new = request.type == MsgType::NewOrderSingle;
  meters_.requests[is_new ? RequestKind::New : cancels(request) ? RequestKind::Cancel : RequestKind::Reprice].add(1);
  meters_.events[EventKind::Rejected].add(1);
  meters_.rejects[why.code].add(1);
  reporter_.refuse(session, request, order, why);
}

// The last eighth of the ClOrdIDs is kept for cancels.
Reject FixDesk::lack_of_room(const fix::Request& request) const noexcept {
  if (request.type == MsgType::NewOrderSingle && !books_.logs_new_orders(kRecordBytes)) {
    return {RejectCode::LogUnavailable};
  }
  const std::size_t capacity = fix_.names().capacity();
  const std::size_t most = request.type == MsgType::OrderCancelRequest ? capacity : capacity / 8 * 7;
  return fix_.names().size() < most ? Reject{} : Reject{RejectCode::ClOrdIdCapacity, static_cast<std::int64_t>(most)};
}

Reject FixDesk::object_to_terms(const fix::Request& request) noexcept {
  if (request.unsupported != RejectCode::None) return {request.unsupported, 0, raw(request.unsupported_tag)};
  // An engine sends again all that it queued while it was away, however long that was.
  const bool stale = request.poss_dup && request.first_sent < pulse_.moment().wall - fix::kTimeTolerance;
  return stale ? Reject{RejectCode::Stale} : Reject{};
}

// Whether it may have been carried out without a trace in today's log. A cancel does no harm a second time.
bool FixDesk::is_in_doubt(const fix::Request& request, const FixName* used) const noexcept {
  if (cancels(request)) return false;
  if (used != nullptr) return used->serial == Serial{} && used->type != MsgType::OrderMassCancelRequest;
  if (request.type == MsgType::OrderStatusRequest) return false;
  return (request.poss_dup && request.first_sent < fix_.sure_from()) || (request.poss_resend && fix_.had_loss());
}

// Not a report, which would have to say what became of it. Its ClOrdID is used up, with no request to it.
void FixDesk::on_doubt(FixSession& session, const in::FixRequest& input, const FixName* used) noexcept {
  count(session, input, used == nullptr && !fix_.names().full() ? Record::kUsesUpId : 0,
        order_of(fix_.find(session.index, input.request.other_id)));
  reporter_.send(session,
                 {.first = input.next_in - 1,
                  .type = MsgType::BusinessMessageReject,
                  .why = fix::Why::MayHaveBeenSent,
                  .ref_type = {{raw(input.request.type)}},
                  .id = input.request.cl_ord_id},
                 input.next_in);
}

void FixDesk::on_repeat(FixSession& session, const in::FixRequest& input, const FixName& used) noexcept {
  const fix::Request& request = input.request;
  count(session, input);
  if (!request.poss_dup && !request.poss_resend) {
    const bool is_change = !request.other_id.empty();
    const FixName* named = is_change ? fix_.find(session.index, request.other_id) : &used;
    const bool names_order = request.type != MsgType::OrderMassCancelRequest;
    refuse(session, request, names_order ? order_of(named) : nullptr, {RejectCode::DuplicateClOrdId});
  } else if (request.type == MsgType::NewOrderSingle) {
    reporter_.tell_status(session, request, order_of(&used));
  }
}

void FixDesk::on_new_order(FixSession& session, const in::FixRequest& input, std::uint8_t flags) noexcept {
  const fix::Request& request = input.request;
  in::NewOrder order{{input.t1, session.session, input.ahead},
                     {.t0 = request.t0,
                      .terms = request.terms,
                      .tags = tags_of(request.cl_ord_id),
                      .id = fix_.request_id(*count(session, input, kOfRequest))},
                     request.symbol};
  if (request.terms.account == AccountId{} && request.unsupported != RejectCode::UnknownAccount) {
    order.message.terms.account = session.config.account;
  }
  requests_.on(order, flags, object_to_terms(request));
}

void FixDesk::on_change(FixSession& session, const in::FixRequest& input, std::uint8_t flags) noexcept {
  const fix::Request& request = input.request;
  const FixName* named = fix_.find(session.index, request.other_id);
  const oms::Order* order = order_of(named);
  const bool replaces = request.type == MsgType::OrderCancelReplaceRequest;
  in::Change change{{input.t1, session.session, input.ahead},
                    {.t0 = request.t0,
                     .tags = tags_of(request.cl_ord_id),
                     .id = fix_.request_id(*count(session, input, kOfRequest, order)),
                     .kind = replaces ? RequestKind::Reduce : RequestKind::Cancel}};
  Reject objection;
  if (order != nullptr) {
    change.message.order_number = order->number;
    objection = is_final(order->state) ? Reject{RejectCode::TooLate} : check_identity(request, *order);
    if (!objection && replaces) objection = plan_replace(request, *named, *order, change.message);
  }
  requests_.on(change, flags, objection);
}

Reject FixDesk::check_identity(const fix::Request& request, const oms::Order& order) const noexcept {
  const auto differs = [](Tag tag) { return Reject{RejectCode::NotTheOrders, 0, raw(tag)}; };
  if (request.side != 0 && request.side != fix::side_of(order.terms.side)) return differs(Tag::Side);
  if (!request.symbol.empty() && request.symbol != state_.directory[order.instrument].symbol) {
    return differs(Tag::Symbol);
  }
  const AccountId account = request.terms.account;
  return account != AccountId{} && account != order.terms.account ? differs(Tag::Account) : Reject{};
}

// A replace states the whole order anew, and the exchange takes either a lower quantity or another price. Which it is
// can be told only against an order that no other change is waiting for.
Reject FixDesk::plan_replace(const fix::Request& request, const FixName& named, const oms::Order& order,
                             native::Change& change) noexcept {
  const FixOrder& kept = fix_[state_.book.orders().index_of(order)];
  if (const Reject reject = object_to_terms(request)) return reject;
  if (order.pending_changes != 0) return {RejectCode::ChangePending};
  if (kept.name != &named) return {RejectCode::Superseded};

  const OrderTerms& asked = request.terms;
  const OrderTerms& now = order.terms;
  if (asked.position_effect != 0 && asked.position_effect != now.position_effect) {
    return {RejectCode::NotTheOrders, 0, raw(Tag::PositionEffect)};
  }
  const PriceType price_type = asked.price_type != PriceType{} ? asked.price_type : now.price_type;
  const TimeInForce time_in_force = asked.time_in_force != TimeInForce{} ? asked.time_in_force : now.time_in_force;
  const Price price = request.has_price ? asked.price : now.price;
  const Qty order_qty = now.qty - kept.reduced;
  const Qty qty = asked.qty ? asked.qty : order_qty;
  if (price_type == now.price_type && time_in_force == now.time_in_force && price == now.price) {
    change.qty = qty.lots;
    return qty < order_qty ? Reject{} : Reject{RejectCode::NothingToReduce, order_qty.lots, qty.lots};
  }
  change.kind = RequestKind::Reprice;
  change.price = price_type == PriceType::Limit ? price : Price{};
  change.price_type = price_type;
  change.time_in_force = time_in_force;
  return qty == order_qty ? Reject{} : Reject{RejectCode::PriceAndQty};
}

// It needs no room among the ClOrdIDs, so that it works when nothing else does.
void FixDesk::on_mass_cancel(FixSession& session, const in::FixRequest& input) noexcept {
  const fix::Request& request = input.request;
  Reject reject{request.unsupported, 0, raw(request.unsupported_tag)};
  if (request.mass_cancel_type == '1' && !state_.directory.find_instrument(request.symbol.view())) {
    reject = {RejectCode::UnknownSymbol};
  }
  if (!state_.directory[session.config.user].trader) reject = {RejectCode::NotPermitted};
  const std::uint8_t naming = fix_.names().full() ? 0 : Record::kUsesUpId;
  count(session, input, reject ? naming : naming | Record::kCancelsAll);
  if (reject) return refuse(session, request, nullptr, reject);
  reporter_.confirm_mass_cancel(session, request);
  sweeper_.restart();
}

}  // namespace ordergate::gateway
