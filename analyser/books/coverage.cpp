#include "analyser/books/coverage.hpp"

#include <fmt/core.h>

#include "analyser/books/day_reader.hpp"
#include "analyser/input/typed_time.hpp"

namespace ordergate::analyser {
namespace {

using namespace std::chrono_literals;
using journal::RecordType;

struct Extent {
  WallTime first = WallTime::max();
  WallTime last = WallTime::min();
};

AccountId account_typed(const std::string& text) {
  const auto number = parse_integer<std::uint32_t>(trimmed(text));
  if (number && *number <= kMaxAccount) return AccountId{*number};
  throw std::runtime_error(fmt::format("'{}' is not an account, which is a number of up to 7 digits", escaped(text)));
}

// For each log that has any, the time from the first to the last event of these dates.
std::vector<Extent> extents_of(const Coverage& coverage) {
  std::vector<Extent> extents;
  for (const DayLog& log : coverage.logs()) {
    Extent extent;
    for (DayReader day(log); const auto record = day.next();) {
      if (record->type != RecordType::Event) continue;
      const auto event = record->as<journal::Event>();
      const WallTime time = day.time_of(event.at);
      if (coverage.covers(event.trade_date, log.day, time))
        extent = {std::min(extent.first, time), std::max(extent.last, time)};
    }
    if (extent.first <= extent.last) extents.push_back(extent);
  }
  return extents;
}

// For a window that begins at this time of day: on the day that makes it overlap an extent, or come nearest to one.
// Of several such days, the latest.
WallTime place_among(const TypedTime& begin, Nanos length, const std::vector<Extent>& extents, const DayLog& last_log) {
  WallTime best = begin.nearest_to(opening_of(last_log).started);
  Nanos least = Nanos::max();
  for (const auto& [first, last] : extents) {
    const WallTime time = begin.nearest_to(first + (last - first - length) / 2);
    const Nanos distance = std::max({Nanos{}, first - (time + length), time - last});
    if (distance <= least) std::tie(best, least) = std::pair(time, distance);
  }
  return best;
}

// The first such time after the one, or the last before the other.
WallTime next_after(const TypedTime& typed, WallTime from) { return typed.nearest_to(from + 12h - 1ns); }
WallTime last_before(const TypedTime& typed, WallTime to) { return typed.nearest_to(to - 12h - 1ns); }

}  // namespace

Coverage::Coverage(const Query& query, Gaps gaps) : note_(query.note), users_(query.users), symbols_(query.symbols) {
  for (const std::string& account : query.accounts) accounts_.push_back(account_typed(account));
  const LogShelf shelf(query.logs);
  if (!query.trade_dates.empty()) choose_by_dates(shelf, query);
  take_times(query, shelf);
  if (gaps == Gaps::Note) note_gaps();
}

void Coverage::choose_by_dates(const LogShelf& shelf, const Query& query) {
  const DateRange dates = DateRange::parse(query.trade_dates);
  dates_ = dates;
  day_before_ = shelf.business_day_before(dates.first);
  logs_ = shelf.for_dates(dates, day_before_);
  if (logs_.empty()) {
    throw std::runtime_error(fmt::format("no log reaches back to {}; the earliest is {}", date_text(dates.last),
                                         shelf.all().front().path.string()));
  }
  if (day_before_ != TradeDate{} || dates.first == TradeDate{}) return;
  if (const TradeDate absent = opening_of(logs_.front()).previous_day; absent != TradeDate{}) {
    note_(fmt::format("the log of {} is not among those named, and may hold the beginning of trade date {}",
                      date_text(absent), date_text(dates.first)));
  }
}

void Coverage::take_times(const Query& query, const LogShelf& shelf) {
  const auto typed = [&](const std::string& text) {
    return text.empty() ? std::nullopt : std::optional(TypedTime(text, query.zone));
  };
  const std::optional<TypedTime> from = typed(query.from);
  const std::optional<TypedTime> to = typed(query.to);
  const bool has_date = (from && from->has_date()) || (to && to->has_date());
  if (!dates_) logs_ = has_date ? shelf.all() : shelf.by_default(note_);
  if (!from && !to) return;

  if (to && (to->has_date() || !from)) {
    to_ = has_date ? to->nearest_to({}) : place_among(*to, {}, extents_of(*this), logs_.back());
    if (from) from_ = last_before(*from, to_);
  } else {
    const WallTime any_day = from->nearest_to({});
    const Nanos length = to ? next_after(*to, any_day) - any_day : Nanos{};
    from_ = has_date ? any_day : place_among(*from, length, extents_of(*this), logs_.back());
    if (to) to_ = next_after(*to, from_);
  }
  if (from_ > to_) throw std::runtime_error("the time " + escaped(query.from) + " is after " + escaped(query.to));
  if (has_date) return choose_by_times();
  if (logs_.size() > 1) {
    note_(fmt::format("{} is taken as {}; give a date for another day", escaped(from ? query.from : query.to),
                      query.zone.iso_time(from ? from_ : to_)));
  }
}

void Coverage::choose_by_times() {
  logs_ = logs_between(logs_, from_, to_);
  if (dates_) return;
  if (const LogOpening first = opening_of(logs_.front()); first.previous_day != TradeDate{} && from_ < first.started) {
    note_(fmt::format("the log of {} is not among those named, and that time begins in it or earlier",
                      date_text(first.previous_day)));
  }
}

TradeDate Coverage::ends_in_absent_log() const {
  const LogOpening first = opening_of(logs_.front());
  return to_ < first.started || (dates_ && dates_->last < logs_.front().day) ? first.previous_day : TradeDate{};
}

void Coverage::note_gaps() const {
  for (std::size_t i = 1; i < logs_.size(); ++i) {
    const TradeDate previous = opening_of(logs_[i]).previous_day;
    if (previous <= logs_[i - 1].day) continue;
    note_(fmt::format("{} follows the log of {}, which is not among those named", logs_[i].path.string(),
                      date_text(previous)));
  }
}

bool Coverage::is_listed(std::string_view symbol) const {
  return std::ranges::any_of(symbols_, [&](const std::string& each) { return equal_ignoring_case(each, symbol); });
}

bool Coverage::has_product(std::string_view code) const {
  const auto is_of_it = [&](std::string_view symbol) {
    return equal_ignoring_case(symbol.substr(0, code.size()), code);
  };
  return symbols_.empty() || std::ranges::any_of(symbols_, is_of_it);
}

bool Coverage::names_symbol(std::string_view symbol) const {
  if (is_listed(symbol)) return true;
  const auto combination = parse_combination(symbol);
  return combination && (is_listed(combination->legs[0].view()) || is_listed(combination->legs[1].view()));
}

Coverage::When Coverage::when(TradeDate date, TradeDate log_day, WallTime time) const {
  const bool is_dated = date != TradeDate{};
  if (time >= to_ || (dates_ && (is_dated ? date : log_day) > dates_->last)) return When::After;
  if (time < from_) return When::Before;
  if (!dates_) return When::Within;
  const bool follows_day_before = !is_dated && day_before_ != TradeDate{} && log_day > day_before_;
  return follows_day_before || (is_dated ? date : log_day) >= dates_->first ? When::Within : When::Before;
}

}  // namespace ordergate::analyser
