// The fills in the logs, contract by contract, each joined to its order.
#pragma once

#include "analyser/books/coverage.hpp"
#include "analyser/books/cursor.hpp"
#include "analyser/books/day_reader.hpp"
#include "analyser/figures/rows.hpp"
#include "core/journal/trades.hpp"

namespace ordergate::analyser {

// It refers to the record that the reader gave last.
struct Fill {
  const DayReader& day;
  const journal::Record& record;
  const journal::Event& event;
  const Asked& order;
  journal::Trade trade;
  WallTime time;

  Cursor cursor() const { return Cursor::of(day.log().day, record, trade.leg); }
  bool passes(const Coverage& coverage) const {
    return coverage.has_account(order.terms.account) && coverage.has_user(day.user_of(order)) &&
           coverage.has_trade(trade.symbol, day.symbol_of(order)) &&
           coverage.covers(event.trade_date, day.log().day, time);
  }
};

// Shows `visit` no fill, one, or the two legs of one.
template <class Visit>
void for_each_fill_in(const DayReader& day, const journal::Record& record, Visit visit) {
  if (record.type != journal::RecordType::Event) return;
  const auto event = record.as<journal::Event>();
  if (!event.outcome.fill_qty) return;
  const Asked& order = day[event.outcome.order];
  for_each_trade(event, day.symbol_of(order), order.terms.side, order.flags, [&](const journal::Trade& trade) {
    visit(Fill{day, record, event, order, trade, day.time_of(event.at)});
  });
}

void begin_fills(figures::RowSink& rows);
void add_fill(figures::RowSink& rows, const Fill& fill);
// Both of those, for all that the query covers.
void list_fills(const Query& query, figures::RowSink& rows);

// For rows that stop at this log's shared end although there is a later log.
std::string note_on_unshared_end(const DayLog& log);

}  // namespace ordergate::analyser
