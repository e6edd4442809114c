// What f9omstw's log and its tables share. Both are text, with times in UTC to the microsecond.
#pragma once

#include "core/base/text.hpp"
#include "core/base/time.hpp"

namespace ordergate::analyser::f9 {

using Cells = std::vector<std::string_view>;

inline constexpr std::string_view kCutShort = "truncated or still being written; read up to the last whole line";

// "20191118093927.837898".
inline std::optional<std::int64_t> parse_time(std::string_view text) {
  using namespace std::chrono;
  if (text.size() != 21 || text[14] != '.') return std::nullopt;
  const auto date = parse_integer<unsigned>(text.substr(0, 8));
  const auto time = parse_integer<unsigned>(text.substr(8, 6));
  const auto micros = parse_integer<unsigned>(text.substr(15));
  if (!date || !time || !micros || *date < 1970'00'00 || *date > 2100'00'00) return std::nullopt;
  const year_month_day civil(year(static_cast<int>(*date / 10'000)), month(*date / 100 % 100), day(*date % 100));
  if (!civil.ok()) return std::nullopt;
  const WallTime result = sys_days(civil) + hours(*time / 10'000) + minutes(*time / 100 % 100) + seconds(*time % 100) +
                          microseconds(*micros);
  return result.time_since_epoch().count();
}

}  // namespace ordergate::analyser::f9
