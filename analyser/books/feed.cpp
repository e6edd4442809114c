#include "analyser/books/feed.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <climits>
#include <thread>

#include "analyser/books/fills.hpp"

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
      // The gateway makes the next log only when this one is complete, so that must be seen before this is read.
      const std::optional<DayLog> next = next_log();
      const bool was_replaced = day_->file().was_replaced();
      read_to_end();
      if (was_replaced) {
        open(DayLog(day_->log()));
      } else if (next) {
        go_on_to(*next);
      } else if (follows_) {
        std::this_thread::sleep_for(kPause);
      } else {
        return;
      }
    }
  }

 private:
  DayLog log_of(const Cursor& cursor) const {
    for (const LogShelf shelf(places_); const DayLog& log : shelf.all()) {
      if (log.day == cursor.log_day) return log;
    }
    throw std::runtime_error(
        fmt::format("the cursor is in the log of {}, which is not there; if it has been archived, "
                    "name the archive too",
                    date_text(cursor.log_day)));
  }

  std::optional<DayLog> next_log() const {
    for (const LogShelf shelf(places_); const DayLog& log : shelf.all()) {
      if (log.day > day_->log().day) return log;
    }
    return std::nullopt;
  }

  void open(const DayLog& log) {
    day_ = std::make_unique<DayReader>(log);
    is_past_last_ = !last_ || last_->log_day != log.day;
  }

  void go_on_to(const DayLog& next) {
    day_->check_end(coverage_.note());
    if (const TradeDate previous = opening_of(next).previous_day; previous > day_->log().day) {
      throw std::runtime_error(fmt::format("{} follows the log of {}, which is not there; its fills would be left out",
                                           next.path.string(), date_text(previous)));
    }
    open(next);
  }

  void read_to_end() {
    while (const auto record = day_->next()) for_each_fill_in(*day_, *record, [&](const Fill& fill) { take(fill); });
    if (!is_past_last_) {
      day_->check_end(coverage_.note());
      throw std::runtime_error(fmt::format(
          "{} does not have the cursor's fill. Either the cursor is another gateway's, or the log has been salvaged; "
          "then load that day's fills afresh",
          day_->log().path.string()));
    }
    printer_.flush();
    if (day_->file().end() == journal::Reader::End::Damaged) day_->check_end(coverage_.note());
  }

  void take(const Fill& fill) {
    if (!is_past_last_) {
      is_past_last_ = fill.cursor() == last_;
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
