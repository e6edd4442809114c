#include "core/protocol/rc/frame.hpp"

#include <bit>

namespace ordergate::rc {
namespace {

constexpr std::string_view kPlain = "f9rc.0\n";
constexpr std::string_view kWithChecksums = "f9rc.0:Checksum=Y\n";
constexpr std::string_view kWithoutChecksums = "f9rc.0:Checksum=N\n";

std::uint16_t checksum_of(std::string_view bytes) noexcept {
  std::uint16_t sum = 0;
  for (const char byte : bytes) sum = static_cast<std::uint16_t>(std::rotr(sum, 1) + static_cast<unsigned char>(byte));
  return sum;
}

}  // namespace

Greeting read_greeting(std::string_view bytes) noexcept {
  Greeting result{Greeting::Status::Foreign};
  for (const std::string_view line : {kPlain, kWithChecksums, kWithoutChecksums}) {
    if (bytes.starts_with(line)) return {Greeting::Status::Whole, line != kWithoutChecksums, line.size()};
    if (line.starts_with(bytes)) result.status = Greeting::Status::Incomplete;
  }
  return result;
}

std::string_view greeting(bool checksums) noexcept { return checksums ? kPlain : kWithoutChecksums; }

Frame next_frame(std::string_view bytes, bool checksums, std::size_t max_bytes) noexcept {
  const std::size_t function_at = checksums ? kChecksumBytes : 0;
  if (bytes.size() <= function_at) return {};
  const StringHead head = string_head(bytes.substr(function_at + 1));
  if (head.status == StringHead::Status::NoString) return {Frame::Status::NoString};
  if (head.string_bytes > max_bytes) return {Frame::Status::TooLong};
  const std::size_t items_at = function_at + 1 + head.head_bytes;
  const std::size_t size = items_at + head.string_bytes;
  if (head.status == StringHead::Status::Incomplete || bytes.size() < size) return {};
  if (checksums) {
    const int stated = static_cast<unsigned char>(bytes[0]) << 8U | static_cast<unsigned char>(bytes[1]);
    if (stated != checksum_of(bytes.substr(function_at, size - function_at))) return {Frame::Status::WrongChecksum};
  }
  return {Frame::Status::Whole, static_cast<Function>(bytes[function_at]), bytes.substr(items_at, head.string_bytes),
          size};
}

std::string describe_fault(const Frame& frame, std::size_t max_bytes) {
  if (frame.status == Frame::Status::TooLong) return "malformed frame: over " + std::to_string(max_bytes) + " bytes";
  return frame.status == Frame::Status::NoString ? "malformed frame: no string follows its function"
                                                 : "malformed frame: wrong checksum";
}

void append_frame(std::string& out, Function function, std::string_view items, bool checksums) {
  const std::size_t at = out.size();
  if (checksums) out.append(kChecksumBytes, '\0');
  out += static_cast<char>(function);
  ItemWriter(out).string(items);
  if (!checksums) return;
  const std::uint16_t sum = checksum_of(std::string_view(out).substr(at + kChecksumBytes));
  out[at] = static_cast<char>(sum >> 8U);
  out[at + 1] = static_cast<char>(sum);
}

}  // namespace ordergate::rc
