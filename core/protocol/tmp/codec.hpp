// TMP messages to bytes and back, without I/O or allocation. next_frame() finds and checks a frame in a stream;
// decode() then reads it. Message is any struct of messages.hpp that has a header.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "core/protocol/tmp/messages.hpp"

namespace ordergate::tmp {

inline constexpr std::size_t kMinFrameBytes = 19;
inline constexpr std::size_t kMaxFrameBytes = 0xffff + 3;
inline constexpr std::size_t kMaxLinkBytes = 33;      // L40; any L message but L41, and the heartbeats
inline constexpr std::size_t kMaxRequestBytes = 100;  // R31
inline constexpr std::size_t kMaxReportBytes = 153;   // R32
inline constexpr std::size_t kL41OverheadBytes = 24;
inline constexpr std::size_t kR14OverheadBytes = 34;
inline constexpr std::size_t kR18OverheadBytes = 19;

// The size of every frame of this type; 0 for L41, R14 and R18, and for types that the codec doesn't know.
constexpr std::size_t frame_bytes(MessageType type) noexcept {
  switch (type) {
    using enum MessageType;
    case L20:
    case L42:
    case L60:
    case R04:
    case R05:
      return kMinFrameBytes;
    case L10:
      return 23;
    case L30:
      return 27;
    case L40:
      return kMaxLinkBytes;
    case L50:
      return 22;
    case R01:
      return 80;
    case R31:
      return kMaxRequestBytes;
    case R02:
      return 133;
    case R32:
      return kMaxReportBytes;
    case R22:
      return 76;
    case R03:
      return 44;
    default:
      return 0;
  }
}

enum class Framing : std::uint8_t { Complete, Incomplete, BadLength, BadChecksum };

struct Frame {
  Framing framing = Framing::Incomplete;
  MessageType type{};      // may be one that the codec doesn't know
  std::string_view bytes;  // the whole frame, if Complete or BadChecksum
};

// The frame at the start of `stream`. A length that doesn't suit the type is found without waiting for the rest.
Frame next_frame(std::string_view stream) noexcept;

// The header of a frame of any type. Nothing if the bytes are too few.
std::optional<Header> decode_header(std::string_view frame) noexcept;

// Nothing unless the bytes have the type and the size of a Message. The checksum is next_frame()'s job.
template <class Message>
std::optional<Message> decode(std::string_view frame) noexcept;

// For a frame that next_frame() has found. One that is no report gives a report with only its header, so that its
// MsgSeqNum still counts.
Report decode_report(std::string_view frame) noexcept;

// The size of the frame written at the start of `space`; 0, with nothing written, if it doesn't fit.
template <class Message>
std::size_t encode(std::span<char> space, const Message& message) noexcept;

}  // namespace ordergate::tmp
