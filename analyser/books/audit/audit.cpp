#include "analyser/books/audit/audit.hpp"

#include "analyser/books/audit/fix_words.hpp"
#include "analyser/books/audit/gateway_words.hpp"
#include "analyser/books/audit/order_words.hpp"
#include "analyser/books/audit/reference_words.hpp"
#include "analyser/books/coverage.hpp"

namespace ordergate::analyser {
namespace {

using figures::Column;

// Who asks about one account must also learn of the halt of everything that stopped it.
bool concerns(const Happening& happening, const Coverage& coverage) {
  const bool governs = happening.governs;
  const bool by_account = coverage.has_account(happening.account) || (governs && happening.account == AccountId{});
  const bool by_user = coverage.has_user(happening.user) || coverage.has_user(happening.about_user) ||
                       (governs && happening.about_user.empty());
  const bool by_symbol = happening.is_product
                             ? coverage.has_product(happening.symbol)
                             : coverage.has_symbol(happening.symbol) || (governs && happening.symbol.empty());
  return by_account && by_user && by_symbol;
}

}  // namespace

void list_happenings(const Query& query, figures::RowSink& rows) {
  const Coverage coverage(query);
  using enum Column::Kind;
  static constexpr auto kColumns = std::to_array<Column>({
      {"time", Time},
      {"exchange_time", Time},
      {"trade_date", Date},
      {"account", Integer},
      {"user", Text},
      {"symbol", Text},
      {"ordno", Text},
      {"kind", Text},
      {"text", Text},
  });
  rows.begin(kColumns);

  ReferenceWords reference_words;
  FixWords fix_words;
  for (const DayLog& log : coverage.logs()) {
    DayReader day(log);
    WallTime latest = opening_of(log).started;
    const Tell tell = [&](const Happening& happening) {
      latest = happening.time != WallTime{} ? happening.time : std::max(latest, day.time_of({}));
      if (!concerns(happening, coverage) || !coverage.covers(happening.trade_date, log.day, latest)) return;
      rows.add({latest, happening.exchange_time, happening.trade_date, figures::if_any(raw(happening.account)),
                happening.user, happening.symbol, happening.order_number.view(), happening.kind, happening.text});
    };
    while (const auto record = day.next()) {
      tell_of_orders(day, *record, tell);
      tell_of_gateway(day, *record, tell);
      reference_words.tell_of(day, *record, tell);
      fix_words.tell_of(*record, tell);
    }
    day.check_end(coverage.note());
  }
}

}  // namespace ordergate::analyser
