#include "analyser/books/feed.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <climits>
#include <thread>

#include "analyser/books/fills.hpp"
#include "core/journal/shared_end.hpp"

namespace ordergate::analyser {
namespace {

namespace fs = std::filesystem;

constexpr auto kPause = std::chrono::milliseconds(50);

// A pipe takes so many bytes whole or not at all. So its reader gets no half line, even if this process is killed.
void write_whole_lines(std::string_view lines) {
  while (!lines.empty()) {
    const std::size_t last_end = lines.substr(0, PIPE_BUF).rfind('\n');
    const ssize_t count =
        ::write(STDOUT_FILENO, lines.data(), last_end == std::string_view::npos ? lines.size() : last_end + 1);
    if (count < 0) throw_errno("cannot write the output");
    lines.remove_prefix(static_cast<std::size_t>(count));
  }
}

// A log or its day's folder stands for its log_dir here, so that the feed finds the logs that come after it.
std::vector<std::string> with_later_days(std::vector<std::string> named) {
  for (std::string& name : named) {
    fs::path folder = fs::weakly_canonical(name);
    if (folder.filename() == journal::kFileName) folder = folder.parent_path();
    const std::vector<fs::path> logs =
        exists(folder / journal::kFileName) ? journal::logs_in(folder.parent_path()) : std::vector<fs::path>();
    if (std::ranges::find(logs, folder / journal::kFileName) != logs.end()) name = folder.parent_path();
  }
  std::ranges::sort(named);
  named.erase(std::unique(named.begin(), named.end()), named.end());
  return named;
}

class Feed {
 public:
  Feed(const Query& query, const FeedOptions& options)
      : coverage_(query, Coverage::Gaps::Ignore),
        places_(with_later_days(query.logs)),
        follows_(options.follow),
        printer_(options.format, query.zone, [this](std::string_view lines) {
          day_->file().sync();  // all that has been read of it, and so every fill in these lines
          write_whole_lines(lines);
        }) {
    if (options.after && !options.after->empty()) last_ = Cursor::parse(*options.after);
    open(last_ ? log_of(*last_) : coverage_.logs().front());
    begin_fills(printer_);
  }

  void run() {
    for (;;) {
      if (advance()) continue;
      if (!follows_) break;
      std::this_thread::sleep_for(kPause);
    }
    if (!is_past_last_) {
      coverage_.note()(day_->log().path.string() + ": the cursor lies beyond what both nodes are known to have");
    } else if (day_->is_short_of_end() && next_among(logs())) {
      coverage_.note()(note_on_unshared_end(day_->log()));
    }
  }

 private:
  // Prints what the open log has. True if another has then been opened.
  bool advance() {
    // The gateway makes the next log only when this one is complete, so that must be seen before this is read.
    const std::optional<DayLog> next = next_among(logs());
    const bool was_replaced = day_->file().was_replaced();
    if (!day_->renew_shared_end() && day_->is_of_pair()) return find_day_again();
    read_to_end();
    if (was_replaced) {
      open(DayLog(day_->log()));
      return true;
    }
    if (!next || day_->is_short_of_end()) return false;
    go_on_to(*next);
    return true;
  }

  // A node that rejoins its pair may move a day's log away, and get that day anew from the other node.
  bool find_day_again() {
    const std::vector<DayLog> all = logs();
    if (const auto again = std::ranges::find(all, day_->log().day, &DayLog::day); again != all.end()) {
      open(*again);
      return true;
    }
    if (follows_ && !next_among(all)) return false;
    throw std::runtime_error(fmt::format("{} has been moved away, so fills may be left out; resume on the other node",
                                         day_->log().path.string()));
  }

  std::vector<DayLog> logs() const {
    try {
      return LogShelf(places_).all();
    } catch (const std::runtime_error&) {
      if (day_->is_of_pair() && !exists(day_->log().path)) return {};  // the only log has been moved away
      throw;
    }
  }

  DayLog log_of(const Cursor& cursor) const {
    for (const LogShelf shelf(places_); const DayLog& log : shelf.all()) {
      if (log.day == cursor.log_day) return log;
    }
    throw std::runtime_error(
        fmt::format("the cursor is in the log of {}, which is not there; if it has been archived, "
                    "name the archive too",
                    date_text(cursor.log_day)));
  }

  // A log of which nothing is shared doesn't count. This node may have rolled alone, while the other goes on with the
  // day.
  std::optional<DayLog> next_among(const std::vector<DayLog>& all) const {
    const auto next = std::ranges::upper_bound(all, day_->log().day, {}, &DayLog::day);
    if (next == all.end()) return std::nullopt;
    const std::optional<std::uint64_t> shared_end = journal::SharedEnd::of(next->path);
    const bool counts =
        shared_end ? *shared_end > sizeof(journal::FileHeader) : !day_->is_of_pair() || exists(next->path);
    return counts ? std::optional(*next) : std::nullopt;
  }

  void open(const DayLog& log) {
    day_ = std::make_unique<DayReader>(log, DayReader::Reach::Shared);
    is_past_last_ = !last_ || last_->log_day != log.day;
    has_missed_last_ = false;
  }

  void go_on_to(const DayLog& next) {
    if (!is_past_last_) refuse_cursor();
    day_->check_end(coverage_.note());
    if (const TradeDate previous = opening_of(next).previous_day; previous > day_->log().day) {
      throw std::runtime_error(fmt::format("{} follows the log of {}, which is not there; its fills would be left out",
                                           next.path.string(), date_text(previous)));
    }
    open(next);
  }

  void read_to_end() {
    while (const auto record = day_->next()) for_each_fill_in(*day_, *record, [&](const Fill& fill) { take(fill); });
    // A node of a pair may have yet to get the cursor's fill from the other.
    if (!is_past_last_ && (!day_->is_of_pair() || has_missed_last_)) refuse_cursor();
    if (is_past_last_) printer_.flush();
    if (day_->file().end() == journal::Reader::End::Damaged) day_->check_end(coverage_.note());
  }

  [[noreturn]] void refuse_cursor() const {
    day_->check_end(coverage_.note());
    throw std::runtime_error(fmt::format(
        "{} does not have the cursor's fill. Either the cursor is another gateway's, or the log has been salvaged; "
        "then load that day's fills afresh",
        day_->log().path.string()));
  }

  void take(const Fill& fill) {
    if (!is_past_last_) {
      const Cursor cursor = fill.cursor();
      is_past_last_ = cursor == last_;
      has_missed_last_ = std::tie(cursor.report, cursor.leg) >= std::tie(last_->report, last_->leg);
    } else if (fill.passes(coverage_)) {
      add_fill(printer_, fill);
      last_ = fill.cursor();
    }
  }

  Coverage coverage_;
  std::vector<std::string> places_;
  bool follows_;
  std::unique_ptr<DayReader> day_;
  std::optional<Cursor> last_;  // of the latest row that the feed's reader has been given
  bool is_past_last_ = true;
  bool has_missed_last_ = false;  // until is_past_last_: the log has come to that row's place, and has another there
  figures::RowPrinter printer_;
};

}  // namespace

void feed_fills(const Query& query, const FeedOptions& options) {
  Query from_cursor = query;
  // A reader that has stored no fill yet has no cursor, and must not lose those from before the latest roll.
  if (options.after && query.trade_dates.empty()) from_cursor.trade_dates = "all";
  Feed(from_cursor, options).run();
}

}  // namespace ordergate::analyser
