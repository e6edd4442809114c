// The receive thread's Asio event loop. It reports only that a socket is ready: the caller makes the read or the write
// itself, and so can take its stamp at the system call. Owned by the receive thread.
#pragma once

#include <functional>
#include <memory>

#include "core/platform/waiting.hpp"

namespace ordergate::gateway {

class Reactor {
 public:
  // A sleep ends when the doorbell rings, and at least once a tick.
  Reactor(Doorbell& doorbell, Nanos tick);
  ~Reactor();

  // Runs at most one handler, and returns how many it ran.
  std::size_t poll();
  // After Doorbell::prepare_to_sleep(): waits for one handler and runs it, or for the deadline.
  void sleep_until(Stamp deadline);

 private:
  friend class Watch;
  struct Loop;

  std::unique_ptr<Loop> loop_;
};

// A descriptor, closed with this object, after which its handlers are never called.
class Watch {
 public:
  using Handler = std::function<void()>;

  Watch(Reactor& reactor, Descriptor descriptor, Handler on_readable, Handler on_writable = {});
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch();

  int descriptor() const noexcept;
  // Each has its handler called once. Asking again meanwhile changes nothing.
  void await_readable();
  void await_writable();

 private:
  struct State;

  std::shared_ptr<State> state_;
};

}  // namespace ordergate::gateway
