// How long the exchange has owed answers without sending any report. It is worked out from the core's counters, so it
// costs the core nothing. Owned by the service thread.
#pragma once

#include "gateway/channels/meters.hpp"

namespace ordergate::gateway {

class ExchangeSilence {
 public:
  // Call it every second or so.
  void look(const CoreMeters& meters, Stamp now) noexcept {
    using enum EventKind;
    std::uint64_t reports = meters.rejects[RejectCode::Exchange].get();
    for (const EventKind kind : {Accepted, Fill, Reduced, Repriced, Cancelled, Status})
      reports += meters.events[kind].get();
    const bool has_spoken = std::exchange(reports_, reports) != reports;
    since_ = has_spoken || meters.unanswered.get() == 0 ? kNever : std::min(since_, now);
  }

  Nanos length(Stamp now) const noexcept { return now - std::min(since_, now); }

 private:
  std::uint64_t reports_ = 0;
  Stamp since_ = kNever;
};

}  // namespace ordergate::gateway
