// f9omstw's log and its per-order tables. Both are text, with times in UTC to the microsecond.
#include <fmt/core.h>

#include <fstream>

#include "analyser/input/load.hpp"
#include "analyser/input/trace_builder.hpp"

namespace ordergate::analyser {
namespace {

using journal::Disposition;
using Cells = std::vector<std::string_view>;

constexpr std::string_view kCutShort = "truncated or still being written; read up to the last whole line";

// "20191118093927.837898".
std::optional<std::int64_t> parse_time(std::string_view text) {
  using namespace std::chrono;
  if (text.size() != 21 || text[14] != '.') return std::nullopt;
  const auto date = parse_integer<unsigned>(text.substr(0, 8));
  const auto time = parse_integer<unsigned>(text.substr(8, 6));
  const auto micros = parse_integer<unsigned>(text.substr(15));
  if (!date || !time || !micros || *date < 1970'00'00 || *date > 2100'00'00) return std::nullopt;
  const year_month_day civil(year(static_cast<int>(*date / 10'000)), month(*date / 100 % 100), day(*date % 100));
  if (!civil.ok()) return std::nullopt;
  const WallTime result = sys_days(civil) + hours(*time / 10'000) + minutes(*time / 100 % 100) + seconds(*time % 100) +
                          microseconds(*micros);
  return result.time_since_epoch().count();
}

class LogReader {
 public:
  explicit LogReader(Trace& trace) : trace_(trace), builder_(trace, 100), file_(trace.path, std::ios::binary) {}

  void read() {
    std::string line;
    while (std::getline(file_, line) && !file_.eof()) {
      offset_ += line.size() + 1;
      if (line.starts_with('\x01')) {
        skip_raw_bytes(line);
      } else {
        take(split(trimmed(line), '\x01'));
      }
    }
    if (!line.empty()) trace_.notes.emplace_back(kCutShort);
  }

 private:
  // The cell of each field, in the records of one name.
  using Schema = std::map<std::string, std::size_t, std::less<>>;

  struct Record {
    const Schema& schema;
    const Cells& cells;

    std::string_view operator[](std::string_view field) const {
      const auto found = schema.find(field);
      return found != schema.end() && found->second < cells.size() ? cells[found->second] : "";
    }
  };

  // They may hold newlines. Their length counts from the second separator through the closing newline.
  void skip_raw_bytes(std::string_view line) {
    const std::size_t second = std::min(line.find('\x01', 1), line.size());
    const std::size_t length = parse_integer<std::uint32_t>(line.substr(1, second - 1)).value_or(0);
    const std::size_t left = length - std::min(length, line.size() + 1 - second);
    file_.ignore(static_cast<std::streamsize>(left));
    offset_ += left;
  }

  void take(const Cells& cells) {
    if (cells.size() < 2) return;
    const auto number = parse_integer<std::uint32_t>(cells[0]);
    if (!number) {
      Schema& schema = schemas_[std::string(cells[0])] = {};
      for (std::size_t i = 1; i < cells.size(); ++i) schema.emplace(cells[i].substr(cells[i].find(' ') + 1), i + 1);
    } else if (const auto found = schemas_.find(cells[1]); found != schemas_.end()) {
      const Record record{found->second, cells};
      if (record.schema.contains("UpdateTime")) {
        update(*number, record);
      } else if (record.schema.contains("ClOrdId") && !record.schema.contains("ReportSt")) {
        request(*number, record);
      }
    }
  }

  void request(std::uint32_t number, const Record& record) {
    const auto t1 = parse_time(record["CrTime"]);
    const auto t0_us = parse_integer<std::int64_t>(record["UsrDef"]);
    Row& row = builder_.add(record.cells[1], group_in(record["ClOrdId"]), record["UserId"], Clock::Gateways, offset_);
    row.serial = Serial{number};
    row.arrived = t1.value_or(0);
    if (t1) trace_.set_time(row, Mark::T1, *t1);
    // UsrDef is free text; only its test client puts the time there.
    constexpr std::int64_t kYear2001 = 1'000'000'000'000'000;
    if (t0_us > kYear2001 && t0_us < kLatestTime / 1000) trace_.set_time(row, Mark::T0, *t0_us * 1000);
    row.order_number = OrderNumber::parse(record["OrdNo"]).value_or(OrderNumber{});
    const bool has_error = record.cells.size() > record.schema.size() + 2 && record.cells.back().starts_with("E:");
    if (has_error) row.disposition = Disposition::Abandoned;
  }

  // The order as a request left it. The first such record is the request's T2; the exchange's answer is a later one.
  void update(std::uint32_t number, const Record& record) {
    const std::uint32_t request = parse_integer<std::uint32_t>(record.cells.back()).value_or(0);
    const RowIndex index = trace_.find(Serial{request});
    const auto time = parse_time(record["UpdateTime"]);
    if (index == kNoRow || !time) return;
    Row& row = trace_.rows[index];
    const std::string_view state = record["ReqSt"];
    if (row.order_number.empty()) row.order_number = OrderNumber::parse(record["OrdNo"]).value_or(OrderNumber{});
    if (number == request + 1) {
      trace_.set_time(row, Mark::T2, *time);
      if (state == "30") row.disposition = Disposition::Sending;
      if (state == "20") row.disposition = Disposition::Queued;
      if (state.size() == 2 && state[0] == 'e') row.disposition = Disposition::Rejected;
    } else if (state.starts_with('f') && !trace_.time(row, Mark::T3)) {
      trace_.set_time(row, Mark::T3, *time);
    }
  }

  Trace& trace_;
  TraceBuilder builder_;
  std::ifstream file_;
  std::uint64_t offset_ = 0;
  std::map<std::string, Schema, std::less<>> schemas_;
};

struct TableName {
  std::string form = "table";
  std::string group;

  // From ".../LOG.FORM.GROUP.txt" or ".../LOG.FORM.txt"; other text changes nothing.
  void take(std::string_view path) {
    const std::size_t dot = path.rfind(".Tw");
    if (dot == std::string_view::npos || !path.ends_with(".txt")) return;
    const std::string_view name = path.substr(dot + 1, path.size() - dot - 5);
    form = name.substr(0, name.find('.'));
    group = name.substr(std::min(name.size(), form.size() + 1));
  }
};

// T0, T1 and T2, of which some may be blank; nothing if the cells hold anything else.
std::optional<std::array<std::optional<std::int64_t>, 3>> times_in(const Cells& cells) {
  std::array<std::optional<std::int64_t>, 3> times;
  if (cells.size() <= times.size()) return std::nullopt;
  for (std::size_t i = 0; i < times.size(); ++i) {
    const std::string_view text = trimmed(cells[i + 1]);
    times[i] = parse_time(text);
    if (!times[i] && !text.empty()) return std::nullopt;
  }
  return times;
}

}  // namespace

void read_f9_log(Trace& trace) { LogReader(trace).read(); }

void read_f9_table(Trace& trace) {
  constexpr std::size_t kMostLinesAbove = 1000;
  const auto wrong_file = [&] {
    return std::runtime_error(trace.path + " is not an Ordergate log, an f9omstw log, or a table of ReqSNO|T0|T1|T2 " +
                              "rows in UTF-8");
  };
  trace.is_table = true;
  TraceBuilder builder(trace, 60);
  TableName name;
  name.take(trace.path);
  std::ifstream file(trace.path, std::ios::binary);
  std::uint64_t offset = 0;
  std::array<char, 4096> space{};
  for (std::size_t number = 1; file.getline(space.data(), space.size()); ++number) {
    offset += static_cast<std::uint64_t>(file.gcount());
    const Cells cells = split(trimmed(without_byte_order_mark(space.data())), '|');
    const auto serial = parse_integer<std::uint32_t>(trimmed(cells[0]));
    const auto times = serial ? times_in(cells) : std::nullopt;
    if (times) {
      const auto& [t0, t1, t2] = *times;
      Row& row = builder.add(name.form, name.group, "", Clock::Gateways, offset);
      row.serial = Serial{*serial};
      row.arrived = t1.value_or(t0.value_or(0));
      row.disposition = t2 ? Disposition::Sending : Disposition::Abandoned;
      if (t0) trace.set_time(row, Mark::T0, *t0);
      if (t1) trace.set_time(row, Mark::T1, *t1);
      if (t2) trace.set_time(row, Mark::T2, *t2);
    } else if (serial && file.eof()) {
      trace.notes.emplace_back(kCutShort);
    } else if (serial && (cells.size() > 3 || !trace.rows.empty())) {
      throw std::runtime_error(
          fmt::format("{}:{}: T0, T1 and T2 must be times such as 20191118093927.837898", trace.path, number));
    } else if (trace.rows.empty() && number > kMostLinesAbove) {
      throw wrong_file();
    } else {
      name.take(cells[0]);
    }
  }
  if (trace.rows.empty() || !file.eof()) throw wrong_file();
}

}  // namespace ordergate::analyser
