#include "tests/compatibility/pin/tap.hpp"

#include <poll.h>

#include <array>

#include "tests/support/process.hpp"

namespace ordergate::test {

Tap::Tap(std::uint16_t server_port)
    : thread_([this, server_port](const std::stop_token& stop) { relay(stop, server_port); }) {}

std::vector<Tap::Chunk> Tap::chunks() const {
  const std::lock_guard lock(mutex_);
  return chunks_;
}

void Tap::relay(const std::stop_token& stop, std::uint16_t server_port) {
  constexpr int kLookAgainMs = 20;
  std::optional<Accepted> client;
  for (pollfd waiting{listener_.get(), POLLIN}; !client; client = accept_from(listener_.get())) {
    if (stop.stop_requested()) return;
    ::poll(&waiting, 1, kLookAgainMs);
  }
  const Descriptor server = connect_to({"127.0.0.1", server_port}, Process::kPatience);
  std::array<pollfd, 2> ends{{{client->socket.get(), POLLIN}, {server.get(), POLLIN}}};
  std::array<char, 4096> space{};
  while (!stop.stop_requested()) {
    ::poll(ends.data(), ends.size(), kLookAgainMs);
    for (const std::size_t from : {0U, 1U}) {
      const auto count = receive_some(ends[from].fd, space);
      if (!count) return;
      if (*count == 0) continue;
      const std::lock_guard lock(mutex_);
      chunks_.push_back({from == 0, std::string(space.data(), *count)});
      // A whole recording is far smaller than a socket's buffer, so only a connection that has ended takes less.
      if (send_some(ends[1 - from].fd, chunks_.back().bytes) != count) return;
    }
  }
}

}  // namespace ordergate::test
