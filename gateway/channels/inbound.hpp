// The way from the receive thread to the core. It has three lanes, so that a request needn't wait behind another
// client's burst or behind a pile of reports. The Feeder decides what may overtake what, and notes on each input how
// far the other lanes must have been taken before it. The core only obeys those notes.
#pragma once

#include "core/platform/mapping.hpp"
#include "core/platform/spsc_ring.hpp"
#include "gateway/channels/fix_traffic.hpp"
#include "gateway/channels/requests.hpp"
#include "gateway/channels/tmp_traffic.hpp"

namespace ordergate::gateway {

using Input =
    std::variant<in::NewOrder, in::Change, in::Logon, in::Logoff, in::TmpReport, in::TmpLinkMessage, in::LineOpened,
                 in::LineClosed, in::LineWritable, in::FixLogon, in::FixRequestInRing, in::FixNotice>;

class Inbound {
 public:
  // `after` only ever counts inputs that were put in earlier, so the oldest input of all is always ready.
  struct Entry {
    LaneCounts after;
    Input input;
  };
  static_assert(sizeof(Entry) <= 5 * 64, "every order pays for the size of a slot");
  using Lane = SpscRing<Entry>;

  static constexpr std::size_t kSlots = 16384;
  static constexpr std::size_t kPromptSlots = kSlots / 4;
  static constexpr std::size_t kBacklogSlots = kSlots / 2;

  // The core's. The lane's oldest input, unless it has to wait for another lane.
  const Input* ready_in(Lane& lane) noexcept {
    const Entry* entry = lane.front();
    return entry != nullptr && has_taken(entry->after) ? &entry->input : nullptr;
  }
  bool has_taken(const LaneCounts& counts) const noexcept {
    return prompt.read() >= counts.prompt && backlog.read() >= counts.backlog && reports.read() >= counts.reports;
  }
  bool has_ready() noexcept {
    return ready_in(prompt) != nullptr || ready_in(backlog) != nullptr || ready_in(reports) != nullptr;
  }
  bool empty() noexcept {
    return prompt.front() == nullptr && backlog.front() == nullptr && reports.front() == nullptr;
  }

  // Any thread.
  std::size_t depth() const noexcept { return prompt.depth() + backlog.depth() + reports.depth(); }

  // The requests of clients that have only a few waiting, and the events: logons, link messages and replays.
  Lane prompt{kPromptSlots, huge_page_memory()};
  // The requests of clients that are in a burst.
  Lane backlog{kBacklogSlots, huge_page_memory()};
  // The exchange's reports, but for those of a replay.
  Lane reports{kSlots / 4, huge_page_memory()};
};

}  // namespace ordergate::gateway
