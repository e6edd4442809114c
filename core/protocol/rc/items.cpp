#include "core/protocol/rc/items.hpp"

#include <algorithm>
#include <bit>
#include <cassert>

namespace ordergate::rc {
namespace {

// The first four are each the lowest of eight tags, whose last three bits tell the width.
constexpr unsigned kLongString = 0x80;
constexpr unsigned kPositive = 0x90;
constexpr unsigned kNegative = 0xa0;
constexpr unsigned kDecimal = 0xb0;
constexpr unsigned kMicroseconds = 0xe0;
constexpr unsigned kZero = 0xf0;
constexpr unsigned kEmptyString = 0xf8;
constexpr unsigned kNull = 0xf9;
constexpr unsigned kNoTag = 0x100;

constexpr std::size_t kShortestLongString = 129;
constexpr std::size_t kMicrosecondsBytes = 7;
constexpr unsigned kTimePlaces = 6;
constexpr std::uint64_t kLatestMicroseconds = 7'258'118'400'000'000;  // the year 2200

unsigned byte_at(std::string_view bytes, std::size_t at) noexcept {
  return at < bytes.size() ? static_cast<unsigned char>(bytes[at]) : kNoTag;
}

bool is_among(unsigned tag, unsigned lowest) noexcept { return (tag & ~7U) == lowest; }
std::size_t width_in(unsigned tag) noexcept { return (tag & 7U) + 1; }

// `top` holds the bits above the first byte.
std::uint64_t big_endian(std::string_view bytes, std::uint64_t top = 0) noexcept {
  for (const char byte : bytes) top = top << 8U | static_cast<unsigned char>(byte);
  return top;
}

// The fewest bytes, one at least, that hold the value if `top_bits` of it go elsewhere.
unsigned width_of(std::uint64_t value, unsigned top_bits = 0) noexcept {
  const auto bits = static_cast<unsigned>(64 - std::countl_zero(value));
  return std::max((std::max(bits, top_bits) - top_bits + 7) / 8, 1U);
}

std::optional<WallTime> time_of(std::uint64_t value, unsigned places) noexcept {
  for (; places > kTimePlaces && value % 10 == 0; --places) value /= 10;
  for (; places < kTimePlaces && value <= kLatestMicroseconds; ++places) value *= 10;
  if (places != kTimePlaces || value > kLatestMicroseconds) return std::nullopt;
  return WallTime(std::chrono::microseconds(value));
}

}  // namespace

StringHead string_head(std::string_view bytes) noexcept {
  using enum StringHead::Status;
  const unsigned tag = byte_at(bytes, 0);
  if (tag == kNoTag) return {};
  if (tag < kLongString) return {Whole, 1, tag + 1};
  if (tag == kEmptyString) return {Whole, 1, 0};
  if (!is_among(tag, kLongString)) return {NoString};
  const std::size_t width = (tag >> 1U & 3U) + 1;
  if (bytes.size() <= width) return {};
  return {Whole, 1 + width, kShortestLongString + big_endian(bytes.substr(1, width), tag & 1U)};
}

std::optional<std::string_view> ItemReader::string() noexcept {
  const StringHead head = string_head(rest_);
  if (head.status != StringHead::Status::Whole || head.string_bytes > rest_.size() - head.head_bytes) {
    return std::nullopt;
  }
  const std::string_view text = rest_.substr(head.head_bytes, head.string_bytes);
  rest_.remove_prefix(head.head_bytes + text.size());
  return text;
}

std::optional<std::uint64_t> ItemReader::count() noexcept {
  const unsigned tag = byte_at(rest_, 0);
  const std::size_t width = tag == kZero ? 0 : width_in(tag);
  if ((tag != kZero && !is_among(tag, kPositive)) || rest_.size() <= width) return std::nullopt;
  const std::uint64_t value = big_endian(rest_.substr(1, width));
  rest_.remove_prefix(1 + width);
  return value;
}

std::optional<std::int64_t> ItemReader::integer() noexcept {
  const unsigned tag = byte_at(rest_, 0);
  const bool negative = is_among(tag, kNegative);
  const std::size_t width = tag == kZero ? 0 : width_in(tag);
  if ((tag != kZero && !negative && !is_among(tag, kPositive)) || rest_.size() <= width) return std::nullopt;
  const auto stored = static_cast<std::int64_t>(big_endian(rest_.substr(1, width)));
  if (stored < 0) return std::nullopt;
  rest_.remove_prefix(1 + width);
  return negative ? -stored - 1 : stored;
}

std::optional<WallTime> ItemReader::time() noexcept {
  const unsigned tag = byte_at(rest_, 0);
  ItemReader after = *this;
  std::optional<WallTime> time;
  if (const auto seconds = after.count()) {
    time = time_of(*seconds, 0);
  } else if (tag == kMicroseconds && rest_.size() > kMicrosecondsBytes) {
    time = time_of(big_endian(rest_.substr(1, kMicrosecondsBytes)), kTimePlaces);
    after.rest_.remove_prefix(1 + kMicrosecondsBytes);
  } else if (is_among(tag, kDecimal) && rest_.size() > 1 + width_in(tag)) {
    // The second byte has the places, a sign, and two more bits of the value.
    const unsigned scale = byte_at(rest_, 1);
    const bool is_negative_or_huge = (scale & 4U) != 0 || (width_in(tag) == 8 && (scale & 3U) != 0);
    if (!is_negative_or_huge) time = time_of(big_endian(rest_.substr(2, width_in(tag)), scale & 3U), scale >> 3U);
    after.rest_.remove_prefix(2 + width_in(tag));
  }
  if (time) *this = after;
  return time;
}

bool ItemReader::null() noexcept {
  if (byte_at(rest_, 0) != kNull) return false;
  rest_.remove_prefix(1);
  return true;
}

void ItemWriter::put(std::uint64_t value, unsigned width) {
  while (width-- > 0) out_ += static_cast<char>(value >> 8 * width);
}

ItemWriter& ItemWriter::string(std::string_view text) {
  if (text.size() < kShortestLongString) {
    put(text.empty() ? kEmptyString : text.size() - 1, 1);
  } else {
    const std::uint64_t length = text.size() - kShortestLongString;
    const unsigned width = width_of(length, 1);
    assert(width <= 4);
    put(kLongString | (width - 1) << 1U | length >> 8 * width, 1);
    put(length, width);
  }
  return items(text);
}

ItemWriter& ItemWriter::count(std::uint64_t number) {
  put(number == 0 ? kZero : kPositive + width_of(number) - 1, 1);
  if (number != 0) put(number, width_of(number));
  return *this;
}

ItemWriter& ItemWriter::integer(std::int64_t number) {
  if (number >= 0) return count(static_cast<std::uint64_t>(number));
  const std::uint64_t stored = ~static_cast<std::uint64_t>(number);
  put(kNegative + width_of(stored) - 1, 1);
  put(stored, width_of(stored));
  return *this;
}

ItemWriter& ItemWriter::time(WallTime time) {
  auto value = static_cast<std::uint64_t>(std::max(time, WallTime{}).time_since_epoch() / std::chrono::microseconds(1));
  unsigned places = kTimePlaces;
  for (; places != 0 && value % 10 == 0; --places) value /= 10;
  if (places == 0) return count(value);
  const unsigned width = width_of(value, 2);
  put(kDecimal + width - 1, 1);
  put(places << 3U | value >> 8 * width, 1);
  put(value, width);
  return *this;
}

ItemWriter& ItemWriter::null() {
  put(kNull, 1);
  return *this;
}

ItemWriter& ItemWriter::items(std::string_view bytes) {
  out_ += bytes;
  return *this;
}

}  // namespace ordergate::rc
