#include "analyser/books/log_shelf.hpp"

#include <fmt/format.h>

#include <ranges>

#include "analyser/input/load.hpp"
#include "core/platform/trading_calendar.hpp"

namespace ordergate::analyser {
namespace {

namespace fs = std::filesystem;
using journal::RecordType;

TradeDate date_typed(std::string_view text) {
  if (const auto date = parse_date(trimmed(text))) return to_trade_date(*date);
  throw std::runtime_error(fmt::format(
      "'{}' is not a trade date; write 2027-01-04, a range such as 2027-01-04..2027-01-08, or all", escaped(text)));
}

DayLog log_at(const fs::path& file) {
  if (kind_of(file) != FileKind::Journal) {
    throw std::runtime_error(file.string() + " is not an Ordergate log; f9omstw's files give only latency");
  }
  return {file, TradeDate{journal::Reader(file).header().trading_day}};
}

// While a day is being archived, both places have it. Throws for two different logs of one day.
bool are_one_log(const DayLog& first, const DayLog& second) {
  if (first.day != second.day) return false;
  const auto identity = [](const fs::path& log) {
    return std::pair(journal::Reader(log).header().file_id, file_size(log));
  };
  try {
    if (identity(first.path) == identity(second.path)) return true;
  } catch (const std::system_error&) {
    if (!exists(first.path) || !exists(second.path)) return true;
    throw;
  }
  throw std::runtime_error(fmt::format("{} and {} are both logs of {}; name the logs of one gateway",
                                       first.path.string(), second.path.string(), date_text(first.day)));
}

}  // namespace

std::string date_text(TradeDate date) {
  return fmt::format("{:04}-{:02}-{:02}", raw(date) / 10'000, raw(date) / 100 % 100, raw(date) % 100);
}

DateRange DateRange::parse(std::string_view text) {
  if (equal_ignoring_case(text, "all")) return {};
  const std::size_t dots = text.find("..");
  if (dots == std::string_view::npos) return {date_typed(text), date_typed(text)};
  DateRange range;
  if (dots != 0) range.first = date_typed(text.substr(0, dots));
  if (dots + 2 != text.size()) range.last = date_typed(text.substr(dots + 2));
  if (range.first > range.last) throw std::runtime_error("the trade dates " + escaped(text) + " end before they begin");
  return range;
}

LogOpening opening_of(const DayLog& log) {
  LogOpening opening;
  for (journal::Reader reader(log.path); const auto record = reader.next();) {
    if (record->type == RecordType::Rolled)
      opening.previous_day = TradeDate{record->as<journal::Rolled>().previous_day};
    if (record->type == RecordType::Start && opening.started == WallTime{}) {
      opening.started = record->as<journal::Start>().wall;
    }
    if (record->type != RecordType::Request) continue;
    const auto request = record->as<journal::Request>();
    if (request.disposition == journal::Disposition::Carried) {
      opening.carried.push_back(request.trade_date);
    } else if (request.order == request.serial) {
      opening.first_order = request.trade_date == TradeDate{} ? log.day : request.trade_date;
      break;
    }
  }
  return opening;
}

LogShelf::LogShelf(const std::vector<std::string>& named) {
  for (const fs::path name : named) {
    if (!is_directory(name) || exists(name / journal::kFileName)) {
      named_days_.push_back(all_.emplace_back(log_at(is_directory(name) ? name / journal::kFileName : name)).day);
      continue;
    }
    // A log_dir's logs are known by their folders, so that one that is damaged spoils only the queries that need it.
    for (const fs::path& log : journal::logs_in(name)) {
      all_.push_back({log, TradeDate{parse_integer<std::uint32_t>(log.parent_path().filename().string()).value_or(0)}});
      latest_of_dirs_ = std::max(latest_of_dirs_, all_.back().day);
    }
  }
  if (all_.empty()) {
    throw std::runtime_error(fmt::format("{} holds no yyyymmdd/{}; name the gateway's log_dir or a log file",
                                         fmt::join(named, " or "), journal::kFileName));
  }
  std::ranges::stable_sort(all_, {}, &DayLog::day);
  all_.erase(std::unique(all_.begin(), all_.end(), are_one_log), all_.end());
}

std::vector<DayLog> LogShelf::by_default(const Note& note) const {
  std::vector<DayLog> logs = all_;
  std::erase_if(logs, [&](const DayLog& log) {
    return log.day != latest_of_dirs_ && std::ranges::find(named_days_, log.day) == named_days_.end();
  });
  if (logs.size() < all_.size()) {
    note(fmt::format("{}: this is the latest of {} days' logs; give a trade date, or all, for others",
                     logs.back().path.string(), all_.size()));
  }
  return logs;
}

TradeDate LogShelf::business_day_before(TradeDate date) const {
  for (const auto& log : std::views::reverse(all_)) {
    if (log.day >= date) continue;
    if (const TradeDate first = opening_of(log).first_order; first != TradeDate{} && first < date) return first;
  }
  return {};
}

// A log is named after the date on which most of it lies. So one that is named before a business day has ended by that
// day's noon, when no order yet has a later trade date. One that is named two days after it began after its midnight.
std::vector<DayLog> LogShelf::for_dates(DateRange dates, TradeDate day_before) const {
  const TradeDate day_after = std::max(dates.last, to_trade_date(to_date(dates.last) + std::chrono::days(1)));
  std::vector<DayLog> logs;
  for (const DayLog& log : all_) {
    if (log.day < day_before) continue;
    const auto is_wanted = [&](TradeDate date) { return dates.has(date); };
    if (log.day > day_after && std::ranges::none_of(opening_of(log).carried, is_wanted)) break;
    logs.push_back(log);
  }
  return logs;
}

// A log's time ends where the next one's begins. The first that began too late is kept if there is no other, because
// it still knows the positions from before it.
std::vector<DayLog> logs_between(const std::vector<DayLog>& logs, WallTime from, WallTime to) {
  std::vector<DayLog> found;
  for (auto log = logs.rbegin(); log != logs.rend(); ++log) {
    const WallTime started = opening_of(*log).started;
    if (started < to || (found.empty() && std::next(log) == logs.rend())) found.insert(found.begin(), *log);
    if (started != WallTime{} && started <= from) break;
  }
  return found;
}

}  // namespace ordergate::analyser
