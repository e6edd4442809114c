// Rc's stream: a line of greeting, and then frames. A frame is a checksum, a function, and one string that holds its
// items. A client may greet with "Checksum=N", and then neither side's frames have one.
#pragma once

#include "core/protocol/rc/items.hpp"

namespace ordergate::rc {

enum class Function : std::uint8_t { Hello = 0, Logon = 1, Logout = 2, Heartbeat = 3, Tables = 6, Orders = 7 };

// The most items, in bytes, that a client's frame may hold.
inline constexpr std::size_t kMaxLogonFrameBytes = 1024;
inline constexpr std::size_t kMaxFrameBytes = 60'000;
inline constexpr std::size_t kChecksumBytes = 2;

struct Greeting {
  enum class Status : std::uint8_t { Whole, Incomplete, Foreign };

  Status status = Status::Incomplete;
  bool checksums = true;
  std::size_t size_bytes = 0;
};
Greeting read_greeting(std::string_view bytes) noexcept;
std::string_view greeting(bool checksums) noexcept;

struct Frame {
  enum class Status : std::uint8_t { Whole, Incomplete, NoString, TooLong, WrongChecksum };

  Status status = Status::Incomplete;
  Function function{};
  std::string_view items;
  std::size_t size_bytes = 0;
};
// The frame at the front. One that is too long is known by its head, before its items have come.
Frame next_frame(std::string_view bytes, bool checksums, std::size_t max_bytes) noexcept;
// For a frame that is neither whole nor incomplete.
std::string describe_fault(const Frame& frame, std::size_t max_bytes);

void append_frame(std::string& out, Function function, std::string_view items, bool checksums = true);

}  // namespace ordergate::rc
