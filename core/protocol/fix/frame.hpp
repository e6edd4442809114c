// Finds FIX messages in a stream of bytes: BeginString, BodyLength and MsgType first, and a right CheckSum last.
#pragma once

#include <cstdint>
#include <string_view>

namespace ordergate::fix {

inline constexpr char kSoh = '\x01';
inline constexpr std::string_view kVersion = "FIX.4.4";
inline constexpr std::size_t kMaxBodyBytes = 8192;
inline constexpr std::size_t kCheckSumBytes = 7;  // "10=123|"

struct Frame {
  enum class Status : std::uint8_t { Whole, Incomplete, Garbled };

  Status status = Status::Incomplete;
  std::string_view bytes;  // if garbled, those to skip: up to where another message may begin
};

Frame next_frame(std::string_view stream) noexcept;

std::uint8_t check_sum(std::string_view bytes) noexcept;

}  // namespace ordergate::fix
