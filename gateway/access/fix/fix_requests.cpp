#include "gateway/access/fix/fix_requests.hpp"

#include "core/protocol/fix/session.hpp"
#include "gateway/access/fix/fix_changes.hpp"

namespace ordergate::gateway {
namespace {

using fix::MsgType;
using Record = journal::FixRequest;

// The beginning of the ClOrdID, by which the analyser groups requests.
Tags tags_of(const fix::Id& id) noexcept {
  Tags tags;
  std::copy_n(id.bytes.begin(), tags.client_order_id.bytes.size(), tags.client_order_id.bytes.begin());
  return tags;
}

// A message that ended a connection for want of room comes again as a possible duplicate. It then gets more room, so
// that it doesn't keep the cancels behind it from their turn.
LogUse use_of(const fix::Request& request) noexcept {
  if (FixRequests::cancels(request)) return LogUse::Change;
  return request.poss_dup ? LogUse::SessionMessage : LogUse::Refusal;
}

}  // namespace

FixRequests::FixRequests(Engine& engine, const LogDay& day)
    : engine_(engine),
      context_(engine.context),
      fix_(*context_.state.fix()),
      day_(day),
      sender_(context_),
      reporter_(context_, sender_, day.yyyymmdd),
      inquiries_(context_, reporter_, engine.allowance) {
  engine.outcomes.add_observer(reporter_);
  engine.reference.set_observer(*this);
}

void FixRequests::on_new_reference() noexcept {
  sender_.follow_reference();
  reporter_.find_drop_copies();
}

void FixRequests::on(const in::FixLogon& input) noexcept {
  if (!context_.room.in_log(LogUse::SessionMessage)) {
    context_.outbox.put(out::FixAdmitted{input.link});
    return;
  }
  FixPeer& peer = sender_.peers()[input.link.index];
  peer.connection = input.link.connection;
  peer.session = engine_.logons
                     .open({.connection = peer.connection,
                            .user = peer.config->user,
                            .other_clock = input.other_clock,
                            .peer = input.peer})
                     .id;
  context_.outbox.put(out::FixAdmitted{input.link, peer.session, peer.state.next_in, peer.state.next_out});
}

void FixRequests::on(const in::Logoff& input) noexcept {
  for (FixPeer& peer : sender_.peers()) {
    if (peer.connection == input.connection) peer.connection = {};
  }
}

void FixRequests::log_out_all(fix::Why why) noexcept {
  inquiries_.clear();
  for (FixPeer& peer : sender_.peers()) {
    if (peer.connection == ConnectionId{} || !context_.room.for_step()) continue;
    sender_.send(peer, fix::Logout{why}, peer.state.next_in);
  }
}

// No message may leave without a record, so a log without room ends the connection. The message then doesn't count
// as received, and the client sends it again after its next logon. A connection also ends when it has lasted so long
// that its session has been forgotten.
FixPeer* FixRequests::peer_if_logged(const FixLink& link, LogUse use) noexcept {
  FixPeer& peer = sender_.peers()[link.index];
  if (peer.connection != link.connection) return nullptr;
  if (context_.room.in_log(use) && context_.state.sessions().find(peer.session) != nullptr) return &peer;
  peer.connection = {};
  context_.outbox.put(out::FixAdmitted{link});
  return nullptr;
}

const Session& FixRequests::session_of(const FixPeer& peer) const noexcept {
  const Session* session = context_.state.sessions().find(peer.session);
  assert(session != nullptr);
  return *session;
}

void FixRequests::on(const in::FixNotice& input) noexcept {
  context_.clock.read();
  if (FixPeer* peer = peer_if_logged(input.link, LogUse::SessionMessage)) {
    sender_.send(*peer, input.notice, input.next_in);
    engine_.allowance.charge(session_of(*peer));
  }
}

void FixRequests::on(const in::FixRequest& input, std::uint8_t flags) noexcept {
  const fix::Request& request = input.request;
  FixPeer* peer = peer_if_logged(input.link, use_of(request));
  if (peer == nullptr) return;
  if (fix::is_inquiry(request.type)) return on_inquiry(*peer, input);
  const bool asks_status = request.type == MsgType::OrderStatusRequest;
  const ClOrdIdEntry* used = fix_.find(peer->index, request.cl_ord_id);
  if (used != nullptr && !asks_status && is_yesterdays(*used)) used = nullptr;
  const bool in_doubt = is_in_doubt(request, used);
  const bool is_request =
      !in_doubt && used == nullptr && !asks_status && request.type != MsgType::OrderMassCancelRequest;
  const Reject no_room = is_request ? lack_of_room(request) : Reject{};
  if (is_request && !no_room)
    return on_request(*peer, input, input.coarse_t0 ? flags | journal::Request::kCoarseT0 : flags);

  // The adapter answers the rest by itself. They too are logged, so they count against the rate and the allowance.
  const Reject over_rate = engine_.risk.check_rate(peer->config->user, context_.clock.read());
  if (!asks_status || over_rate) engine_.allowance.charge(session_of(*peer));
  if (in_doubt) return on_doubt(*peer, input, used);
  if (asks_status) {
    log_message(*peer, input);
    if (over_rate) return reject_message(*peer, input, fix::Why::OverMessageRate);
    return on_status(*peer, input, used);
  }
  if (used != nullptr) return on_repeat(*peer, input, *used);
  if (!is_request) return on_mass_cancel(*peer, input);
  log_message(*peer, input);
  refuse(*peer, request, order_of(fix_.find(peer->index, request.other_id)), no_room);
}

const oms::Order* FixRequests::order_of(const ClOrdIdEntry* entry) const noexcept {
  if (entry == nullptr || entry->order_number.empty()) return nullptr;
  const oms::Order* order = context_.state.book().find(entry->order_number);
  // A later order may have taken the number of one of yesterday's.
  return order != nullptr && entry->serial != Serial{} && order->origin.serial > entry->serial ? nullptr : order;
}

bool FixRequests::is_yesterdays(const ClOrdIdEntry& entry) const noexcept {
  const oms::Order* order = entry.serial != Serial{} ? context_.state.book().find(entry.serial) : nullptr;
  return order != nullptr && context_.state.is_yesterdays(*order);
}

void FixRequests::log_message(const FixPeer& peer, const in::FixRequest& input, std::uint8_t record_flags,
                              const oms::Order* order) noexcept {
  const fix::Request& request = input.request;
  const Record record{peer.config->key,
                      input.next_in,
                      order != nullptr ? order->number : OrderNumber{},
                      journal::FixRequestKind{raw(request.type)},
                      request.side,
                      record_flags,
                      (record_flags & Record::kCancelsAll) != 0 ? request.terms.account : AccountId{}};
  if (!record.announces_request() || request.echo.empty()) {
    return context_.journal.write(record, request.cl_ord_id.view(),
                                  request.mass_cancel_type == '1' ? request.symbol.view() : "");
  }
  std::array<char, sizeof(fix::Id) + 2 + sizeof(fix::Echo)> text;
  std::size_t size = 0;
  for (const std::string_view part : {request.cl_ord_id.view(), std::string_view("\t\t"), request.echo.view()}) {
    size += part.copy(text.data() + size, part.size());
  }
  context_.journal.write(record, {text.data(), size});
}

// A message that doesn't become a request keeps its ClOrdID only while the share for those has room.
std::uint8_t FixRequests::spare_id_flag() const noexcept {
  return fix_.other_ids() < fix_.other_id_capacity() && !fix_.cl_ord_ids().full() ? Record::kUsesUpId : 0;
}

Reject FixRequests::lack_of_room(const fix::Request& request) const noexcept {
  if (request.type == MsgType::NewOrderSingle && !context_.room.in_log(LogUse::NewOrder)) {
    return {RejectCode::LogUnavailable};
  }
  // The last eighth of the ClOrdIDs is kept for cancels.
  const std::size_t capacity = fix_.taken_id_capacity();
  const std::size_t most = request.type == MsgType::OrderCancelRequest ? capacity : capacity / 8 * 7;
  if (fix_.taken_ids() < most && !fix_.cl_ord_ids().full()) return {};
  return {RejectCode::ClOrdIdCapacity, static_cast<std::int64_t>(most)};
}

Reject FixRequests::object_to_terms(const fix::Request& request) noexcept {
  if (request.unsupported != RejectCode::None) return {request.unsupported, 0, raw(request.unsupported_tag)};
  if (const Reject misfit = check_claims(request, context_.state)) return misfit;
  // A client's FIX engine sends again all that it queued while it was away, however long that was.
  const bool stale = request.poss_dup && request.first_sent < context_.clock.moment().wall - fix::kTimeTolerance;
  return stale ? Reject{RejectCode::Stale} : Reject{};
}

// An order for another day is refused, because the exchange would trade it today.
Reject FixRequests::object_to_trade_date(const fix::Request& request) noexcept {
  const auto legs = oms::find_legs(request.symbol.view(), context_.state.directory());
  if (!legs) return {};
  MarketHours& hours = engine_.hours;
  const bool is_named = std::ranges::count(kTradingSessions, request.terms.session) != 0;
  const auto has_that_date = [&](TradingSession preferred) {
    const TradingSession session = is_named ? request.terms.session : hours.choose_session(legs->first, preferred);
    return hours.trade_date(legs->first, session) == request.trade_date;
  };
  return std::ranges::any_of(kTradingSessions, has_that_date)
             ? Reject{}
             : Reject{RejectCode::Unsupported, 0, raw(fix::Tag::TradeDate)};
}

// For a request about many orders or positions.
Reject FixRequests::object_to_scope(const FixPeer& peer, const fix::Request& request) const noexcept {
  if (request.unsupported != RejectCode::None) return {request.unsupported, 0, raw(request.unsupported_tag)};
  const oms::Directory& directory = context_.state.directory();
  const bool by_symbol = fix::is_inquiry(request.type) ? !request.symbol.empty() : request.mass_cancel_type == '1';
  if (by_symbol && !oms::find_legs(request.symbol.view(), directory)) return {RejectCode::UnknownSymbol};
  if (request.terms.session == fix::kUnknownSession) return {RejectCode::BadSession};
  if (request.terms.account != AccountId{} || request.type == MsgType::RequestForPositions) {
    const auto account = directory.find_account(request.terms.account);
    if (!account || !directory[peer.config->user].has(*account))
      return {RejectCode::UnknownAccount, 0, raw(request.terms.account)};
  }
  // Without a symbol these would narrow it down, which the gateway doesn't do.
  if (!by_symbol && request.claims != fix::InstrumentClaims{})
    return {RejectCode::UnknownSymbol, 0, raw(fix::Tag::Symbol)};
  return check_claims(request, context_.state);
}

// Whether the message may have been carried out without a trace in today's log: before the roll, or before a power
// cut. A cancel never counts as in doubt, because it does no harm a second time.
bool FixRequests::is_in_doubt(const fix::Request& request, const ClOrdIdEntry* used) const noexcept {
  if (cancels(request)) return false;
  if (used != nullptr) return used->serial == Serial{} && used->kind != journal::FixRequestKind::MassCancel;
  if (request.type == MsgType::OrderStatusRequest) return false;
  const WallTime logged_from = std::max(day_.began, fix_.last_loss().value_or(day_.began));
  return (request.poss_dup && request.first_sent < logged_from) || (request.poss_resend && fix_.last_loss());
}

void FixRequests::on_request(const FixPeer& peer, const in::FixRequest& input, std::uint8_t flags) noexcept {
  reporter_.current_request = &input.request;
  const bool is_new = input.request.type == MsgType::NewOrderSingle;
  const bool taken = is_new ? on_new_order(peer, input, flags) : on_change(peer, input, flags);
  reporter_.current_request = nullptr;
  // Refused requests must not use up the ClOrdIDs that other sessions need.
  if (!taken && fix_.other_ids() > fix_.other_id_capacity()) log_message(peer, input, Record::kFreesId);
}

in::RequestHeader FixRequests::log_request(const FixPeer& peer, const in::FixRequest& input,
                                           const oms::Order* order) noexcept {
  log_message(peer, input, Record::kUsesUpId | Record::kIsRequest, order);
  const ClOrdIdEntry& entry = fix_.cl_ord_ids().slots()[fix_.cl_ord_ids().size() - 1];
  assert(entry.id == input.request.cl_ord_id);
  return {.t0 = input.request.t0,
          .t1 = input.t1,
          .tags = tags_of(entry.id),
          .session = peer.session,
          .id = fix_.request_id(entry),
          .ahead = input.ahead,
          .order_number = entry.order_number};
}

bool FixRequests::on_new_order(const FixPeer& peer, const in::FixRequest& input, std::uint8_t flags) noexcept {
  const fix::Request& request = input.request;
  in::NewOrder order{log_request(peer, input, nullptr), request.terms, request.symbol};
  if (request.terms.account == AccountId{} && request.unsupported != RejectCode::UnknownAccount) {
    order.terms.account = peer.config->account;
  }
  // Without hours any text is taken for a TradingSessionID, as clients send names of their own.
  if (order.terms.session == fix::kUnknownSession && !engine_.hours.any())
    order.terms.session = TradingSession::Unstated;
  Reject objection = object_to_terms(request);
  if (!objection && request.trade_date != TradeDate{}) objection = object_to_trade_date(request);
  return engine_.requests.take(order, session_of(peer), flags, objection);
}

bool FixRequests::on_change(const FixPeer& peer, const in::FixRequest& input, std::uint8_t flags) noexcept {
  const fix::Request& request = input.request;
  const ClOrdIdEntry* named = fix_.find(peer.index, request.other_id);
  const oms::Order* order = order_of(named);
  const bool replaces = request.type == MsgType::OrderCancelReplaceRequest;
  in::Change change{log_request(peer, input, order), {.kind = replaces ? RequestKind::Reduce : RequestKind::Cancel}};
  Reject objection;
  if (order != nullptr) {
    objection = is_final(order->state) ? Reject{RejectCode::TooLate} : check_identity(request, *order, context_.state);
    if (!objection && replaces) objection = object_to_terms(request);
    const FixOrder& fix_order = fix_[context_.state.book().orders().index_of(*order)];
    if (!objection && replaces)
      objection = plan_replace(request, *named, *order, fix_order, engine_.hours.any(), change.amendment);
  }
  return engine_.requests.take(change, session_of(peer), flags, objection);
}

// The answer is not a report, which would have to say what became of the message.
void FixRequests::on_doubt(FixPeer& peer, const in::FixRequest& input, const ClOrdIdEntry* used) noexcept {
  log_message(peer, input, used == nullptr ? spare_id_flag() : 0,
              order_of(fix_.find(peer.index, input.request.other_id)));
  reject_message(peer, input, fix::Why::MayHaveBeenSent);
}

void FixRequests::on_repeat(const FixPeer& peer, const in::FixRequest& input, const ClOrdIdEntry& used) noexcept {
  const fix::Request& request = input.request;
  log_message(peer, input);
  if (!request.poss_dup && !request.poss_resend) {
    const bool is_change = !request.other_id.empty();
    const ClOrdIdEntry* named = is_change ? fix_.find(peer.index, request.other_id) : &used;
    const bool names_order = request.type != MsgType::OrderMassCancelRequest;
    refuse(peer, request, names_order ? order_of(named) : nullptr, {RejectCode::DuplicateClOrdId});
  } else if (request.type == MsgType::NewOrderSingle) {
    reporter_.tell_status(peer, request, &used, order_of(&used));
  }
}

void FixRequests::on_status(FixPeer& peer, const in::FixRequest& input, const ClOrdIdEntry* named) noexcept {
  const oms::Order* order = order_of(named);
  const OrderNumber number = input.request.order_number;
  const bool is_another = !number.empty() && (order == nullptr || order->number != number);
  reporter_.tell_status(peer, input.request, is_another ? nullptr : named, is_another ? nullptr : order);
}

void FixRequests::on_inquiry(FixPeer& peer, const in::FixRequest& input) noexcept {
  const Reject over_rate = engine_.risk.check_rate(peer.config->user, context_.clock.read());
  engine_.allowance.charge(session_of(peer));
  log_message(peer, input);
  if (over_rate) return reject_message(peer, input, fix::Why::OverMessageRate);
  if (!inquiries_.has_room_for(peer)) return reject_message(peer, input, fix::Why::TooManyInquiries);

  fix::Request request = input.request;
  const bool of_positions = request.type == MsgType::RequestForPositions;
  if (of_positions && request.terms.account == AccountId{} && request.unsupported == RejectCode::None)
    request.terms.account = peer.config->account;
  if (request.terms.session == fix::kUnknownSession && !engine_.hours.any())
    request.terms.session = TradingSession::Unstated;
  if (request.trade_date == TradeDate{}) request.trade_date = TradeDate{day_.yyyymmdd};
  Reject why = object_to_scope(peer, request);
  if (!why && of_positions && raw(request.trade_date) < day_.yyyymmdd)
    why = {RejectCode::Unsupported, 0, raw(fix::Tag::ClearingBusinessDate)};
  if (!why) return inquiries_.add(peer, request);
  of_positions ? reporter_.acknowledge_positions(peer, request, 0, why)
               : reporter_.tell_mass_status(peer, request, nullptr, 0, true, why);
}

// It needs no room among the ClOrdIDs and is never over the rate, so that it works when nothing else does.
void FixRequests::on_mass_cancel(const FixPeer& peer, const in::FixRequest& input) noexcept {
  const fix::Request& request = input.request;
  const oms::Directory& directory = context_.state.directory();
  Reject reject = object_to_scope(peer, request);
  const auto account =
      request.terms.account != AccountId{} ? directory.find_account(request.terms.account) : std::nullopt;
  const bool needs_marks = request.mass_cancel_type == '1' || account;
  if (!reject && needs_marks &&
      (fix_.cancel_marks().room() < 2 || (account && raw(*account) >= FixState::kMostAccounts))) {
    reject = {RejectCode::MassCancelCapacity};
  }
  if (!directory[peer.config->user].trader) reject = {RejectCode::NotPermitted};
  log_message(peer, input, reject ? spare_id_flag() : spare_id_flag() | Record::kCancelsAll);
  if (reject) return refuse(peer, request, nullptr, reject);
  reporter_.confirm_mass_cancel(peer, request);
  engine_.mass_cancel.restart();
}

void FixRequests::refuse(const FixPeer& peer, const fix::Request& request, const oms::Order* order,
                         const Reject& why) noexcept {
  const RequestKind change = cancels(request) ? RequestKind::Cancel : RequestKind::Reprice;
  context_.meters.on_unlogged_refusal(request.type == MsgType::NewOrderSingle ? RequestKind::New : change, why.code);
  reporter_.refuse(peer, request, order, why);
}

void FixRequests::reject_message(FixPeer& peer, const in::FixRequest& input, fix::Why why) noexcept {
  sender_.send(peer,
               fix::BusinessReject{.ref_seq = input.next_in - 1,
                                   .why = why,
                                   .ref_type = fix::letters_of(input.request.type),
                                   .ref_id = input.request.cl_ord_id},
               input.next_in);
}

}  // namespace ordergate::gateway
