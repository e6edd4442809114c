// Short text held in place and padded with zero bytes, so that it can sit in a record or cross a ring.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/base/text.hpp"

namespace ordergate {

template <std::size_t N>
struct FixedText {
  static_assert(N <= UINT8_MAX && std::endian::native == std::endian::little);

  std::array<char, N> bytes{};

  // Nothing if the text is too long or not printable ASCII: it is never cut.
  static constexpr std::optional<FixedText> from(std::string_view text) noexcept {
    FixedText result;
    return result.assign(text) ? std::optional(result) : std::nullopt;
  }
  // The same in place, which spares a copy. False, with nothing changed, if the text is refused.
  constexpr bool assign(std::string_view text) noexcept {
    if (text.size() > N || !is_printable(text)) return false;
    bytes = {};
    std::copy(text.begin(), text.end(), bytes.begin());
    return true;
  }

  constexpr std::string_view view() const noexcept {
    for (std::size_t at = 0; at < N; at += kWord) {
      // The lowest bit of this marks the first zero byte.
      const std::uint64_t zeros = (word_at(at) - kEachByte) & ~word_at(at) & kEachByte << 7U;
      if (zeros != 0) return {bytes.data(), at + static_cast<std::size_t>(std::countr_zero(zeros)) / kWord};
    }
    return {bytes.data(), N};
  }
  constexpr bool empty() const noexcept { return bytes[0] == '\0'; }
  // Whether from() could have made it; bytes from outside must pass this.
  constexpr bool valid() const noexcept {
    if (empty()) return *this == FixedText{};  // most labels are, and this is much quicker
    // Without an early exit, so that the compiler can check all bytes at once.
    const auto size = static_cast<std::uint8_t>(view().size());
    std::uint8_t wrong = 0;
    for (std::uint8_t at = 0; at < N; ++at) {  // NOLINT(*-too-small-loop-variable): N fits, and bytes vectorise
      const bool printable = static_cast<std::uint8_t>(bytes[at] - ' ') <= '~' - ' ';
      wrong |= static_cast<std::uint8_t>((bytes[at] != '\0') & ((at >= size) | !printable));
    }
    return wrong == 0;
  }

  friend constexpr bool operator==(const FixedText& a, const FixedText& b) noexcept {
    std::uint64_t differences = 0;
#pragma GCC unroll 8
    for (std::size_t at = 0; at < N; at += kWord) differences |= a.word_at(at) ^ b.word_at(at);
    return differences == 0;
  }

 private:
  static constexpr std::size_t kWord = 8;
  static constexpr std::uint64_t kEachByte = 0x0101'0101'0101'0101;

  // Every order has several of these texts, so they are handled eight bytes at a time. Past the end there are zeros.
  constexpr std::uint64_t word_at(std::size_t at) const noexcept {
    const std::size_t count = N % kWord == 0 ? kWord : std::min(kWord, N - at);
    std::uint64_t word = 0;
    if (std::is_constant_evaluated()) {
      for (std::size_t i = 0; i < count; ++i)
        word |= std::uint64_t{static_cast<std::uint8_t>(bytes[at + i])} << kWord * i;
    } else if (count == kWord) {
      __builtin_memcpy(&word, &bytes[at], std::min(kWord, N));
    } else {
      __builtin_memcpy(&word, &bytes[at], N % kWord);
    }
    return word;
  }
};

}  // namespace ordergate
