#include "analyser/latency/report.hpp"

#include <fmt/core.h>

#include <map>
#include <numeric>

#include "analyser/explain/tail.hpp"
#include "analyser/figures/plots.hpp"
#include "analyser/figures/units.hpp"

namespace ordergate::analyser {
namespace {

using namespace figures;

constexpr std::size_t kMostGroupsListed = 40;
constexpr std::size_t kSlowestListed = 10;

// Requests that are drawn in one colour.
struct Layer {
  std::string name;
  const Trace* trace;
  std::vector<RowIndex> rows;
  std::int64_t start;  // of its log's first selected request
};

std::int64_t start_of(const Selection& log) {
  std::int64_t start = INT64_MAX;
  for (const Group& group : log.groups) start = std::min(start, log.trace.rows[group.rows.front()].received);
  return start;
}

// At most `count` of them, in the log's order.
std::vector<const Group*> largest_groups(const Selection& log, std::size_t count) {
  std::vector<const Group*> groups(log.groups.size());
  std::iota(groups.begin(), groups.end(), log.groups.data());
  std::ranges::sort(groups, std::greater(), [](const Group* group) { return group->rows.size(); });
  groups.resize(std::min(count, groups.size()));
  std::ranges::sort(groups);
  return groups;
}

std::vector<Layer> layers_by_group(const Selection& log) {
  const auto own_colour = largest_groups(log, log.groups.size() > kColours ? kColours - 1 : kColours);
  std::vector<Layer> layers;
  Layer rest{counted(log.groups.size() - own_colour.size(), "other group"), &log.trace, {}, start_of(log)};
  for (const Group& group : log.groups) {
    if (std::ranges::binary_search(own_colour, &group)) {
      layers.push_back({group.title(), &log.trace, group.rows, rest.start});
    } else {
      rest.rows.insert(rest.rows.end(), group.rows.begin(), group.rows.end());
    }
  }
  if (!rest.rows.empty()) layers.push_back(std::move(rest));
  return layers;
}

Series series_of(const Layer& layer, const Span& span) {
  Series series{layer.name};
  for (const RowIndex index : layer.rows) {
    const Row& row = layer.trace->rows[index];
    if (const auto period = period_in(*layer.trace, row, span)) {
      series.samples.push_back(period->length());
      series.times.push_back(row.received - layer.start);
    }
  }
  return series;
}

// The median and the 99th percentile at each pace. Nothing unless there are several paces.
std::vector<Series> curves_by_load(const Selection& log, const Span& span) {
  std::map<std::int64_t, Samples, std::greater<>> by_gap;
  for (const Group& group : log.groups) {
    const std::optional<std::int64_t> gap = planned_gap(log.trace, group.rows);
    const Samples samples = gap ? series_of({"", &log.trace, group.rows, 0}, span).samples : Samples();
    if (gap && !samples.empty()) std::ranges::copy(samples, std::back_inserter(by_gap[*gap]));
  }
  if (by_gap.size() < 2) return {};
  std::vector<Series> curves;
  for (const Percentile& percentile : {kP50, kP99}) {
    Series& curve = curves.emplace_back(Series{std::string(percentile.label)});
    for (auto& [gap, samples] : by_gap) {
      curve.samples.push_back(percentile_of(samples, percentile));
      curve.times.push_back(gap);
    }
  }
  return curves;
}

Cells figures_of(const Layer& layer, const Span& span) {
  Samples samples = series_of(layer, span).samples;
  const Distribution d = distribution_of(samples);
  const auto if_any = [&](auto ns) { return d.count > 0 ? micros(ns) : "-"; };
  return Cells{layer.name,    with_commas(d.count), with_commas(layer.rows.size() - d.count), with_commas(d.negative),
               if_any(d.min), if_any(d.mean)} +
         percentile_cells(d) + Cells{if_any(d.worst.empty() ? 0 : d.worst.back())};
}

class Report {
 public:
  Report(std::span<const Selection> logs, const Cells& names, const Zone& zone)
      : logs_(logs), names_(names), zone_(zone) {
    if (logs.size() == 1) layers_ = layers_by_group(logs[0]);
    for (std::size_t i = 0; logs.size() > 1 && i < logs.size(); ++i) {
      layers_.push_back({names[i], &logs[i].trace, logs[i].rows(), start_of(logs[i])});
    }
  }

  std::string html() const {
    std::vector<Tab> spans;
    for (const Span& span : {kGateway, kStandby, kWire, kInbound, kExchange, kEndToEnd}) {
      std::string html = plots(span);
      if (!html.empty()) spans.push_back({std::string(span.name), std::string(span.meaning), std::move(html)});
    }
    std::string tails;
    for (std::size_t i = 0; i < logs_.size(); ++i) tails += tail(logs_[i], names_[i]);
    return page("Order latency", subtitle(),
                tabs(spans) + section("Where the time went", stage_shares()) +
                    section("Why the slowest were slow", tails) + section("Conditions", conditions()));
  }

 private:
  std::string subtitle() const {
    std::size_t requests = 0;
    for (const Layer& layer : layers_) requests += layer.rows.size();
    return fmt::format(
        "{} in {}, from {} {}", counted(requests, "request"),
        logs_.size() == 1 ? names_[0] : counted(logs_.size(), "log"),
        date_and_time(std::ranges::min(layers_, {}, &Layer::start).start, zone_).replace(10, 1, 1, ' ').substr(0, 19),
        zone_.name());
  }

  std::string plots(const Span& span) const {
    std::vector<Series> series;
    Cells names;
    for (const Layer& layer : layers_) {
      series.push_back(series_of(layer, span));
      names.push_back(layer.name);
    }
    if (std::ranges::all_of(series, [](const Series& one) { return one.samples.empty(); })) return "";
    return legend(names) +
           columns(card("Percentiles", "Each step to the right is a ten times rarer event.", percentile_plot(series)) +
                   card("Histogram", "Share of requests, on a square-root scale.", histogram_plot(series))) +
           card("Over time", "Every request, from the first of its log. Dots mark the worst of each stretch.",
                time_plot(series)) +
           load_plots(span) + card(fmt::format("{} in \u00b5s", span.name), kTooFewNote, html_table(figures(span)));
  }

  std::string load_plots(const Span& span) const {
    std::string html;
    for (std::size_t i = 0; i < logs_.size(); ++i) {
      const std::vector<Series> curves = curves_by_load(logs_[i], span);
      if (curves.empty()) continue;
      html += card(logs_.size() == 1 ? "Against offered load" : "Against offered load: " + names_[i],
                   "Paced groups by their planned requests a second. Groups of one pace count together.",
                   legend({curves[0].name, curves[1].name}) + load_plot(curves));
    }
    return html;
  }

  Table figures(const Span& span) const {
    Table table;
    table.text_columns({""});
    table.number_columns(Cells{"count", "missing", "negative", "min", "mean"} + percentile_headings() + Cells{"worst"});
    for (std::size_t i = 0; i < logs_.size(); ++i) {
      const Selection& log = logs_[i];
      if (logs_.size() > 1) table.rows.push_back({names_[i]});
      for (const Group* group : largest_groups(log, kMostGroupsListed)) {
        table.rows.push_back(figures_of({group->title(), &log.trace, group->rows, 0}, span));
      }
      if (log.groups.size() > kMostGroupsListed) {
        table.rows.push_back({counted(log.groups.size() - kMostGroupsListed, "smaller group") + " not listed"});
      }
      if (log.groups.size() > 1) table.rows.push_back(figures_of({"all", &log.trace, log.rows(), 0}, span));
    }
    return table;
  }

  std::string stage_shares() const {
    std::vector<Bar> bars;
    for (const Layer& layer : layers_) {
      const auto add = [&](const std::string& name, const char* remark, std::span<const RowIndex> rows) {
        Bar& bar = bars.emplace_back(Bar{name, remark});
        for (const double time : stage_times(*layer.trace, rows, kEndToEnd)) {
          bar.parts.push_back(time / static_cast<double>(std::max<std::size_t>(rows.size(), 1)));
        }
      };
      add(layer.name, "all", layer.rows);
      add("", "slowest 1%", slowest(*layer.trace, layer.rows, kEndToEnd, tail_size(layer.rows.size())));
    }
    return card("Stages", "Each stage's share of the mean time end to end, which is given on the right.",
                share_plot({kStageNames.begin(), kStageNames.end()}, bars));
  }

  std::string tail(const Selection& log, const std::string& name) const {
    const Tail tail = tail_of(log.trace, log.rows(), kEndToEnd, kSlowestListed);
    if (tail.measured == 0) return card(name, "No request has two stamps.", "");
    const double total = std::accumulate(tail.stages.begin(), tail.stages.end(), 0.0);
    Table causes;
    causes.text_columns({"cause"}).number_columns({"requests", "of their time"}).text_columns({"what to try"});
    for (const CauseSum& sum : tail.causes) {
      const CauseText& text = text_of(sum.cause);
      causes.rows.push_back({std::string(text.name), with_commas(sum.requests), share(sum.time, total), sum.advice});
    }
    Table slowest = slowest_table(log.trace, tail, zone_);
    for (Cells& cells : slowest.rows) cells.back() = typeset(cells.back());
    return card(name, typeset(headline_of(tail)), html_table(causes) + "<br>" + html_table(slowest));
  }

  // A column for each log. A value that changed between its runs is given as the list of its values.
  std::string conditions() const {
    Table table;
    table.text_columns(Cells{""} + names_);
    std::map<std::string, std::size_t> places;
    const auto add = [&](std::size_t log, const std::string& key, const std::string& value) {
      const auto [place, is_new] = places.try_emplace(key, table.rows.size());
      if (is_new) table.rows.push_back(Cells{key} + Cells(logs_.size()));
      std::string& cell = table.rows[place->second][log + 1];
      if (cell != value && !cell.ends_with("; " + value)) cell.append(cell.empty() ? "" : "; ").append(value);
    };
    for (std::size_t i = 0; i < logs_.size(); ++i) {
      const Trace& trace = logs_[i].trace;
      add(i, "file", trace.path);
      for (const Run& run : trace.runs) {
        add(i, "started", date_and_time(run.started, zone_));
        for (const auto& [key, value] : run.conditions) add(i, key, value);
      }
      for (const std::string& note : trace.notes) add(i, "notes", note);
    }
    return card("As recorded in the log", "", html_table(table));
  }

  std::span<const Selection> logs_;
  const Cells& names_;
  const Zone& zone_;
  std::vector<Layer> layers_;
};

}  // namespace

std::string report_on(std::span<const Selection> logs, const std::vector<std::string>& names, const Zone& zone) {
  for (const Selection& log : logs) {
    if (log.groups.empty()) throw std::runtime_error(log.trace.path + " has no request to draw");
  }
  return Report(logs, names, zone).html();
}

}  // namespace ordergate::analyser
