// Between the core and the cluster thread, for one day's log: what may leave the primary, because no takeover can
// lose it. Offsets are the log's.
#pragma once

#include "core/platform/waiting.hpp"

namespace ordergate::gateway {

// A part of the state as it was at an offset, which the standby compares with its own.
struct StateCheck {
  std::uint64_t offset = 0;
  std::uint64_t part = 0;
  std::uint64_t digest = 0;
};

class StandbyGate {
 public:
  static constexpr std::uint64_t kAll = UINT64_MAX;

  // It is closed until the cluster thread opens it. Without `waits`, an open gate lets everything through.
  StandbyGate(bool waits, Doorbell& cluster_doorbell) : waits_(waits), cluster_doorbell_(cluster_doorbell) {}

  bool waits() const noexcept { return waits_; }

  // Any thread. Of the records that were committed before this call, whoever may take over has those up to here.
  std::uint64_t copied() noexcept {
    const std::uint64_t copied = copied_.load(std::memory_order_acquire);
    // Both this and set_copied() change the word, so one comes first. Either the caller learns that a standby is now
    // waited for, or the cluster thread sees all that the caller had committed when it was told otherwise.
    return copied == kAll ? copied_.fetch_add(0, std::memory_order_acq_rel) : copied;
  }
  // Any thread. The effects of the records up to here may be seen outside.
  std::uint64_t released(Stamp now) noexcept {
    if (now >= open_until_.load(std::memory_order_acquire)) return 0;
    return waits_ ? copied() : kAll;
  }
  // Core thread, after a commit.
  void wake_cluster_thread() noexcept {
    if (has_standby_.load(std::memory_order_relaxed)) cluster_doorbell_.ring();
  }

  // Cluster thread. Each tells whether the value has changed.
  bool set_copied(std::uint64_t offset) noexcept {
    return copied_.load(std::memory_order_relaxed) != offset &&
           copied_.exchange(offset, std::memory_order_acq_rel) != offset;
  }
  // After that time the other node may have taken over, as when this process has been frozen.
  void set_open_until(Stamp time) noexcept { open_until_.store(time, std::memory_order_release); }
  void set_has_standby(bool has) noexcept { has_standby_.store(has, std::memory_order_relaxed); }

  SpscRing<StateCheck> checks{16};  // from the core

 private:
  bool waits_;
  Doorbell& cluster_doorbell_;
  alignas(kNoFalseSharing) std::atomic<std::uint64_t> copied_{0};
  std::atomic<Stamp> open_until_{};
  std::atomic<bool> has_standby_{false};
};

}  // namespace ordergate::gateway
