// How a thread waits for work: it spins, or it sleeps until another rings its doorbell.
#pragma once

#include <atomic>
#include <cstdint>

#include "core/base/time.hpp"
#include "core/platform/descriptor.hpp"
#include "core/platform/spsc_ring.hpp"

namespace ordergate {

enum class WaitPolicy : std::uint8_t { Block, Busy };

// One turn of a spin loop.
inline void cpu_relax() noexcept {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

// Any thread rings after it has published work; that costs a system call only if the owner is really asleep.
// The owner calls prepare_to_sleep(), looks for work once more, and then either sleeps or calls stay_awake().
// Both sides exchange the same word, so one of them sees the other: either the look finds the work, or the ring wakes.
class Doorbell {
 public:
  // Futex: the owner sleeps in sleep_until(). EventFd: it sleeps in epoll, on the edges of descriptor().
  enum class Kind : std::uint8_t { Futex, EventFd };

  explicit Doorbell(Kind kind = Kind::Futex);

  void ring() noexcept {
    if (state_.exchange(kAwake, std::memory_order_acq_rel) == kAsleep) wake();
  }

  void prepare_to_sleep() noexcept { state_.exchange(kAsleep, std::memory_order_acq_rel); }
  void stay_awake() noexcept { state_.exchange(kAwake, std::memory_order_acq_rel); }
  void sleep_until(Stamp deadline) noexcept;

  int descriptor() const noexcept { return event_.get(); }

 private:
  static constexpr std::uint32_t kAwake = 0;
  static constexpr std::uint32_t kAsleep = 1;

  void wake() noexcept;

  alignas(kNoFalseSharing) std::atomic<std::uint32_t> state_{kAwake};
  Descriptor event_;
};

}  // namespace ordergate
