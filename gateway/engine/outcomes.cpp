#include "gateway/engine/outcomes.hpp"

#include "core/oms/life_cycle.hpp"

namespace ordergate::gateway {
namespace {

journal::Event answer_to(const journal::Request& request, oms::Outcome outcome, const Reject& why) noexcept {
  outcome.request = request.serial;
  outcome.reject = why.code;
  outcome.flags = oms::Outcome::kAnswer;
  return {.at = request.dequeued, .outcome = outcome, .reject_limit = why.limit, .reject_actual = why.actual};
}

}  // namespace

[[gnu::flatten, gnu::noinline]] void Outcomes::publish(const oms::Order& order, const oms::Change* change,
                                                       const oms::Outcome& outcome, const Cause& cause,
                                                       const Reject& why) noexcept {
  publish({.at = cause.at,
           .outcome = outcome,
           .line_seq = cause.line_seq,
           .line = cause.line,
           .flags = cause.flags,
           .reject_limit = why.limit,
           .reject_actual = why.actual,
           .leg_prices = cause.leg_prices},
          asker_of(order, change), change != nullptr ? change->kind : RequestKind::New, order, cause.details);
}

void Outcomes::answer(const journal::Request& request, const oms::Order& order, EventKind kind,
                      const Reject& why) noexcept {
  publish(answer_to(request, oms::as_it_stands(order, nullptr, kind), why), origin_of(request), request.kind, order,
          nullptr);
}

void Outcomes::refuse(const journal::Request& request, oms::UserIndex user, const Symbol& symbol,
                      const Reject& why) noexcept {
  assert(why && request.order == Serial{});
  const oms::Outcome outcome{
      .price = request.terms.price, .order_number = request.order_number, .kind = EventKind::Rejected};
  const out::Audience audience{request.session, user, context_.state.directory().find_account(request.terms.account)};
  complete(context_.outbox.put(out::Report{answer_to(request, outcome, why), origin_of(request), request.kind,
                                           request.terms, symbol, audience}),
           nullptr, nullptr);
}

void Outcomes::publish(const journal::Event& event, const oms::Origin& asker, RequestKind kind, const oms::Order& order,
                       const journal::ExchangeDetails* details) noexcept {
  const State& state = context_.state;
  assert(event.outcome.order == order.origin.serial && event.outcome.request == asker.serial);
  const auto report = [&] {
    const out::Audience audience{order.origin.session, order.user, state.account_of(order), state.was_carried(order)};
    return out::Report{event, asker, kind, order.terms, state.symbol_of(order), audience};
  };
  complete(context_.outbox.put_made_by(report), &order, details);
}

// The report is in the outbox already, but no other thread sees it before the turn's commit.
void Outcomes::complete(out::Report& report, const oms::Order* order,
                        const journal::ExchangeDetails* details) noexcept {
  const State& state = context_.state;
  report.event.number = after(state.last_report());
  report.time = state.wall_time_of(report.event.at);
  if (order != nullptr) report.event.trade_date = order->trade_date;
  if (details != nullptr) report.exchange_time = details->time;
  if (const ClOrdIdEntry* entry = state.cl_ord_id_of(report.asker)) report.fix_cl_ord_id = entry->id;
  for (OutcomeObserver* observer : observers_) observer->on_outcome(report, order);
  context_.journal.write(report.event, details != nullptr ? bytes_of(*details) : std::string_view());
  report.log_end = context_.journal.end();
  context_.meters.on_event(report.event);
}

}  // namespace ordergate::gateway
