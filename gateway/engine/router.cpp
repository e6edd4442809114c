#include "gateway/engine/router.hpp"

#include "core/platform/cache.hpp"

namespace ordergate::gateway {
namespace {

bool is_up(const VenueLine* line) noexcept { return line->phase == LinePhase::Up; }

}  // namespace

void Router::Plan::describe_in(journal::Request& request) const noexcept {
  request.disposition = line != nullptr ? journal::Disposition::Sending : journal::Disposition::Queued;
  if (line != nullptr) request.line = line->index();
  if (throttled) request.flags |= journal::Request::kThrottled;
}

Router::Router(EngineContext& context, Outcomes& outcomes, const VenueLines& lines)
    : context_(context), state_(context.state), outcomes_(outcomes), lines_(lines) {
  for (VenueLine* line : lines) {
    const ExchangeSystem id = context.config.lines[line->index()].system;
    if (system_of(id) == nullptr) {
      systems_.push_back({.id = id,
                          .cancels = FixedQueue<std::uint32_t>(state_.book().changes().capacity()),
                          .others = FixedQueue<Waiting>(context.config.queue_size)});
    }
    system_of(id)->lines.push_back(line);
  }
  take_over_queued();
}

void Router::take_over_queued() {
  const oms::Book& book = state_.book();
  book.open_orders().for_each([&](std::uint32_t index) {
    if (book.orders().slots()[index].state == OrderState::Queued) left_over_.push_back({.index = index});
  });
  book.pending_changes().for_each([&](std::uint32_t index) {
    if (book.changes().slots()[index].stage == OrderState::Queued) {
      left_over_.push_back({.index = index, .is_change = true});
    }
  });
  queued_ = left_over_.size();
}

Router::System* Router::system_of(ExchangeSystem id) noexcept {
  const auto found = std::ranges::find(systems_, id, &System::id);
  return found == systems_.end() ? nullptr : &*found;
}

bool Router::has_line_up(ExchangeSystem system) const noexcept {
  const auto found = std::ranges::find(systems_, system, &System::id);
  return started_ && found != systems_.end() && std::ranges::any_of(found->lines, is_up);
}

VenueLine* Router::choose_line(System& system, const oms::Order* order) noexcept {
  const auto can_take = [&](const VenueLine* line) {
    return is_up(line) && line->ready_at() <= context_.clock.latest();
  };
  // Requests on two lines can overtake each other. So a change takes the line of its order's unanswered requests.
  if (order != nullptr && (order->unanswered() || order->pending_changes != 0)) {
    if (VenueLine* line = lines_[order->change_route]; is_up(line)) return can_take(line) ? line : nullptr;
  }
  // Lines take turns by the batch, so that a batch still needs one send().
  VenueLine* current = system.lines[system.turn];
  if (current->has_unsent_requests() && !current->congested() && can_take(current)) return current;
  VenueLine* congested = nullptr;
  for (std::size_t tried = 0; tried < system.lines.size(); ++tried) {
    if (++system.turn == system.lines.size()) system.turn = 0;
    VenueLine* line = system.lines[system.turn];
    if (can_take(line) && !line->congested()) return line;
    if (can_take(line)) congested = line;
  }
  return congested;
}

Router::Plan Router::plan(ExchangeSystem id, RequestKind kind, const oms::Order* order) noexcept {
  System* const found = started_ ? system_of(id) : nullptr;
  const bool is_cancel = kind == RequestKind::Cancel;
  if (found != nullptr && found->cancels.empty() && (is_cancel || found->others.empty())) {
    if (VenueLine* line = choose_line(*found, order)) return {line};
  }
  if (found == nullptr || !has_line_up(id)) return {.refusal = {RejectCode::NoLine}};
  const System& system = *found;
  if (!is_cancel && system.others.full()) {
    return {.refusal = {RejectCode::QueueFull, static_cast<std::int64_t>(context_.config.queue_size)}};
  }
  return {.throttled = std::ranges::any_of(
              system.lines, [](const VenueLine* line) { return is_up(line) && line->flow_limit() != 0; })};
}

void Router::carry_out(const Plan& plan, const oms::Order& order, const oms::Change* change, Stamp t1,
                       Nanos valid_for) noexcept {
  assert(!plan.refusal);
  if (plan.line != nullptr) return plan.line->write(order, change, t1);

  System& system = *system_of(state_.system_of(order));
  const std::uint32_t index =
      change != nullptr ? state_.book().changes().index_of(*change) : state_.book().orders().index_of(order);
  if (change != nullptr && change->kind == RequestKind::Cancel) {
    system.cancels.push(index);
  } else {
    const Nanos expiry = context_.config.queue_expiry;
    const Nanos valid = valid_for == Nanos{} ? expiry : std::min(valid_for, expiry);
    const auto valid_ms = static_cast<std::uint32_t>(valid / std::chrono::milliseconds(1));
    system.others.push({t1, t1 + valid, index, valid_ms, change != nullptr});
  }
  ++queued_;
  outcomes_.publish(order, change, oms::as_it_stands(order, change, EventKind::Queued), {context_.clock.latest()});
}

std::size_t Router::serve_queues() noexcept {
  served_at_ = context_.clock.latest();
  std::size_t served = 0;
  const auto may_go_on = [&] { return served < kLookedAtPerTurn && context_.room.for_step(); };
  for (; !left_over_.empty() && may_go_on(); left_over_.pop_back(), ++served) serve(nullptr, left_over_.back());
  for (System& system : systems_) {
    while (!system.cancels.empty() && may_go_on() && serve(&system, {.index = system.cancels[0], .is_change = true})) {
      system.cancels.pop();
      ++served;
    }
    while (!system.others.empty() && may_go_on() && serve(&system, system.others[0])) {
      system.others.pop();
      ++served;
    }
  }
  queued_ -= served;
  return served;
}

// False if it has to go on waiting.
bool Router::serve(System* system, const Waiting& waiting) noexcept {
  const oms::Change* change = waiting.is_change ? &state_.book().changes().slots()[waiting.index] : nullptr;
  const oms::Order& order =
      change != nullptr ? state_.book().order_of(*change) : state_.book().orders().slots()[waiting.index];
  if (change == nullptr && order.state != OrderState::Queued) return true;  // cancelled meanwhile

  const Stamp now = context_.clock.read();
  if (const Reject reject = reason_to_drop(system, order, change, waiting)) {
    outcomes_.publish(order, change, oms::on_refusal(order, change, reject.code), {now}, reject);
    return true;
  }
  const bool is_cancel = change != nullptr && change->kind == RequestKind::Cancel;
  VenueLine* line =
      is_cancel || system->cancels.empty() ? choose_line(*system, change != nullptr ? &order : nullptr) : nullptr;
  if (line == nullptr) return false;
  context_.journal.write(journal::Dispatch{now, asker_of(order, change).serial, order.number, line->index()});
  line->write(order, change, waiting.t1);
  return true;
}

Reject Router::reason_to_drop(const System* system, const oms::Order& order, const oms::Change* change,
                              const Waiting& waiting) noexcept {
  if (system == nullptr || !has_line_up(system->id)) return {RejectCode::NoLine};
  if (is_final(order.state)) return {RejectCode::TooLate};
  if (context_.clock.latest() >= waiting.expires) return {RejectCode::QueueExpired, waiting.valid_ms};
  const bool adds_risk = change == nullptr || change->kind == RequestKind::Reprice;
  if (adds_risk && state_.wants_cancelled(order)) return {RejectCode::CancelledInQueue};
  return {};
}

bool Router::congested() const noexcept {
  return std::ranges::any_of(lines_, is_up) &&
         std::ranges::all_of(lines_, [](const VenueLine* line) { return !is_up(line) || line->congested(); });
}

void Router::fetch_ahead() const noexcept {
  for (const System& system : systems_) {
    fetch_into_cache(&system, sizeof system);
    fetch_into_cache(static_cast<const void*>(system.lines.data()), 1);
  }
}

Stamp Router::deadline() const noexcept {
  Stamp deadline = kNever;
  for (const System& system : systems_) {
    if (system.cancels.empty() && system.others.empty()) continue;
    if (!system.others.empty()) deadline = std::min(deadline, system.others[0].expires);
    for (const VenueLine* line : system.lines) {
      // A line that was ready when the queue was last served is one that the first in the queue can't use.
      if (is_up(line) && line->ready_at() > served_at_) deadline = std::min(deadline, line->ready_at());
    }
  }
  return deadline;
}

}  // namespace ordergate::gateway
