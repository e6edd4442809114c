#include "gateway/engine/request_desk.hpp"

#include "core/oms/validation.hpp"
#include "core/platform/cache.hpp"
#include "gateway/reports.hpp"

namespace ordergate::gateway {
namespace {

// Text that isn't printable is refused, and is blanked first, so that it reaches neither the log nor another client.
template <std::size_t N>
bool keep_if_valid(FixedText<N>& text) noexcept {
  if (text.valid()) return true;
  text = {};
  return false;
}

Reject check_labels(journal::Request& request) noexcept {
  const std::array valid{keep_if_valid(request.tags.client_order_id), keep_if_valid(request.tags.user_data),
                         keep_if_valid(request.sub_account)};
  if (!request.order_number.empty() && !request.order_number.valid()) {
    request.order_number = {};
    return {RejectCode::BadOrderNumber};
  }
  return valid == std::array{true, true, true} ? Reject{} : Reject{RejectCode::BadText};
}

template <class Message>
Reject check_sender(const Message& message, oms::UserIndex user, const oms::Directory& directory) noexcept {
  if (!directory[user].trader) return {RejectCode::NotPermitted};
  if (!message.broker.empty() && message.broker != directory.broker) return {RejectCode::UnknownBroker};
  return {};
}

void name_order(journal::Request& request, const oms::Order& order) noexcept {
  request.terms = order.terms;
  request.terms.qty = {};
  request.order = order.origin.serial;
  request.order_number = order.number;
}

}  // namespace

template <class Message>
journal::Request RequestDesk::record_of(const in::Arrival& arrival, const Message& message,
                                        std::uint8_t flags) noexcept {
  const Stamp dequeued = pulse_.tick();
  pulse_.on_request();
  return {.planned = message.planned,
          .t0 = message.t0,
          .t1 = arrival.t1,
          .dequeued = dequeued,
          .tags = message.tags,
          .session = arrival.session,
          .id = message.id,
          .order_number = message.order_number,
          .ahead = arrival.ahead,
          .flags = flags};
}

// Null if the request goes no further: it has arrived before, or there is no room to log it.
Session* RequestDesk::admit(const journal::Request& request, bool can_log) noexcept {
  Session* session = state_.sessions.find(request.session);
  if (session == nullptr || request.id <= std::max(session->last_request, session->last_unlogged)) return nullptr;
  const bool exact_t0 = !session->other_clock && (request.flags & journal::Request::kCoarseT0) == 0;
  if (exact_t0 && request.t0 > Stamp{}) meters_.t0_to_t1.add(request.t1 - request.t0);
  meters_.t1_to_dequeued.add(request.dequeued - request.t1);
  if (can_log) return session;

  meters_.requests[request.kind].add(1);
  meters_.events[EventKind::Rejected].add(1);
  meters_.rejects[RejectCode::LogUnavailable].add(1);
  session->last_unlogged = request.id;
  out::Report refusal{unlogged_refusal(session->id, request.id)};
  refusal.message.tags = request.tags;
  refusal.message.request_kind = request.kind;
  books_.tell(refusal);
  return nullptr;
}

void RequestDesk::on(const in::NewOrder& input, std::uint8_t flags, const Reject& objection) noexcept {
  const native::NewOrder& message = input.message;
  journal::Request request = record_of(input.arrival, message, flags);
  request.kind = RequestKind::New;
  request.terms = message.terms;
  request.sub_account = message.sub_account;
  Reject reject = check_labels(request);
  const Session* session = admit(request, books_.logs_new_orders());
  if (session == nullptr) return;

  oms::Holding* holding = nullptr;
  Router::Plan plan;
  if (!reject) reject = objection;
  if (!reject) reject = identify(input, session->user, request, holding);
  if (!reject) reject = check(session->user, *holding, request);
  if (!reject) {
    const Market market = state_.directory[holding->instrument].market;
    plan = router_.plan(tmp::system_type(market, request.terms.session), RequestKind::New, nullptr);
    reject = plan.refusal;
  }
  if (!reject) reject = give_number(request);
  if (reject) return books_.refuse(request, input.symbol.view(), nullptr, reject);

  plan.describe_in(request);
  router_.carry_out(plan, books_.take(request, *holding), nullptr, request.t1,
                    std::chrono::milliseconds(message.valid_ms));
}

// Finds the instrument and the account, and fills in what the client left to them.
Reject RequestDesk::identify(const in::NewOrder& input, oms::UserIndex user, journal::Request& request,
                             oms::Holding*& holding) noexcept {
  const oms::Directory& directory = state_.directory;
  OrderTerms& terms = request.terms;
  if (const Reject reject = check_sender(input.message, user, directory)) return reject;
  const auto instrument = directory.find_instrument(input.symbol.view());
  if (!instrument) return {RejectCode::UnknownSymbol};
  const Market market = directory[*instrument].market;
  if (input.message.market != Market::Unstated && input.message.market != market) return {RejectCode::BadMarket};
  const auto account = directory.find_account(terms.account);
  if (!account || !directory[user].has(*account)) return {RejectCode::UnknownAccount, 0, raw(terms.account)};

  if (terms.account_flag == 0) terms.account_flag = directory[*account].flag;
  if (terms.session == TradingSession::Unstated) {
    const bool by_day = router_.has_line_up(tmp::system_type(market, TradingSession::Day));
    terms.session = by_day ? TradingSession::Day : TradingSession::AfterHours;
  }
  if (const Reject reject = oms::validate(terms, directory[*instrument])) return reject;
  holding = state_.risk.holding(*account, *instrument);
  return holding != nullptr ? Reject{} : Reject{RejectCode::PositionCapacity, oms::Risk::kMaxHoldings};
}

Reject RequestDesk::check(oms::UserIndex user, oms::Holding& holding, const journal::Request& request) noexcept {
  if (state_.halts.halted(user, holding.account)) return {RejectCode::Halted};
  if (const Reject reject = state_.risk.check_rate(user, request.dequeued)) return reject;
  if (const Reject reject = state_.risk.check_new(holding, request.terms)) return reject;
  if (recorder_.failing()) return {RejectCode::LogUnavailable};
  const auto& orders = state_.book.orders();
  return orders.full() ? Reject{RejectCode::OrderCapacity, static_cast<std::int64_t>(orders.capacity())} : Reject{};
}

Reject RequestDesk::give_number(journal::Request& request) noexcept {
  if (!request.order_number.empty()) {
    request.flags |= journal::Request::kOwnNumber;
    return state_.book.find(request.order_number) == nullptr ? Reject{} : Reject{RejectCode::DuplicateOrderNumber};
  }
  const auto number = state_.numbers.next(state_.book);
  if (!number) return {state_.numbers.used_up() ? RejectCode::OrderNumbersUsedUp : RejectCode::LogUnavailable};
  request.order_number = *number;
  return {};
}

void RequestDesk::on(const in::Change& input, std::uint8_t flags, const Reject& objection) noexcept {
  const native::Change& message = input.message;
  journal::Request request = record_of(input.arrival, message, flags);
  request.kind = message.kind == RequestKind::New ? RequestKind{} : message.kind;
  request.asked_qty = message.qty;
  Reject reject = check_labels(request);
  const Session* session = admit(request, books_.logs_changes());
  if (session == nullptr) return;

  oms::Order* order = nullptr;
  if (!reject) reject = identify(message, session->user, order);
  if (reject) return books_.refuse(request, {}, nullptr, reject);
  name_order(request, *order);
  reject = objection ? objection : check(message, session->user, *order, request);
  reject ? refuse(request, *order, reject) : pass_on(request, *order);
}

// Another account's order is as unknown as one that doesn't exist.
Reject RequestDesk::identify(const native::Change& message, oms::UserIndex user, oms::Order*& order) noexcept {
  if (const Reject reject = check_sender(message, user, state_.directory)) return reject;
  order = message.order_number.empty() ? state_.book.find(message.order) : state_.book.find(message.order_number);
  if (order == nullptr || !state_.directory[user].has(state_.account_of(*order))) return {RejectCode::UnknownOrder};
  if (message.order != Serial{} && message.order != order->origin.serial) return {RejectCode::UnknownOrder};
  return {};
}

// Also completes the request's kind and terms.
Reject RequestDesk::check(const native::Change& message, oms::UserIndex user, const oms::Order& order,
                          journal::Request& request) noexcept {
  const oms::Instrument& instrument = state_.directory[order.instrument];
  if (message.market != Market::Unstated && message.market != instrument.market) return {RejectCode::BadMarket};
  if (message.session != TradingSession::Unstated && message.session != order.terms.session) {
    return {RejectCode::BadSession};
  }
  oms::Change change;
  const oms::Amendment asked{message.kind, message.qty, message.price, message.price_type, message.time_in_force};
  if (const Reject reject = oms::resolve(asked, order, instrument, change)) return reject;
  request.kind = change.kind;
  request.terms.qty = change.qty;
  request.terms.price = change.price;
  request.terms.price_type = change.price_type;
  request.terms.time_in_force = change.time_in_force;

  if (change.kind == RequestKind::Cancel) return {};
  if (const Reject reject = state_.risk.check_rate(user, request.dequeued)) return reject;
  if (change.kind != RequestKind::Reprice) return {};
  if (state_.halts.halted(user, state_.account_of(order))) return {RejectCode::Halted};
  return state_.risk.check_reprice(order, change.price_type, change.price);
}

// A change that has passed its checks.
void RequestDesk::pass_on(journal::Request& request, oms::Order& order) noexcept {
  const bool queued = order.state == OrderState::Queued;
  const bool is_cancel = request.kind == RequestKind::Cancel;
  if (is_cancel && queued) return books_.answer(request, order, EventKind::Cancelled);
  if (request.kind == RequestKind::Query && (queued || is_final(order.state))) {
    return books_.answer(request, order, EventKind::Status);
  }

  // The last quarter of the places is kept for cancels.
  const auto& changes = state_.book.changes();
  if (changes.size() >= (is_cancel ? changes.capacity() : changes.capacity() / 4 * 3)) {
    return refuse(request, order, {RejectCode::TooManyChanges, static_cast<std::int64_t>(changes.size())});
  }
  const Router::Plan plan = router_.plan(state_.system_of(order), request.kind, &order);
  if (plan.refusal) return refuse(request, order, plan.refusal);
  plan.describe_in(request);
  router_.carry_out(plan, order, &books_.take(request, order), request.t1, {});
}

void RequestDesk::refuse(journal::Request& request, const oms::Order& order, const Reject& why) noexcept {
  books_.refuse(request, state_.directory[order.instrument].symbol.view(), &order, why);
}

void RequestDesk::fetch_for_order_like(const oms::Order& order) noexcept {
  const oms::Directory& directory = state_.directory;
  const Session* session = state_.sessions.find(order.origin.session);
  const auto instrument = directory.find_instrument(directory[order.instrument].symbol.view());
  const auto account = directory.find_account(order.terms.account);
  if (session == nullptr || session->user == oms::kNobody || !instrument || !account) return;
  if (!directory[session->user].has(*account) || state_.halts.halted(session->user, *account)) return;
  state_.risk.check_new(*state_.risk.holding(*account, *instrument), order.terms);
  state_.risk.fetch_rate(session->user);
  state_.numbers.next(state_.book);
  meters_.t0_to_t1.fetch_ahead();
  meters_.t1_to_dequeued.fetch_ahead();
  fetch_into_cache(&meters_.requests[RequestKind::New], sizeof(Count));
  fetch_into_cache(&directory[*account], sizeof(oms::Account));
  fetch_into_cache(&order + 1, sizeof order);
}

journal::Request RequestDesk::own_request(const oms::Order& order, RequestKind kind) noexcept {
  journal::Request request{.dequeued = pulse_.tick(), .kind = kind};
  name_order(request, order);
  return request;
}

void RequestDesk::cancel(oms::Order& order) noexcept {
  journal::Request request = own_request(order, RequestKind::Cancel);
  pass_on(request, order);
}

void RequestDesk::query(oms::Order& order, Line& line) noexcept {
  journal::Request request = own_request(order, RequestKind::Query);
  Router::Plan{&line}.describe_in(request);
  line.write(order, &books_.take(request, order), {});
}

}  // namespace ordergate::gateway
