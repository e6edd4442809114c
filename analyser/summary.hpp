// The figures of each form and group: as a table, as JSON, and in the layout that HdrHistogram's plotters read.
#pragma once

#include <iosfwd>

#include "analyser/figures/table.hpp"
#include "analyser/selection.hpp"
#include "analyser/spans.hpp"

namespace ordergate::analyser {

struct SpanSummary {
  Span span;
  Clock clock;
  figures::Distribution distribution;
  std::size_t missing = 0;  // requests that lack one of its stamps
};

struct GroupSummary {
  std::string form;
  std::string name;
  std::string title;
  Counts counts;
  std::vector<SpanSummary> spans;
};

struct Summary {
  std::string path;
  std::vector<std::string> notes;
  std::vector<Run> runs;
  std::vector<GroupSummary> groups;
};

// Spans from the planned time are left out where nothing was paced.
Summary summarise(const Selection& selection, std::span<const Span> spans);

// "TwfNew g5: 10,000 requests, ...", with the rate.
std::string caption_of(const GroupSummary& group);

void print_table(std::ostream& out, const Summary& summary, bool with_moments);
void print_json(std::ostream& out, std::span<const Summary> summaries);
// There is at least one sample.
void print_hgrm(std::ostream& out, figures::Samples samples);

}  // namespace ordergate::analyser
