// The native protocol's frames on a Connection.
#pragma once

#include "core/protocol/native/frame.hpp"
#include "gateway/net/connection.hpp"

namespace ordergate::gateway {

inline native::Frame next_frame(const Connection& connection) noexcept {
  return native::next_frame(connection.input(), native::kMaxClientFrameBytes);
}

template <class Message>
void send_frame(Connection& connection, const Message& message, std::string_view text = {}) {
  connection.send([&](ByteQueue& out) { return native::append_frame(out, message, text); });
}

// A Connection::Farewell.
inline void append_logout(ByteQueue& out, const std::string& reason, bool final) {
  std::ignore = native::append_frame(out, native::Logout{final ? native::Logout::kFinal : std::uint16_t{0}}, reason);
}

}  // namespace ordergate::gateway
