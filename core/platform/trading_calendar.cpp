#include "core/platform/trading_calendar.hpp"

#include <cctz/time_zone.h>

#include <algorithm>

#include "core/base/text.hpp"

namespace ordergate {
namespace {

using namespace std::chrono_literals;
using std::chrono::days;
using std::chrono::seconds;

constexpr cctz::civil_day kFirstDay(1970, 1, 1);

// From Sunday.
std::optional<std::size_t> parse_weekday(std::string_view text) {
  constexpr std::array<std::string_view, 7> kNames{"sunday",   "monday", "tuesday", "wednesday",
                                                   "thursday", "friday", "saturday"};
  for (std::size_t day = 0; day < kNames.size(); ++day) {
    if (equal_ignoring_case(text, kNames[day]) || equal_ignoring_case(text, kNames[day].substr(0, 3))) return day;
  }
  return std::nullopt;
}

}  // namespace

std::optional<seconds> parse_time_of_day(std::string_view text) {
  auto parts = split(text, ':');
  if (parts.size() == 2) parts.emplace_back("00");
  if (parts.size() != 3) return std::nullopt;
  const auto hour = parse_integer<unsigned>(parts[0]);
  const auto minute = parse_integer<unsigned>(parts[1]);
  const auto second = parse_integer<unsigned>(parts[2]);
  if (!hour || !minute || !second || *hour > 23 || *minute > 59 || *second > 59) return std::nullopt;
  return *hour * 1h + *minute * 1min + *second * 1s;
}

struct TradingCalendar::Zone : cctz::time_zone {};

TradingCalendar::TradingCalendar(const Setting& section) {
  const Setting roll = section.with_keys({"roll", "zone", "closed"})["roll"].or_default("14:30");
  const auto time_of_day = parse_time_of_day(roll.text());
  if (!time_of_day) roll.fail("is '" + escaped(roll.text()) + "', but must be a 24-hour time such as 07:00");
  roll_ = *time_of_day;

  const Setting name = section["zone"].or_default("Asia/Taipei");
  Zone zone;
  if (!cctz::load_time_zone(name.text(), &zone)) {
    name.fail("is '" + escaped(name.text()) +
              "', but must be a zone of the tzdata package, such as Asia/Taipei or UTC");
  }
  zone_ = std::make_shared<Zone>(zone);
  read_closed(section["closed"]);
}

void TradingCalendar::read_closed(const Setting& setting) {
  for (const Setting& item : setting.items()) {
    if (const auto weekday = parse_weekday(item.text())) {
      closed_weekdays_[*weekday] = true;
    } else if (const auto date = parse_date(item.text())) {
      closed_dates_.push_back(*date);
    } else {
      item.fail("is '" + escaped(item.text()) + "', but must be a weekday such as saturday, or a date as 2027-01-01");
    }
  }
  if (std::ranges::count(closed_weekdays_, false) == 0) setting.fail("closes every day of the week");
  std::ranges::sort(closed_dates_);
}

TradingDay TradingCalendar::day_at(WallTime time) const noexcept {
  Date last_date = date_at(time);
  if (time >= time_on(last_date, roll_)) last_date += days(1);
  return {raw(to_trade_date(roll_ >= 12h ? last_date : last_date - days(1))), time_on(last_date, roll_)};
}

WallTime TradingCalendar::end_of(std::uint32_t yyyymmdd) const noexcept {
  return time_on(to_date(TradeDate{yyyymmdd}) + days(roll_ >= 12h ? 0 : 1), roll_);
}

Date TradingCalendar::date_at(WallTime time) const noexcept {
  return Date(days(cctz::civil_day(cctz::convert(time, *zone_)) - kFirstDay));
}

WallTime TradingCalendar::time_on(Date date, seconds since_midnight) const noexcept {
  const cctz::civil_second midnight(kFirstDay + date.time_since_epoch().count());
  return cctz::convert(midnight + since_midnight.count(), *zone_);
}

seconds TradingCalendar::utc_offset_at(WallTime time) const noexcept { return seconds(zone_->lookup(time).offset); }

bool TradingCalendar::has_the_days_of(const TradingCalendar& other) const noexcept {
  return roll_ == other.roll_ && *zone_ == *other.zone_ && closed_weekdays_ == other.closed_weekdays_ &&
         closed_dates_ == other.closed_dates_;
}

bool TradingCalendar::is_business_day(Date date) const noexcept {
  return !closed_weekdays_[std::chrono::weekday(date).c_encoding()] && !std::ranges::binary_search(closed_dates_, date);
}

Date TradingCalendar::business_day_after(Date date) const noexcept {
  for (date += days(1); !is_business_day(date);) date += days(1);
  return date;
}

Date TradingCalendar::business_day_before(Date date) const noexcept {
  for (date -= days(1); !is_business_day(date);) date -= days(1);
  return date;
}

}  // namespace ordergate
