// What the gateway asks of the machine while it trades. Tests replace it, to step every thread by hand with a
// clock and a network of their own.
#pragma once

#include <thread>

#include "core/platform/clock.hpp"
#include "core/platform/socket.hpp"

namespace ordergate {

class Host {
 public:
  virtual ~Host() = default;

  virtual Stamp now() noexcept { return monotonic_now(); }
  virtual WallTime wall() noexcept { return wall_now(); }
  virtual Descriptor dial(const Address& exchange, const std::optional<Address>& from) {
    return begin_connect(exchange, from);
  }
  virtual std::optional<std::size_t> send_to_exchange(int socket, std::string_view bytes) noexcept {
    return send_some(socket, bytes);
  }
  // A helper thread has nothing to do until another thread has moved on.
  virtual void pause() { std::this_thread::sleep_for(std::chrono::microseconds(50)); }
};

}  // namespace ordergate
