#include "analyser/latency/brief.hpp"

#include <fmt/core.h>

#include <ostream>

#include "analyser/figures/units.hpp"

namespace ordergate::analyser {
namespace {

using namespace figures;

constexpr std::array kShown{kP50, kP99};
constexpr std::size_t kLabels = 2;  // the columns before the figures

std::string load_of(const Trace& trace, const Group& group) {
  const auto gap = planned_gap(trace, group.rows);
  return gap ? "one per " + duration(*gap) : with_commas(group.rows.size());
}

std::string in_brief(std::int64_t ns) {
  const double us = static_cast<double>(ns) / 1000;
  return fmt::format("{:.{}f}", us, us < 100 ? 1 : 0);
}

}  // namespace

Brief::Brief(const std::vector<std::string>& names, std::vector<Span> spans)
    : spans_(std::move(spans)), logs_(names.size()) {
  for (const Span& span : spans_) {
    Table& table = tables_.emplace_back();
    table.text_columns({std::string(span.name) + ", us"}).number_columns({"requests"});
    for (const std::string& name : names) table.number_columns({escaped(name) + " 50%", "99%"});
  }
}

void Brief::add(const Selection& log) {
  for (const Group& group : log.groups) {
    const auto [place, is_new] = places_.try_emplace(group.title(), places_.size());
    for (std::size_t i = 0; i < spans_.size(); ++i) {
      std::vector<Cells>& rows = tables_[i].rows;
      if (is_new) rows.push_back(Cells{group.title(), load_of(log.trace, group)} + Cells(logs_ * kShown.size(), "-"));
      Samples samples = samples_of(log.trace, group.rows, spans_[i]);
      for (std::size_t shown = 0; shown < kShown.size() && !samples.empty(); ++shown) {
        rows[place->second][kLabels + added_ * kShown.size() + shown] = in_brief(percentile_of(samples, kShown[shown]));
      }
    }
  }
  has_standby_waits_ = has_standby_waits_ || log.trace.has_standby_waits();
  ++added_;
}

void Brief::print(std::ostream& out) const {
  std::string_view gap;
  for (std::size_t i = 0; i < tables_.size(); ++i) {
    if (spans_[i].name != kStandby.name || has_standby_waits_) out << std::exchange(gap, "\n") << to_text(tables_[i]);
  }
}

}  // namespace ordergate::analyser
