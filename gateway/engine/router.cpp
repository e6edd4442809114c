#include "gateway/engine/router.hpp"

#include "core/oms/life_cycle.hpp"
#include "core/platform/cache.hpp"

namespace ordergate::gateway {
namespace {

constexpr std::size_t kServedPerTurn = 256;

bool is_up(const Line* line) noexcept { return line->phase == Line::Phase::Up; }

}  // namespace

void Router::Plan::describe_in(journal::Request& request) const noexcept {
  request.disposition = line != nullptr ? journal::Disposition::Sending : journal::Disposition::Queued;
  if (line != nullptr) request.line = line->index();
  if (throttled) request.flags |= journal::Request::kThrottled;
}

Router::Router(const Config& config, DayState& state, Bookkeeper& books, Pulse& pulse, Lines& lines)
    : state_(state),
      books_(books),
      pulse_(pulse),
      lines_(lines),
      queue_size_(config.queue_size),
      expiry_(config.queue_expiry) {
  for (Line& line : lines) {
    const std::uint8_t type = line.config().credentials.system_type;
    if (system_of(type) == nullptr) {
      systems_.push_back({.type = type,
                          .cancels = FixedQueue<std::uint32_t>(state.book.changes().capacity()),
                          .others = FixedQueue<Waiting>(queue_size_)});
    }
    system_of(type)->lines.push_back(&line);
  }
  if (state.book.unanswered() != 0) take_over_queued();
}

void Router::take_over_queued() {
  oms::Book& book = state_.book;
  for (const oms::Order& order : book.orders().slots()) {
    if (order.state == OrderState::Queued) left_over_.push_back({.index = book.orders().index_of(order)});
  }
  for (const oms::Change& change : book.changes().slots()) {
    if (change.stage != OrderState::Queued) continue;
    left_over_.push_back({.index = book.changes().index_of(change), .is_change = true});
  }
  queued_ = left_over_.size();
}

Router::System* Router::system_of(std::uint8_t type) noexcept {
  const auto found = std::ranges::find(systems_, type, &System::type);
  return found == systems_.end() ? nullptr : &*found;
}

bool Router::has_line_up(std::uint8_t system) const noexcept {
  const auto found = std::ranges::find(systems_, system, &System::type);
  return started_ && found != systems_.end() && std::ranges::any_of(found->lines, is_up);
}

Line* Router::choose_line(System& system, const oms::Order* order) noexcept {
  const auto can_take = [&](const Line* line) { return is_up(line) && line->ready_at() <= pulse_.latest(); };
  // One line keeps order and two don't, so a change follows the requests that are still out for its order.
  if (order != nullptr && (order->unanswered() || order->pending_changes != 0)) {
    if (Line* line = &lines_[order->change_route]; is_up(line)) return can_take(line) ? line : nullptr;
  }
  // Lines take turns by the batch, so that a batch still needs one send().
  Line* current = system.lines[system.turn];
  if (current->has_unsent_requests() && !current->congested() && can_take(current)) return current;
  Line* congested = nullptr;
  for (std::size_t tried = 0; tried < system.lines.size(); ++tried) {
    if (++system.turn == system.lines.size()) system.turn = 0;
    Line* line = system.lines[system.turn];
    if (can_take(line) && !line->congested()) return line;
    if (can_take(line)) congested = line;
  }
  return congested;
}

Router::Plan Router::plan(std::uint8_t system_type, RequestKind kind, const oms::Order* order) noexcept {
  if (!has_line_up(system_type)) return {.refusal = {RejectCode::NoLine}};
  System& system = *system_of(system_type);
  const bool is_cancel = kind == RequestKind::Cancel;
  if (system.cancels.empty() && (is_cancel || system.others.empty())) {
    if (Line* line = choose_line(system, order)) return {line};
  }
  if (!is_cancel && system.others.full()) {
    return {.refusal = {RejectCode::QueueFull, static_cast<std::int64_t>(queue_size_)}};
  }
  return {.throttled = std::ranges::any_of(
              system.lines, [](const Line* line) { return is_up(line) && line->session().flow_limit() != 0; })};
}

void Router::carry_out(const Plan& plan, oms::Order& order, oms::Change* change, Stamp t1, Nanos valid_for) noexcept {
  if (plan.line != nullptr) return plan.line->write(order, change, t1);

  System& system = *system_of(state_.system_of(order));
  const std::uint32_t index =
      change != nullptr ? state_.book.changes().index_of(*change) : state_.book.orders().index_of(order);
  if (change != nullptr && change->kind == RequestKind::Cancel) {
    system.cancels.push(index);
  } else {
    const Nanos valid = valid_for == Nanos{} ? expiry_ : std::min(valid_for, expiry_);
    const auto valid_ms = static_cast<std::uint32_t>(valid / std::chrono::milliseconds(1));
    system.others.push({t1, t1 + valid, index, valid_ms, change != nullptr});
  }
  ++queued_;
  books_.conclude(order, change, oms::as_it_stands(order, change, EventKind::Queued), {pulse_.latest()});
}

std::size_t Router::serve_queues() noexcept {
  served_at_ = pulse_.latest();
  std::size_t served = 0;
  const auto may_go_on = [&] { return served < kServedPerTurn && books_.can_step(); };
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
  oms::Change* change = waiting.is_change ? &state_.book.changes().slots()[waiting.index] : nullptr;
  oms::Order& order = change != nullptr ? state_.book.order_of(*change) : state_.book.orders().slots()[waiting.index];
  if (change == nullptr && order.state != OrderState::Queued) return true;  // cancelled meanwhile

  const Stamp now = pulse_.tick();
  if (const Reject reject = reason_to_drop(system, order, change, waiting)) {
    books_.conclude(order, change, oms::on_refusal(order, change, reject.code), {now}, reject);
    return true;
  }
  const bool is_cancel = change != nullptr && change->kind == RequestKind::Cancel;
  Line* line =
      is_cancel || system->cancels.empty() ? choose_line(*system, change != nullptr ? &order : nullptr) : nullptr;
  if (line == nullptr) return false;
  books_.dispatch(order, change, line->index(), now);
  line->write(order, change, waiting.t1);
  return true;
}

Reject Router::reason_to_drop(const System* system, const oms::Order& order, const oms::Change* change,
                              const Waiting& waiting) noexcept {
  if (system == nullptr || !has_line_up(system->type)) return {RejectCode::NoLine};
  if (is_final(order.state)) return {RejectCode::TooLate};
  if (pulse_.latest() >= waiting.expires) return {RejectCode::QueueExpired, waiting.valid_ms};
  const bool adds_risk = change == nullptr || change->kind == RequestKind::Reprice;
  if (adds_risk && state_.wants_cancelled(order)) return {RejectCode::CancelledInQueue};
  return {};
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
    for (const Line* line : system.lines) {
      // A line that is ready now is one that the first in the queue can't use.
      if (is_up(line) && line->ready_at() > served_at_) deadline = std::min(deadline, line->ready_at());
    }
  }
  return deadline;
}

}  // namespace ordergate::gateway
