#include "gateway/engine/mass_cancel.hpp"

namespace ordergate::gateway {

std::size_t MassCancel::poll(Stamp now) noexcept {
  if (now >= retry_at_) {
    retry_at_ = kNever;
    restart();
  }
  const State& state = context_.state;
  std::size_t looked_at = 0;
  for (; looked_at < kLookedAtPerTurn && find_open_order(); ++next_, ++looked_at) {
    const oms::Order& order = state.book().orders().slots()[next_];
    assert(order.open);
    if (order.pending_cancels != 0 || !state.wants_cancelled(order)) continue;
    if (!router_.has_line_up(state.system_of(order))) continue;
    // Half of the places for changes stay free for clients.
    const auto& changes = state.book().changes();
    if (!context_.room.for_step() || changes.size() >= changes.capacity() / 2) break;
    requests_.cancel(order);
  }
  return looked_at;
}

// Moves on to the next open order that a mass cancel may cover. At the end it begins again, if that has been asked for.
bool MassCancel::find_open_order() noexcept {
  for (;; next_ = 0) {
    if (next_ != IndexSet::kNone) next_ = context_.state.book().open_orders().first_from(next_);
    if (next_ < context_.state.cancel_below()) return true;
    next_ = IndexSet::kNone;
    if (!std::exchange(walk_again_, false)) return false;
  }
}

}  // namespace ordergate::gateway
