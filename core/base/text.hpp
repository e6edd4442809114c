// Strict reading of what people type, and safe showing of what peers send.
#pragma once

#include <algorithm>
#include <charconv>
#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ordergate {

constexpr bool is_printable(std::string_view text) noexcept {
  return std::all_of(text.begin(), text.end(), [](char c) { return c >= ' ' && c <= '~'; });
}

// The whole text as a decimal number that fits T, or nothing. "0050" is fifty.
template <std::integral T>
std::optional<T> parse_integer(std::string_view text) noexcept {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

// Every byte outside printable ASCII as \xNN, so that the text can't forge a line or steer a terminal.
std::string escaped(std::string_view text);

bool equal_ignoring_case(std::string_view a, std::string_view b) noexcept;
std::string_view trimmed(std::string_view text) noexcept;
std::string_view without_byte_order_mark(std::string_view text) noexcept;
// What is before the first separator and after it. Without one, the second is empty.
std::pair<std::string_view, std::string_view> cut(std::string_view text, char separator) noexcept;
// Empty parts are kept: "a,,b" has three.
std::vector<std::string_view> split(std::string_view text, char separator);

}  // namespace ordergate
