#include <ostream>

#include "analyser/figures/json_text.hpp"
#include "analyser/figures/units.hpp"
#include "analyser/latency/summary.hpp"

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

// As it would stand so many levels deep in an indented document, from where its first line has begun.
std::string nested(const Json& json, std::size_t depth) {
  std::string text;
  for (const char c : figures::json_text(json, 2)) {
    text += c;
    if (c == '\n') text.append(2 * depth, ' ');
  }
  return text;
}

}  // namespace

void JsonSummary::add(const Selection& log, std::span<const Span> spans) {
  const Trace& trace = log.trace;
  Json runs = Json::array();
  for (const Run& run : trace.runs) runs.push_back(json_of(run));
  out_ << (std::exchange(has_begun_, true) ? ",\n" : "{\n  \"unit\": \"ns\",\n  \"logs\": [\n");
  out_ << "    {\n      \"path\": " << nested(trace.path, 3) << ",\n      \"notes\": " << nested(trace.notes, 3);
  out_ << ",\n      \"runs\": " << nested(runs, 3) << ",\n      \"groups\": [";
  std::string_view separator = "\n        ";
  for (const Group& group : log.groups) {
    out_ << std::exchange(separator, ",\n        ") << nested(json_of(summarise(trace, group, spans)), 4);
  }
  out_ << (log.groups.empty() ? "]" : "\n      ]") << "\n    }";
}

void JsonSummary::finish() { out_ << "\n  ]\n}\n"; }

}  // namespace ordergate::analyser
