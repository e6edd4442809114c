#include "analyser/latency/spans.hpp"

#include <stdexcept>

namespace ordergate::analyser {

Span span_named(std::string_view name) {
  std::string names;
  for (const Span& span : kAllSpans) {
    if (equal_ignoring_case(name, span.name)) return span;
    names.append(names.empty() ? "" : ", ").append(span.name);
  }
  throw std::runtime_error("there is no span '" + escaped(name) + "'; use one of " + names);
}

figures::Samples samples_of(const Trace& trace, std::span<const RowIndex> rows, const Span& span, Clock clock) {
  figures::Samples samples;
  samples.reserve(rows.size());
  for (const RowIndex index : rows) {
    const Row& row = trace.rows[index];
    if (clock_of(trace.origin_of(row), span) != clock) continue;
    if (const auto length = length_of(trace, row, span)) samples.push_back(*length);
  }
  return samples;
}

}  // namespace ordergate::analyser
