// The figures of each form and group: as a table, as JSON, and in the layout that HdrHistogram's plotters read.
#pragma once

#include <iosfwd>

#include "analyser/figures/table.hpp"
#include "analyser/input/selection.hpp"
#include "analyser/latency/spans.hpp"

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

// Spans from the planned time are left out where nothing was paced, and the kernel's where the log has none.
GroupSummary summarise(const Trace& trace, const Group& group, std::span<const Span> spans);

// "TwfNew g5: 10,000 requests, ...", with the rate.
std::string caption_of(const GroupSummary& group);

// A log can have very many groups, so neither of these keeps their figures.
void print_table(std::ostream& out, const Selection& log, std::span<const Span> spans, bool with_moments);

// One document for all logs.
class JsonSummary {
 public:
  explicit JsonSummary(std::ostream& out) : out_(out) {}

  void add(const Selection& log, std::span<const Span> spans);
  // At least one log has been added.
  void finish();

 private:
  std::ostream& out_;
  bool has_begun_ = false;
};

// There is at least one sample.
void print_hgrm(std::ostream& out, figures::Samples samples);

}  // namespace ordergate::analyser
