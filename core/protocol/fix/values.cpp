#include "core/protocol/fix/values.hpp"

#include <algorithm>
#include <array>

namespace ordergate::fix {

bool is_decimal(std::string_view text) noexcept {
  if (text.starts_with('-')) text.remove_prefix(1);
  const auto digits = std::ranges::count_if(text, is_digit);
  const auto points = std::ranges::count(text, '.');
  return digits > 0 && points <= 1 && digits + points == std::ssize(text);
}

[[gnu::flatten]] std::optional<WallTime> to_time(std::string_view text) noexcept {
  using namespace std::chrono;
  constexpr std::size_t kWholeSecondsBytes = 17;  // "20261225-06:30:00"
  static constexpr std::array<std::int64_t, 12> kDecimalNs{100'000'000, 10'000'000, 1'000'000, 100'000, 10'000,
                                                           1000,        100,        10,        1};
  if (text.size() < kWholeSecondsBytes || text[8] != '-' || text[11] != ':' || text[14] != ':') return std::nullopt;
  bool all_digits = true;
  const auto digit = [&](std::size_t at) {
    all_digits &= is_digit(text[at]);
    return static_cast<unsigned>(text[at] - '0');
  };
  const auto two = [&](std::size_t at) { return digit(at) * 10 + digit(at + 1); };
  const year_month_day date{year(static_cast<int>(two(0) * 100 + two(2))), month(two(4)), day(two(6))};
  const unsigned hour = two(9);
  const unsigned minute = two(12);
  const unsigned second = two(15);

  std::int64_t ns = 0;
  if (text.size() > kWholeSecondsBytes) {
    const std::size_t decimals = text.size() - kWholeSecondsBytes - 1;
    if (text[kWholeSecondsBytes] != '.' || decimals == 0 || decimals > kDecimalNs.size()) return std::nullopt;
    for (std::size_t i = 0; i < decimals; ++i) ns += kDecimalNs[i] * digit(kWholeSecondsBytes + 1 + i);
  }
  if (!all_digits || !date.ok() || hour > 23 || minute > 59 || second > 60) return std::nullopt;
  if (date.year() < year(1970)) return WallTime::min();
  if (date.year() > year(2200)) return WallTime::max();
  return sys_days(date) + hours(hour) + minutes(minute) + seconds(second) + Nanos(ns);
}

std::optional<std::uint32_t> to_date(std::string_view text) noexcept {
  using namespace std::chrono;
  const auto number = to_number(text);
  if (!number || text.size() != 8) return std::nullopt;
  const year_month_day date{year(static_cast<int>(*number / 10'000)), month(*number / 100 % 100), day(*number % 100)};
  return date.ok() ? number : std::nullopt;
}

std::optional<MonthYear> to_month_year(std::string_view text) noexcept {
  const std::uint32_t number = to_number(text.substr(0, 6)).value_or(0);
  MonthYear result{.year = number / 100, .month = number % 100};
  if (text.size() < 6 || result.month < 1 || result.month > 12) return std::nullopt;
  if (text.size() == 6) return result;
  if (text.size() == 8 && text[6] == 'w' && text[7] >= '1' && text[7] <= '5') result.week = text[7];
  result.date = to_date(text).value_or(0);
  return result.week != 0 || result.date != 0 ? std::optional(result) : std::nullopt;
}

}  // namespace ordergate::fix
