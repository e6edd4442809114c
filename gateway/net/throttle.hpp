// Paces the messages that are taken from a connection which the core has asked to have slowed down.
// Owned by the receive thread.
#pragma once

#include "core/platform/host.hpp"

namespace ordergate::gateway {

class Throttle {
 public:
  static constexpr int kMessagesPerSecond = 100;

  explicit Throttle(Host& host) : host_(host) {}

  void slow_until(Stamp time) noexcept { until_ = time; }

  // Counts a message, unless it has to wait. Ask again at the next tick.
  bool lets_one_pass() noexcept {
    if (until_ == Stamp{}) [[likely]]
      return true;
    const Stamp now = host_.now();
    if (now >= until_) until_ = {};
    holding_ = until_ != Stamp{} && next_at_ > now;
    if (!holding_) next_at_ = std::max(next_at_, now - kLongestBetweenTicks) + kInterval;
    return !holding_;
  }

  // Whether the latest message had to wait.
  bool holding() const noexcept { return holding_; }

 private:
  static constexpr Nanos kInterval = Nanos(std::chrono::seconds(1)) / kMessagesPerSecond;
  static constexpr Nanos kLongestBetweenTicks = std::chrono::milliseconds(100);

  Host& host_;
  Stamp until_;
  Stamp next_at_;
  bool holding_ = false;
};

}  // namespace ordergate::gateway
