#include "tests/gateway/simulation/rig/random_week.hpp"

#include "tests/gateway/simulation/rig/books_audit.hpp"
#include "tests/gateway/simulation/rig/dice.hpp"
#include "tests/gateway/simulation/rig/week_audit.hpp"

namespace ordergate::simulation {
namespace {

using std::to_string;

constexpr int kFirstDay = 4;
constexpr int kLastDay = 12;
// Openings, closes, rolls and the ends of runs, with some plain trading hours between.
constexpr auto kMoments =
    std::to_array<Nanos>({2h, 5h, 6h + 30min, 7h, 7h + 30min, 8h + 30min, 11h, 13h + 30min, 13h + 45min, 14h + 30min,
                          14h + 50min, 16h + 15min, 17h + 15min, 18h + 30min, 22h});

struct Traded {
  std::string_view symbol;
  std::int32_t usual_price = 23'000;
};

constexpr auto kCombinations = std::to_array<Traded>({{"TXFA7/B7", 0},
                                                      {"TXO23100/23000A7", 0},
                                                      {"TXO23000A7/B7", 0},
                                                      {"TXO23000A7:M7", 46'000},
                                                      {"TXO23100A7:22900M7", 46'000},
                                                      {"TXO23000A7-M7", 0}});

class RandomWeek {
 public:
  RandomWeek(std::uint32_t seed, Week week) : dice_(seed), troubled_(week == Week::Troubled), world_(choose_setup()) {}

  WeekResult run() {
    try {
      for (int day = kFirstDay; day <= kLastDay && result_.breaches.empty(); ++day) {
        for (const Nanos moment : kMoments) {
          if (result_.breaches.empty() && january(day, moment) > world_.true_time()) cross(january(day, moment));
        }
      }
      if (result_.breaches.empty()) result_.breaches = audit_books(world_, troubled_);
    } catch (const std::exception& error) {
      result_.breaches += error.what();
    }
    result_.trades = world_.exchange.trades().size();
    result_.story += world_.operator_log();
    return result_;
  }

 private:
  Setup choose_setup() {
    const auto knows = static_cast<Knows>(dice_.below(3));
    Setup more{.lines = 4 + dice_.below(2)};
    if (dice_.one_in(2)) more.gateway.emplace_back("trading_day.roll=14:30");
    if (dice_.one_in(2)) more.exchange.emplace_back("faults.skip_single_replay=1");
    const bool by_hours = troubled_ && dice_.one_in(4);
    const std::int64_t most_ms = by_hours ? 3 * 3'600'000 : 8000;
    more.exchange.push_back("clock_offset_ms=" +
                            to_string(dice_.below(static_cast<std::size_t>(2 * most_ms)) - most_ms));
    clocks_agree_ = knows == Knows::HoursAndLastDay && !by_hours;

    result_.story = "knows " + to_string(raw(knows)) + ", lines " + to_string(more.lines) + '\n';
    for (const auto& overrides : {more.gateway, more.exchange}) {
      for (const std::string& each : overrides) result_.story += each + '\n';
    }
    return week_setup(knows, with_more_options(more));
  }

  void cross(WallTime boundary) {
    advance_to(boundary - 5min);
    trade();
    advance_to(boundary - 1s * dice_.below(12));
    trade();
    if (troubled_ && dice_.one_in(7)) have_mishap();
    for (int steps = 0; steps < 4; ++steps) {
      world_.settle();
      trade_from_outside();
      advance_to(world_.true_time() + 1ms * dice_.below(5000));
    }
    if (!world_.running()) return;
    for (int steps = 0; steps < 25; ++steps) world_.pass_until(world_.true_time() + 2s);
    audit();
  }

  // Whatever is broken is mended on the way, if its time has come.
  void advance_to(WallTime time) {
    if (mend_at_ <= time) {
      world_.pass_until(mend_at_);
      mend();
    }
    world_.pass_until(time);
  }

  void trade() {
    Trader& trader = world_.trader();
    for (std::uint32_t count = dice_.below(6); count != 0 && world_.running() && trader.up(); --count) {
      const auto lots = static_cast<std::uint16_t>(1 + dice_.below(9));
      const auto away = static_cast<std::int32_t>(dice_.below(7)) - 3;
      const auto orders = world_.state().book().orders().slots();
      if (orders.empty() || !dice_.one_in(3)) {
        const auto [symbol, usual] = any_symbol();
        trader.ask(dice_.one_in(2) ? buy(lots, usual + away - 2) : sell(lots, usual + away + 2), symbol);
        continue;
      }
      constexpr std::array kKinds{RequestKind::Cancel, RequestKind::Reduce, RequestKind::Reprice};
      const oms::Order& order = orders[dice_.below(orders.size())];
      client::Change change{.order_number = order.number, .kind = kKinds[dice_.below(3)]};
      if (change.kind == RequestKind::Reduce) change.qty = -1;
      if (change.kind == RequestKind::Reprice)
        change.price = Price::from_millionths(order.terms.price.millionths + away * Price::kOne);
      trader.ask(change);
    }
  }

  Traded any_symbol() {
    if (dice_.one_in(3)) return kCombinations[dice_.below(kCombinations.size())];
    return {kWeekSymbols[dice_.below(kWeekSymbols.size())]};
  }

  void trade_from_outside() {
    const bool buys = dice_.one_in(2);
    const auto lots = static_cast<std::uint16_t>(1 + dice_.below(4));
    const auto [symbol, usual] = any_symbol();
    for (const TradingSession session : gateway::kTradingSessions) {
      world_.trade_from_outside(buys ? Side::Buy : Side::Sell, lots, usual + (buys ? 10 : -10), symbol, session);
    }
  }

  // It comes while the latest requests are somewhere on their way.
  void have_mishap() {
    if (!world_.running()) return;
    world_.trader().send(kAll);
    for (std::uint32_t steps = dice_.below(4); steps != 0; --steps) {
      world_.step_receiver();
      world_.step_core();
      for (ExchangeLink& link : world_.links) world_.to_exchange(link, kAll);
    }
    const std::uint32_t which = dice_.below(6);
    tell(std::array{"kill", "stop", "power cut", "one line is out", "all lines are out", "lines are cut"}[which]);
    if (which == 0) world_.kill();
    if (which == 1) world_.stop();
    if (which == 2) world_.cut_power(dice_.below(101));
    const std::size_t chosen = dice_.below(world_.unreachable.size());
    if (which == 3) world_.unreachable[chosen] = true;
    if (which == 4) world_.unreachable.assign(world_.unreachable.size(), true);
    for (ExchangeLink& link : world_.links) {
      if (which > 3 || (which == 3 && link.line == chosen)) link.wire.cut(dice_.below(200));
    }
    constexpr auto kLongest = std::to_array<Nanos>({10s, 10min, 3h, 30h});
    mend_at_ = world_.true_time() + kLongest[dice_.below(kLongest.size())] / 1000 * dice_.below(1000);
  }

  void mend() {
    mend_at_ = WallTime::max();
    tell("mended");
    world_.unreachable.assign(world_.unreachable.size(), false);
    if (world_.running()) return;
    if (dice_.one_in(4)) {
      const std::string roll = dice_.one_in(2) ? "07:00" : "14:30";
      tell("the roll is now " + roll);
      world_.config.calendar = TradingCalendar(
          Setting::parse("{roll: '" + roll + "', closed: [saturday, sunday, 2027-01-07]}", "trading_day"));
    }
    world_.start();
  }

  void audit() {
    ++result_.audits;
    result_.breaches = audit_week(world_, clocks_agree_);
    const oms::Halts& halts = world_.state().halts();
    const bool halted = halts.everything.halted || std::ranges::any_of(halts.accounts, &oms::HaltStatus::halted);
    if (halted && !troubled_) result_.breaches += "an ordinary week has a halt\n";
    if (!result_.breaches.empty()) return tell("the audit fails");
    if (halted && mend_at_ == WallTime::max() && !awaits_a_line(world_)) reconcile();
  }

  // As a risk admin would, from the clearing house's figures.
  void reconcile() {
    tell("reconciled");
    ++result_.reconciliations;
    for (const AccountId account : {kBuyer, kSeller}) {
      for (const std::string_view symbol : audited_symbols(world_)) {
        world_.command("position " + to_string(raw(account)) + ' ' + std::string(symbol) + ' ' +
                       to_string(world_.exchange.matcher().position(account, symbol)));
      }
      world_.command("resume account " + to_string(raw(account)));
    }
    world_.command("resume");
  }

  void tell(const std::string& what) {
    const Nanos since = world_.true_time() - january(1, {});
    result_.story += "day " + to_string(1 + since / 24h) + ", " + to_string(since % 24h / 1h) + ':' +
                     to_string(since % 1h / 1min) + ':' + to_string(since % 1min / 1s) + ' ' + what + '\n';
  }

  Dice dice_;
  bool troubled_;
  bool clocks_agree_ = false;
  WeekResult result_;
  World world_;
  WallTime mend_at_ = WallTime::max();
};

}  // namespace

WeekResult run_random_week(std::uint32_t seed, Week week) { return RandomWeek(seed, week).run(); }

}  // namespace ordergate::simulation
