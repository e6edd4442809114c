#include "core/platform/waiting.hpp"

#include <linux/futex.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace ordergate {

Doorbell::Doorbell(Kind kind) {
  if (kind == Kind::Futex) return;
  event_ = Descriptor(::eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC));
  if (!event_) throw_errno("eventfd");
}

void Doorbell::sleep_until(Stamp deadline) noexcept {
  const std::int64_t ns = deadline.time_since_epoch().count();
  const timespec until{ns / std::nano::den, ns % std::nano::den};
  ::syscall(SYS_futex, &state_, FUTEX_WAIT_BITSET_PRIVATE, kAsleep, deadline == kNever ? nullptr : &until, nullptr,
            FUTEX_BITSET_MATCH_ANY);
  stay_awake();
}

void Doorbell::wake() noexcept {
  if (event_) {
    ::eventfd_write(event_.get(), 1);
  } else {
    ::syscall(SYS_futex, &state_, FUTEX_WAKE_PRIVATE, 1, nullptr, nullptr, 0);
  }
}

}  // namespace ordergate
