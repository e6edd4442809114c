// Decides whether a new order waits for the disk. A disk that is only slow holds new orders back in the inbound ring,
// and through it their clients. One that has failed, or stays behind, gets them refused. Owned by the core thread.
#pragma once

#include "gateway/engine/order_number_leases.hpp"

namespace ordergate::gateway {

class DiskWait {
 public:
  DiskWait(EngineContext& context, OrderNumberLeases& leases) : context_(context), leases_(leases) {}

  // Before each new order. If true, leave it in the ring and ask again in a later turn.
  bool holds_back_order() noexcept {
    if (is_behind() || waiting()) [[unlikely]]
      return waits_on();
    gave_up_ = false;
    return false;
  }

  bool waiting() const noexcept { return since_ != Stamp{}; }

 private:
  static constexpr Nanos kPatience = std::chrono::seconds(1);

  bool is_behind() const noexcept { return !context_.room.in_log(LogUse::NewOrder) || leases_.awaits_sync(); }

  bool waits_on() noexcept {
    if (leases_.awaits_sync()) leases_.poll();  // it may have been synced while the core slept
    const bool behind = is_behind();
    const Stamp now = context_.clock.read();
    if (behind && !gave_up_ && !context_.journal.failing()) {
      if (!waiting()) since_ = now;
      if (now - since_ < kPatience) return true;
    }
    gave_up_ = behind;
    if (waiting()) context_.evidence.observe(journal::Stall{since_, now, journal::StallKind::JournalBehind});
    since_ = {};
    return false;
  }

  EngineContext& context_;
  OrderNumberLeases& leases_;
  Stamp since_;
  bool gave_up_ = false;  // until the disk has caught up
};

}  // namespace ordergate::gateway
