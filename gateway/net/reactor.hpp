// The receive thread's event loop. It reports only that a socket is ready: the caller makes the read or the write
// itself, and so can take its stamp at the system call. It uses epoll directly, because Asio's way of waiting costs a
// further system call for every read. Owned by the receive thread.
#pragma once

#include <functional>

#include "core/platform/waiting.hpp"

namespace ordergate::gateway {

class Watch;

class Reactor {
 public:
  // A sleep ends when the doorbell rings, and at least once a tick.
  Reactor(Doorbell& doorbell, Nanos tick);

  // Serves at most one descriptor, and returns how many handlers it ran.
  std::size_t poll();
  // After Doorbell::prepare_to_sleep(): waits for one descriptor and serves it, or for the deadline.
  void sleep_until(Stamp deadline);

 private:
  friend class Watch;

  void add(int descriptor, void* subject);
  std::size_t serve(void* subject, std::uint32_t events);

  Doorbell& doorbell_;
  Nanos tick_;
  Descriptor epoll_;
  Descriptor timer_;
  Stamp timer_due_ = kNever;
  Watch* serving_ = nullptr;  // null once a handler has destroyed its own Watch
};

// A descriptor, closed with this object, after which its handlers are never called.
class Watch {
 public:
  using Handler = std::function<void()>;

  Watch(Reactor& reactor, Descriptor descriptor, Handler on_readable, Handler on_writable = {});
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch();

  int descriptor() const noexcept { return descriptor_.get(); }
  // Each has its handler called once. Asking again meanwhile changes nothing. An error or a hang-up calls it too, and
  // the handler meets that in its own system call.
  void await_readable() noexcept;
  void await_writable() noexcept;

 private:
  friend class Reactor;

  void await(std::uint32_t event) noexcept;
  void register_awaited() noexcept;

  Reactor& reactor_;
  Descriptor descriptor_;
  Handler on_readable_;
  Handler on_writable_;
  // An event stays registered with epoll until it comes unawaited. So a handler that asks again makes no system call.
  std::uint32_t awaited_ = 0;
  std::uint32_t registered_ = 0;
};

}  // namespace ordergate::gateway
