#include "analyser/latency/summary.hpp"

#include <fmt/core.h>

#include <cmath>
#include <ostream>

#include "analyser/figures/units.hpp"

namespace ordergate::analyser {
namespace {

using namespace figures;

std::vector<SpanSummary> spans_of(const Trace& trace, const Group& group, const Counts& counts,
                                  std::span<const Span> spans) {
  std::vector<SpanSummary> result;
  for (const Span& span : spans) {
    const std::size_t expected = span.from == Mark::Planned ? counts.planned : counts.requests;
    if (expected == 0 || lacks_stage(trace, span) || (needs_kernel_stamps(span) && !trace.has_kernel_stamps()))
      continue;
    const auto measure = [&](Clock clock) {
      Samples samples = samples_of(trace, group.rows, span, clock);
      return distribution_of(samples);
    };
    const Distribution own = measure(Clock::Gateways);
    const Distribution other = counts.other_clock > 0 ? measure(Clock::Other) : Distribution{};
    const Distribution coarse = counts.coarse_t0 > 0 ? measure(Clock::Coarse) : Distribution{};
    const std::size_t first = result.size();
    if (own.count > 0 || other.count + coarse.count == 0) result.push_back({span, Clock::Gateways, own});
    if (other.count > 0) result.push_back({span, Clock::Other, other});
    if (coarse.count > 0) result.push_back({span, Clock::Coarse, coarse});
    result[first].missing = expected - own.count - other.count - coarse.count;
  }
  return result;
}

std::string remarks_on(const SpanSummary& line) {
  std::string text;
  const auto add = [&](const std::string& remark) { text += (text.empty() ? "" : ", ") + remark; };
  if (line.clock == Clock::Other) add("other clock: offset unknown");
  if (line.clock == Clock::Coarse) add("coarse: T0 is the client's wall clock");
  if (line.missing > 0) add(with_commas(line.missing) + " missing");
  if (line.distribution.negative > 0) add(with_commas(line.distribution.negative) + " negative");
  return text;
}

Cells cells_of(const SpanSummary& line, bool with_moments) {
  const Distribution& d = line.distribution;
  const char* clock_mark = std::array{"", "*", "~"}.at(raw(line.clock));
  Cells cells{fmt::format("{}{}{}", line.span.is_part ? "  " : "", line.span.name, clock_mark)};
  if (with_moments) {
    cells.push_back(std::to_string(d.count));
    cells = cells + (d.count > 0 ? Cells{micros(d.min), micros(d.mean), micros(d.deviation)} : Cells(3, "-"));
  }
  cells = cells + percentile_cells(d) + Cells(3 - d.worst.size());
  for (const std::int64_t worst : d.worst) cells.push_back(micros(worst));
  return cells + Cells{remarks_on(line)};
}

}  // namespace

GroupSummary summarise(const Trace& trace, const Group& group, std::span<const Span> spans) {
  const Counts counts = counts_of(trace, group.rows);
  return {group.form, group.name, group.title(), counts, spans_of(trace, group, counts, spans)};
}

std::string caption_of(const GroupSummary& group) {
  const Counts& counts = group.counts;
  std::string text = group.title + ": " + counted(counts.requests, "request");
  const auto add = [&](std::size_t count, std::string_view what) {
    if (count > 0) text += fmt::format(", {} {}", with_commas(count), what);
  };
  add(counts.queued, "queued");
  add(counts.abandoned, "abandoned");
  add(counts.rejected, "rejected by the gateway");
  add(counts.exchange_rejected, "rejected by the exchange");
  if (const auto per_second = counts.per_second) text += fmt::format(", {} a second", figures::rate(*per_second));
  return text;
}

void print_table(std::ostream& out, const Selection& log, std::span<const Span> spans, bool with_moments) {
  out << log.trace.path << '\n';
  if (log.groups.empty()) return;
  LongTable table{.parts = log.groups.size()};
  table.columns.text_columns({"us"});
  if (with_moments) table.columns.number_columns({"count", "min", "mean", "stddev"});
  table.columns.number_columns(percentile_headings() + Cells{"3rd", "2nd", "worst"}).text_columns({""});
  bool too_few = false;
  table.rows_of = [&](std::size_t place) {
    const GroupSummary group = summarise(log.trace, log.groups[place], spans);
    std::vector<Cells> rows{{caption_of(group)}};
    for (const SpanSummary& line : group.spans) {
      rows.push_back(cells_of(line, with_moments));
      too_few = too_few || (line.distribution.count > 0 && too_few_for(kP9999, line.distribution.count));
    }
    return rows;
  };
  table.is_costly = [&](std::size_t place) { return log.groups[place].rows.size() > kCheapSamples; };
  print(out, table);
  if (too_few) out << kTooFewNote << '\n';
}

void print_hgrm(std::ostream& out, Samples samples) {
  const Distribution distribution = distribution_of(samples);
  std::ranges::sort(samples);
  const auto count = static_cast<double>(samples.size());
  const auto in_micros = [](auto ns) { return static_cast<double>(ns) / 1000; };
  out << fmt::format("{:>12} {:>14} {:>10} {:>14}\n\n", "Value", "Percentile", "TotalCount", "1/(1-Percentile)");
  // Five lines for each halving of the distance to 100 %.
  for (int tick = 0;; ++tick) {
    const double beyond = std::ldexp(1 - tick % 5 / 10.0, -(tick / 5));
    const auto rank = static_cast<std::size_t>(count * (1 - beyond) + 1e-6);
    if (rank + 1 >= samples.size()) break;
    out << fmt::format("{:12.3f} {:2.12f} {:10} {:14.2f}\n", in_micros(samples[rank]), 1 - beyond,
                       std::ranges::upper_bound(samples, samples[rank]) - samples.begin(), 1 / beyond);
  }
  out << fmt::format("{:12.3f} {:2.12f} {:10}\n", in_micros(samples.back()), 1.0, samples.size());
  out << fmt::format("#[Mean    = {:12.3f}, StdDeviation   = {:12.3f}]\n", in_micros(distribution.mean),
                     in_micros(distribution.deviation));
  out << fmt::format("#[Max     = {:12.3f}, Total count    = {:12}]\n", in_micros(samples.back()), samples.size());
}

}  // namespace ordergate::analyser
