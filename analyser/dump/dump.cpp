#include "analyser/dump/dump.hpp"

#include <fmt/core.h>

#include <ostream>
#include <thread>
#include <unordered_set>

#include "analyser/dump/entry.hpp"
#include "analyser/dump/record_clock.hpp"
#include "analyser/figures/json_text.hpp"
#include "analyser/figures/units.hpp"
#include "analyser/input/load.hpp"
#include "analyser/input/trace_builder.hpp"
#include "analyser/latency/request_rows.hpp"
#include "core/journal/announced_cl_ord_id.hpp"
#include "core/protocol/fix/terms.hpp"

namespace ordergate::analyser {
namespace {

using namespace journal;
using figures::Json;

// Follows one order through the log.
class OrderTracker {
 public:
  explicit OrderTracker(OrderNumber number) : number_(number) {}

  bool concerns(const Record& record) {
    if (record.type == RecordType::Request) {
      const auto request = record.as<Request>();
      return learn(request.order_number, request.serial, request.order);
    }
    if (record.type == RecordType::Dispatch) {
      return learn(record.as<Dispatch>().order_number, record.as<Dispatch>().serial, {});
    }
    if (record.type == RecordType::Event) {
      const oms::Outcome outcome = record.as<Event>().outcome;
      return learn(outcome.order_number, outcome.request, outcome.order);
    }
    if (record.type == RecordType::CarriedOrder) return record.as<CarriedOrder>().order_number == number_;
    if (record.type == RecordType::Reconciliation) return record.as<Reconciliation>().order_number == number_;
    if (record.type == RecordType::Control) return record.as<Control>().order_number == number_;
    if (record.type == RecordType::FixRequest) return record.as<FixRequest>().order_number == number_;
    if (record.type == RecordType::FixReport) {
      return std::bit_cast<fix::Report>(record.as<FixReport>().message).order_number == number_;
    }
    return record.type == RecordType::Sent &&
           std::ranges::any_of(serials_in(record.text), [&](Serial serial) { return serials_.contains(serial); });
  }

 private:
  bool learn(OrderNumber number, Serial request, Serial order) {
    if (number != number_ && !serials_.contains(request) && !serials_.contains(order)) return false;
    if (request != Serial{}) serials_.insert(request);
    return true;
  }

  OrderNumber number_;
  std::unordered_set<Serial> serials_;
};

std::string as_text(const Entry& entry, std::string time) {
  std::string line = std::move(time.append(" ").append(entry.type));
  for (const auto& [key, value] : entry.fields) {
    line.append(" ").append(key).append("=");
    if (const auto* number = std::get_if<std::int64_t>(&value)) {
      line += std::to_string(*number);
    } else if (const auto* text = std::get_if<std::string>(&value)) {
      line += text->find_first_of(" \"=") == std::string::npos ? *text : figures::json_text(*text);
    } else {
      std::string_view comma;
      for (const Serial serial : std::get<std::vector<Serial>>(value)) {
        line.append(std::exchange(comma, ",")).append(std::to_string(raw(serial)));
      }
    }
  }
  return line;
}

std::string as_json(const Entry& entry, const std::string& time) {
  Json json{{"time", time}, {"type", entry.type}};
  for (const auto& [key, value] : entry.fields) {
    Json& member = json[key];
    std::visit([&member](const auto& content) { member = content; }, value);
  }
  return figures::json_text(json);
}

void print(std::ostream& out, const Entry& entry, std::int64_t time, const DumpOptions& options) {
  const std::string shown = figures::date_and_time(time, options.zone);
  out << (options.json ? as_json(entry, shown) : as_text(entry, shown)) << '\n';
}

// Returns whether it printed anything.
bool dump_journal(std::ostream& out, Reader& reader, const DumpOptions& options) {
  std::optional<OrderTracker> tracker;
  if (options.order) tracker.emplace(*options.order);
  RecordClock clock(reader.header());
  AnnouncedClOrdId announced;
  std::vector<Entry> waiting;  // for a later record to give them their time
  const auto print_waiting = [&](std::int64_t time) {
    for (const Entry& entry : waiting) print(out, entry, time, options);
    waiting.clear();
  };
  bool printed = false;
  while (out) {
    const auto record = reader.next();
    if (!record) {
      if (!options.follow || reader.end() == Reader::End::Damaged) break;
      out.flush();
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
      continue;
    }
    const RecordClock::Times times = clock.take(*record);
    if (times.of_waiting) print_waiting(*times.of_waiting);
    announced.note(*record);
    const FixClOrdId whole_id = record->type == RecordType::Request ? announced.take() : FixClOrdId{};
    if (record->type == RecordType::Commit || (tracker && !tracker->concerns(*record))) continue;
    waiting.push_back(entry_of(*record));
    if (!whole_id.empty()) waiting.back().replace("clordid", whole_id.view());
    if (times.of_record) print_waiting(*times.of_record);
    printed = true;
  }
  print_waiting(clock.latest());
  return printed;
}

bool dump_requests(std::ostream& out, const Trace& trace, const DumpOptions& options) {
  bool printed = false;
  for (const Row& row : trace.rows) {
    if (options.order && row.order_number != *options.order) continue;
    const Origin& origin = trace.origin_of(row);
    Entry entry{"request"};
    entry.number("request", raw(row.serial)).text("form", origin.form).text("group", origin.group);
    entry.text("user", origin.user).text("ordno", row.order_number.view());
    entry.text("disposition", name_of(row.disposition));
    for (const auto& [key, mark] : {std::pair{"t0", Mark::T0}, {"t1", Mark::T1}, {"t2", Mark::T2}, {"t3", Mark::T3}}) {
      entry.nonzero(key, trace.time(row, mark).value_or(0));
    }
    print(out, entry, row.received, options);
    printed = true;
  }
  return printed;
}

}  // namespace

void dump(std::ostream& out, const std::string& log, const DumpOptions& options) {
  std::vector<std::string> notes;
  const std::string path = locate(log, notes);
  const auto show_notes = [&] {
    out.flush();
    for (const std::string& note : std::exchange(notes, {})) fmt::print(stderr, "note: {}: {}\n", path, note);
  };
  show_notes();
  bool printed = false;
  if (kind_of(path) == FileKind::Journal) {
    Reader reader(path);
    printed = dump_journal(out, reader, options);
    if (const auto note = out ? note_on_end(reader) : std::nullopt) notes.push_back(*note);
  } else {
    const Trace trace = load(path);
    if (options.follow) throw std::runtime_error(path + " is from f9omstw; --follow needs an Ordergate log");
    printed = dump_requests(out, trace, options);
    notes = trace.notes;
  }
  show_notes();
  if (options.order && !printed)
    throw std::runtime_error(fmt::format("{} has no order {}", path, options.order->view()));
}

}  // namespace ordergate::analyser
