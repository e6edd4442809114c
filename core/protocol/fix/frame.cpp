#include "core/protocol/fix/frame.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "core/protocol/fix/values.hpp"

namespace ordergate::fix {
namespace {

constexpr std::string_view kOpening = "8=FIX";
constexpr std::size_t kMaxPreambleBytes = 32;

bool may_open(std::string_view bytes) noexcept { return bytes.starts_with(kOpening) || kOpening.starts_with(bytes); }

Frame garbled(std::string_view stream) noexcept {
  std::size_t skip = 1;
  while (!may_open(stream.substr(skip))) ++skip;
  return {Frame::Status::Garbled, stream.substr(0, skip)};
}

bool is_check_sum_of(std::string_view field, std::string_view bytes) noexcept {
  const unsigned sum = check_sum(bytes);
  const auto digit = [](unsigned value) { return static_cast<char>('0' + value % 10); };
  return field.starts_with("10=") && field[3] == digit(sum / 100) && field[4] == digit(sum / 10) &&
         field[5] == digit(sum) && field[6] == kSoh;
}

// A BodyLength that is too large must not hold up the messages after it.
bool runs_into_another(std::string_view stream) noexcept {
  const std::size_t next = stream.find("\0018=FIX", kCheckSumBytes);
  return next != std::string_view::npos && stream.substr(next - kCheckSumBytes).starts_with("\00110=");
}

}  // namespace

std::uint8_t check_sum(std::string_view bytes) noexcept {
  // Sixteen sums side by side, which the compiler makes one instruction.
  using Block = std::uint8_t __attribute__((vector_size(16)));
  Block sums{};
  for (Block block; bytes.size() >= sizeof block; bytes.remove_prefix(sizeof block)) {
    std::memcpy(&block, bytes.data(), sizeof block);
    sums += block;
  }
  // Then four sums of 16 bits, which a multiplication adds up in its top ones.
  constexpr std::uint64_t kEveryOther = 0x00FF'00FF'00FF'00FF;
  std::uint64_t lanes = 0;
  for (const std::uint64_t half : std::bit_cast<std::array<std::uint64_t, 2>>(sums)) {
    lanes += (half & kEveryOther) + (half >> 8U & kEveryOther);
  }
  std::uint64_t sum = lanes * 0x0001'0001'0001'0001 >> 48U;
  for (const char c : bytes) sum += static_cast<std::uint8_t>(c);
  return static_cast<std::uint8_t>(sum);
}

[[gnu::flatten]] Frame next_frame(std::string_view stream) noexcept {
  if (!may_open(stream)) return garbled(stream);
  const std::string_view preamble = stream.substr(0, kMaxPreambleBytes);
  const auto cut_short = [&] { return preamble.size() == kMaxPreambleBytes ? garbled(stream) : Frame{}; };

  std::size_t at = std::min(preamble.find(kSoh), preamble.size());
  if (at + 3 >= preamble.size()) return cut_short();
  if (preamble.substr(at + 1, 2) != "9=") return garbled(stream);
  std::size_t body_bytes = 0;
  for (at += 3; at < preamble.size() && is_digit(preamble[at]) && body_bytes <= kMaxBodyBytes; ++at) {
    body_bytes = body_bytes * 10 + static_cast<std::size_t>(preamble[at] - '0');
  }
  if (at == preamble.size()) return cut_short();
  if (preamble[at++] != kSoh || body_bytes > kMaxBodyBytes) return garbled(stream);

  const std::size_t end = at + body_bytes;
  if (stream.size() < end + kCheckSumBytes) return runs_into_another(stream) ? garbled(stream) : Frame{};
  const std::string_view body = stream.substr(at, body_bytes);
  const bool whole = body.starts_with("35=") && body.ends_with(kSoh) &&
                     is_check_sum_of(stream.substr(end, kCheckSumBytes), stream.substr(0, end));
  return whole ? Frame{Frame::Status::Whole, stream.substr(0, end + kCheckSumBytes)} : garbled(stream);
}

}  // namespace ordergate::fix
