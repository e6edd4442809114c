// Stands in one loopback connection, and keeps the bytes that pass in each direction. It has a thread of its own.
#pragma once

#include <mutex>
#include <thread>

#include "core/platform/socket.hpp"

namespace ordergate::test {

class Tap {
 public:
  struct Chunk {
    bool to_server;
    std::string bytes;
  };

  explicit Tap(std::uint16_t server_port);

  std::uint16_t port() const { return local_address(listener_).port; }
  // In the order in which they passed.
  std::vector<Chunk> chunks() const;

 private:
  void relay(const std::stop_token& stop, std::uint16_t server_port);

  Descriptor listener_ = listen_on({"127.0.0.1", 0});
  mutable std::mutex mutex_;
  std::vector<Chunk> chunks_;
  std::jthread thread_;
};

}  // namespace ordergate::test
