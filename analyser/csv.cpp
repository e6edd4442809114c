#include "analyser/csv.hpp"

#include <fmt/core.h>

#include <ostream>

namespace ordergate::analyser {
namespace {

using journal::Disposition;

// A spreadsheet would run text that starts like a formula; a leading apostrophe keeps it text.
std::string cell(std::string_view text) {
  const std::string_view start = trimmed(text).substr(0, 1);
  std::string result = start.find_first_of("=+-@") == 0 ? "'" : "";
  for (const char c : text) result.append(c == '"' ? 2 : 1, c);
  return text.find_first_of("\",;\t\r\n") == std::string_view::npos ? result : '"' + result + '"';
}

std::string_view state_of(const Trace& trace, const Row& row) {
  const bool refused = row.answer == EventKind::Rejected || row.disposition == Disposition::Rejected ||
                       row.disposition == Disposition::Abandoned;
  if (refused && !row.reinstated) return name_of(OrderState::Rejected);
  return row.order == kNoRow ? "" : name_of(trace.rows[row.order].state);
}

template <class Enum>
std::string_view name_if_any(Enum value) {
  return value == Enum{} ? "" : name_of(value);
}

template <class Integer>
void append_number(std::string& line, Integer value) {
  std::array<char, 24> digits{};
  line.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
}

}  // namespace

std::string_view name_of(Disposition disposition) {
  constexpr std::array kNames{"", "sending", "queued", "rejected", "abandoned", "local", "adopted", "carried"};
  return raw(disposition) < kNames.size() ? kNames[raw(disposition)] : "unknown";
}

void print_csv_rows(std::ostream& out, const Selection& selection) {
  const Trace& trace = selection.trace;
  std::vector<std::array<std::string, 4>> shared_cells;
  shared_cells.reserve(trace.origins.size());
  for (const Origin& origin : trace.origins) {
    shared_cells.push_back(
        {cell(origin.group), cell(origin.form), cell(origin.user),
         fmt::format(",{:d},{:d},{},{},{}\n", origin.clock == Clock::Other, origin.clock == Clock::Coarse,
                     origin.boot + 1, trace.boot_offsets[origin.boot], cell(trace.path))});
  }
  std::string line;
  const auto append = [&](std::initializer_list<std::string_view> cells) {
    for (const std::string_view text : cells) (line += ',') += text;
  };
  for (const RowIndex index : selection.rows()) {
    const Row& row = trace.rows[index];
    const auto& [group, form, user, end] = shared_cells[row.origin];
    line.clear();
    append_number(line, raw(row.serial));
    append({group, row.order_number.valid() ? row.order_number.view() : "", state_of(trace, row)});
    for (std::uint8_t mark = 0; mark <= raw(Mark::T3); ++mark) {
      const auto time = trace.time(row, Mark{mark});
      line += ',';
      if (time) append_number(line, *time - trace.boot_offsets[trace.origin_of(row).boot]);
    }
    append({form, name_if_any(row.kind), user, name_of(row.disposition), name_if_any(row.answer),
            name_if_any(row.reject)});
    append_number(line += ',', row.ahead);
    append_number(line += ',', row.batch);
    out << line << end;
  }
}

}  // namespace ordergate::analyser
