#include "analyser/books/positions.hpp"

#include <map>

#include "analyser/books/fills.hpp"
#include "gateway/state/log_survey.hpp"
#include "gateway/state/state.hpp"

namespace ordergate::analyser {
namespace {

using figures::Column;
using journal::RecordType;
using When = Coverage::When;

// The position itself comes from the gateway's own State, at the end of the last log. What moved it is counted here,
// so that the position at an earlier point is that one less what came later.
struct Stake {
  std::int64_t at_end = 0;
  std::int64_t later = 0;
  std::int64_t bought = 0;
  std::int64_t sold = 0;
  std::int64_t adjusted = 0;  // by hand, by a settlement, or by an edit of an opening position
  WallTime moved;
  TradeDate trade_date{};
  bool traded_by_user = false;  // by one of those whom the query names
};

class Positions {
 public:
  explicit Positions(const Coverage& coverage) : coverage_(coverage) {}

  void count_movements(const DayLog& log) {
    DayReader day(log);
    opening_lots_.clear();
    while (const auto record = day.next()) {
      for_each_fill_in(day, *record, [&](const Fill& fill) { count(fill); });
      count_adjustment(day, *record);
      if (&log == &coverage_.logs().back()) survey_.note(*record);
    }
    day.check_end(coverage_.note());
    end_of_last_log_ = day.file().offset();
    has_rolled_ = true;
  }

  // The gateway may have appended more meanwhile, which is left out here too.
  void take_closing_positions() {
    gateway::State state(survey_.shape());
    for (journal::Reader reader(coverage_.logs().back().path); reader.offset() < end_of_last_log_;) {
      const auto record = reader.next();
      if (!record) throw std::runtime_error(coverage_.logs().back().path.string() + " changed while it was read");
      state.apply(*record);
    }
    // An opening position has no holding while its account or its instrument is not configured.
    for (const auto& [pair, opening] : state.openings().records()) stakes_[pair].at_end = opening.lots;
    const oms::Directory& directory = state.directory();
    for (const oms::Holding& holding : state.exposure().holdings().slots()) {
      stake_of(directory[holding.account].id, directory[holding.instrument].symbol.view()).at_end = holding.position;
    }
  }

  void list(bool by_user, figures::RowSink& rows) const {
    const auto& dates = coverage_.dates();
    const bool has_last_date = dates && dates->last != DateRange().last;
    for (const auto& [pair, stake] : stakes_) {
      const auto& [account, symbol] = pair;
      const std::int64_t position = stake.at_end - stake.later;
      if (position == 0 && stake.moved == WallTime{}) continue;
      if (!coverage_.has_account(account) || !coverage_.has_symbol(symbol) || (by_user && !stake.traded_by_user))
        continue;
      rows.add({has_last_date ? dates->last : std::max(stake.trade_date, coverage_.logs().back().day), stake.moved,
                raw(account), symbol, position - stake.bought + stake.sold - stake.adjusted, stake.bought, stake.sold,
                stake.adjusted, position});
    }
  }

 private:
  Stake& stake_of(AccountId account, std::string_view symbol) { return stakes_[{account, std::string(symbol)}]; }

  void count(const Fill& fill) {
    Stake& stake = stake_of(fill.order.terms.account, fill.trade.symbol);
    const std::int64_t lots = fill.event.outcome.fill_qty.lots;
    const bool buys = fill.trade.side == Side::Buy;
    const When when = coverage_.when(fill.event.trade_date, fill.day.log().day, fill.time);
    if (when == When::After) stake.later += buys ? lots : -lots;
    if (when != When::Within) return;
    (buys ? stake.bought : stake.sold) += lots;
    stake.moved = fill.time;
    stake.trade_date = std::max(stake.trade_date, fill.event.trade_date);
    stake.traded_by_user = stake.traded_by_user || coverage_.has_user(fill.day.user_of(fill.order));
  }

  void count_adjustment(const DayReader& day, const journal::Record& record) {
    const auto adjust = [&](AccountId account, std::string_view symbol, std::int64_t lots, Stamp at) {
      Stake& stake = stake_of(account, symbol);
      const When when = coverage_.when({}, day.log().day, day.time_of(at));
      if (when == When::After) stake.later += lots;
      if (when != When::Within || lots == 0) return;
      stake.adjusted += lots;
      stake.moved = day.time_of(at);
    };
    if (record.type == RecordType::Rolled) {
      has_rolled_ = true;
    } else if (record.type == RecordType::Settlement) {
      const auto settlement = record.as<journal::Settlement>();
      adjust(settlement.account, record.text, -settlement.lots, settlement.at);
    } else if (record.type == RecordType::Reconciliation) {
      const auto change = record.as<journal::Reconciliation>();
      if (!change.order_number.empty()) return;
      adjust(change.account, cut(record.text, '\t').second, change.lots - change.lots_before, change.at);
    } else if (record.type == RecordType::Position) {
      const auto opening = record.as<journal::Position>();
      const std::int64_t before =
          std::exchange(opening_lots_[{opening.account, std::string(record.text)}], opening.lots);
      // What a log carries over is no movement, nor is what a gateway's first one is configured to open with.
      const bool opens_first_log = day.requests() == 0 && !has_rolled_ && before == 0;
      if (day.has_started() && !opens_first_log) adjust(opening.account, record.text, opening.lots - before, {});
    }
  }

  const Coverage& coverage_;
  std::map<gateway::AccountAndSymbol, Stake> stakes_;
  std::map<gateway::AccountAndSymbol, std::int64_t> opening_lots_;  // of the log being read
  bool has_rolled_ = false;
  gateway::LogSurvey survey_;
  std::uint64_t end_of_last_log_ = 0;
};

}  // namespace

void list_positions(const Query& query, figures::RowSink& rows) {
  const Coverage coverage(query);
  if (const TradeDate absent = coverage.ends_in_absent_log(); absent != TradeDate{}) {
    throw std::runtime_error("the positions then need the log of " + date_text(absent) +
                             " or earlier ones; if they have been archived, name the archive too");
  }
  Positions positions(coverage);
  for (const DayLog& log : coverage.logs()) positions.count_movements(log);
  positions.take_closing_positions();

  using enum Column::Kind;
  static constexpr auto kColumns = std::to_array<Column>({
      {"trade_date", Date},
      {"time", Time},
      {"account", Integer},
      {"symbol", Text},
      {"opening", Integer},
      {"bought", Integer},
      {"sold", Integer},
      {"adjusted", Integer},
      {"position", Integer},
  });
  rows.begin(kColumns);
  positions.list(!query.users.empty(), rows);
}

}  // namespace ordergate::analyser
