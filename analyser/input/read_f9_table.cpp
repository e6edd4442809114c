// f9omstw's per-order tables.
#include <fmt/core.h>

#include <fstream>

#include "analyser/input/f9_text.hpp"
#include "analyser/input/load.hpp"
#include "analyser/input/trace_builder.hpp"

namespace ordergate::analyser {
namespace {

using namespace f9;
using journal::Disposition;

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
      row.received = t1.value_or(t0.value_or(0));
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
