// The fixture for changes to a running gateway: an edited configuration, other users, and a restart or a roll. Each
// test ends by checking that the log rebuilds the live state.
#pragma once

#include "core/protocol/native/scram.hpp"
#include "tests/core/protocol/fix/expect.hpp"
#include "tests/gateway/simulation/rig/follower.hpp"
#include "tests/gateway/simulation/scenario.hpp"

namespace ordergate::simulation {

class LiveScenario : public Scenario {
 protected:
  // At 09:00. The gateway rolls at 09:02, while the exchange's run goes on.
  void begin(simulation::Setup setup = {}) {
    setup.gateway.insert(setup.gateway.end(), {"trading_day.roll=09:02", "clients.heartbeat_ms=3600000"});
    Scenario::begin(setup);
  }

  void TearDown() override {
    world().settle();
    EXPECT_TRUE(Follower(world()).agrees());
  }

  // The overrides stand for an edit of the configuration's file.
  void edit(const std::vector<std::string>& overrides) {
    std::ranges::copy(overrides, std::back_inserter(world().config.source.overrides));
  }
  // Returns what the answer says has changed, or all of a refusal.
  std::string reload(const std::vector<std::string>& overrides = {}) {
    edit(overrides);
    const std::string answer = command("reload");
    return answer.starts_with("limits reloaded") ? answer.substr(answer.find("; ") + 2) : answer;
  }
  void kill_and_restart() {
    world().kill();
    read_config_again();
    restart();
  }
  void roll() {
    const auto log = world().gateway().file().path();
    read_config_again();
    world().pass_until(world().gateway().day_end() + 5s);
    world().await_trading();
    EXPECT_NE(world().gateway().file().path(), log);
  }

  const client::Report& place(const client::NewOrder& order, std::string_view symbol = kSymbol) {
    return world().await_answer(world().trader().ask(order, symbol));
  }
  EventKind cancel(OrderNumber number) {
    return answer_to(client::Change{.order_number = number, .kind = RequestKind::Cancel}).event;
  }
  bool is_open(OrderNumber number) { return static_cast<bool>(order(number.view())->open); }
  void go_long(std::uint16_t lots) {
    place(buy(lots));
    EXPECT_EQ(world().trade_from_outside(Side::Sell, lots).lots, lots);
    world().settle();
  }
  static client::NewOrder of(std::uint32_t account, client::NewOrder order) {
    order.terms.account = AccountId{account};
    return order;
  }

  // An item of `users`, and one of `instruments`.
  static std::string user(const std::string& name, const std::string& keys, std::string_view password = "demo") {
    const auto verifier = native::Verifier::from_password(password, name + " salted for " + std::string(password));
    return "{name: " + name + ", verifier: '" + to_string(verifier) + "', " + keys + '}';
  }
  static std::string instrument(const std::string& symbol, const std::string& keys = "") {
    return "{symbol: " + symbol +
           ", decimals: 0, tick: 1, multiplier: 200, reference_price: 23000, limit_down: 20700, limit_up: 25300, " +
           keys + '}';
  }

  // A native client that connects once, and that only serve() moves.
  Trader& log_on(const std::string& name, const std::string& password = "demo") {
    guests_now_ = world().now();
    Trader& guest = guests_.emplace_back(name, guests_now_, name, password);
    world().gateway().receiver().admit({guest.connect(), {"127.0.0.1", 1}});
    world().await("a verdict", [&] {
      serve(guest);
      return guest.up() || !guest.session.has_connection();
    });
    return guest;
  }
  void serve(Trader& guest) {
    guests_now_ = world().now();
    do {
      world().settle();
    } while (guest.send(kAll) + guest.receive(kAll) != 0);
  }
  const client::Report& place_as(Trader& guest, const client::NewOrder& order) {
    const Asked& asked = guest.ask(order);
    serve(guest);
    return asked.answer();
  }
  std::string command_as(Trader& guest, std::string_view line) {
    guest.command(line);
    serve(guest);
    return std::exchange(guest.rows, {}) + std::exchange(guest.commands_done, {}).at(0);
  }

  FixTrader& log_on_by_fix(const std::string& comp_id, const std::string& password = "demo") {
    FixTrader& trader = world().add_fix_trader(comp_id);
    world().connect(trader, "A|98=0|108=30|141=Y|554=" + password);
    world().await("a verdict", [&] { return trader.logged_on() || !trader.connected(); });
    trader.news.clear();
    return trader;
  }
  testing::AssertionResult hears(FixTrader& trader, test::Patterns patterns) {
    world().settle();
    return test::say(std::exchange(trader.news, {}), patterns);
  }

  // The texts of the log's records of one kind.
  std::vector<std::string> texts_of(journal::RecordType type) {
    std::vector<std::string> texts;
    world().read_log([&](const journal::Record& record) {
      if (record.type == type) texts.emplace_back(record.text);
    });
    return texts;
  }

 private:
  // A running gateway has its own copy of this part.
  void read_config_again() { world().config.trading = read_config(world().config.source, world().wall()).trading; }

  Stamp guests_now_;
  std::deque<Trader> guests_;
};

}  // namespace ordergate::simulation
