// The exchange's calendar: its time zone, its business days, and the moments that dates and times of day stand for.
// It shares nothing with the gateway's calendar, so that a mistake in one shows against the other.
#pragma once

#include <cctz/civil_time.h>
#include <cctz/time_zone.h>

#include <set>

#include "core/base/time.hpp"
#include "core/platform/setting.hpp"

namespace ordergate::sim {

using Date = cctz::civil_day;
// Counted from midnight. It is over 24 hours for a time on the following date.
using TimeOfDay = std::chrono::seconds;

// A part of each business day. It may end on the following date, whether or not that is a business day.
struct Hours {
  TimeOfDay from{};
  TimeOfDay until{};
};

// What some Hours come to on one date. The end is not a part of it.
struct Period {
  Date date;
  WallTime begin;
  WallTime end;
};

// These read "13:45" or "13:45:30", "14:50-05:00", and "2027-01-20". They throw with the file, the line and the key.
TimeOfDay read_time_of_day(const Setting& setting);
Hours read_hours(const Setting& setting);
Date read_date(const Setting& setting);

// As in "2027-01-20".
std::string date_text(Date date);

class Calendar {
 public:
  // From the `trading_day` section.
  explicit Calendar(const Setting& section);

  TimeOfDay roll() const noexcept { return roll_; }
  WallTime moment(Date date, TimeOfDay time_of_day) const;
  Date date_at(WallTime time) const;
  Date business_day_after(Date date) const;

  // The day around `time`, if days begin at `start`. Closed days count too.
  Period day_around(WallTime time, TimeOfDay start) const;
  // The first period of these hours that has not ended at `time`.
  Period current_or_next(const Hours& hours, WallTime time) const;

 private:
  void read_closed_days(const Setting& list);

  TimeOfDay roll_;
  cctz::time_zone zone_;
  std::set<cctz::weekday> closed_weekdays_;
  std::set<Date> holidays_;
};

}  // namespace ordergate::sim
