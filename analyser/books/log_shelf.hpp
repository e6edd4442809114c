// The logs that the user has named, in the order of their days, and which of them a trade date or a time needs.
// A trade date is not a log's day: Monday's begins in Friday's log, and a carried order takes it into later ones.
#pragma once

#include <filesystem>

#include "analyser/books/query.hpp"
#include "core/base/ids.hpp"

namespace ordergate::analyser {

// Both ends are included.
struct DateRange {
  TradeDate first{};
  TradeDate last{UINT32_MAX};

  // Throws for anything but the forms of Query::trade_dates.
  static DateRange parse(std::string_view text);
  bool has(TradeDate date) const { return first <= date && date <= last; }
};

struct DayLog {
  std::filesystem::path path;
  TradeDate day{};
};

// What the beginning of a log tells.
struct LogOpening {
  TradeDate previous_day{};        // zero if it took over from none
  WallTime started;                // zero if no run has begun in it
  std::vector<TradeDate> carried;  // the trade dates of the orders that were carried into it
  TradeDate first_order{};         // that of the first order made in it; zero if there is none
};
LogOpening opening_of(const DayLog& log);

class LogShelf {
 public:
  // Throws if a name is no log of ours, or if two different logs have the same day.
  explicit LogShelf(const std::vector<std::string>& named);

  const std::vector<DayLog>& all() const { return all_; }
  // Each log that was named itself, and the latest of the log_dirs.
  std::vector<DayLog> by_default(const Note& note) const;
  // The latest day before `date` that the logs show to be a business day; zero if they show none.
  TradeDate business_day_before(TradeDate date) const;
  // `day_before` is business_day_before() the first of the dates.
  std::vector<DayLog> for_dates(DateRange dates, TradeDate day_before) const;

 private:
  std::vector<DayLog> all_;
  std::vector<TradeDate> named_days_;
  TradeDate latest_of_dirs_{};
};

// Those whose time overlaps the span.
std::vector<DayLog> logs_between(const std::vector<DayLog>& logs, WallTime from, WallTime to);

// "2027-01-04".
std::string date_text(TradeDate date);

}  // namespace ordergate::analyser
