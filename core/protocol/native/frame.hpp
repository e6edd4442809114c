// Frames of the client protocol: a header, a message's fields, its text. No I/O and no allocation.
#pragma once

#include "core/base/byte_queue.hpp"
#include "core/base/fields.hpp"
#include "core/protocol/native/messages.hpp"

namespace ordergate::native {

struct FrameHeader {
  std::uint16_t size_bytes;  // of the whole frame
  MessageType type;
  std::uint16_t fields_bytes;
};

inline constexpr std::size_t kMaxClientFrameBytes = 1024;
inline constexpr std::size_t kMaxGatewayFrameBytes = 65535;

struct Frame {
  enum class Status : std::uint8_t { Whole, Incomplete, Malformed };

  Status status;
  std::size_t size_bytes = 0;
  MessageType type{};
  std::string_view fields;
  std::string_view text;

  // Nothing if the frame is shorter than version 1 of the message: an order is never completed with zeros.
  // A message that has grown gives that size as kFirstBytes.
  template <Fields Message>
  std::optional<Message> as() const noexcept {
    std::size_t least_bytes = bytes_of(Message{}).size();
    if constexpr (requires { Message::kFirstBytes; }) least_bytes = Message::kFirstBytes;
    if (fields.size() < least_bytes) return std::nullopt;
    return fields_from<Message>(fields);
  }
};

// The frame at the front of `bytes`, as views into them.
inline Frame next_frame(std::string_view bytes, std::size_t max_size_bytes) noexcept {
  if (bytes.size() < sizeof(FrameHeader)) return {Frame::Status::Incomplete};
  const auto header = fields_from<FrameHeader>(bytes);
  const std::size_t text_at = sizeof(FrameHeader) + header.fields_bytes;
  if (header.size_bytes < text_at || header.size_bytes > max_size_bytes) return {Frame::Status::Malformed};
  if (bytes.size() < header.size_bytes) return {Frame::Status::Incomplete};
  return {Frame::Status::Whole, header.size_bytes, header.type, bytes.substr(sizeof(FrameHeader), header.fields_bytes),
          bytes.substr(text_at, header.size_bytes - text_at)};
}

template <Fields Message>
std::string_view fields_to_send(const Message& message) noexcept {
  return bytes_of(message);
}

template <Fields Message>
inline constexpr std::size_t kBytesAlwaysSent = std::is_empty_v<Message> ? 0 : sizeof(Message);
// Most reports have neither legs nor times, and leave them out.
template <>
inline constexpr std::size_t kBytesAlwaysSent<Report> = offsetof(Report, legs);

inline std::string_view fields_to_send(const Report& report) noexcept {
  if (report.time != WallTime{}) return bytes_of(report);
  return bytes_of(report).substr(0, report.has_legs() ? offsetof(Report, time) : kBytesAlwaysSent<Report>);
}

// False, with nothing written, if the queue lacks room or no frame can hold the text.
template <Fields Message>
[[nodiscard]] bool append_frame(ByteQueue& queue, const Message& message, std::string_view text = {}) noexcept {
  const std::string_view fields = fields_to_send(message);
  const std::size_t size = sizeof(FrameHeader) + fields.size() + text.size();
  if (size > queue.room() || size > kMaxGatewayFrameBytes) return false;
  const FrameHeader header{static_cast<std::uint16_t>(size), Message::kType, static_cast<std::uint16_t>(fields.size())};
  char* at = queue.prepare(size).data();
  at += bytes_of(header).copy(at, sizeof header);
  // What every such message has is copied apart, because a copy of a constant size is much quicker.
  constexpr std::size_t kAlways = kBytesAlwaysSent<Message>;
  std::memcpy(at, fields.data(), kAlways);
  fields.copy(at + kAlways, fields.size(), kAlways);
  text.copy(at + fields.size(), text.size());
  queue.commit(size);
  return true;
}

}  // namespace ordergate::native
