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

}  // namespace ordergate::fix
