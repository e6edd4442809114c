#include "client/python/native/columns.hpp"

#include <cassert>

#include "analyser/request_rows.hpp"
#include "analyser/spans.hpp"

namespace ordergate::python {
namespace {

using figures::Cell;
using figures::Column;

// A column with more texts than this holds ids, for which looking for repeats costs more than it saves.
constexpr std::size_t kMaxKnownTexts = 16'384;

}  // namespace

void GatheredColumn::reserve(std::size_t rows) {
  if (heading.kind == Column::Kind::Text) return codes.reserve(rows);
  numbers.reserve(rows);
  is_empty.reserve(rows);
}

std::int32_t GatheredColumn::look_up(std::string_view text) {
  const bool looks_for_repeats = texts.size() < kMaxKnownTexts;
  if (const auto known = looks_for_repeats ? known_.find(text) : known_.end(); known != known_.end()) {
    std::tie(last_text_, last_code_) = *known;
    return last_code_;
  }
  last_code_ = static_cast<std::int32_t>(texts.size());
  last_text_ = texts.emplace_back(text);
  if (looks_for_repeats) known_.emplace(last_text_, last_code_);
  return last_code_;
}

void Columns::begin(std::span<const Column> headings) {
  for (const Column& heading : headings) all.emplace_back(heading);
}

void Columns::add(std::initializer_list<Cell> row) {
  assert(row.size() <= all.size());
  auto column = all.begin();
  for (const Cell& cell : row) (column++)->add(cell);
}

void gather_requests(const analyser::Selection& selection, Columns& columns) {
  const analyser::Trace& trace = selection.trace;
  const std::vector<analyser::RowIndex> rows = selection.rows();

  analyser::begin_requests(columns);
  GatheredColumn& time = columns.all.emplace_back(Column{"time", Column::Kind::Time});
  std::array<GatheredColumn*, analyser::kAllSpans.size()> lengths{};
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    lengths[i] = &columns.all.emplace_back(Column{analyser::kAllSpans[i].name, Column::Kind::Integer});
  }
  for (GatheredColumn& column : columns.all) column.reserve(rows.size());

  analyser::add_requests(columns, selection);
  for (const analyser::RowIndex index : rows) {
    const analyser::Row& row = trace.rows[index];
    time.add(WallTime(Nanos(row.arrived)));
    for (std::size_t i = 0; i < lengths.size(); ++i) {
      const analyser::Span& span = analyser::kAllSpans[i];
      lengths[i]->add(crosses_clocks(trace.origin_of(row), span) ? Cell() : Cell(length_of(trace, row, span)));
    }
  }
}

}  // namespace ordergate::python
