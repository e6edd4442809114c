#include "analyser/books/fills.hpp"

namespace ordergate::analyser {

using figures::Cell;
using figures::Column;
using figures::if_any;

void begin_fills(figures::RowSink& rows) {
  using enum Column::Kind;
  static constexpr auto kColumns = std::to_array<Column>({
      {"trade_date", Date},
      {"session", Text},
      {"time", Time},
      {"exchange_time", Time},
      {"account", Integer},
      {"user", Text},
      {"symbol", Text},
      {"side", Text},
      {"qty", Integer},
      {"price", Price},
      {"leg", Integer},
      {"combination", Text},
      {"combination_price", Price},
      {"position_effect", Text},
      {"ordno", Text},
      {"inisno", Integer},
      {"clordid", Text},
      {"usrdef", Text},
      {"sub_account", Text},
      {"line", Text},
      {"line_seq", Integer},
      {"report_number", Integer},
      {"uniq_id", Integer},
      {"cursor", Text},
  });
  rows.begin(kColumns);
}

void add_fill(figures::RowSink& rows, const Fill& fill) {
  const auto& [day, record, event, order, trade, time] = fill;
  const auto details = fields_from<journal::ExchangeDetails>(record.text);
  const Labels labels = day.labels_of(order);
  const bool is_leg = trade.leg != 0;
  const Cursor::Text cursor = fill.cursor().text();
  rows.add({event.trade_date,
            word_for(order.terms.session),
            time,
            details.time,
            raw(order.terms.account),
            day.user_of(order),
            trade.symbol,
            word_for(trade.side),
            event.outcome.fill_qty.lots,
            trade.price,
            if_any(trade.leg),
            is_leg ? Cell(day.symbol_of(order)) : Cell(),
            is_leg ? Cell(event.outcome.fill_price) : Cell(),
            figures::letter(order.terms.position_effect),
            event.outcome.order_number.view(),
            raw(event.outcome.order),
            labels.client_order_id,
            labels.user_data,
            labels.sub_account,
            day.line_name(event.line),
            if_any(event.line_seq),
            if_any(details.report_number),
            if_any(details.uniq_id),
            std::string_view(cursor.data(), cursor.size())});
}

std::string note_on_unshared_end(const DayLog& log) {
  return log.path.string() + ": not all of it is known to be on both nodes yet, so later days are left out";
}

void list_fills(const Query& query, figures::RowSink& rows) {
  const Coverage coverage(query);
  begin_fills(rows);
  for (const DayLog& log : coverage.logs()) {
    DayReader day(log, DayReader::Reach::Shared);
    while (const auto record = day.next()) {
      for_each_fill_in(day, *record, [&](const Fill& fill) {
        if (fill.passes(coverage)) add_fill(rows, fill);
      });
    }
    day.check_end(coverage.note());
    // A later day's cursor would lead a feed past the rest of this day.
    if (day.is_short_of_end() && &log != &coverage.logs().back()) return coverage.note()(note_on_unshared_end(log));
  }
}

}  // namespace ordergate::analyser
