// The producing end of the inbound ring, and its rules on who may use how much. Owned by the receive thread.
#pragma once

#include <deque>
#include <functional>

#include "gateway/channels/channels.hpp"

namespace ordergate::gateway {

class Feeder {
 public:
  explicit Feeder(Channels& channels) : channels_(channels), ring_(channels.inbound) {}

  bool has_room_for_clients() noexcept { return takes(Channels::kRingSlots - Channels::kRequestSlots + 1); }
  bool takes_request() noexcept {
    return !stopping_ && has_room_for_clients() && !channels_.congested.load(std::memory_order_relaxed);
  }
  void stop_taking_requests() noexcept { stopping_ = true; }
  bool takes_line_message() noexcept { return takes(1); }

  // Only after takes_request() or takes_line_message() has said yes.
  template <class Kind>
  void put(const Kind& input) noexcept {
    ring_.claim().emplace<Kind>(input);
    if (ring_.written() % kPublishEvery == 0) publish();
  }

  // For what is rare and can't wait in a socket, such as a logon. It keeps its place in the order.
  void put_event(const Input& input) {
    takes(1) ? static_cast<void>(ring_.claim() = input) : events_.push_back(input);
    poll();
  }

  std::size_t poll() noexcept {
    std::size_t moved = 0;
    for (; !events_.empty() && ring_.has_room(); events_.pop_front(), ++moved) ring_.claim() = events_.front();
    publish();
    return moved;
  }

  void publish() noexcept {
    if (ring_.publish()) inline_core_ ? inline_core_() : channels_.core.doorbell.ring();
  }

  void hand_over_to(std::function<void()> inline_core) { inline_core_ = std::move(inline_core); }

  bool holds_events() const noexcept { return !events_.empty(); }
  std::size_t depth() noexcept { return ring_.size(); }
  // The count of inputs up to and including the latest.
  std::uint64_t position() const noexcept { return ring_.written() + events_.size(); }

 private:
  static constexpr std::uint64_t kPublishEvery = 64;  // so that the core needn't wait for the end of a long read

  bool takes(std::size_t free_slots) noexcept { return events_.empty() && ring_.has_room(free_slots); }

  Channels& channels_;
  SpscRing<Input>& ring_;
  std::deque<Input> events_;
  std::function<void()> inline_core_;
  bool stopping_ = false;
};

}  // namespace ordergate::gateway
