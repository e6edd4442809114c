#include "exchange-sim/calendar.hpp"

#include <sstream>

#include "core/base/text.hpp"

namespace ordergate::sim {
namespace {

using namespace std::chrono_literals;

// In the order of cctz::weekday.
constexpr std::array<std::string_view, 7> kWeekdays{"monday", "tuesday",  "wednesday", "thursday",
                                                    "friday", "saturday", "sunday"};
// WallTime ends in 2262.
constexpr int kFirstYear = 1970;
constexpr int kLastYear = 2200;

[[noreturn]] void fail_expecting(const Setting& setting, const std::string& expected) {
  setting.fail("is '" + escaped(setting.text()) + "', but must be " + expected);
}

std::optional<TimeOfDay> parse_time_of_day(std::string_view text) {
  auto parts = split(text, ':');
  if (parts.size() == 2) parts.emplace_back("00");
  if (parts.size() != 3) return std::nullopt;
  const auto hour = parse_integer<unsigned>(parts[0]);
  const auto minute = parse_integer<unsigned>(parts[1]);
  const auto second = parse_integer<unsigned>(parts[2]);
  if (!hour || !minute || !second || *hour > 23 || *minute > 59 || *second > 59) return std::nullopt;
  return *hour * 1h + *minute * 1min + *second * 1s;
}

std::optional<Date> parse_date(std::string_view text) {
  const auto parts = split(text, '-');
  if (parts.size() != 3) return std::nullopt;
  const int year = parse_integer<int>(parts[0]).value_or(0);
  if (year < kFirstYear || year > kLastYear) return std::nullopt;
  const Date date(year, parse_integer<int>(parts[1]).value_or(0), parse_integer<int>(parts[2]).value_or(0));
  // cctz turns 30 February into a day in March, which then reads differently.
  return date_text(date) == text ? std::optional(date) : std::nullopt;
}

}  // namespace

TimeOfDay read_time_of_day(const Setting& setting) {
  const auto time_of_day = parse_time_of_day(setting.text());
  if (!time_of_day) fail_expecting(setting, "a 24-hour time such as 14:30");
  return *time_of_day;
}

Hours read_hours(const Setting& setting) {
  const std::string text = setting.text();
  const auto [first, second] = cut(text, '-');
  const auto from = parse_time_of_day(trimmed(first));
  const auto until = parse_time_of_day(trimmed(second));
  if (!from || !until || from == until) fail_expecting(setting, "two different 24-hour times such as 08:30-13:45");
  return {*from, *until > *from ? *until : *until + 24h};
}

Date read_date(const Setting& setting) {
  const auto date = parse_date(setting.text());
  if (!date) fail_expecting(setting, "a date such as 2027-01-20");
  return *date;
}

std::string date_text(Date date) {
  std::ostringstream text;
  text << date;
  return text.str();
}

Calendar::Calendar(const Setting& section)
    : roll_(read_time_of_day(section.with_keys({"roll", "zone", "closed"})["roll"].or_default("14:30"))) {
  const Setting zone = section["zone"].or_default("Asia/Taipei");
  if (!cctz::load_time_zone(zone.text(), &zone_)) {
    fail_expecting(zone, "a zone of the tzdata package, such as Asia/Taipei or UTC");
  }
  read_closed_days(section["closed"]);
}

void Calendar::read_closed_days(const Setting& list) {
  for (const Setting& item : list.items()) {
    const std::string text = item.text();
    const auto named = [&](std::string_view name) { return equal_ignoring_case(name, text); };
    if (const auto* weekday = std::ranges::find_if(kWeekdays, named); weekday != kWeekdays.end()) {
      closed_weekdays_.insert(static_cast<cctz::weekday>(weekday - kWeekdays.begin()));
    } else if (const auto date = parse_date(text)) {
      holidays_.insert(*date);
    } else {
      fail_expecting(item, "a day of the week such as saturday, or a date such as 2027-01-01");
    }
  }
  if (closed_weekdays_.size() == kWeekdays.size()) list.fail("must leave at least one day of the week open");
}

WallTime Calendar::moment(Date date, TimeOfDay time_of_day) const {
  return cctz::convert(cctz::civil_second(date) + time_of_day.count(), zone_);
}

Date Calendar::date_at(WallTime time) const { return Date(cctz::convert(time, zone_)); }

Date Calendar::business_day_after(Date date) const {
  ++date;
  while (closed_weekdays_.contains(cctz::get_weekday(date)) || holidays_.contains(date)) ++date;
  return date;
}

Period Calendar::day_around(WallTime time, TimeOfDay start) const {
  Date date = date_at(time) - 1;
  while (moment(date + 1, start) <= time) ++date;
  return {date, moment(date, start), moment(date + 1, start)};
}

Period Calendar::current_or_next(const Hours& hours, WallTime time) const {
  // Yesterday's period may still be going on.
  Date date = business_day_after(date_at(time) - 2);
  while (moment(date, hours.until) <= time) date = business_day_after(date);
  return {date, moment(date, hours.from), moment(date, hours.until)};
}

}  // namespace ordergate::sim
