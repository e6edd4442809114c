// Short text held in place and padded with zero bytes, so that it can sit in a record or cross a ring.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include "core/base/text.hpp"

namespace ordergate {

template <std::size_t N>
struct FixedText {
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
    return {bytes.begin(), std::find(bytes.begin(), bytes.end(), '\0')};
  }
  constexpr bool empty() const noexcept { return bytes[0] == '\0'; }
  // Whether from() could have made it; bytes from outside must pass this.
  constexpr bool valid() const noexcept {
    if (empty()) return *this == FixedText{};  // most labels are, and this is much quicker
    const std::string_view text = view();
    return is_printable(text) &&
           std::all_of(bytes.begin() + text.size(), bytes.end(), [](char c) { return c == '\0'; });
  }

  friend constexpr bool operator==(const FixedText&, const FixedText&) = default;
};

}  // namespace ordergate
