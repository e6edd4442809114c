#include "client/python/native/columns.hpp"

#include <sys/mman.h>

#include <cassert>
#include <future>

#include "analyser/latency/request_rows.hpp"
#include "analyser/latency/spans.hpp"

namespace ordergate::python {
namespace {

using figures::Cell;
using figures::Column;

// A column with more texts than this holds ids, for which looking for repeats costs more than it saves.
constexpr std::size_t kMaxKnownTexts = 16'384;

// Faulting in small pages would take a third of the time. numpy gives the same advice for its arrays.
template <class Value>
void reserve_in_huge_pages(std::vector<Value>& values, std::size_t count) {
  constexpr std::size_t kHugePageBytes = std::size_t{2} << 20U;
  values.reserve(count);
  void* start = values.data();
  std::size_t size_bytes = count * sizeof(Value);
  if (std::align(kHugePageBytes, kHugePageBytes, start, size_bytes) != nullptr) {
    ::madvise(start, size_bytes / kHugePageBytes * kHugePageBytes, MADV_HUGEPAGE);
  }
}

std::vector<GatheredColumn> time_and_spans_of(const analyser::Trace& trace, std::span<const analyser::RowIndex> rows) {
  std::vector<GatheredColumn> columns;
  columns.emplace_back(Column{"time", Column::Kind::Time});
  for (const analyser::Span& span : analyser::kAllSpans) columns.emplace_back(Column{span.name, Column::Kind::Integer});
  for (GatheredColumn& column : columns) column.reserve(rows.size());

  for (const analyser::RowIndex index : rows) {
    const analyser::Row& row = trace.rows[index];
    const analyser::Origin& origin = trace.origin_of(row);
    auto column = columns.begin();
    (column++)->add(WallTime(Nanos(row.received)));
    for (const analyser::Span& span : analyser::kAllSpans) {
      (column++)->add(crosses_clocks(origin, span) ? Cell() : Cell(length_of(trace, row, span)));
    }
  }
  return columns;
}

}  // namespace

void GatheredColumn::reserve(std::size_t rows) {
  if (heading.kind == Column::Kind::Text) return reserve_in_huge_pages(codes, rows);
  reserve_in_huge_pages(numbers, rows);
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
  assert(row.size() == all.size());
  auto column = all.begin();
  for (const Cell& cell : row) (column++)->add(cell);
}

void gather_requests(const analyser::Selection& selection, Columns& columns) {
  const std::vector<analyser::RowIndex> rows = selection.rows();
  auto spans = std::async(std::launch::async, [&] { return time_and_spans_of(selection.trace, rows); });
  analyser::begin_requests(columns);
  for (GatheredColumn& column : columns.all) column.reserve(rows.size());
  analyser::add_requests(columns, selection);
  for (GatheredColumn& column : spans.get()) columns.all.push_back(std::move(column));
}

}  // namespace ordergate::python
