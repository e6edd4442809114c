#include "analyser/books/reconcile/reconcile.hpp"

#include <fmt/core.h>

#include <set>

#include "analyser/books/fills.hpp"
#include "analyser/books/reconcile/clearing_values.hpp"
#include "analyser/books/reconcile/matching.hpp"
#include "analyser/figures/units.hpp"

namespace ordergate::analyser {
namespace {

using figures::Column;
using figures::counted;

// The file's dates, and at least the day of the latest log. So a file that is empty, or of an earlier day, can't pass.
std::string dates_to_compare(const Query& query, const ClearingFile& file) {
  const std::vector<DayLog> logs = LogShelf(query.logs).by_default([](const std::string&) {});
  DateRange dates{logs.front().day, logs.back().day};
  for (const TradeLine& trade : file.trades) {
    dates = {std::min(dates.first, trade.trade_date), std::max(dates.last, trade.trade_date)};
  }
  return dates.first == dates.last ? date_text(dates.first) : date_text(dates.first) + ".." + date_text(dates.last);
}

struct OurFills {
  std::vector<TradeLine> trades;
  std::set<std::string, std::less<>> lines;
  std::size_t of_later_dates = 0;
  bool has_dates = true;  // release 0.1.0 logged none
};

OurFills read_fills(const Coverage& coverage) {
  OurFills ours;
  for (const DayLog& log : coverage.logs()) {
    DayReader day(log);
    while (const auto record = day.next()) {
      if (record->type == journal::RecordType::Line)
        ours.lines.emplace(day.line_name(record->as<journal::Line>().line));
      for_each_fill_in(day, *record, [&](const Fill& fill) {
        const TradeDate date = fill.event.trade_date;
        if (coverage.when(date, log.day, fill.time) == Coverage::When::After) ++ours.of_later_dates;
        if (!fill.passes(coverage)) return;
        ours.has_dates = ours.has_dates && date != TradeDate{};
        ours.trades.push_back({date, fill.order.order_number, fill.order.terms.account, symbol_in(fill.trade.symbol),
                               fill.trade.side, fill.trade.price, fill.event.outcome.fill_qty.lots});
      });
    }
    day.check_end(coverage.note());
  }
  return ours;
}

std::vector<TradeLine> covered_part(const ClearingFile& file, const Coverage& coverage, const OurFills& ours) {
  std::vector<TradeLine> trades;
  for (std::size_t i = 0; i < file.trades.size(); ++i) {
    const TradeLine& trade = file.trades[i];
    if (!file.lines.empty() && !ours.lines.contains(file.lines[i])) continue;
    if (file.has_dates && coverage.dates() && !coverage.dates()->has(trade.trade_date)) continue;
    if (coverage.has_account(trade.account) && coverage.has_symbol(trade.symbol.view())) trades.push_back(trade);
  }
  return trades;
}

std::string_view kind_of(const Difference& difference) {
  if (!difference.theirs) return "missing";
  return difference.ours ? "different" : "extra";
}

void list(const std::vector<Difference>& differences, Compared compared, figures::RowSink& rows) {
  using enum Column::Kind;
  static constexpr auto kColumns = std::to_array<Column>({
      {"difference", Text},
      {"trade_date", Date},
      {"ordno", Text},
      {"account", Integer},
      {"symbol", Text},
      {"side", Text},
      {"qty", Integer},
      {"price", Price},
      {"file_line", Integer},
      {"text", Text},
  });
  rows.begin(kColumns);
  for (const Difference& difference : differences) {
    const TradeLine& trade = difference.ours ? *difference.ours : *difference.theirs;
    rows.add({kind_of(difference), trade.trade_date, trade.order_number.view(), raw(trade.account), trade.symbol.view(),
              word_for(trade.side), trade.lots, trade.price,
              difference.theirs ? figures::Cell(difference.theirs->file_line) : figures::Cell(),
              explain(difference, compared)});
  }
}

std::string amount_of(const std::vector<TradeLine>& trades, std::string_view noun) {
  std::uint64_t lots = 0;
  for (const TradeLine& trade : trades) lots += static_cast<std::uint64_t>(trade.lots);
  return counted(trades.size(), noun) + " of " + counted(lots, "lot");
}

void refuse_combinations(const Query& query) {
  for (const std::string& symbol : query.symbols) {
    if (const auto combination = parse_combination(symbol_in(symbol).view())) {
      throw std::runtime_error(fmt::format("a clearing file has only the legs of {}; name those: {},{}", symbol,
                                           combination->legs[0].view(), combination->legs[1].view()));
    }
  }
}

// A mistyped date would otherwise pass, with nothing on either side.
void refuse_dates_of_neither(const Coverage& coverage, const ClearingFile& file, const std::string& typed) {
  if (!coverage.dates()) return;
  const auto is_wanted = [&](const TradeLine& trade) { return coverage.dates()->has(trade.trade_date); };
  if (std::ranges::any_of(file.trades, is_wanted)) return;
  if ((file.has_dates && !file.trades.empty()) || coverage.logs().back().day < coverage.dates()->first) {
    throw std::runtime_error("neither the logs nor the file have a trade of " + escaped(typed) + "; check the date");
  }
}

}  // namespace

Reconciled reconcile(Query query, const ClearingFile& file, figures::RowSink& rows) {
  refuse_combinations(query);
  if (query.trade_dates.empty() && file.has_dates) query.trade_dates = dates_to_compare(query, file);
  const Coverage coverage(query);
  const OurFills ours = read_fills(coverage);
  const std::vector<TradeLine> theirs = covered_part(file, coverage, ours);
  if (ours.trades.empty() && theirs.empty()) refuse_dates_of_neither(coverage, file, query.trade_dates);
  const Compared compared{.dates = file.has_dates && ours.has_dates, .order_numbers = file.has_order_numbers};
  const std::vector<Difference> differences = differences_between(ours.trades, theirs, compared);
  list(differences, compared, rows);

  const auto count = [&](std::string_view kind) { return std::ranges::count(differences, kind, kind_of); };
  std::string summary =
      differences.empty()
          ? "the records agree"
          : fmt::format("THE RECORDS DIFFER, with {} missing from the file, {} extra in it and {} different",
                        count("missing"), count("extra"), count("different"));
  summary +=
      fmt::format(": {} in the log, and {} in the file", amount_of(ours.trades, "fill"), amount_of(theirs, "row"));
  if (!query.trade_dates.empty()) summary += ", for trade date " + escaped(query.trade_dates);
  if (!file.has_dates) summary += "\ndates were not compared, because the file has no column trade_date";
  if (!file.has_order_numbers) summary += "\norder numbers were not compared, because the file has no column ordno";
  if (const std::size_t others = file.trades.size() - theirs.size(); others != 0) {
    summary +=
        fmt::format("\nleft out of the file: {} of other dates, accounts, symbols or lines", counted(others, "row"));
  }
  if (ours.of_later_dates != 0) {
    summary += fmt::format("\nleft out of the log: {} of later trade dates", counted(ours.of_later_dates, "fill"));
  }
  return {differences.size(), summary};
}

}  // namespace ordergate::analyser
