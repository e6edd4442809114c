// A --fail-if condition, such as "T2-T1:p99>20us" or, against the other log, "T2-T1:p50>1.5x".
#pragma once

#include "analyser/latency/spans.hpp"

namespace ordergate::analyser {

struct Condition {
  std::string text;
  Span span;
  std::optional<std::uint32_t> per_million;  // the mean if there is none; a million is the worst
  bool above = true;
  bool or_equal = false;
  double limit = 0;  // in nanoseconds, unless it is a ratio
  bool is_ratio = false;

  // There is at least one sample.
  double statistic(figures::Samples& samples) const;
  bool met_by(double value) const { return value == limit ? or_equal : (value > limit) == above; }
};

// Throws, naming the part that is wrong.
Condition parse_condition(const std::string& text);

}  // namespace ordergate::analyser
