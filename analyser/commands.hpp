// What oms-analyser's commands on latency and records do, once its flags are parsed. Errors are thrown, as one line.
#pragma once

#include "analyser/books/reconcile/clearing_file.hpp"
#include "analyser/input/selection.hpp"

namespace ordergate::analyser {

enum class Status : std::uint8_t { Done = 0, ConditionMet = 1, Error = 2 };

struct Options {
  std::vector<std::string> logs;
  Filter filter;
  std::string format = "table";
  std::string out;
  std::string span;
  bool stages = false;
  std::size_t top = 10;
  std::vector<std::string> conditions;
  std::string order;
  bool follow = false;
  std::vector<std::string> accounts;
  std::vector<std::string> symbols;
  std::string trade_dates;
  std::optional<std::string> after;
  ClearingLayout layout;
};

Status run_summary(const Options& options);
Status run_explain(const Options& options);
Status run_compare(const Options& options);
Status run_report(const Options& options);
Status run_dump(const Options& options);

}  // namespace ordergate::analyser
