#include "analyser/latency/compare.hpp"

#include <fmt/core.h>

#include <map>
#include <ostream>

#include "analyser/figures/table.hpp"
#include "analyser/figures/units.hpp"

namespace ordergate::analyser {
namespace {

using namespace figures;

constexpr std::array<std::size_t, 3> kShown{0, 3, 4};  // places in kPercentiles

std::string ratio(std::int64_t a, std::int64_t b) {
  if (a <= 0 || b < 0) return "-";
  const double value = static_cast<double>(b) / static_cast<double>(a);
  return b > 0 && value < 0.1 ? fmt::format("{:.2g}x", value) : fmt::format("{:.2f}x", value);
}

Cells side_by_side(const Distribution& a, const Distribution& b) {
  const Cells of_a = percentile_cells(a);
  const Cells of_b = percentile_cells(b);
  const bool both = a.count > 0 && b.count > 0;
  Cells cells;
  for (const std::size_t i : kShown) {
    cells = cells + Cells{of_a[i], of_b[i], both ? ratio(a.percentiles[i], b.percentiles[i]) : "-"};
  }
  const auto worst = [](const Distribution& d) { return d.count > 0 ? micros(d.worst.back()) : "-"; };
  return cells + Cells{worst(a), worst(b), both ? ratio(a.worst.back(), b.worst.back()) : "-"};
}

}  // namespace

Comparison::Comparison(Selection a, Selection b) {
  std::map<std::string, std::size_t> places;
  for (const Group& group : a.groups) places.emplace(group.title(), places.size());
  const bool any_in_common = std::ranges::any_of(b.groups, [&](const Group& g) { return places.contains(g.title()); });
  if (any_in_common) {
    for (Group& group : a.groups) pairs_.push_back({group.title(), std::move(group.rows), {}});
    for (Group& group : b.groups) {
      const auto [place, is_new] = places.try_emplace(group.title(), pairs_.size());
      if (is_new) pairs_.push_back({group.title()});
      pairs_[place->second].b = std::move(group.rows);
    }
  } else {
    pairs_.push_back({"all requests (no group is in both logs)", a.rows(), b.rows()});
  }
  a_ = std::move(a.trace);
  b_ = std::move(b.trace);
}

std::vector<Cells> Comparison::rows_of(const Pair& pair, std::span<const Span> spans) const {
  std::vector<Cells> rows{
      {fmt::format("{}: {} in A, {} in B", pair.title, counted(pair.a.size(), "request"), with_commas(pair.b.size()))}};
  for (const Span& span : spans) {
    Samples samples = samples_of(a_, pair.a, span);
    const Distribution a = distribution_of(samples);
    samples = samples_of(b_, pair.b, span);
    const Distribution b = distribution_of(samples);
    if (a.count + b.count == 0) continue;
    std::string remarks;
    const auto remark = [&](std::string_view what, std::size_t in_a, std::size_t in_b) {
      if (in_a + in_b > 0) remarks += fmt::format("{}{} {}/{}", remarks.empty() ? "" : ", ", what, in_a, in_b);
    };
    remark("missing", pair.a.size() - a.count, pair.b.size() - b.count);
    remark("negative", a.negative, b.negative);
    rows.push_back(Cells{std::string(span.name)} + side_by_side(a, b) + Cells{remarks});
  }
  return rows;
}

void Comparison::print(std::ostream& out, std::span<const Span> spans) const {
  LongTable table{
      .parts = pairs_.size(),
      .rows_of = [&](std::size_t place) { return rows_of(pairs_[place], spans); },
      .is_costly = [&](std::size_t place) { return pairs_[place].a.size() + pairs_[place].b.size() > kCheapSamples; }};
  table.columns.text_columns({"us"});
  for (const std::size_t i : kShown)
    table.columns.number_columns({std::string(kPercentiles[i].label) + " A", "B", "B/A"});
  table.columns.number_columns({"worst A", "B", "B/A"}).text_columns({""});
  figures::print(out << "A: " << a_.path << "\nB: " << b_.path << '\n', table);
  out << kTooFewNote << '\n';
}

bool Comparison::check(std::ostream& out, const Condition& condition) const {
  std::size_t judged = 0;
  bool met = false;
  for (const Pair& pair : pairs_) {
    Samples b = samples_of(b_, pair.b, condition.span);
    Samples a = condition.is_ratio ? samples_of(a_, pair.a, condition.span) : Samples{1};
    const double base = a.empty() ? 0 : condition.statistic(a);
    if (b.empty() || base <= 0) {
      out << fmt::format("not judged: {}: {} has {}\n", condition.text, pair.title,
                         b.empty() ? "no samples in B" : "no positive figure in A");
      continue;
    }
    ++judged;
    const double value = condition.statistic(b) / base;
    if (!condition.met_by(value)) continue;
    met = true;
    out << fmt::format("FAILED: {}: {} has {}\n", condition.text, pair.title,
                       condition.is_ratio ? fmt::format("{:.3f}x", value) : fmt::format("{:.3f} us", value / 1000));
  }
  if (judged == 0) throw std::runtime_error("--fail-if '" + condition.text + "': no group has samples to judge it by");
  if (!met) out << fmt::format("passed: {} is not met ({} judged)\n", condition.text, counted(judged, "group"));
  return met;
}

}  // namespace ordergate::analyser
