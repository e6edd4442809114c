#include "analyser/commands.hpp"

#include <iostream>
#include <set>

#include "analyser/dump/dump.hpp"
#include "analyser/explain/tail.hpp"
#include "analyser/figures/output_file.hpp"
#include "analyser/figures/row_printer.hpp"
#include "analyser/input/load.hpp"
#include "analyser/latency/brief.hpp"
#include "analyser/latency/classic.hpp"
#include "analyser/latency/compare.hpp"
#include "analyser/latency/report.hpp"
#include "analyser/latency/request_rows.hpp"
#include "analyser/latency/summary.hpp"

namespace ordergate::analyser {
namespace {

using Visit = std::function<void(const Selection&)>;

std::vector<Span> spans_for(const Options& options) {
  if (!options.span.empty()) return {span_named(options.span)};
  if (options.stages) return {kAllSpans.begin(), kAllSpans.end()};
  if (options.format == "brief") return {kGateway, kOutbound};
  return {kMainSpans.begin(), kMainSpans.end()};
}

Selection select_and_note(const std::string& log, const Filter& filter) {
  Selection selection = select(log, filter);
  for (const std::string& note : selection.trace.notes)
    std::cerr << "note: " << selection.trace.path << ": " << note << '\n';
  return selection;
}

Selection select_for(const Options& options, const std::string& log) {
  Selection selection = select_and_note(log, options.filter);
  if (!options.span.empty() && needs_kernel_stamps(span_named(options.span)) && !selection.trace.has_kernel_stamps()) {
    throw std::runtime_error(selection.trace.path + " has no kernel stamps; run the gateway with stamps.kernel=true");
  }
  if (!options.span.empty() && lacks_stage(selection.trace, span_named(options.span))) {
    throw std::runtime_error(selection.trace.path + " has no request that waited for a standby");
  }
  return selection;
}

// One at a time, so that many logs take no more memory than the largest.
void for_each_log(const Options& options, const Visit& visit) {
  for (const std::string& log : options.logs) visit(select_for(options, log));
}

void summarise_classic(const Options& options) {
  std::set<std::string> stems;
  for_each_log(options, [&](const Selection& selection) {
    std::set<std::string> own;
    for (const Group& group : selection.groups) {
      own.insert(file_stem(selection.trace, group.form, selection.trace.is_table ? group.name : ""));
    }
    stems.merge(own);
    if (!options.out.empty() && !own.empty()) {
      throw std::runtime_error("two logs would both write " + *own.begin() + ".txt; give each its own --out");
    }
    print_classic(std::cout, selection, options.out);
  });
}

void summarise_to(std::ostream& out, const Options& options) {
  const std::vector<Span> spans = spans_for(options);
  if (options.format == "csv") {
    figures::RowPrinter printer(figures::RowPrinter::Format::Csv, {}, [&](std::string_view lines) { out << lines; });
    begin_requests(printer);
    for_each_log(options, [&](const Selection& log) {
      add_requests(printer, log);
      printer.flush();
    });
  } else if (options.format == "json") {
    JsonSummary json(out);
    for_each_log(options, [&](const Selection& log) { json.add(log, spans); });
    json.finish();
  } else if (options.format == "brief") {
    Brief brief(options.logs, spans);
    for_each_log(options, [&](const Selection& log) { brief.add(log); });
    brief.print(out);
  } else if (options.format == "hgrm") {
    const Span span = options.span.empty() ? kGateway : spans[0];
    figures::Samples all;
    for_each_log(options, [&](const Selection& log) {
      const figures::Samples samples = samples_of(log.trace, log.rows(), span);
      all.insert(all.end(), samples.begin(), samples.end());
    });
    if (all.empty()) throw std::runtime_error("no request has the span " + std::string(span.name));
    print_hgrm(out, std::move(all));
  } else {
    std::string_view gap;
    for_each_log(options, [&](const Selection& log) {
      print_table(out << std::exchange(gap, "\n"), log, spans, options.stages);
    });
  }
}

}  // namespace

Status run_summary(const Options& options) {
  if (options.format == "classic") {
    summarise_classic(options);
  } else if (options.out.empty()) {
    summarise_to(std::cout, options);
  } else {
    const bool is_text = options.format == "table" || options.format == "brief";
    const auto file = std::filesystem::path(options.out) / ("latency." + (is_text ? "txt" : options.format));
    // A log that turns out to be wrong must not cost the results of an earlier run.
    const std::filesystem::path part = file.string() + ".part";
    try {
      figures::write_file(part, [&](std::ostream& out) { summarise_to(out, options); });
    } catch (...) {
      std::error_code absent;
      remove(part, absent);
      throw;
    }
    rename(part, file);
    std::cout << "wrote " << file.string() << '\n';
  }
  return Status::Done;
}

Status run_explain(const Options& options) {
  const Span span = options.span.empty() ? kEndToEnd : span_named(options.span);
  std::string_view gap;
  for_each_log(options, [&](const Selection& log) {
    const Tail tail = tail_of(log.trace, log.rows(), span, options.top);
    if (tail.measured == 0) {
      throw std::runtime_error(log.trace.path + ": no request has the span " + std::string(span.name));
    }
    if (options.format == "json") return print_tail_json(std::cout, log.trace, tail, options.filter.zone);
    print_tail(std::cout << std::exchange(gap, "\n"), log.trace, tail, options.filter.zone);
  });
  return Status::Done;
}

Status run_compare(const Options& options) {
  std::vector<Condition> conditions(options.conditions.size());
  std::ranges::transform(options.conditions, conditions.begin(), parse_condition);
  const std::vector<Span> spans = spans_for(options);
  const Comparison comparison{select_for(options, options.logs.at(0)), select_for(options, options.logs.at(1))};
  comparison.print(std::cout, spans);
  bool met = false;
  for (const Condition& condition : conditions) met = comparison.check(std::cout, condition) || met;
  return met ? Status::ConditionMet : Status::Done;
}

Status run_report(const Options& options) {
  if (options.logs.size() > kMostLogsInReport) {
    throw std::runtime_error("a report overlays at most " + std::to_string(kMostLogsInReport) + " logs");
  }
  const std::filesystem::path file = options.out;
  if (is_regular_file(file) && !is_empty(file) && kind_of(file) != FileKind::Other) {
    throw std::runtime_error(options.out + " is a log, and would be overwritten; -o names the page to write");
  }
  std::vector<Selection> logs;
  for (const std::string& log : options.logs) {
    logs.push_back(select_and_note(log, options.filter));
    if (std::error_code absent; std::filesystem::equivalent(logs.back().trace.path, options.out, absent)) {
      throw std::runtime_error(options.out + " is an input, and would be overwritten; -o names the page to write");
    }
  }
  const std::string page = report_on(logs, options.logs, options.filter.zone);
  figures::write_file(options.out, [&](std::ostream& out) { out << page; });
  std::cout << "wrote " << options.out << '\n';
  return Status::Done;
}

Status run_dump(const Options& options) {
  DumpOptions dump_options{.json = options.format == "json", .follow = options.follow, .zone = options.filter.zone};
  if (!options.order.empty()) {
    dump_options.order = OrderNumber::parse(options.order);
    if (!dump_options.order) {
      throw std::runtime_error("--order takes five letters or digits, such as A0001, not '" + escaped(options.order) +
                               "'");
    }
  }
  dump(std::cout, options.logs.at(0), dump_options);
  return Status::Done;
}

}  // namespace ordergate::analyser
