// Reads one day's log in order, and remembers what later records refer to: requests, users, lines and the clock.
// It keeps 64 bytes a request, and the request's labels.
#pragma once

#include <deque>
#include <unordered_map>

#include "analyser/books/log_shelf.hpp"
#include "core/journal/announced_cl_ord_id.hpp"
#include "core/journal/reader.hpp"
#include "core/platform/mapping.hpp"

namespace ordergate::analyser {

// What the books need of a Request. DayReader has its texts.
struct Asked {
  WallTime time;  // zero for an order that was carried or adopted
  OrderTerms terms;
  std::uint64_t labels_at = 0;
  std::uint32_t symbol = 0;
  std::uint32_t user = 0;
  TradeDate trade_date{};
  std::array<std::uint8_t, 3> label_bytes{};
  OrderNumber order_number;
  RequestKind kind{};
  journal::Disposition disposition{};
  journal::LineIndex line = journal::kNoLine;
  std::uint8_t flags = 0;
};
static_assert(sizeof(Asked) == 64);

struct Labels {
  std::string_view client_order_id;  // a FIX ClOrdID is whole
  std::string_view user_data;
  std::string_view sub_account;
};

class DayReader {
 public:
  // Shared is what both nodes of a pair have. For a single gateway the two are the same.
  enum class Reach : std::uint8_t { All, Shared };

  explicit DayReader(const DayLog& log, Reach reach = Reach::All);

  // For Reach::Shared, after next() gave nothing: lets it go on to the shared end of this moment. False if the path no
  // longer names the open file; the end then stays where it was.
  bool renew_shared_end();
  bool is_of_pair() const { return shared_end_.has_value(); }
  // After next() gave nothing: whether the file or the shared end went further than what has been read.
  bool is_short_of_end() const { return shared_end_ && reader_.offset() < std::max(*shared_end_, size_bytes_); }

  // Valid until the next call. Nothing at the end; asking again finds what has been appended since.
  std::optional<journal::Record> next();
  // After next() gave nothing. Throws if the log is damaged, and notes it if its end is incomplete.
  void check_end(const Note& note) const;

  const DayLog& log() const { return log_; }
  const journal::Reader& file() const { return reader_; }
  bool has_started() const { return latest_ != WallTime{}; }
  // A stamp of zero gives the latest time before it, and zero before the first Start.
  WallTime time_of(Stamp stamp) const;

  // Of the requests so far, which are numbered from 1.
  std::uint32_t requests() const { return static_cast<std::uint32_t>(asked_.size()); }
  // Throws if there has been no such request.
  const Asked& operator[](Serial serial) const;
  std::string_view symbol_of(const Asked& request) const { return names_[request.symbol]; }
  std::string_view user_of(const Asked& request) const { return names_[request.user]; }
  std::string_view user_of(SessionId session) const { return names_[user_number(session)]; }
  Labels labels_of(const Asked& request) const;
  // "279/50", its FcmId and SessionId. Empty for no line.
  std::string_view line_name(journal::LineIndex line) const { return line_names_[line]; }
  // The same by its place in the log before, which is what a carried order has.
  std::string_view earlier_line_name(journal::LineIndex line) const { return earlier_line_names_[line]; }

 private:
  void take(const journal::Request& request, std::string_view symbol);
  void take(const journal::Line& line);
  std::uint32_t number_of(std::string_view name);
  std::uint32_t user_number(SessionId session) const;

  DayLog log_;
  journal::Reader reader_;
  std::optional<std::uint64_t> shared_end_;
  std::uint64_t size_bytes_ = UINT64_MAX;  // of the file, when shared_end_ was read
  WallTime stamps_begin_;
  WallTime latest_;
  journal::AnnouncedClOrdId announced_;
  std::pmr::vector<Asked> asked_{huge_page_memory()};
  std::string labels_;
  std::deque<std::string> names_{""};  // of symbols and users, each once
  std::unordered_map<std::string_view, std::uint32_t> numbers_{{"", 0}};
  std::unordered_map<SessionId, std::uint32_t> users_;
  std::array<std::string, journal::kNoLine + 1> line_names_;
  std::array<std::string, journal::kNoLine + 1> earlier_line_names_;
};

}  // namespace ordergate::analyser
