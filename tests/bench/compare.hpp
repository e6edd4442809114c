// Subjects against a baseline. Blocks alternate, and a ratio is only ever taken between neighbours.
#pragma once

#include "tests/bench/block.hpp"

namespace ordergate::bench {

// A bound on the median of the rounds' ratios.
struct Target {
  double ratio;
  bool is_upper;
};

constexpr Target at_most(double ratio) { return {ratio, true}; }
constexpr Target at_least(double ratio) { return {ratio, false}; }

// A row of a table.
struct Measure {
  std::string name;
  std::function<double(const Trips&)> of;
  std::function<double(const Trips&)> of_baseline = of;
  std::optional<Target> target;
};

Measure rate(const std::string& name, Stamp Trip::* to);
Measure span(const std::string& name, Stamp Trip::* from, Stamp Trip::* to, Percentile percentile = kP50);
std::vector<Measure> paced_measures();
std::vector<Measure> burst_measures();

// Both lists have an item for each round.
void print_table(const std::string& title, const std::vector<Measure>& measures, const std::vector<Trips>& ours,
                 const std::vector<Trips>& baseline);

// Prints a table for each subject. The baseline runs in the middle of each round, next to as many subjects as can be.
void compare(const std::string& title, std::vector<Subject> subjects, const Subject& baseline,
             const std::function<Load(unsigned seed)>& load, const std::vector<Measure>& measures, unsigned rounds);

}  // namespace ordergate::bench
