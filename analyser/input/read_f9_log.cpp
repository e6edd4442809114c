// f9omstw's log.
#include <fstream>

#include "analyser/input/f9_text.hpp"
#include "analyser/input/load.hpp"
#include "analyser/input/trace_builder.hpp"

namespace ordergate::analyser {
namespace {

using namespace f9;
using journal::Disposition;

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
    row.received = t1.value_or(0);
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

}  // namespace

void read_f9_log(Trace& trace) { LogReader(trace).read(); }

}  // namespace ordergate::analyser
