#include "gateway/engine/bookkeeper.hpp"

#include "core/oms/life_cycle.hpp"
#include "gateway/fix/fix_reporter.hpp"
#include "gateway/reports.hpp"

namespace ordergate::gateway {

oms::Order& Bookkeeper::take(journal::Request& request, const oms::Holding& holding) noexcept {
  request.order = after(state_.last_serial);
  log_request(request, state_.directory[holding.instrument].symbol.view());
  return state_.apply(request, holding);
}

oms::Change& Bookkeeper::take(journal::Request& request, oms::Order& order) noexcept {
  log_request(request, state_.directory[order.instrument].symbol.view());
  return state_.apply(request, order);
}

void Bookkeeper::refuse(journal::Request& request, std::string_view symbol, const oms::Order* order,
                        const Reject& why) noexcept {
  request.disposition = touched_no_order(why.code) ? journal::Disposition::Abandoned : journal::Disposition::Rejected;
  log_request(request, symbol);
  const oms::UserIndex user = state_.apply(request);

  journal::Event event{.at = request.dequeued, .reject_limit = why.limit, .reject_actual = why.actual};
  event.outcome = order != nullptr ? oms::as_it_stands(*order, nullptr, EventKind::Rejected)
                                   : oms::Outcome{.price = request.terms.price,
                                                  .order_number = request.order_number,
                                                  .kind = EventKind::Rejected};
  event.outcome.request = request.serial;
  event.outcome.reject = why.code;
  event.outcome.flags = oms::Outcome::kAnswer;
  if (order != nullptr) return publish(event, origin_of(request), request.kind, *order);
  const Symbol named = Symbol::from(symbol).value_or(Symbol{});
  if (fix_ != nullptr) fix_->on_refusal(event, origin_of(request), request.kind, request.terms, named);
  publish(event, origin_of(request), request.kind, request.terms,
          {request.session, user, state_.directory.find_account(request.terms.account)}, named);
}

void Bookkeeper::answer(journal::Request& request, oms::Order& order, EventKind kind) noexcept {
  request.disposition = journal::Disposition::Local;
  log_request(request, state_.directory[order.instrument].symbol.view());
  state_.apply(request);
  if (kind == EventKind::Cancelled) {
    conclude(order, nullptr, oms::on_removal(order, kind, RejectCode::CancelledInQueue), {request.dequeued});
  }
  journal::Event event{.at = request.dequeued, .outcome = oms::as_it_stands(order, nullptr, kind)};
  event.outcome.request = request.serial;
  event.outcome.flags = oms::Outcome::kAnswer;
  publish(event, origin_of(request), request.kind, order);
}

void Bookkeeper::dispatch(oms::Order& order, oms::Change* change, LineIndex line, Stamp now) noexcept {
  const oms::Origin& origin = asker_of(order, change);
  log_.append(journal::Dispatch{now, origin.serial, order.number, line});
  state_.book.mark_sent(order, change, line);
}

void Bookkeeper::conclude(oms::Order& order, oms::Change* change, const oms::Outcome& outcome, const Cause& cause,
                          const Reject& numbers) noexcept {
  publish({.at = cause.at,
           .outcome = outcome,
           .line_seq = cause.line_seq,
           .line = cause.line,
           .flags = cause.flags,
           .reject_limit = numbers.limit,
           .reject_actual = numbers.actual},
          asker_of(order, change), change != nullptr ? change->kind : RequestKind::New, order);
  state_.apply(order, change, outcome);
}

void Bookkeeper::control(journal::Action action, const Target& target, std::string_view by, Stamp now) noexcept {
  const bool of_account = target.scope == journal::Scope::Account;
  note(journal::Control{.at = now,
                        .account = of_account ? state_.directory[target.account].id : AccountId{},
                        .action = action,
                        .scope = target.scope,
                        .session = target.session},
       by, target.user == oms::kNobody ? "" : state_.directory.name_of(target.user));
  state_.apply(action, target);
  meters_.on_halts(state_.halts);
  commit();
}

void Bookkeeper::connect(Session& session, ConnectionId connection, bool other_clock, std::string_view peer,
                         Stamp now) noexcept {
  session.connection = connection;
  session.other_clock = other_clock;
  session.last_unlogged = {};  // to the client, these now count as never received
  note(journal::Session{now, session.id, other_clock ? journal::Session::kOtherClock : 0},
       state_.directory.name_of(session.user), peer);
}

void Bookkeeper::log_request(journal::Request& request, std::string_view symbol) noexcept {
  if (const Session* session = state_.sessions.find(request.session);
      session != nullptr && session->last_unlogged > session->last_request) {
    const journal::Unlogged unlogged{session->id, after(session->last_request), session->last_unlogged,
                                     state_.last_report};
    log_.append(unlogged);
    state_.apply(unlogged);
  }
  request.serial = after(state_.last_serial);
  [[maybe_unused]] const bool logged = log_.append(request, symbol);
  assert(logged);
  if (request.disposition != journal::Disposition::Adopted) meters_.requests[request.kind].add(1);
}

void Bookkeeper::publish(journal::Event event, const oms::Origin& asker, RequestKind kind,
                         const oms::Order& order) noexcept {
  // First, so that a log that ends between them has the exchange's report replayed, rather than a FIX report lost.
  if (fix_ != nullptr) fix_->on_outcome(event, asker, kind, order);
  publish(event, asker, kind, order.terms, {order.origin.session, order.user, state_.account_of(order)},
          state_.directory[order.instrument].symbol);
}

void Bookkeeper::publish(journal::Event event, const oms::Origin& asker, RequestKind kind, const OrderTerms& terms,
                         const out::Audience& audience, const Symbol& symbol) noexcept {
  event.number = state_.last_report = after(state_.last_report);
  [[maybe_unused]] const bool logged = log_.append(event);
  assert(logged);
  meters_.on_event(event);
  outbound_.claim() = out::Report{report_of(event, asker, kind, terms), audience, log_.appended(), symbol};
}

}  // namespace ordergate::gateway
