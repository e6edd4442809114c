// The gateway's calendar: its time zone, its business days, and when one day's log ends and the next begins.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/base/ids.hpp"
#include "core/base/time.hpp"
#include "core/platform/setting.hpp"

namespace ordergate {

// A date in the calendar's zone.
using Date = std::chrono::sys_days;

TradeDate to_trade_date(Date date) noexcept;
Date to_date(TradeDate date) noexcept;

// "08:30" or "08:30:15".
std::optional<std::chrono::seconds> parse_time_of_day(std::string_view text);
// "2027-01-04", "2027/1/4" or "20270104". The year comes first, so that no date can be read in two ways.
std::optional<Date> parse_date(std::string_view text);

struct TradingDay {
  std::uint32_t yyyymmdd = 0;
  WallTime end;
};

// Once it is built, it neither allocates nor locks.
class TradingCalendar {
 public:
  // From a `trading_day` section: `roll`, `zone` and `closed`.
  explicit TradingCalendar(const Setting& section);

  // A log's day is named after the date on which most of it lies.
  TradingDay day_at(WallTime time) const noexcept;
  WallTime end_of(std::uint32_t yyyymmdd) const noexcept;
  std::chrono::seconds roll() const noexcept { return roll_; }

  Date date_at(WallTime time) const noexcept;
  WallTime time_on(Date date, std::chrono::seconds since_midnight) const noexcept;
  std::chrono::seconds utc_offset_at(WallTime time) const noexcept;

  bool has_the_days_of(const TradingCalendar& other) const noexcept;
  bool is_business_day(Date date) const noexcept;
  Date business_day_after(Date date) const noexcept;
  Date business_day_before(Date date) const noexcept;

 private:
  struct Zone;

  void read_closed(const Setting& setting);

  std::chrono::seconds roll_{};
  std::shared_ptr<const Zone> zone_;
  std::array<bool, 7> closed_weekdays_{};  // from Sunday
  std::vector<Date> closed_dates_;         // sorted
};

}  // namespace ordergate
