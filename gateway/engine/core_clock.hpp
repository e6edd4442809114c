// The core's clock. It keeps its latest reading, and notices when the core stood still. Owned by the core thread.
#pragma once

#include "gateway/engine/evidence.hpp"

namespace ordergate::gateway {

class CoreClock {
 public:
  CoreClock(Host& host, Evidence& evidence) : host_(host), evidence_(evidence), latest_(host.now()) {}

  // No step of the core takes long, so a long gap since the latest reading is a stall.
  Stamp read() noexcept {
    const Stamp before = std::exchange(latest_, host_.now());
    if (latest_ - before >= kShortestStall)
      evidence_.observe(journal::Stall{before, latest_, journal::StallKind::Core});
    return latest_;
  }

  // After a sleep or a system call, which may take long without being a stall.
  Stamp read_after_wait() noexcept { return latest_ = host_.now(); }

  Stamp latest() const noexcept { return latest_; }

  // The latest reading with its wall time, which is derived from a pair of readings that is seldom renewed.
  Moment moment() noexcept {
    if (latest_ - anchor_.steady > kAnchorLife) {
      // The wall clock is read first. In the other order, a stall between the two would put message times ahead.
      anchor_.wall = host_.wall();
      anchor_.steady = host_.now();
    }
    return {latest_, anchor_.wall + (latest_ - anchor_.steady)};
  }

 private:
  static constexpr Nanos kShortestStall = std::chrono::microseconds(20);
  static constexpr Nanos kAnchorLife = std::chrono::milliseconds(100);

  Host& host_;
  Evidence& evidence_;
  Stamp latest_;
  Moment anchor_;
};

}  // namespace ordergate::gateway
