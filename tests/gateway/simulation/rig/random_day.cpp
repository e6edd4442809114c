#include "tests/gateway/simulation/rig/random_day.hpp"

#include "tests/gateway/simulation/rig/audit.hpp"
#include "tests/gateway/simulation/rig/dice.hpp"
#include "tests/gateway/simulation/rig/fix_audit.hpp"
#include "tests/gateway/simulation/rig/follower.hpp"
#include "tests/gateway/simulation/rig/pair_mishaps.hpp"

namespace ordergate::simulation {
namespace {

using std::to_string;

constexpr int kRounds = 1200;
constexpr int kRoundsPerSpell = 30;
constexpr int kRoundsPerComparison = 10;
constexpr std::size_t kSmallRingBytes = std::size_t{128} << 10U;
// Each has kSymbol as a leg, and trades at about zero.
constexpr auto kCalendars = std::to_array<std::string_view>({"TXFA7/B7", "TXFL6/A7"});

Setup random_setup(Dice& dice) {
  Setup setup{.lines = 1 + dice.below(2), .traders = 1 + dice.below(2)};
  const std::string rules = "decimals: 0, tick: 1, limit_down: 20700, limit_up: 25300";
  setup.gateway.push_back("instruments.4={symbol: TXFL6, multiplier: 200, reference_price: 23000, " + rules + "}");
  setup.exchange.push_back("instruments.TXFL6={" + rules + "}");
  const auto maybe = [&](std::vector<std::string>& overrides, std::size_t odds, const std::string& key,
                         std::uint32_t least, std::uint32_t most) {
    if (dice.one_in(odds)) overrides.push_back(key + '=' + to_string(least + dice.below(most - least + 1)));
  };
  for (std::size_t line = 0; line < setup.lines; ++line) {
    maybe(setup.gateway, 4, "exchange.lines." + to_string(line) + ".ap_code", 6, 6);
    const std::string faults = "lines." + to_string(line) + ".faults.";
    maybe(setup.exchange, 1, faults + "seed", 1, 1000);
    maybe(setup.exchange, 3, faults + "flow_limit", 8, 40);
    maybe(setup.exchange, 4, faults + "jitter_us", 1, 30'000);
    maybe(setup.exchange, 8, faults + "stall_after", 5, 40);
    maybe(setup.exchange, 6, faults + "drop_after", 5, 60);
    maybe(setup.exchange, 6, faults + "restart_logon_after", 5, 60);
    maybe(setup.exchange, 6, faults + "withhold_percent", 1, 5);
    maybe(setup.exchange, 4, faults + "repeat_percent", 1, 20);
    maybe(setup.exchange, 2, faults + "skip_single_replay", 1, 1);
  }
  maybe(setup.gateway, 1, "queue.size", 5, 100);
  maybe(setup.gateway, 3, "queue.expiry_ms", 50, 1000);
  maybe(setup.gateway, 3, "journal.sync_ms", 0, 5000);
  if (dice.one_in(4)) setup.gateway.emplace_back("order_numbers.prefix=A00");  // leases of 120 numbers
  if (dice.one_in(6)) setup.gateway.emplace_back("users.0.cancel_on_disconnect=true");
  if (dice.one_in(4)) setup.ring_bytes = kSmallRingBytes;
  return setup;
}

class RandomDay {
 public:
  RandomDay(std::uint32_t seed, Fix fix, Nodes nodes)
      : dice_(seed),
        setup_(nodes == Nodes::Pair ? for_pair(random_setup(dice_)) : random_setup(dice_)),
        world_(fix == Fix::With ? with_fix(setup_) : setup_) {
    if (nodes == Nodes::Pair) pair_ = std::make_unique<Pair>(world_);
    if (fix == Fix::With) {
      for (const char* comp_id : {"DEMO", "BACKOFFICE"}) world_.add_fix_trader(comp_id);
    }
    for (const auto& overrides : {setup_.gateway, setup_.exchange}) {
      for (const std::string& each : overrides) story_ += each + '\n';
    }
  }

  DayResult run() {
    DayResult result;
    try {
      pair_ ? play_as_pair() : play_alone();
      std::deque<FixTrader>& by_fix = world_.fix_traders;
      result.breaches = by_fix.empty() ? audit(world_) : audit_with_fix(world_, by_fix.front(), by_fix.back());
      if (pair_) result.breaches += pair_->differences();
    } catch (const std::exception& error) {
      result.breaches = error.what();
    }
    for (const sim::LedgerRow& row : world_.exchange.ledger()) {
      const tmp::Request& request = row.request;
      story_ += to_string(row.time.time_since_epoch() % 1h / 1ms) + " ms, line " +
                to_string(request.header.session_id) + ": " + raw(request.exec_type) + ' ' +
                std::string(request.ord_no.view()) + " id " + to_string(request.ord_id) + " status " +
                to_string(row.status) + '\n';
    }
    if (pair_) {
      result.terms = pair_->etcd.pair().roles.term;
      if (!result.breaches.empty())
        story_ += "node a:\n" + pair_->a.operator_log() + "node b:\n" + pair_->b.operator_log();
    }
    result.story = story_;
    result.leg_fills = static_cast<std::size_t>(std::ranges::count_if(
        world_.exchange.trades(), [](const sim::TradeRow& row) { return row.instrument->symbol != kSymbol; }));
    result.requests_at_exchange = world_.exchange.ledger().size();
    return result;
  }

 private:
  enum Part : std::uint8_t { Core, Receiver, Recorder, Service, ToExchange, FromExchange, ToClient, FromClient, Parts };

  void play_alone() {
    world_.await_trading();
    for (int round = 0; round < kRounds; ++round) play(round);
  }

  void play_as_pair() {
    pair_->start();
    PairMishaps mishaps(world_, *pair_, dice_);
    for (int round = 0; round < 2 * kRounds; ++round) {
      if (const std::string news = mishaps.play(); !news.empty()) tell(news);
      play(round);
    }
    pair_->mend();
    world_.disk_works = true;
    world_.unreachable.assign(setup_.lines, false);
    world_.pass(5s);
    pair_->await_in_sync();
  }

  // Each part has its turns at random, so a fault can come between any two.
  void step_pair() {
    const std::uint32_t which = dice_.below(8);
    PairHost& host = which % 2 == 0 ? pair_->a : pair_->b;
    if (which < 4) host.step_node();
    if (which == 4 || which == 5) host.step_server();
    if (which == 6) pair_->etcd.step();
    pair_->carry_link(dice_.one_in(3) ? 1 + dice_.below(200) : kAll);
  }

  void play(int round) {
    if (round % kRoundsPerSpell == 0) begin_spell();
    if (world_.running() && dice_.one_in(pair_ ? 300 : 120)) have_mishap();
    if (!pair_ && !world_.running() && dice_.one_in(10)) {
      tell("start");
      world_.start();
    }
    world_.mend_wires();
    for (Trader& trader : world_.traders) {
      if (!trader.up() || !dice_.one_in(8)) continue;
      for (std::uint32_t burst = dice_.one_in(6) ? 8 : 1; burst != 0; --burst) trade(trader);
    }
    if (!world_.fix_traders.empty()) play_fix();
    for (int steps = 0; steps < 2 * Parts; ++steps) {
      if (const std::uint32_t part = dice_.below(Parts); part != starved_) step(static_cast<Part>(part));
      if (pair_) step_pair();
    }
    world_.move_clock(std::chrono::microseconds(dice_.below(dice_.one_in(50) ? 400'000 : 10'000)));
    if (!pair_ && world_.running() && round % kRoundsPerComparison == 0) compare_with_the_log();
  }

  void compare_with_the_log() {
    if (!follower_) follower_.emplace(world_);
    if (follower_->agrees()) return;
    tell("the digests differ");
    throw std::runtime_error("the log rebuilds another state than the live one");
  }

  void begin_spell() {
    starved_ = dice_.below(2 * Parts);
    world_.disk_works = starved_ != Recorder && world_.now() >= disk_stuck_until_;
    if (setup_.ring_bytes == kSmallRingBytes && dice_.one_in(12)) fill_the_log();
    world_.send_bytes = dice_.one_in(4) ? 1 + dice_.below(200) : kAll;
    if (dice_.one_in(4)) world_.unreachable.assign(setup_.lines, false);
  }

  void fill_the_log() {
    Trader& trader = world_.trader();
    if (!trader.up() || trader.session.in_flight() > 200) return;
    tell("the disk sticks");
    world_.disk_works = false;
    disk_stuck_until_ = world_.now() + 2s;
    for (std::uint32_t count = 250 + dice_.below(300); count != 0; --count) {
      trader.ask(client::Change{.kind = RequestKind::Cancel});  // of no order
    }
  }

  void step(Part part) {
    const std::size_t most = dice_.one_in(3) ? 1 + dice_.below(200) : kAll;
    if (part == Core) world_.step_core();
    if (part == Receiver) world_.step_receiver();
    if (part == Recorder) world_.step_recorder();
    if (part == Service) world_.step_service();
    for (ExchangeLink& link : world_.links) {
      if (part == ToExchange && !dice_.one_in(4)) world_.to_exchange(link, most);
      if (part == FromExchange && !dice_.one_in(4)) world_.from_exchange(link, most);
    }
    for (Trader& trader : world_.traders) {
      if (part == ToClient) trader.receive(most);
      if (part == FromClient) trader.send(most);
    }
    for (FixTrader& trader : world_.fix_traders) {
      if (part == ToClient) trader.receive(most);
      if (part == FromClient) trader.send(most);
    }
  }

  std::string_view any_symbol() { return dice_.one_in(3) ? kCalendars[dice_.below(kCalendars.size())] : kSymbol; }
  std::int32_t any_price_of(std::string_view symbol) {
    return (symbol == kSymbol ? 22'997 : -3) + static_cast<std::int32_t>(dice_.below(7));
  }

  void trade(Trader& trader) {
    const auto lots = static_cast<std::uint16_t>(1 + dice_.below(9));
    const std::string_view symbol = any_symbol();
    const std::int32_t price = any_price_of(symbol);
    if (dice_.one_in(150)) return command(trader);
    if (dice_.one_in(60)) return act_as_risk_admin(trader);
    if (trader.heard.empty() || dice_.one_in(2)) {
      client::NewOrder order = dice_.one_in(2) ? buy(lots, price - 1) : sell(lots, price + 1);
      if (dice_.one_in(6)) order.terms.time_in_force = dice_.one_in(2) ? TimeInForce::Ioc : TimeInForce::Fok;
      if (order.terms.time_in_force != TimeInForce::Rod && dice_.one_in(2)) {
        order.terms.price_type = dice_.one_in(2) ? PriceType::Market : PriceType::ProtectedMarket;
        order.terms.price = {};
      }
      trader.ask(order, symbol);
      return;
    }
    const std::size_t back = dice_.below(std::min<std::size_t>(trader.heard.size(), 12));
    constexpr std::array kKinds{RequestKind::Cancel, RequestKind::Reduce, RequestKind::Reprice, RequestKind::Query};
    client::Change change{.order_number = trader.heard[trader.heard.size() - 1 - back].second.order_number,
                          .kind = kKinds[dice_.below(kKinds.size())]};
    if (change.kind == RequestKind::Reduce) change.qty = dice_.one_in(3) ? lots : -1;
    if (change.kind == RequestKind::Reprice) {
      const Price now = trader.heard[trader.heard.size() - 1 - back].second.price;
      change.price = Price::from_scaled(any_price_of(now > Price::from_scaled(1000, 0) ? kSymbol : kCalendars[0]), 0);
    }
    trader.ask(change);
  }

  void play_fix() {
    for (FixTrader& each : world_.fix_traders) {
      if (world_.running() && !each.connected() && dice_.one_in(10)) world_.connect(each);
      if (!each.logged_on() || !dice_.one_in(100)) continue;
      const std::uint32_t which = dice_.below(4);
      tell(each.comp_id() + (which == 0 ? " logs out" : which == 1 ? " asks for a resend" : " is cut"));
      if (which == 0) each.post("5");
      if (which == 1) each.post("2|16=0|7=" + to_string(1 + dice_.below(100)));
      if (which > 1) each.wire.cut(dice_.below(400));
    }
    FixTrader& trader = world_.fix_traders.front();
    if (!dice_.one_in(trader.logged_on() ? 6 : 30)) return;
    for (std::uint32_t burst = dice_.one_in(6) ? 6 : 1; burst != 0; --burst) trader.post(fix_request(trader));
  }

  std::string fix_request(const FixTrader& trader) {
    const std::string id = "fix" + to_string(trader.sent.size());
    const int lots = 1 + static_cast<int>(dice_.below(9));
    const std::string_view symbol = any_symbol();
    const int price = any_price_of(symbol);
    if (dice_.one_in(60)) return "q|530=7|11=" + id;
    if (trader.delivered.empty() || dice_.one_in(2)) {
      constexpr std::array kTimesInForce{"0", "0", "0", "0", "3", "4"};
      const Side side = dice_.one_in(2) ? Side::Buy : Side::Sell;
      return fix_order(id, lots, side == Side::Buy ? price - 1 : price + 1, side, symbol) +
             "|59=" + kTimesInForce[dice_.below(kTimesInForce.size())];
    }
    const std::size_t back = dice_.below(std::min<std::size_t>(trader.delivered.size(), 6));
    const FixMessage& report = trader.delivered[trader.delivered.size() - 1 - back];
    const std::string order = report[11];
    const std::string chain = "|11=" + id + "|41=" + order;
    const std::array requests{'F' + chain, 'G' + chain + "|38=" + to_string((lots + 1) / 2),
                              'G' + chain + "|44=" + to_string(any_price_of(report[55])),
                              "H|11=" + order + "|790=" + id};
    return requests[dice_.below(requests.size())];
  }

  void command(Trader& trader) {
    const bool halted = world_.running() && world_.state().halts().everything.halted;
    const char* line = halted ? "resume" : dice_.one_in(3) ? "halt" : "cancel all";
    tell(line);
    trader.command(line);
  }

  // There is no `reload` among these, because its own thread would keep a seed from replaying.
  void act_as_risk_admin(Trader& trader) {
    const std::string recent(trader.heard.empty() ? "A0000" : trader.heard.back().second.order_number.view());
    const auto lines = std::to_array<std::string>(
        {"cancel " + recent, "cancel all account=10", "cancel all product=TXF", "cancel all account=11 symbol=TXFA7",
         "limit account=10 max_order_qty=6", "limit account=10 max_order_qty=clear", "halt symbol TXFA7",
         "close-only account 11", "cancel all symbol=TXFA7/B7", "cancel all symbol=TXFL6"});
    std::string line = lines[dice_.below(lines.size())];
    if (world_.running()) {
      const gateway::Stops& stops = world_.state().stops();
      if (stops.close_only_count() != 0) line = "resume account 11";
      if (stops.count(journal::Scope::Instrument) != 0) line = "resume symbol TXFA7";
    }
    tell(line);
    trader.command(line);
  }

  void have_mishap() {
    const std::uint32_t which = dice_.below(pair_ ? 7 : 12);  // a pair has its own ways to die
    if (which < 4) {
      const std::size_t line = dice_.below(setup_.lines);
      tell("cut line " + to_string(50 + line));
      for (ExchangeLink& link : world_.links) {
        if (link.line == line) link.wire.cut(dice_.below(400));
      }
      world_.unreachable[line] = which == 0;
    } else if (which < 7) {
      tell("cut a client");
      world_.traders[dice_.below(setup_.traders)].wire.cut(dice_.below(400));
    } else if (which < 9) {
      tell("kill at the next send");
      world_.death = which == 7 ? World::Death::BeforeSend : World::Death::AfterSend;
    } else if (which == 9 || (which == 10 && !has_power_cuts_)) {
      tell("kill");
      world_.kill();
    } else if (has_power_cuts_) {
      tell("power cut");
      follower_.reset();
      world_.cut_power(dice_.one_in(2) ? 0 : dice_.below(101));
      world_.unreachable[dice_.below(setup_.lines)] = dice_.one_in(3);
    } else {
      tell("stop");
      world_.stop();
    }
  }

  void tell(const std::string& what) {
    story_ += to_string(world_.now().time_since_epoch() % 1h / 1ms) + " ms: " + what + '\n';
  }

  Dice dice_;
  Setup setup_;
  World world_;
  std::unique_ptr<Pair> pair_;
  std::optional<Follower> follower_;
  bool has_power_cuts_ = dice_.one_in(3);  // most days have none, as less is promised after one
  std::uint32_t starved_ = Parts;
  Stamp disk_stuck_until_;
  std::string story_;
};

}  // namespace

DayResult run_random_day(std::uint32_t seed, Fix fix, Nodes nodes) { return RandomDay(seed, fix, nodes).run(); }

}  // namespace ordergate::simulation
