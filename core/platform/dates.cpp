// The conversions of dates that trading_calendar.hpp declares. They stand apart from the calendar, so that a reader of
// logs can link them without the settings and their YAML library.
#include <cctz/civil_time.h>

#include <algorithm>

#include "core/base/text.hpp"
#include "core/platform/trading_calendar.hpp"

namespace ordergate {

using namespace std::chrono_literals;

TradeDate to_trade_date(Date date) noexcept {
  const std::chrono::year_month_day parts(date);
  return TradeDate{(static_cast<unsigned>(int{parts.year()}) * 100 + unsigned{parts.month()}) * 100 +
                   unsigned{parts.day()}};
}

Date to_date(TradeDate date) noexcept {
  // A log may hold any number, and a WallTime ends in 2262.
  const auto year = static_cast<int>(std::clamp(raw(date) / 10'000, 1970U, 2200U));
  return Date(
      std::chrono::days(cctz::civil_day(year, raw(date) / 100 % 100, raw(date) % 100) - cctz::civil_day(1970, 1, 1)));
}

std::optional<Date> parse_date(std::string_view text) {
  auto parts = split(text, text.find('/') != std::string_view::npos ? '/' : '-');
  if (parts.size() == 1 && text.size() == 8) parts = {text.substr(0, 4), text.substr(4, 2), text.substr(6)};
  if (parts.size() != 3) return std::nullopt;
  const std::chrono::year_month_day date(std::chrono::year(parse_integer<std::int16_t>(parts[0]).value_or(0)),
                                         std::chrono::month(parse_integer<std::uint8_t>(parts[1]).value_or(0)),
                                         std::chrono::day(parse_integer<std::uint8_t>(parts[2]).value_or(0)));
  return date.ok() && date.year() >= 2000y && date.year() <= 2199y ? std::optional(Date(date)) : std::nullopt;
}

}  // namespace ordergate
