// A FIX client that is little more than a socket: lean enough to benchmark with, and free to do what no engine would.
// It shares no code with the gateway. Fields are written as "35=D|11=a|".
#pragma once

#include <optional>

#include "core/base/byte_queue.hpp"
#include "core/base/time.hpp"
#include "core/platform/descriptor.hpp"

namespace ordergate::test {

// The first value of the tag in a message with SOH separators, or "".
std::string_view fix_field(std::string_view message, int tag);

class RawFix {
 public:
  explicit RawFix(std::uint16_t port, std::string comp_id = "DEMO");

  // A whole message with the next sequence number. It is valid until the next call.
  std::string_view frame(std::string_view type, std::string_view fields);
  // Keeps reading meanwhile, as far as there is room. Throws if the connection has ended.
  void write(std::string_view bytes);
  void send(std::string_view type, std::string_view fields) { write(frame(type, fields)); }

  // The next message, valid until the next call; nothing if none has come in time, or the connection has ended.
  std::optional<std::string_view> poll(Nanos patience);
  // Throws instead.
  std::string read();
  bool ended() const { return ended_; }

  std::uint32_t next_seq = 1;

 private:
  bool await(short events, Nanos patience) const;
  void receive();

  Descriptor socket_;
  std::string comp_id_;
  std::string body_;
  std::string message_;
  std::time_t second_ = 0;
  std::string second_text_;
  ByteQueue in_{64 << 20};
  bool ended_ = false;
};

}  // namespace ordergate::test
