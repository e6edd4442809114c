#include "gateway/engine/request_handler.hpp"

#include "core/platform/cache.hpp"

namespace ordergate::gateway {
namespace {

using journal::Disposition;

// In the log, the kind New means that the request came as a new order. A change that claims it gets no kind.
RequestKind kind_of(const in::Change& input) noexcept {
  return input.amendment.kind == RequestKind::New ? RequestKind{} : input.amendment.kind;
}

Disposition disposition_for(const Reject& why) noexcept {
  assert(why);
  return touched_no_order(why.code) ? Disposition::Abandoned : Disposition::Rejected;
}

}  // namespace

void RequestHandler::on(const in::NewOrder& input, std::uint8_t flags) noexcept {
  const Session* session = session_if_new(input.header);
  if (session == nullptr) return;
  if (!context_.room.in_log(LogUse::NewOrder)) return refuse_unlogged(input.header, *session, RequestKind::New);
  take(input, *session, flags);
}

void RequestHandler::on(const in::Change& input, std::uint8_t flags) noexcept {
  const Session* session = session_if_new(input.header);
  if (session == nullptr) return;
  if (!context_.room.in_log(LogUse::Change)) return refuse_unlogged(input.header, *session, kind_of(input));
  take(input, *session, flags);
}

// Null if the request has arrived before.
const Session* RequestHandler::session_if_new(const in::RequestHeader& header) const noexcept {
  const Session* session = context_.state.sessions().find(header.session);
  if (session == nullptr) return nullptr;
  return header.id > std::max(session->last_request, parts_.sessions[*session].last_unlogged) ? session : nullptr;
}

[[gnu::noinline]] void RequestHandler::refuse_unlogged(const in::RequestHeader& header, const Session& session,
                                                       RequestKind kind) noexcept {
  journal::Request request = record_of(header, session, kind, 0);
  RequestChecks::check_labels(request);
  context_.meters.on_unlogged_refusal(kind, RejectCode::LogUnavailable);
  parts_.sessions[session].last_unlogged = header.id;
  context_.outbox.put(out::unlogged_refusal(origin_of(request), kind));
}

// Takes the `dequeued` stamp.
journal::Request RequestHandler::record_of(const in::RequestHeader& header, const Session& session, RequestKind kind,
                                           std::uint8_t flags) noexcept {
  assert(header.session == session.id && session.user != oms::kNobody);
  const Stamp dequeued = context_.clock.read();
  context_.evidence.on_request(dequeued);
  const bool exact_t0 = !parts_.sessions[session].other_clock && (flags & journal::Request::kCoarseT0) == 0;
  if (exact_t0 && header.t0 > Stamp{}) context_.meters.t0_to_t1.add(header.t1 - header.t0);
  context_.meters.t1_to_dequeued.add(dequeued - header.t1);
  return {.planned = header.planned,
          .t0 = header.t0,
          .t1 = header.t1,
          .dequeued = dequeued,
          .tags = header.tags,
          .session = header.session,
          .id = header.id,
          .order_number = header.order_number,
          .kind = kind,
          .ahead = header.ahead,
          .flags = flags};
}

[[gnu::flatten, gnu::noinline]] bool RequestHandler::take(const in::NewOrder& input, const Session& session,
                                                          std::uint8_t flags, Reject objection) noexcept {
  journal::Request request = record_of(input.header, session, RequestKind::New, flags);
  request.terms = input.terms;
  request.sub_account = input.sub_account;

  Subject subject;
  Router::Plan plan;
  Reject reject = parts_.checks.check(input, session.user, objection, request, subject);
  if (!reject) {
    const ExchangeSystem system{context_.state.directory()[subject.legs.first].market, request.terms.session};
    plan = parts_.router.plan(system, RequestKind::New, nullptr);
    reject = plan.refusal;
  }
  if (!reject) reject = give_number(request);
  if (reject) {
    refuse(request, session.user, input.symbol, reject);
    parts_.allowance.charge(session);
    return false;
  }
  plan.describe_in(request);
  note_legs(request, subject.legs);
  parts_.router.carry_out(plan, parts_.log.add_order(request, input.symbol.view(), subject), nullptr, request.t1,
                          std::chrono::milliseconds(input.valid_ms));
  return true;
}

Reject RequestHandler::give_number(journal::Request& request) const noexcept {
  const State& state = context_.state;
  if (!request.order_number.empty()) {
    request.flags |= journal::Request::kOwnNumber;
    const oms::Order* earlier = state.book().find(request.order_number);
    return earlier == nullptr || state.is_yesterdays(*earlier) ? Reject{} : Reject{RejectCode::DuplicateOrderNumber};
  }
  const auto number = parts_.leases.next();
  if (!number) return {state.order_numbers().used_up() ? RejectCode::OrderNumbersUsedUp : RejectCode::LogUnavailable};
  assert(state.book().find(*number) == nullptr);
  request.order_number = *number;
  return {};
}

bool RequestHandler::take(const in::Change& input, const Session& session, std::uint8_t flags,
                          Reject objection) noexcept {
  journal::Request request = record_of(input.header, session, kind_of(input), flags);
  request.asked_qty = input.amendment.qty;

  const oms::Order* order = nullptr;
  Reject reject = parts_.checks.check(input, session.user, objection, request, order);
  assert(reject || order != nullptr);
  if (!reject && order != nullptr) reject = pass_on(request, *order);
  if (!reject) return true;
  order != nullptr ? refuse(request, *order, reject) : refuse(request, session.user, {}, reject);
  parts_.allowance.charge(session);
  return false;
}

// For a change that has passed its checks. If it can't be carried, nothing is logged and the reason is returned.
Reject RequestHandler::pass_on(journal::Request& request, const oms::Order& order) noexcept {
  const bool queued = order.state == OrderState::Queued;
  const bool is_cancel = request.kind == RequestKind::Cancel;
  if ((is_cancel && queued) || (request.kind == RequestKind::Query && (queued || is_final(order.state)))) {
    answer_locally(request, order, is_cancel ? EventKind::Cancelled : EventKind::Status);
    return {};
  }

  // The last quarter of the places for changes is kept for cancels.
  const auto& changes = context_.state.book().changes();
  if (changes.size() >= (is_cancel ? changes.capacity() : changes.capacity() / 4 * 3)) {
    return {RejectCode::TooManyChanges, static_cast<std::int64_t>(changes.size())};
  }
  if (is_cancel && order.pending_cancels == UINT16_MAX) return {RejectCode::TooManyChanges, order.pending_cancels};
  const Router::Plan plan = parts_.router.plan(context_.state.system_of(order), request.kind, &order);
  if (plan.refusal) return plan.refusal;
  plan.describe_in(request);
  parts_.router.carry_out(plan, order, &parts_.log.add_change(request, order), request.t1, {});
  return {};
}

void RequestHandler::answer_locally(journal::Request& request, const oms::Order& order, EventKind kind) noexcept {
  request.disposition = Disposition::Local;
  parts_.log.add(request, context_.state.symbol_of(order).view());
  if (kind == EventKind::Cancelled) {
    parts_.outcomes.publish(order, nullptr, oms::on_removal(order, kind, RejectCode::CancelledInQueue),
                            {request.dequeued});
  }
  parts_.outcomes.answer(request, order, kind);
}

void RequestHandler::refuse(journal::Request& request, const oms::Order& order, const Reject& why) noexcept {
  request.disposition = disposition_for(why);
  parts_.log.add(request, context_.state.symbol_of(order).view());
  parts_.outcomes.answer(request, order, EventKind::Rejected, why);
}

[[gnu::noinline]] void RequestHandler::refuse(journal::Request& request, oms::UserIndex user, const Symbol& symbol,
                                              const Reject& why) noexcept {
  request.disposition = disposition_for(why);
  parts_.log.add(request, symbol.view());
  parts_.outcomes.refuse(request, user, symbol, why);
}

journal::Request RequestHandler::own_request(const oms::Order& order, RequestKind kind) noexcept {
  journal::Request request{.dequeued = context_.clock.read(), .kind = kind};
  name_order(request, order);
  return request;
}

void RequestHandler::cancel(const oms::Order& order) noexcept {
  assert(order.open);
  journal::Request request = own_request(order, RequestKind::Cancel);
  if (const Reject reject = pass_on(request, order)) refuse(request, order, reject);
}

void RequestHandler::query(const oms::Order& order, VenueLine& line) noexcept {
  assert(order.state == OrderState::InDoubt);
  journal::Request request = own_request(order, RequestKind::Query);
  Router::Plan{&line}.describe_in(request);
  line.write(order, &parts_.log.add_change(request, order), {});
}

void RequestHandler::fetch_for_order_like(const oms::Order& order) const noexcept {
  parts_.checks.fetch_for_order_like(order);
  if (const Session* session = context_.state.sessions().find(order.origin.session)) {
    fetch_into_cache(&parts_.sessions[*session], sizeof(SessionLink));
  }
  if (const auto number = parts_.leases.next()) context_.state.book().fetch_place_of(*number);
  context_.meters.t0_to_t1.fetch_ahead();
  context_.meters.t1_to_dequeued.fetch_ahead();
  fetch_into_cache(&context_.meters.requests[RequestKind::New], sizeof(Count));
  fetch_into_cache(&order + 1, sizeof order);
}

}  // namespace ordergate::gateway
