// A close, a roll and a stop with the real programs and the real clock, and lines as the exchange wants them dialled.
#include <gmock/gmock.h>

#include "core/platform/clock.hpp"
#include "tests/e2e/rig/scraper.hpp"
#include "tests/e2e/rig/trader.hpp"

namespace ordergate::test {
namespace {

using namespace std::chrono_literals;
using enum Side;
using testing::HasSubstr;

// Early enough to wait for, late enough for a slow machine to trade first.
WallTime soon() { return wall_now() + 10s; }

// A copy of the shipped configuration, which the test can edit.
class EditedConfig {
 public:
  explicit EditedConfig(Rig& rig) : text_(read_file(rig.gateway_config)), path_(rig.dir / "gateway.yaml") {
    write_file(rig.gateway_config = path_, text_);
  }

  void replace(const std::string& old_text, const std::string& new_text) {
    write_file(path_, text_.replace(text_.find(old_text), old_text.size(), new_text));
  }

 private:
  std::string text_;
  std::filesystem::path path_;
};

void await_the_roll(Rig& rig, Trader& trader) {
  rig.gateway->await("ready: ", 2);
  trader.poll_until([&] { return trader.link_news.size() >= 3 && trader.client().link() == client::Link::Up; });
}

TEST(Week, Close_ExpiresTheOrdersWithOneCancel_AndRefusesNewOnes) {
  const std::string hours = "products.XJF.hours.day=" + time_of_day(wall_now() - 1h) + '-' + time_of_day(soon());
  Rig rig;
  rig.start({hours}, {hours});
  Trader trader(rig);
  for (int i = 0; i < 20; ++i) ASSERT_EQ(trader.ask(limit_order(Buy, 1)).state, OrderState::Working);
  trader.ask(limit_order(Buy, 1, 23000), "TXFA7");

  trader.poll_until([&] { return std::ranges::count(trader.heard, EventKind::Expired, &client::Report::event) == 20; });
  EXPECT_EQ(trader.ask(limit_order(Buy, 1)).reject, RejectCode::MarketClosed);
  EXPECT_EQ(trader.command("orders state=open").text, "1 order");
  rig.exchange->stop();
  EXPECT_EQ(rig.ledger().size(), 22U);
}

TEST(Week, RollBeforeTheExchanges_KeepsThePositionTheOrderAndTheHalt) {
  Rig rig;
  rig.start({roll_at(soon()), "accounts.0.positions.XJFL9=100"});
  Trader trader(rig);
  const auto resting = trader.ask(limit_order(Buy, 10));
  trader.ask(limit_order(Sell, 7, 8000, 11));
  trader.command("halt account 11");
  const auto first_day = rig.log_file();

  await_the_roll(rig, trader);
  EXPECT_GT(rig.log_file(), first_day);
  EXPECT_THAT(trader.command("positions").rows, HasSubstr("10\tXJFL9\t107\t3\t0"));
  EXPECT_THAT(trader.command("orders").rows, HasSubstr("A0000\t1\tpartly-filled\t10\tdemo\t"));
  EXPECT_EQ(trader.ask(limit_order(Sell, 1, 8000, 11)).reject, RejectCode::Halted);
  EXPECT_EQ(trader.ask(limit_order(Buy, 1)).order_number.view(), "A0002");
  EXPECT_EQ(
      trader.ask(client::Change{.order_number = resting.order_number, .kind = RequestKind::Cancel}).removed_qty.lots,
      3);
  EXPECT_EQ(rig.gateway->stop(), 0);
  EXPECT_EQ(rig.requests().size(), 3U) << "a carried order is no request";
}

TEST(Week, RollWithTheExchanges_ExpiresTheOrder_AndHaltsNothing) {
  const std::string roll = roll_at(soon());
  Rig rig;
  rig.start({roll, "exchange.on_reset=stop"}, {roll});
  Trader trader(rig);
  trader.ask(limit_order(Buy, 10));
  trader.ask(limit_order(Sell, 7, 8000, 11));

  await_the_roll(rig, trader);
  EXPECT_THAT(trader.command("positions").rows, HasSubstr("10\tXJFL9\t7\t0\t0"));
  EXPECT_EQ(trader.ask(limit_order(Buy, 1)).state, OrderState::Working);
}

TEST(Week, NewDay_ReadsTheFilesAgain) {
  Rig rig;
  EditedConfig config(rig);
  rig.start({roll_at(soon())});
  Trader trader(rig);
  config.replace("max_order_qty: 10000", "max_order_qty: 5");
  config.replace("id: 1234567", "id: 12");

  await_the_roll(rig, trader);
  EXPECT_EQ(trader.ask(limit_order(Buy, 5000)).reject, RejectCode::MaxOrderQty);
  EXPECT_EQ(trader.ask(limit_order(Buy, 5, 8000, 12)).state, OrderState::Working);
}

TEST(Week, NewDayWithBrokenFiles_KeepsWhatWasReloaded) {
  Rig rig;
  EditedConfig config(rig);
  rig.start({roll_at(soon())});
  Trader trader(rig);
  config.replace("max_order_qty: 10000", "max_order_qty: 5");
  ASSERT_FALSE(trader.command("reload").failed);
  config.replace("max_order_qty: 5", "max_order_qty: 1O0");

  await_the_roll(rig, trader);
  EXPECT_THAT(rig.gateway->errors(), HasSubstr("keeps the configuration that was in force: "));
  EXPECT_EQ(trader.ask(limit_order(Buy, 6)).reject, RejectCode::MaxOrderQty);
}

TEST(Week, Stop_FirstCancelsTheOrdersOfWhoeverWantsThatOnADisconnection) {
  Rig rig;
  rig.start({add_user(1, "bob", "roles: trader, accounts: all, cancel_on_disconnect: true")}, {"faults.flow_limit=10"});
  Trader stays(rig);
  stays.ask(limit_order(Buy, 1));
  Trader bob(rig, "bob");
  for (int i = 0; i < 35; ++i) bob.ask(limit_order(Buy, 1));
  EXPECT_EQ(rig.gateway->stop(), 0);
  rig.exchange->stop();
  EXPECT_EQ(std::ranges::count_if(rig.ledger(), [](const auto& row) { return row.at("exec_type") == "4"; }), 35);
}

TEST(LineAddress, Bound_SurvivesRedialsAndKills) {
  const std::string source = "127.0.0.1:" + std::to_string(free_port());
  const Sets bound{"exchange.lines.0.bind=" + source};
  Rig rig;
  rig.start(bound, {"lines.0.source=" + source});
  for (int round = 0; round < 3; ++round) {
    Trader trader(rig);
    trader.command("line stop 279/50");
    trader.command("line start 279/50");
    trader.await_command("status", "\tup\t");
    EXPECT_EQ(trader.ask(limit_order(Buy, 1)).state, OrderState::Working);
    EXPECT_THAT(rig.gateway->errors(), testing::Not(HasSubstr("cannot")));
    rig.start_gateway(bound);
  }
  rig.launch_gateway();
  rig.gateway->await("the connection ended");
}

TEST(LineAddress, NameThatFails_StopsNeitherAStartNorAReload) {
  Rig rig;
  // The resolver refuses a name with an empty label by itself, without asking any server.
  rig.start({"exchange.lines.0.address=['no..such:1', 'localhost:" + std::to_string(rig.exchange_port) + "']"});
  Trader trader(rig);
  EXPECT_THAT(rig.gateway->errors(), HasSubstr("cannot resolve no..such"));
  EXPECT_FALSE(trader.command("reload").failed);
  EXPECT_THAT(trader.command("status").rows, HasSubstr("279/50\tlocalhost:"));
}

TEST(LinePassword, Changed_NeedsNoRestart) {
  for (const std::string command : {"reload", "line start 279/50"}) {
    Rig rig;
    EditedConfig config(rig);
    rig.start_exchange({"lines.0.password=1234"});
    rig.launch_gateway();
    rig.gateway->await("wrong password");
    config.replace("password: 9999", "password: 1234");
    EXPECT_FALSE(Trader(rig).command(command).failed);
    rig.gateway->await("ready: ");
  }
}

TEST(LineName, SameIdsInTwoSystems_GiveTwoNamesEverywhere) {
  const std::string address = "127.0.0.1:" + std::to_string(free_port());
  const std::string line = "', fcm_id: 279, session_id: 50, password: 9999, market: options}";
  Rig rig;
  const Scraper scraper;
  rig.start({scraper.set(), "exchange.lines.1={address: '" + address + line}, {"lines.1={listen: '" + address + line});
  for (const std::string system : {"futures-day", "options-day"}) {
    const std::string name = "279/50/" + system;
    rig.gateway->await("line " + name + " is up");
    EXPECT_THAT(Trader(rig).command("status").rows, HasSubstr(name + '\t'));
    const std::string labels = std::string("line=\"").append(name).append(R"(",state="up",system=")").append(system);
    EXPECT_THAT(scraper.text(), HasSubstr(labels + "\"} 1"));
  }
}

}  // namespace
}  // namespace ordergate::test
