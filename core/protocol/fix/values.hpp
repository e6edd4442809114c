// Reads FIX's data types. Each gives nothing for a text of another format.
#pragma once

#include <optional>
#include <string_view>

#include "core/base/time.hpp"

namespace ordergate::fix {

// So that counting on from any number that a client names can't wrap.
inline constexpr std::uint32_t kMaxNumber = 2'000'000'000;

constexpr bool is_digit(char c) noexcept { return c >= '0' && c <= '9'; }

// Digits only, up to kMaxNumber.
constexpr std::optional<std::uint32_t> to_number(std::string_view text) noexcept {
  std::uint64_t value = 0;
  for (const char c : text) {
    value = value * 10 + static_cast<std::uint64_t>(c - '0');
    if (!is_digit(c) || value > kMaxNumber) return std::nullopt;
  }
  return text.empty() ? std::nullopt : std::optional(static_cast<std::uint32_t>(value));
}

// Whether it is a Price or a Qty, however large or fine.
bool is_decimal(std::string_view text) noexcept;
// UTCTimestamp, with up to twelve decimals. A year that WallTime can't hold gives its first or last moment.
std::optional<WallTime> to_time(std::string_view text) noexcept;
// LocalMktDate, as the number yyyymmdd.
std::optional<std::uint32_t> to_date(std::string_view text) noexcept;

// "202701", "20270120" or "202701w2".
struct MonthYear {
  unsigned year = 0;
  unsigned month = 0;
  std::uint32_t date = 0;  // yyyymmdd, if it names a day
  char week = 0;           // '1' to '5', if it names one
};
std::optional<MonthYear> to_month_year(std::string_view text) noexcept;

}  // namespace ordergate::fix
