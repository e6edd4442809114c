// A query, worked out: the logs that it needs, and which of their contents pass its filters.
#pragma once

#include <algorithm>

#include "analyser/books/log_shelf.hpp"

namespace ordergate::analyser {

class Coverage {
 public:
  enum class When : std::uint8_t { Before, Within, After };

  // Whether to look for logs that are missing between those that it needs, which opens each of them.
  enum class Gaps : bool { Note, Ignore };

  // Throws for a filter that can't be read, and if no log could hold what is asked for.
  explicit Coverage(const Query& query, Gaps gaps = Gaps::Note);

  const std::vector<DayLog>& logs() const { return logs_; }
  const Note& note() const { return note_; }
  const std::optional<DateRange>& dates() const { return dates_; }
  // The day of a log that is absent, if all that is asked for lies before the logs that follow it. Otherwise zero.
  TradeDate ends_in_absent_log() const;

  bool has_account(AccountId account) const {
    return accounts_.empty() || std::ranges::find(accounts_, account) != accounts_.end();
  }
  bool has_user(std::string_view user) const {
    return users_.empty() || std::ranges::find(users_, user) != users_.end();
  }
  // A combination also passes by either of its legs.
  bool has_symbol(std::string_view symbol) const { return symbols_.empty() || names_symbol(symbol); }
  bool has_product(std::string_view code) const;
  // The leg of a combination's fill passes by itself or by the combination, but not by the other leg.
  bool has_trade(std::string_view symbol, std::string_view order_symbol) const {
    return symbols_.empty() || is_listed(symbol) || is_listed(order_symbol);
  }

  // What has no trade date counts for its log's day or, if that is no business day, for the next that is.
  When when(TradeDate date, TradeDate log_day, WallTime time) const;
  bool covers(TradeDate date, TradeDate log_day, WallTime time) const {
    return when(date, log_day, time) == When::Within;
  }

 private:
  bool is_listed(std::string_view symbol) const;
  bool names_symbol(std::string_view symbol) const;
  void choose_by_dates(const LogShelf& shelf, const Query& query);
  void take_times(const Query& query, const LogShelf& shelf);
  void choose_by_times();
  void note_gaps() const;

  Note note_;
  std::vector<AccountId> accounts_;
  std::vector<std::string> users_;
  std::vector<std::string> symbols_;
  std::optional<DateRange> dates_;
  TradeDate day_before_{};  // the business day before the first of the dates, as far as the logs show
  WallTime from_ = WallTime::min();
  WallTime to_ = WallTime::max();
  std::vector<DayLog> logs_;
};

}  // namespace ordergate::analyser
