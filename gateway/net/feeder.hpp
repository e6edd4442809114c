// The producing end of the inbound ring: who may use how much of it, and what may overtake what.
//
// An event overtakes nothing and is overtaken by nothing. A report overtakes nothing. A request in a burst overtakes
// up to kReportsOvertaken reports. A prompt one overtakes the bursts of other clients, and what the reports' lane
// holds. Owned by the receive thread.
#pragma once

#include <deque>
#include <functional>

#include "gateway/channels/channels.hpp"
#include "gateway/channels/make_in.hpp"

namespace ordergate::gateway {

// What one connection has in the ring.
class Share {
 public:
  static constexpr std::size_t kPrompt = 32;
  static constexpr std::size_t kBacklog = 4096;

  // Whether its next request goes into the prompt lane.
  bool is_prompt() const noexcept { return is_prompt_; }

 private:
  friend class Feeder;

  // Its requests in the backlog are counted in blocks. A block begins when the one kBacklog requests ago is gone.
  static constexpr std::size_t kBlock = 64;
  std::uint64_t& block_end() noexcept { return block_ends_[backlog_count_ / kBlock % block_ends_.size()]; }

  bool is_prompt_ = false;
  std::size_t prompt_count_ = 0;  // since it last had none in that lane
  std::uint64_t prompt_end_ = 0;  // the lane's count after its latest request there
  std::size_t backlog_count_ = 0;
  std::uint64_t backlog_end_ = 0;
  std::array<std::uint64_t, kBacklog / kBlock> block_ends_{};
};

class Feeder {
 public:
  // Well below the size of the reports' lane, so that a long burst doesn't keep the lines from being read.
  static constexpr std::uint64_t kReportsOvertaken = 1024;

  explicit Feeder(Channels& channels)
      : channels_(channels),
        prompt_(channels.inbound.prompt),
        backlog_(channels.inbound.backlog),
        reports_(channels.inbound.reports) {}

  // Before a connection's waiting input is taken. Chooses its lane, and returns how many inputs are ahead of it.
  std::uint16_t begin(Share& share, std::size_t waiting_bytes) noexcept {
    const std::size_t ahead = prompt_.size();
    if (prompt_.has_released(share.prompt_end_)) share.prompt_count_ = 0;
    share.is_prompt_ = waiting_bytes <= kPromptBytes && backlog_.has_released(share.backlog_end_);
    if (share.is_prompt_) return static_cast<std::uint16_t>(ahead);
    const std::size_t reports = std::max<std::size_t>(reports_.size(), kReportsOvertaken) - kReportsOvertaken;
    return static_cast<std::uint16_t>(ahead + backlog_.size() + reports);
  }

  // Clients may fill half of the prompt lane. The rest is for the lines, so that their events always get through.
  bool has_room_for_clients() noexcept { return events_.empty() && prompt_.has_room(prompt_.capacity() / 2); }
  bool takes_requests() const noexcept {
    return !stopping_ && events_.empty() && !channels_.congested.load(std::memory_order_relaxed);
  }
  bool takes_request(Share& share) noexcept {
    if (!takes_requests()) return false;
    share.is_prompt_ = share.is_prompt_ && share.prompt_count_ < Share::kPrompt && has_room_for_clients();
    if (share.is_prompt_) return true;
    return backlog_.has_room() &&
           (share.backlog_count_ % Share::kBlock != 0 || backlog_.has_released(share.block_end()));
  }
  void stop_taking_requests() noexcept { stopping_ = true; }
  bool takes_line_message() noexcept { return events_.empty() && prompt_.has_room() && reports_.has_room(); }

  // Only after takes_request() has said yes. `make` returns the request, which is thus built in its place.
  template <class Make>
  void put_request(Share& share, Make make) noexcept {
    if (share.is_prompt_) {
      put(prompt_, {}, make);
      share.prompt_end_ = prompt_.written();
      ++share.prompt_count_;
    } else {
      const std::uint64_t reports = std::max(reports_.written(), kReportsOvertaken) - kReportsOvertaken;
      put(backlog_, {.prompt = prompt_.written(), .reports = reports}, make);
      share.block_end() = share.backlog_end_ = backlog_.written();
      ++share.backlog_count_;
    }
  }

  // These two only after takes_line_message() has said yes. The first is for an event.
  void put_in_order(const Input& input) noexcept {
    prompt_.claim() = {{.backlog = backlog_.written(), .reports = reports_.written()}, input};
  }
  template <class Make>
  void put_report(Make make) noexcept {
    put(reports_, {prompt_.written(), backlog_.written()}, make);
  }

  // For what is rare and keeps its place in the order, such as a logon. If it finds no room it waits here, and
  // nothing else is taken meanwhile.
  void put_event(const Input& input) {
    events_.empty() && prompt_.has_room() ? put_in_order(input) : events_.push_back(input);
    poll();
  }

  std::size_t poll() noexcept {
    std::size_t moved = 0;
    for (; can_move_events(); events_.pop_front(), ++moved) put_in_order(events_.front());
    publish();
    return moved;
  }

  void publish() noexcept {
    const std::array shown{prompt_.publish(), backlog_.publish(), reports_.publish()};
    if (shown[0] || shown[1] || shown[2]) inline_core_ ? inline_core_() : channels_.core.doorbell.ring();
  }

  void hand_over_to(std::function<void()> inline_core) { inline_core_ = std::move(inline_core); }

  bool holds_events() const noexcept { return !events_.empty(); }
  bool can_move_events() noexcept { return holds_events() && prompt_.has_room(); }
  // Fetches the core's count now, rather than when the next order is waiting.
  void fetch_ahead() noexcept { prompt_.size(); }
  // The counts of inputs up to and including the latest.
  LaneCounts position() const noexcept {
    return {prompt_.written() + events_.size(), backlog_.written(), reports_.written()};
  }

 private:
  static constexpr std::size_t kPromptBytes = 1024;   // a handful of requests
  static constexpr std::uint64_t kPublishEvery = 64;  // so that a core on another CPU needn't wait for a long read

  template <class Make>
  void put(Inbound::Lane& lane, const LaneCounts& after, Make& make) noexcept {
    Inbound::Entry& entry = lane.claim();
    entry.after = after;
    make_in(entry.input, make);
    if (lane.written() % kPublishEvery == 0 && !inline_core_) publish();
  }

  Channels& channels_;
  Inbound::Lane& prompt_;
  Inbound::Lane& backlog_;
  Inbound::Lane& reports_;
  std::deque<Input> events_;
  std::function<void()> inline_core_;
  bool stopping_ = false;
};

}  // namespace ordergate::gateway
