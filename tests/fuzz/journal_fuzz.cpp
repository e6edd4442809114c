// The log: any bytes after its header, and records with right checksums but any content, as the analyser reads them.
#include <sys/mman.h>

#include <sstream>

#include "analyser/books/audit/audit.hpp"
#include "analyser/books/fills.hpp"
#include "analyser/books/orders.hpp"
#include "analyser/dump/dump.hpp"
#include "analyser/explain/tail.hpp"
#include "analyser/figures/row_printer.hpp"
#include "analyser/input/load.hpp"
#include "analyser/latency/request_rows.hpp"
#include "analyser/latency/summary.hpp"
#include "core/journal/reference_records.hpp"
#include "core/protocol/fix/notice.hpp"
#include "tests/fuzz/fuzz.hpp"
#include "tests/support/files.hpp"
#include "tests/support/log_builder.hpp"

namespace ordergate::fuzz {
namespace {

using namespace journal;
using namespace std::chrono_literals;

// The first byte of an input picks a part.
constexpr char kBytes = 0, kRecords = 1, kParts = 2;

// The path of a log in memory, which lasts until the next call.
std::string log_of(std::string_view records) {
  static const Descriptor kFile(::memfd_create("log", 0));
  std::string path = "/proc/self/fd/" + std::to_string(kFile.get());
  test::write_file(path, test::LogBuilder().bytes() + std::string(records));
  return path;
}

// How a log ends that has these bytes after its whole records, and does not end cleanly.
Reader::End end_of(std::string_view rest) {
  for (; !rest.empty(); rest.remove_prefix(1)) {
    if (decode(rest)) return Reader::End::Damaged;
  }
  return Reader::End::Torn;
}

// The bytes at the front of a log that are whole records, and those of them that a reader may give.
struct Extent {
  std::size_t whole = 0;
  std::size_t committed = 0;
  std::size_t lines = 0;  // that `dump` prints: one for each committed record but a Commit
  std::size_t requests = 0;
};

Extent extent_of(std::string_view bytes) {
  Extent extent;
  Extent seen;
  for (bool marks_commits = false; const auto record = decode(bytes.substr(seen.whole));) {
    seen.committed = seen.whole += record->size_bytes;
    if (record->type != RecordType::Commit) ++seen.lines;
    if (record->type == RecordType::Request) ++seen.requests;
    if (record->type == RecordType::Start) marks_commits = (record->as<Start>().flags & Start::kMarksCommits) != 0;
    if (!marks_commits || record->type == RecordType::Commit) extent = seen;
  }
  extent.whole = seen.whole;
  return extent;
}

// The reader gives the committed records that decode() finds, and no others.
void check_reader(const std::string& path, std::string_view bytes) {
  const Extent extent = extent_of(bytes);
  std::string_view rest = bytes.substr(0, extent.committed);
  Reader reader(path);
  std::array<char, kMaxRecordBytes> space;
  for (std::uint64_t offset = sizeof(FileHeader); const auto expected = decode(rest); offset += expected->size_bytes) {
    assert(reader.offset() == offset);
    for (const Record& record : {reader.next().value(), reader.record_at(offset, space).value()}) {
      assert(record.type == expected->type && record.fields == expected->fields && record.text == expected->text);
    }
    assert(!decode(rest.substr(0, expected->size_bytes - 1)));
    rest.remove_prefix(expected->size_bytes);
  }
  const bool ended = !reader.next();
  assert(ended && reader.offset() == sizeof(FileHeader) + extent.committed);
  assert(reader.end() == (extent.committed == bytes.size() ? Reader::End::Clean : end_of(bytes.substr(extent.whole))));
  assert(reader.end() != Reader::End::Damaged || reader.damage_offset() == sizeof(FileHeader) + extent.whole);
}

// Every request has its row, and no text of the log breaks a line or reaches a terminal raw.
void check_analyser(const std::string& path, std::size_t dump_lines, std::size_t requests) {
  const auto lines_of = [](const auto& print) {
    std::ostringstream out;
    print(out);
    std::string text = out.str();
    const std::size_t lines = std::erase(text, '\n');
    assert(std::ranges::none_of(text, [](unsigned char c) { return c < ' '; }));
    return lines;
  };
  analyser::Selection selection{.trace = analyser::load(path), .groups = {{.form = "TwfNew"}}};
  const analyser::Trace& trace = selection.trace;
  assert(trace.rows.size() == requests);
  for (analyser::RowIndex row = 0; row < requests; ++row) selection.groups[0].rows.push_back(row);

  assert(lines_of([&](std::ostream& out) { analyser::dump(out, path, {}); }) == dump_lines);
  const auto rows_printed = [&](figures::RowPrinter::Format format, const auto& list) {
    return lines_of([&](std::ostream& out) {
      figures::RowPrinter printer(format, {}, [&](std::string_view lines) { out << lines; });
      list(printer);
      printer.flush();
    });
  };
  assert(rows_printed(figures::RowPrinter::Format::Csv, [&](figures::RowSink& rows) {
           analyser::begin_requests(rows);
           add_requests(rows, selection);
         }) == requests + 1);
  for (const auto list : {analyser::list_orders, analyser::list_fills, analyser::list_happenings}) {
    rows_printed(figures::RowPrinter::Format::Table, [&](figures::RowSink& rows) {
      try {
        list({.logs = {path}}, rows);
      } catch (const std::runtime_error& refusal) {  // of a log that is damaged, or lacks a request
        assert(std::string_view(refusal.what()).starts_with(path));
      }
    });
  }
  if (requests == 0) return;
  lines_of([&](std::ostream& out) { print_table(out, selection, analyser::kAllSpans, true); });
  const analyser::Tail tail = tail_of(trace, selection.rows(), analyser::kEndToEnd, 3);
  assert(tail.measured <= requests);
  if (tail.measured > 0) lines_of([&](std::ostream& out) { print_tail(out, trace, tail, {}); });
}

// A record is its type, a piece of fields and a piece of text.
std::string with_checksums(Input input) {
  std::string bytes;
  for (std::array<char, kMaxRecordBytes> space; !input.empty();) {
    const auto type = input.take<RecordType>();
    const std::string_view fields = input.piece();
    const std::string_view text = input.piece();
    const std::string_view encoded = encode(space, type, fields, text);
    const Record record = decode(encoded).value();
    assert(record.text == text && bytes_of(record.as<Request>()) == bytes_of(fields_from<Request>(fields)));
    bytes += encoded;
  }
  return bytes;
}

template <class Kind>
std::string record(const Kind& fields, std::string_view text = {}) {
  return static_cast<char>(Kind::kType) + piece(bytes_of(fields)) + piece(text);
}

std::string order(std::uint32_t number) {
  const Serial serial{number};
  const Stamp at(1h + number * 1ms);
  const Request request{.planned = at,
                        .t0 = at + 1us,
                        .t1 = at + 9us,
                        .dequeued = at + 10us,
                        .tags = {*FixedText<16>::from("g1:1")},
                        .serial = serial,
                        .order = serial,
                        .session = SessionId{1},
                        .kind = RequestKind::New,
                        .disposition = Disposition::Sending};
  Event answer{.at = at + number * 50us, .flags = Event::kFromExchange};
  answer.outcome.order = answer.outcome.request = serial;
  answer.outcome.kind = EventKind::Accepted;
  return record(request, "XJFL9") + record(Sent{at + 11us, at + 20us, 1}, bytes_of(serial)) + record(answer);
}

std::string reference_data(Stamp at) {
  const oms::TickStep step{Price::from_scaled(10, 0), Price::from_scaled(1, 1)};
  const InstrumentEntry option{.tick = Price::from_scaled(1, 0), .flags = 15, .opens = {31'500}, .closes = {49'500}};
  const std::string value(bytes_of(std::int64_t{20}));
  return record(ReferenceMark{at, 0, Basis::Nothing}, "demo") +
         record(option, "TXO23000M7\tTXO\t" + std::string(bytes_of(step))) + record(AccountEntry{AccountId{10}}) +
         record(UserEntry{1, kListed}, "demo") + record(RightEntry{AccountId{10}, 1}, "demo") +
         record(FixSessionEntry{FixKey{1}}, "DESK\tdemo") +
         record(LimitsEntry{AccountId{10}, 0b1100}, "demo\tXJFL9\t" + value + value) +
         record(ReferenceMark{at, 1}, "demo") + record(LimitOverride{at, 20, AccountId{10}}, "demo\tXJFL9") +
         record(Control{.at = at, .action = Action::CloseOnly, .scope = Scope::Account}, "demo\t") +
         record(Control{.at = at, .action = Action::CancelAll, .scope = Scope::Product}, "demo\tTXF") +
         record(Arrived{at, at}) + record(Departed{at, at});
}

}  // namespace

std::vector<std::string> seeds() {
  const Stamp at(1h);
  const std::string start = record(Start{at, WallTime(500'000h)}, "core.wait=busy\n") +
                            record(Session{at, SessionId{1}}, "demo\t127.0.0.1:5");
  const std::string others = record(Line{at}) + record(Control{at}, "demo\t") + record(Limits{at}, "demo\n") +
                             record(Position{3}, "XJFL9") + record(Lease{1, 9}) + record(Unlogged{}) + record(Stop{at});
  const std::string commit = record(Commit{});
  const std::string steps =
      record(Start{.at = at, .flags = Start::kMarksCommits}) + commit + order(1) + commit + order(2);
  const std::string reinstated =
      record(Event{.at = at, .outcome = {.order = Serial{1}, .flags = oms::Outcome::kReinstated}}) +
      record(Line{.at = at, .change = LineChange::Advanced}) + record(Settlement{at, 3}, "XJFL9");
  const std::string fix_session =
      record(FixNotice{.message = fix::store(fix::Logout{.why = fix::Why::SequenceTooLow})}) +
      record(FixRequest{.kind = FixRequestKind::NewOrder, .flags = FixRequest::kIsRequest}, "g1:1\t") + order(1) +
      record(FixReport{{WallTime(500'000h)}}) + record(FixRequest{.flags = FixRequest::kFreesId});
  return {
      kBytes + with_checksums(Input(start + order(1))),
      kBytes + with_checksums(Input(steps)),
      kRecords + steps,
      kRecords + steps + start,
      kRecords + steps + reinstated + commit,
      kRecords + start + fix_session,
      kRecords + start + reference_data(at),
      kRecords + start + order(1) + record(Dispatch{at, Serial{1}}) + start + order(2),
      kRecords + start + order(1) + record(Stall{at, at + 2ms, StallKind::Core}) + record(Usage{at, at + 2ms, 1ms, 1}),
      kRecords + others};
}

void check(Input input) {
  if (input.byte() % kParts == kBytes) return check_reader(log_of(input.rest()), input.rest());
  const std::string bytes = with_checksums(input);
  const std::string path = log_of(bytes);
  const Extent extent = extent_of(bytes);
  check_reader(path, bytes);
  try {
    check_analyser(path, extent.lines, extent.requests);
  } catch (const std::runtime_error& error) {
    assert(is_printable(error.what()));  // records that contradict each other may be refused, in one line
  }
}

}  // namespace ordergate::fuzz
