
#include <ostream>

#include "analyser/figures/json_text.hpp"
#include "analyser/figures/units.hpp"
#include "analyser/summary.hpp"

namespace ordergate::analyser {
namespace {

using figures::Json;

Json json_of(const SpanSummary& line) {
  const figures::Distribution& d = line.distribution;
  Json json{{"count", d.count}, {"missing", line.missing}, {"negative", d.negative}};
  if (d.count == 0) return json;
  json["min"] = d.min;
  json["mean"] = d.mean;
  json["stddev"] = d.deviation;
  Json too_few = Json::array();
  for (std::size_t i = 0; i < kPercentiles.size(); ++i) {
    const std::string_view label = kPercentiles[i].label;
    const std::string key = 'p' + std::string(label.substr(0, label.size() - 1));
    json[key] = d.percentiles[i];
    if (figures::too_few_for(kPercentiles[i], d.count)) too_few.push_back(key);
  }
  json["max"] = d.worst.back();
  json["worst"] = d.worst;
  json["too_few"] = too_few;
  return json;
}

Json json_of(const GroupSummary& group) {
  const Counts& counts = group.counts;
  Json json{{"form", group.form},
            {"group", group.name},
            {"count", counts.requests},
            {"sending", counts.sending},
            {"queued", counts.queued},
            {"rejected", counts.rejected},
            {"abandoned", counts.abandoned},
            {"exchange_rejected", counts.exchange_rejected},
            {"per_second", counts.per_second ? Json(*counts.per_second) : Json()},
            {"spans", Json::object()}};
  for (const SpanSummary& line : group.spans) {
    const char* kind = std::array{"spans", "other_clock_spans", "coarse_spans"}.at(raw(line.clock));
    json[kind][std::string(line.span.name)] = json_of(line);
  }
  return json;
}

Json json_of(const Run& run) {
  Json json{{"started", figures::utc(run.started)}};
  for (const auto& [key, value] : run.conditions) json[key] = value;
  return json;
}

}  // namespace

void print_json(std::ostream& out, std::span<const Summary> summaries) {
  Json logs = Json::array();
  for (const Summary& summary : summaries) {
    Json log{{"path", summary.path}, {"notes", summary.notes}, {"runs", Json::array()}, {"groups", Json::array()}};
    for (const Run& run : summary.runs) log["runs"].push_back(json_of(run));
    for (const GroupSummary& group : summary.groups) log["groups"].push_back(json_of(group));
    logs.push_back(std::move(log));
  }
  out << figures::json_text({{"unit", "ns"}, {"logs", logs}}, 2) << '\n';
}

}  // namespace ordergate::analyser
