#include "tests/bench/compare.hpp"

#include <fmt/core.h>

namespace ordergate::bench {
namespace {

// T2-T0 and the round trip always stand beside T2-T1, so that time can't hide in a neighbouring span.
std::vector<Measure> spans() {
  return {span("T2-T1", &Trip::t1, &Trip::t2), span("T2-T1", &Trip::t1, &Trip::t2, kP99),
          span("T2-T0", &Trip::t0, &Trip::t2), span("T2-T0", &Trip::t0, &Trip::t2, kP99),
          span("T3-T0", &Trip::t0, &Trip::t3)};
}

std::string name_of(const Subject& subject) {
  return fmt::format("{}{}{}{}{}{}{}", subject.relay.empty() ? "" : subject.relay + " ", subject.wait,
                     subject.core_inline ? ", inline" : "", subject.shared_memory ? ", shared memory" : "",
                     subject.keep_warm ? "" : ", not kept warm", subject.kernel_stamps ? ", kernel stamps" : "",
                     subject.label.empty() ? "" : ", " + subject.label);
}

std::string verdict(const std::optional<Target>& target, double ratio) {
  if (!target) return "";
  const bool is_met = target->is_upper ? ratio <= target->ratio : ratio >= target->ratio;
  return fmt::format("  target at {} {:.2f}: {}", target->is_upper ? "most" : "least", target->ratio,
                     is_met ? "met" : "MISSED");
}

void print(const Measure& measure, const std::vector<Trips>& ours, const std::vector<Trips>& baseline) {
  std::vector<double> values;
  std::vector<double> baselines;
  std::vector<double> ratios;
  for (std::size_t round = 0; round < ours.size(); ++round) {
    values.push_back(measure.of(ours[round]));
    baselines.push_back(measure.of_baseline(baseline[round]));
    ratios.push_back(values.back() / baselines.back());
  }
  fmt::print("  {:36} {:10.2f} {:10.2f} {:7.2f}  {:.2f}-{:.2f}{}\n", measure.name, median(values), median(baselines),
             median(ratios), std::ranges::min(ratios), std::ranges::max(ratios),
             verdict(measure.target, median(ratios)));
}

}  // namespace

Measure rate(const std::string& name, Stamp Trip::* to) {
  return {"thousands/s, first T0 to last " + name, [=](const Trips& trips) { return trips.per_second(to) / 1000; }};
}

Measure span(const std::string& name, Stamp Trip::* from, Stamp Trip::* to, Percentile percentile) {
  return {fmt::format("{} {}, us", name, percentile.label),
          [=](const Trips& trips) { return trips.us(from, to, percentile); }};
}

std::vector<Measure> paced_measures() {
  std::vector<Measure> all = spans();
  all.insert(all.end(), {span("T1 to presend", &Trip::t1, &Trip::presend),
                         span("T1 to presend", &Trip::t1, &Trip::presend, kP99),
                         span("T0 to presend", &Trip::t0, &Trip::presend),
                         span("send()", &Trip::presend, &Trip::t2),
                         {"T2-T1 over the bare send(), us", all.front().of, span("", &Trip::presend, &Trip::t2).of}});
  return all;
}

std::vector<Measure> burst_measures() {
  std::vector<Measure> all = spans();
  all.insert(all.begin(), {rate("T3", &Trip::t3), rate("T2", &Trip::t2)});
  return all;
}

void print_table(const std::string& title, const std::vector<Measure>& measures, const std::vector<Trips>& ours,
                 const std::vector<Trips>& baseline) {
  fmt::print("\n{}\n  {:36} {:>10} {:>10} {:>7}  range\n", title, "", "ours", "against", "ratio");
  for (const Measure& measure : measures) print(measure, ours, baseline);
  std::fflush(stdout);
}

void compare(const std::string& title, std::vector<Subject> subjects, const Subject& baseline,
             const std::function<Load(unsigned seed)>& load, const std::vector<Measure>& measures, unsigned rounds) {
  const std::size_t middle = subjects.size() / 2;
  subjects.insert(subjects.begin() + static_cast<std::ptrdiff_t>(middle), baseline);
  std::vector<std::vector<Trips>> results(subjects.size());
  for (unsigned round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < subjects.size(); ++i) results[i].push_back(run_block(subjects[i], load(round)));
  }
  for (std::size_t i = 0; i < subjects.size(); ++i) {
    if (i == middle) continue;
    print_table(fmt::format("{}: {}; against {}", title, name_of(subjects[i]), name_of(baseline)), measures, results[i],
                results[middle]);
  }
}

}  // namespace ordergate::bench
