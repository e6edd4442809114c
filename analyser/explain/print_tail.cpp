#include <fmt/core.h>

#include <numeric>
#include <ostream>

#include "analyser/explain/tail.hpp"
#include "analyser/figures/json_text.hpp"
#include "analyser/figures/units.hpp"

namespace ordergate::analyser {

using namespace figures;

std::string headline_of(const Tail& tail) {
  std::string text =
      fmt::format("The slowest 1%, {} of {}, took {} or more ({}); the median is {}.", with_commas(tail.size),
                  counted(tail.measured, "request"), duration(tail.threshold), tail.span.name, duration(tail.median));
  if (tail.unanswered > 0) text += fmt::format(" The log has no answer to {}.", counted(tail.unanswered, "request"));
  return text;
}

Table slowest_table(const Trace& trace, const Tail& tail, const Zone& zone) {
  Table table;
  table.number_columns({"request"})
      .text_columns({"ordno", "group", "T1 (" + escaped(zone.name()) + ")"})
      .number_columns({"total"});
  table.text_columns({"longest stage"}).number_columns({""}).text_columns({"cause", "evidence"});
  for (const SlowRequest& slow : tail.listed) {
    const Row& row = *slow.row;
    table.rows.push_back({std::to_string(raw(row.serial)), escaped(row.order_number.view()), trace.origin_of(row).group,
                          time_of_day(row.received, zone), duration(slow.total), std::string(kStageNames[slow.stage]),
                          duration(slow.in_stage), std::string(text_of(slow.verdict.cause).name),
                          slow.verdict.evidence});
  }
  return table;
}

void print_tail(std::ostream& out, const Trace& trace, const Tail& tail, const Zone& zone) {
  const double total = std::accumulate(tail.stages.begin(), tail.stages.end(), 0.0);
  Table stages;
  stages.text_columns({"stage"}).number_columns({"mean", "of their time"});
  for (std::size_t i = 0; i < tail.stages.size(); ++i) {
    if (tail.stages[i] == 0) continue;
    stages.rows.push_back({std::string(kStageNames[i]), duration(tail.stages[i] / static_cast<double>(tail.size)),
                           share(tail.stages[i], total)});
  }
  Table causes;
  causes.text_columns({"cause"}).number_columns({"requests", "of their time"});
  std::string advice;
  for (const CauseSum& sum : tail.causes) {
    const CauseText& text = text_of(sum.cause);
    causes.rows.push_back({std::string(text.name), with_commas(sum.requests), share(sum.time, total)});
    advice += fmt::format("  {}: {}\n", text.name, sum.advice);
  }
  out << trace.path << '\n' << headline_of(tail) << "\n\n" << to_text(stages) << '\n' << to_text(causes);
  out << "\nWhat to try\n" << advice;
  if (!tail.listed.empty()) out << "\nThe slowest\n" << to_text(slowest_table(trace, tail, zone));
}

void print_tail_json(std::ostream& out, const Trace& trace, const Tail& tail, const Zone& zone) {
  Json json{{"path", trace.path},
            {"unit", "ns"},
            {"span", tail.span.name},
            {"measured", tail.measured},
            {"unanswered", tail.unanswered},
            {"median", tail.median},
            {"tail", {{"count", tail.size}, {"threshold", tail.threshold}}},
            {"slowest", Json::array()}};
  for (std::size_t i = 0; i < tail.stages.size(); ++i) {
    if (i < kStages.size() && lacks_stage(trace, kStages[i])) continue;
    json["tail"]["stages"][std::string(kStageNames[i])] = tail.stages[i];
  }
  for (const CauseSum& sum : tail.causes) {
    const CauseText& text = text_of(sum.cause);
    json["tail"]["causes"].push_back(
        {{"cause", text.key}, {"count", sum.requests}, {"time", sum.time}, {"advice", sum.advice}});
  }
  for (const SlowRequest& slow : tail.listed) {
    json["slowest"].push_back({{"request", raw(slow.row->serial)},
                               {"ordno", escaped(slow.row->order_number.view())},
                               {"group", trace.origin_of(*slow.row).group},
                               {"time", date_and_time(slow.row->received, zone)},
                               {"total", slow.total},
                               {"stage", kStageNames[slow.stage]},
                               {"in_stage", slow.in_stage},
                               {"cause", text_of(slow.verdict.cause).key},
                               {"evidence", slow.verdict.evidence}});
  }
  out << json_text(json) << '\n';
}

}  // namespace ordergate::analyser
