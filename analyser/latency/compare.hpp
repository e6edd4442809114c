// Two logs side by side, group by group: A is the baseline and B the run under test.
#pragma once

#include <iosfwd>

#include "analyser/figures/table.hpp"
#include "analyser/input/selection.hpp"
#include "analyser/latency/condition.hpp"

namespace ordergate::analyser {

class Comparison {
 public:
  // Logs with no group in common are compared whole.
  Comparison(Selection a, Selection b);

  void print(std::ostream& out, std::span<const Span> spans) const;

  // Whether any group of B meets the condition; prints which. Throws if no group has the samples to tell.
  bool check(std::ostream& out, const Condition& condition) const;

 private:
  struct Pair {
    std::string title;
    std::vector<RowIndex> a;
    std::vector<RowIndex> b;
  };

  std::vector<figures::Cells> rows_of(const Pair& pair, std::span<const Span> spans) const;

  Trace a_;
  Trace b_;
  std::vector<Pair> pairs_;
};

}  // namespace ordergate::analyser
