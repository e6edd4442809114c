#include <CLI/CLI.hpp>

#include <iostream>

#include "analyser/book_commands.hpp"

namespace {

using namespace ordergate::analyser;

constexpr auto kLogHelp = "A log, a day's folder or the gateway's log_dir; or f9omstw's log or one of its tables";

constexpr auto kExamples = R"(Examples:
  oms-analyser logs                              percentiles of each form and group
  oms-analyser logs --stages --group g5          where one group's time went
  oms-analyser logs --format classic --out out   f9omstw's tables
  oms-analyser block busy --format brief         medians and 99th percentiles, side by side
  oms-analyser explain logs                      why the slowest requests were slow
  oms-analyser compare old new --fail-if 'T2-T1:p99>20us'
  oms-analyser report block busy -o report.html
  oms-analyser dump logs --order A0001
  oms-analyser fills logs --trade-date 2027-01-04 --format csv
  oms-analyser audit logs --account 11 --from 10:00 --to 10:05 --zone Asia/Taipei
  oms-analyser reconcile logs clearing.csv --columns symbol=Contract,qty=Lots

Exit status: 0 done, 1 a --fail-if condition is met or the records differ, 2 an error.)";

constexpr auto kCommandNames = "explain, compare, report, dump, orders, fills, positions, audit, reconcile";

CLI::Option* add_filter(CLI::App& command, const char* name, auto& value, const char* kind, const char* help) {
  return command.add_option(name, value, help)->type_name(kind)->allow_extra_args(false)->group("Filters");
}

void add_user_and_times(CLI::App& command, Filter& filter) {
  add_filter(command, "--user", filter.users, "USER", "May be repeated");
  add_filter(command, "--from", filter.from, "TIME", "From then on: 01:30:00.25, 09:30+08:00, 2027-01-04T01:30");
  add_filter(command, "--to", filter.to, "TIME", "Before then");
}

void add_filters(CLI::App& command, Filter& filter) {
  add_filter(command, "--form", filter.forms, "FORM", "TwfNew or TwfChg");
  add_filter(command, "--group", filter.groups, "GROUP", "The part of ClOrdId before its colon; may be repeated");
  add_user_and_times(command, filter);
}

void add_zone(CLI::App& command, Filter& filter) {
  const auto take = [&filter](const std::string& name) { filter.zone = ordergate::Zone(name); };
  command
      .add_option_function<std::string>("--zone", take,
                                        "Times are read and shown in it: Asia/Taipei, +08:00, local (UTC)")
      ->type_name("ZONE");
}

void add_format(CLI::App& command, Options& options, const std::vector<std::string>& formats) {
  command.add_option("--format", options.format, "The first is the default")
      ->transform(CLI::IsMember(formats, CLI::ignore_case))
      ->type_name("");
}

void add_spans(CLI::App& command, Options& options) {
  command.add_flag("--stages", options.stages, "Split the spans into stages");
  command.add_option("--span", options.span, "Only this span, such as T2-T1")->type_name("SPAN");
}

using Command = Status (*)(const Options&);

void add_clearing_layout(CLI::App& app, ClearingLayout& layout) {
  app.add_option("--columns", layout.columns,
                 "The file's headings for account, symbol, side, qty, price and, if it has them, ordno and trade_date")
      ->type_name("FIELD=HEADING,...")
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_option("--date-format", layout.date_format, "For dates that don't begin with the year: %d/%m/%Y")
      ->type_name("FORMAT");
  app.add_option("--decimal-mark", layout.decimal_mark, "The other one then groups thousands")
      ->check(CLI::IsMember({".", ","}))
      ->type_name("");
}

// Null unless the command is one of the back office's.
Command set_up_books(CLI::App& app, Options& options, const std::string& command) {
  static const std::map<std::string, std::pair<Command, const char*>> kCommands{
      {"orders", {run_orders, "A row for each order, as it last stood."}},
      {"fills", {run_fills, "A row for each fill, and for each leg of a combination's."}},
      {"positions", {run_positions, "Each account's position in each contract, and how it got there."}},
      {"audit", {run_audit, "Everything that happened, in order and in words."}},
      {"reconcile", {run_reconcile, "Our fills against the simulator's trades file or a clearing CSV."}},
  };
  const auto found = kCommands.find(command);
  if (found == kCommands.end()) return nullptr;
  app.description(found->second.second);
  CLI::Option* const logs = app.add_option("LOG", options.logs, "A log, a day's folder, a log_dir or an archive");
  logs->required()->type_name("");
  add_format(app, options, {"table", "csv", "json"});
  add_filter(app, "--account", options.accounts, "ACCOUNT", "May be repeated, or a list with commas")->delimiter(',');
  add_filter(app, "--symbol", options.symbols, "SYMBOL", "Likewise; a combination also passes by its legs")
      ->delimiter(',');
  add_filter(app, "--trade-date", options.trade_dates, "DATE",
             "2027-01-04, 2027-01-04..2027-01-08 or all; it reads the logs that it needs");
  if (command == "reconcile") {
    logs->expected(2, CLI::detail::expected_max_vector_size)->description("The log or log_dir, and then the FILE");
    add_clearing_layout(app, options.layout);
    return run_reconcile;
  }
  add_user_and_times(app, options.filter);
  add_zone(app, options.filter);
  if (command == "fills") {
    app.add_flag("-f,--follow", options.follow, "Go on, over restarts and rolls, with each fill once it is on disk");
    app.add_option_function<std::string>(
           "--after", [&options](const std::string& cursor) { options.after = cursor; },
           "Begin after the row that has this cursor")
        ->type_name("CURSOR");
  }
  return found->second.first;
}

// Adds the flags of the command that the first argument names, or else those of the summary.
Command set_up(CLI::App& app, Options& options, const std::string& command) {
  if (const Command run = set_up_books(app, options, command)) return run;
  add_zone(app, options.filter);
  CLI::Option* const logs = app.add_option("LOG", options.logs, kLogHelp)->required()->type_name("");
  if (command != "dump") add_filters(app, options.filter);
  if (command == "explain") {
    app.description("The slowest requests: the stage that took the time, the cause, and what to try.");
    add_format(app, options, {"table", "json"});
    app.add_option("--span", options.span, "Rank by this span, such as T2-T1, not end to end")->type_name("SPAN");
    app.add_option("--top", options.top, "How many to list (10)")->check(CLI::Range(0, INT_MAX).description(""));
    return run_explain;
  }
  if (command == "compare") {
    app.description("Two logs side by side: A, the baseline, and B.");
    logs->expected(2);
    add_spans(app, options);
    app.add_option("--fail-if", options.conditions,
                   "Exit with 1 if a group of B meets this: 'T2-T1:p99>20us', or against A 'T2-T1:p50>1.5x'")
        ->type_name("CONDITION")
        ->allow_extra_args(false);
    return run_compare;
  }
  if (command == "report") {
    app.description("One self-contained page of plots. Several logs are overlaid.");
    options.out = "report.html";
    app.add_option("-o,--out", options.out, "The page to write (report.html)")->type_name("FILE");
    return run_report;
  }
  if (command == "dump") {
    app.description("The log's records, one to a line.");
    logs->expected(1)->allow_extra_args(false);
    add_format(app, options, {"text", "json"});
    app.add_flag("-f,--follow", options.follow, "Keep printing what the gateway appends");
    app.add_option("--order", options.order, "Only the records of this order")->type_name("ORDNO");
    return run_dump;
  }
  app.description(
      std::string("Exact latency percentiles from Ordergate's log.\nOther commands, each with its own --help: ") +
      kCommandNames + '.');
  add_format(app, options, {"table", "brief", "classic", "csv", "json", "hgrm"});
  app.add_option("--out", options.out, "Write files into this folder")->type_name("DIR");
  add_spans(app, options);
  return run_summary;
}

}  // namespace

int main(int argc, char** argv) try {
  std::ios::sync_with_stdio(false);
  const std::string first = argc > 1 ? argv[1] : "";
  CLI::App app("", "oms-analyser");
  app.set_version_flag("--version", "oms-analyser " ORDERGATE_VERSION);
  app.footer(kExamples);
  Options options;
  const Command run = set_up(app, options, first);
  const int skipped = run == run_summary ? 0 : 1;
  if (skipped > 0) app.name("oms-analyser " + first);
  try {
    app.parse(argc - skipped, argv + skipped);
  } catch (const CLI::Success& success) {
    return app.exit(success);
  } catch (const CLI::ParseError& error) {
    throw std::runtime_error(ordergate::escaped(error.what()) + "; see " + app.get_name() + " --help");
  }
  if (std::error_code error; run == run_summary && options.logs.size() > 1 && options.logs.front() == first &&
                             !std::filesystem::exists(first, error)) {
    throw std::runtime_error(ordergate::escaped(first) + " is neither a file nor a command: " + kCommandNames);
  }
  const Status status = run(options);
  if (!std::cout.flush()) throw std::system_error(errno, std::generic_category(), "cannot write the output");
  return ordergate::raw(status);
} catch (const std::exception& error) {
  std::cerr << "oms-analyser: " << error.what() << '\n';
  return ordergate::raw(Status::Error);
}
