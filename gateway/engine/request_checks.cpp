#include "gateway/engine/request_checks.hpp"

#include "core/platform/cache.hpp"
#include "gateway/engine/combination_symbol.hpp"

namespace ordergate::gateway {
namespace {

template <std::size_t N>
bool keep_if_valid(FixedText<N>& text) noexcept {
  if (text.valid()) return true;
  text = {};
  return false;
}

}  // namespace

void name_order(journal::Request& request, const oms::Order& order) noexcept {
  request.terms = order.terms;
  request.terms.qty = {};
  request.order = order.origin.serial;
  request.order_number = order.number;
}

Reject RequestChecks::check_labels(journal::Request& request) noexcept {
  const std::array valid{keep_if_valid(request.tags.client_order_id), keep_if_valid(request.tags.user_data),
                         keep_if_valid(request.sub_account)};
  if (!request.order_number.empty() && !request.order_number.valid()) {
    request.order_number = {};
    return {RejectCode::BadOrderNumber};
  }
  return valid == std::array{true, true, true} ? Reject{} : Reject{RejectCode::BadText};
}

Reject RequestChecks::check(const in::NewOrder& input, oms::UserIndex user, Reject objection, journal::Request& request,
                            Subject& subject) noexcept {
  const Reject over_rate = risk_.check_rate(user, request.dequeued);
  auto& [account, legs] = subject;
  if (const Reject of_labels = check_labels(request)) objection = of_labels;
  if (!objection) objection = identify(input, user, request.terms, legs, account);
  if (!objection && state_.halts().halted(user, account, legs)) return {RejectCode::Halted};
  if (over_rate) return over_rate;
  if (objection) return objection;
  if (const Reject closed = check_open(legs, request.terms.session)) return closed;
  request.trade_date = hours_.trade_date(legs.first, request.terms.session);
  if (const Reject reject = check_account(account, legs, request.terms.side, request.terms.qty)) return reject;
  if (const Reject reject = risk_.check_new(account, legs, request.terms)) return reject;
  if (context_.journal.failing()) return {RejectCode::LogUnavailable};
  const auto& orders = state_.book().orders();
  return orders.full() ? Reject{RejectCode::OrderCapacity, static_cast<std::int64_t>(orders.capacity())} : Reject{};
}

inline Reject RequestChecks::check_open(const oms::Legs& legs, TradingSession session) noexcept {
  if (const Reject closed = hours_.check_open(legs.first, session)) return closed;
  return legs.is_combination() ? hours_.check_open(legs.second, session) : Reject{};
}

inline Reject RequestChecks::check_account(oms::AccountIndex account, const oms::Legs& legs, Side side,
                                           Qty more_lots) const noexcept {
  if (state_.directory()[account].restricted) return {RejectCode::AccountRestricted};
  return state_.halts().accounts[raw(account)].close_only ? risk_.check_closes(account, legs, side, more_lots)
                                                          : Reject{};
}

inline Reject RequestChecks::check_sender(const in::RequestHeader& header, oms::UserIndex user) const noexcept {
  if (!state_.directory()[user].trader) return {RejectCode::NotPermitted};
  if (!header.broker.empty() && header.broker != context_.config.broker) return {RejectCode::UnknownBroker};
  return {};
}

// Finds the legs and the account, and fills in the terms that the client left to them.
Reject RequestChecks::identify(const in::NewOrder& input, oms::UserIndex user, OrderTerms& terms, oms::Legs& legs,
                               oms::AccountIndex& account) const noexcept {
  const oms::Directory& directory = state_.directory();
  if (const Reject reject = check_sender(input.header, user)) return reject;
  if (const auto found = directory.find_instrument(input.symbol); found && directory[*found].listed) [[likely]] {
    legs = {*found};
  } else {
    if (const Reject reject = identify_combination(input.symbol.view(), state_.reference(), legs)) return reject;
    if (const Reject reject = oms::validate_for_combination(terms.price_type, directory[legs.first])) return reject;
  }
  const oms::InstrumentIndex instrument = legs.first;
  const Market market = directory[instrument].market;
  if (input.header.market != Market::Unstated && input.header.market != market) return {RejectCode::BadMarket};
  const auto found_account = directory.find_account(terms.account);
  if (!found_account || !directory[user].has(*found_account))
    return {RejectCode::UnknownAccount, 0, raw(terms.account)};
  account = *found_account;

  if (terms.account_flag == 0) terms.account_flag = directory[account].flag;
  if (terms.session == TradingSession::Unstated) {
    const bool by_day = router_.has_line_up({market, TradingSession::Day});
    terms.session = hours_.choose_session(instrument, by_day ? TradingSession::Day : TradingSession::AfterHours);
  }
  return oms::validate(terms, directory[instrument]);
}

Reject RequestChecks::check(const in::Change& input, oms::UserIndex user, Reject objection, journal::Request& request,
                            const oms::Order*& order) noexcept {
  Reject unidentified = check_labels(request);
  if (!unidentified) unidentified = check_sender(input.header, user);
  order = unidentified ? nullptr : find_order(input, user);
  if (order == nullptr) {
    objection = unidentified ? unidentified : Reject{RejectCode::UnknownOrder};
  } else {
    name_order(request, *order);
    if (!objection) objection = resolve(input, *order, request);
    // The cancel of an open order only lowers risk, so no limit may stand in its way.
    if (!objection && request.kind == RequestKind::Cancel) return {};
  }
  if (const Reject over_rate = risk_.check_rate(user, request.dequeued)) return over_rate;
  if (objection || order == nullptr || request.kind != RequestKind::Reprice) return objection;
  const oms::AccountIndex account = state_.account_of(*order);
  if (state_.halts().halted(user, account, order->legs())) return {RejectCode::Halted};
  if (const Reject closed = check_open(order->legs(), order->terms.session)) return closed;
  if (const Reject reject = check_account(account, order->legs(), order->terms.side, {})) return reject;
  return risk_.check_reprice(*order, request.terms.price_type, request.terms.price);
}

// An order of another user's account is treated like one that doesn't exist.
const oms::Order* RequestChecks::find_order(const in::Change& input, oms::UserIndex user) const noexcept {
  const OrderNumber number = input.header.order_number;
  const oms::Order* order = number.empty() ? state_.book().find(input.order) : state_.book().find(number);
  if (order == nullptr || !state_.directory()[user].has(state_.account_of(*order))) return nullptr;
  return input.order == Serial{} || input.order == order->origin.serial ? order : nullptr;
}

// Works out what the change amounts to, and completes the request's kind and terms.
Reject RequestChecks::resolve(const in::Change& input, const oms::Order& order,
                              journal::Request& request) const noexcept {
  const oms::Instrument& instrument = state_.directory()[order.instrument];
  const Market market = input.header.market;
  if (market != Market::Unstated && market != instrument.market) return {RejectCode::BadMarket};
  if (input.session != TradingSession::Unstated && input.session != order.terms.session) {
    return {RejectCode::BadSession};
  }
  oms::Change change;
  if (const Reject reject = oms::resolve(input.amendment, order, instrument, change)) return reject;
  assert(change.kind != RequestKind::Cancel || order.open);
  request.kind = change.kind;
  request.terms.qty = change.qty;
  request.terms.price = change.price;
  request.terms.price_type = change.price_type;
  request.terms.time_in_force = change.time_in_force;
  return {};
}

void RequestChecks::fetch_for_order_like(const oms::Order& order) const noexcept {
  const oms::Directory& directory = state_.directory();
  const Session* session = state_.sessions().find(order.origin.session);
  const auto instrument = directory.find_instrument(directory[order.instrument].symbol);
  const auto account = directory.find_account(order.terms.account);
  if (session == nullptr || session->user == oms::kNobody || !instrument || !account) return;
  if (!directory[session->user].has(*account) || state_.halts().halted(session->user, *account, order.legs())) return;
  risk_.check_new(*account, order.legs(), order.terms);
  hours_.trade_date(*instrument, order.terms.session);
  risk_.fetch_rate(session->user);
  fetch_into_cache(&directory[*account], sizeof(oms::Account));
}

}  // namespace ordergate::gateway
