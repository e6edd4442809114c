#include "analyser/book_commands.hpp"

#include <iostream>

#include "analyser/books/audit/audit.hpp"
#include "analyser/books/feed.hpp"
#include "analyser/books/fills.hpp"
#include "analyser/books/orders.hpp"
#include "analyser/books/positions.hpp"
#include "analyser/books/reconcile/reconcile.hpp"

namespace ordergate::analyser {
namespace {

using figures::RowPrinter;

Query query_of(const Options& options) {
  return {.logs = options.logs,
          .accounts = options.accounts,
          .users = options.filter.users,
          .symbols = options.symbols,
          .from = options.filter.from,
          .to = options.filter.to,
          .trade_dates = options.trade_dates,
          .zone = options.filter.zone,
          .note = [](const std::string& note) { std::cerr << "note: " << note << '\n'; }};
}

RowPrinter::Format format_of(const Options& options) {
  if (options.format == "csv") return RowPrinter::Format::Csv;
  return options.format == "json" ? RowPrinter::Format::Json : RowPrinter::Format::Table;
}

RowPrinter printer_for(const Options& options) {
  return {format_of(options), options.filter.zone, [](std::string_view lines) {
            if (!(std::cout << lines)) throw_errno("cannot write the output");
          }};
}

Status print(const Options& options, void (*list)(const Query&, figures::RowSink&)) {
  const Query query = query_of(options);
  RowPrinter printer = printer_for(options);
  try {
    list(query, printer);
  } catch (const std::runtime_error&) {
    if (printer.rows() != 0) printer.flush();  // the rows before a log's damage are still right
    throw;
  }
  printer.flush();
  if (printer.rows() == 0) query.note("there are no rows; either the logs have none, or none passes the filters");
  return Status::Done;
}

}  // namespace

Status run_orders(const Options& options) { return print(options, list_orders); }
Status run_positions(const Options& options) { return print(options, list_positions); }
Status run_audit(const Options& options) { return print(options, list_happenings); }

Status run_fills(const Options& options) {
  if (!options.follow && !options.after) return print(options, list_fills);
  feed_fills(query_of(options), {format_of(options), options.after, options.follow});
  return Status::Done;
}

Status run_reconcile(const Options& options) {
  Query query = query_of(options);
  const ClearingFile file = read_clearing_file(query.logs.back(), options.layout);
  query.logs.pop_back();
  RowPrinter printer = printer_for(options);
  const Reconciled result = reconcile(query, file, printer);
  const bool is_table = format_of(options) == RowPrinter::Format::Table;
  if (!is_table || result.differences != 0) printer.flush();
  (is_table ? std::cout : std::cerr) << result.summary << '\n';
  return result.differences == 0 ? Status::Done : Status::ConditionMet;
}

}  // namespace ordergate::analyser
