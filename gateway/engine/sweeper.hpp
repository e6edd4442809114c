// Carries out mass cancels: walks the day's orders a stretch at a time, and cancels those that a halt, `cancel all`
// or a disconnection wants gone. Owned by the core thread.
#pragma once

#include "gateway/engine/request_desk.hpp"

namespace ordergate::gateway {

class Sweeper {
 public:
  Sweeper(DayState& state, Bookkeeper& books, Router& router, RequestDesk& desk)
      : state_(state), books_(books), router_(router), desk_(desk) {}

  // When more is wanted cancelled, and when a cancel that couldn't be made or got lost may now succeed.
  // A walk that is under way is finished first, or repeated wishes could keep it from the newest orders.
  void restart() noexcept { again_ = true; }
  void restart_by(Stamp time) noexcept { retry_at_ = std::min(retry_at_, time); }
  Stamp deadline() const noexcept { return retry_at_; }

  std::size_t poll(Stamp now) noexcept {
    if (now >= retry_at_) {
      retry_at_ = kNever;
      restart();
    }
    if (again_ && next_ >= state_.cancel_below) {
      again_ = false;
      next_ = 0;
    }
    std::size_t looked_at = 0;
    for (; next_ < state_.cancel_below && looked_at < kLookedAtPerTurn; ++next_, ++looked_at) {
      oms::Order& order = state_.book.orders().slots()[next_];
      if (!order.open || order.pending_cancels != 0 || !state_.wants_cancelled(order)) continue;
      if (!router_.has_line_up(state_.system_of(order))) continue;
      // Half of the places for changes stay free for clients.
      const auto& changes = state_.book.changes();
      if (!books_.can_step() || changes.size() >= changes.capacity() / 2) break;
      desk_.cancel(order);
    }
    return looked_at;
  }

 private:
  DayState& state_;
  Bookkeeper& books_;
  Router& router_;
  RequestDesk& desk_;
  std::uint32_t next_ = 0;
  bool again_ = false;
  Stamp retry_at_ = kNever;
};

}  // namespace ordergate::gateway
