// The round trip that a floor makes before each send: a record goes to a second bare process, and an ack comes back.
#pragma once

#include "tests/bench/relay.hpp"

namespace ordergate::bench {

// One end of that connection, for one thread.
class StandbyLink {
 public:
  StandbyLink(Descriptor socket, bool busy) : socket_(std::move(socket)), busy_(busy) {}

  void round_trip() {
    if (!write(kRecordBytes) || !read(kAckBytes)) throw std::runtime_error("the standby hung up");
  }

  // The standby's side. It returns when the relay goes.
  void acknowledge_all() {
    while (read(kRecordBytes) && write(kAckBytes)) continue;
  }

 private:
  static constexpr std::size_t kRecordBytes = 200;
  static constexpr std::size_t kAckBytes = 8;

  // Only one message is ever on its way, so the socket has room for it.
  bool write(std::size_t size_bytes) { return send_some(socket_.get(), {bytes_.data(), size_bytes}) == size_bytes; }

  bool read(std::size_t size_bytes) {
    while (size_bytes != 0) {
      if (!busy_) await(socket_, POLLIN);
      const auto count = receive_some(socket_.get(), std::span(bytes_).first(size_bytes));
      if (!count) return false;
      size_bytes -= *count;
    }
    return true;
  }

  Descriptor socket_;
  bool busy_;
  std::array<char, kRecordBytes> bytes_{};
};

}  // namespace ordergate::bench
