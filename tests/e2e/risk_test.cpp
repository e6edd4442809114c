// Limits from the configuration file to the reject that a trader reads, and reloading them.
#include <gmock/gmock.h>

#include "tests/e2e/rig/trader.hpp"

namespace ordergate::test {
namespace {

using enum Side;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string why(const client::Report& answer) {
  return describe({answer.reject, answer.reject_limit, answer.reject_actual});
}

TEST(Risk, EachReject_NamesItsLimitAndBothNumbers_AndNeverReachesTheExchange) {
  Rig rig;
  rig.start({"risk={max_order_qty: 10, max_order_value: 1400000000, max_position: 12, price_collar_percent: 5}",
             "accounts.1.risk={max_open_orders: 1}", "accounts.2.risk={max_open_value: 200000000}",
             "instruments.2.restricted=true"});
  Trader trader(rig);
  const auto order = trader.ask(limit_order(Buy, 8));
  trader.ask(limit_order(Buy, 1, 8000, 11));
  auto off_tick = limit_order(Buy, 1);
  off_tick.terms.price = *Price::parse("8000.001");

  const std::vector<std::pair<client::NewOrder, std::string>> cases{
      {limit_order(Buy, 11), "Qty 11 is over max_order_qty 10"},
      {limit_order(Buy, 9), "order value 1440000000 is over max_order_value 1400000000"},
      {limit_order(Buy, 5), "worst-case position 13 is over max_position 12"},
      {limit_order(Buy, 1, 8401), "Pri 8401 is beyond 8400, the edge of price_collar_percent"},
      {limit_order(Buy, 1, 100'001), "Pri 100001 is beyond the instrument's price limit 100000"},
      {limit_order(Buy, 1, 8000, 11), "open order count 2 is over max_open_orders 1"},
      {limit_order(Buy, 2, 8000, 1'234'567), "open value 320000000 is over max_open_value 200000000"},
      {off_tick, "Pri 8000.001 does not fit"}};
  for (const auto& [refused, text] : cases) EXPECT_THAT(why(trader.ask(refused)), HasSubstr(text));
  EXPECT_EQ(trader.ask(limit_order(Buy, 1, 23'000), "MXFA7").reject, RejectCode::Restricted);
  const auto reprice = trader.ask(change_of(order, RequestKind::Reprice, 0, 7599));
  EXPECT_EQ(std::pair(reprice.reject, reprice.state), std::pair(RejectCode::PriceCollar, OrderState::Working));

  rig.exchange->stop();
  EXPECT_EQ(rig.ledger().size(), 2U);
}

TEST(Risk, MessageRate_StopsEverythingButCancels) {
  Rig rig;
  rig.start({add_user(1, "bob", "roles: trader, accounts: all, risk: {max_messages_per_second: 0}")});
  const auto order = Trader(rig).ask(limit_order(Buy, 5));
  Trader bob(rig, "bob");
  EXPECT_EQ(why(bob.ask(limit_order(Buy, 1))), "message 1 of this second is over max_messages_per_second 0");
  EXPECT_EQ(bob.ask(change_of(order, RequestKind::Reprice, 0, 8001)).reject, RejectCode::MaxMessageRate);
  EXPECT_EQ(bob.ask(change_of(order, RequestKind::Cancel)).state, OrderState::Cancelled);
}

TEST(Risk, OpeningPosition_CountsAgainstTheLimit_OnceHoweverOftenTheGatewayStarts) {
  const Sets sets{"accounts.0.positions={XJFL9: -3}", "accounts.0.instrument_risk={XJFL9: {max_position: 5}}"};
  Rig rig;
  rig.start(sets);
  rig.start_gateway(sets);
  Trader trader(rig);
  EXPECT_EQ(why(trader.ask(limit_order(Sell, 3))), "worst-case position 6 is over max_position 5");
  EXPECT_EQ(why(trader.ask(limit_order(Buy, 8))), "");
  EXPECT_THAT(trader.command("positions").rows, HasSubstr("\n10\tXJFL9\t-3\t8\t0\t5\t-3\n"));
}

class Reload : public testing::Test {
 protected:
  void SetUp() override {
    rig.gateway_config = rig.dir / "gateway.yaml";
    edit({});
    rig.start({add_user(1, "risk", "roles: risk_admin, accounts: all")});
  }

  // The shipped file with these replacements.
  void edit(const std::map<std::string, std::string>& replacements) const {
    std::string text = read_file(source_dir() / "config/gateway.yaml");
    for (const auto& [from, to] : replacements) text.replace(text.find(from), from.size(), to);
    write_file(rig.gateway_config, text);
  }

  Rig rig;
  const std::pair<std::string, std::string> tighter{"max_order_qty: 10000", "max_order_qty: 0050"};
};

TEST_F(Reload, TakesEffectAtOnce_LeavesOpenOrders_AndIsJournalledWithWho) {
  Trader trader(rig);
  const auto order = trader.ask(limit_order(Buy, 51));
  edit({tighter});
  EXPECT_THAT(Trader(rig, "risk").command("reload").text, HasSubstr("limits reloaded"));
  EXPECT_EQ(why(trader.ask(limit_order(Buy, 51))), "Qty 51 is over max_order_qty 50");
  EXPECT_THAT(trader.command("limits account=10 symbol=XJFL9").rows, HasSubstr("\n10\tXJFL9\t50\t"));
  EXPECT_EQ(trader.ask(change_of(order, RequestKind::Cancel)).removed_qty.lots, 51);

  rig.gateway->stop();
  const std::string dump = run({{program("oms-analyser"), "dump", rig.log_file()}}).output;
  EXPECT_THAT(split(dump, '\n'), testing::Contains(AllOf(HasSubstr("by=risk"), HasSubstr("risk.max_order_qty=50;"))));
}

TEST_F(Reload, WithAnyMistake_ChangesNothing) {
  Trader admin(rig);
  const std::vector<std::array<std::string, 3>> mistakes{
      {"max_position: 1000000000", "max_position: 1O0", "gateway.yaml:"},
      {"max_position: 1000000000", "max_position: .nan", "gateway.yaml:"},
      {"max_position: 1000000000", "max_positon: 5", "max_positon"},
      {"max_position: 1000000000", "max_order_qty: 7", "max_order_qty"},
      {"multiplier: 200,", "multiplier: 0,", "multiplier"},
      {"id: 1234567", "id: 11", "listed twice"}};
  for (const auto& [from, to, named] : mistakes) {
    edit({tighter, {from, to}});
    const auto reply = admin.command("reload");
    EXPECT_TRUE(reply.failed) << to;
    EXPECT_THAT(reply.text, AllOf(HasSubstr("nothing was reloaded"), HasSubstr(named)));
  }
  std::filesystem::remove(rig.gateway_config);
  EXPECT_TRUE(admin.command("reload").failed);
  EXPECT_EQ(why(admin.ask(limit_order(Buy, 51))), "");
  EXPECT_THAT(admin.command("limits").rows, Not(HasSubstr("XJFL9\t50\t")));
}

}  // namespace
}  // namespace ordergate::test
