// `limit` overrides one limit at one place until it is cleared.
#include "tests/gateway/simulation/live_scenario.hpp"

namespace ordergate::simulation {
namespace {

using testing::HasSubstr;

class LimitCommand : public LiveScenario {
 protected:
  // The max_order_qty that a reject gives.
  std::int64_t most_lots(std::uint32_t account, std::string_view symbol = kSymbol) {
    const client::Report& answer = place(of(account, buy(20'000)), symbol);
    EXPECT_EQ(answer.reject, RejectCode::MaxOrderQty);
    return answer.reject_limit;
  }
};

TEST_F(LimitCommand, Override_CountsAtOnce_UntilItIsCleared) {
  begin();
  place(buy(15));
  EXPECT_EQ(command("limit account=10 max_position=20"),
            "max_position of account 10 is now 20, until it is cleared; it was 1000000000");
  EXPECT_EQ(place(buy(6)).reject, RejectCode::MaxPosition);
  EXPECT_EQ(place(buy(5)).event, EventKind::Accepted);
  EXPECT_EQ(command("limit"), "place\tlimit\tvalue\tby\naccount 10\tmax_position\t20\tdemo\n1 override");
  EXPECT_THAT(command("limit account=10 max_position=clear"), HasSubstr("is now 1000000000"));
  EXPECT_EQ(place(buy(6)).event, EventKind::Accepted);
  EXPECT_EQ(command("limit"), "0 overrides");
  EXPECT_THAT(texts_of(journal::RecordType::LimitOverride), testing::ElementsAre("demo\t", "demo\t"));
}

TEST_F(LimitCommand, NarrowerPlace_ComesFirst_AndAnOverrideBeforeTheFile) {
  begin({.gateway = {"instruments.2.risk.max_order_qty=90", "accounts.0.instrument_risk.TXFA7.max_order_qty=80"}});
  command("limit max_order_qty=1");
  EXPECT_EQ(most_lots(11), 1);
  EXPECT_EQ(most_lots(11, "MXFA7"), 90);
  command("limit symbol=TXFA7 max_order_qty=2");
  EXPECT_EQ(most_lots(11), 2);
  EXPECT_EQ(most_lots(10), 80);
  command("limit account=10 max_order_qty=3");
  EXPECT_EQ(most_lots(10), 3);
  command("limit account=10 symbol=TXFA7 max_order_qty=4");
  EXPECT_EQ(most_lots(10), 4);
  EXPECT_EQ(most_lots(10, "MXFA7"), 3);
}

TEST_F(LimitCommand, Override_OutlastsAReloadARestartAndARoll_AndSoDoesItsClearing) {
  begin();
  command("limit account=10 symbol=TXFA7 max_order_qty=4");
  command("limit account=11 max_order_qty=5");
  command("limit user=demo max_messages_per_second=500");
  command("limit account=11 max_order_qty=clear");
  const std::string listed = command("limit");
  EXPECT_TRUE(listed.ends_with("2 overrides"));
  reload({"risk.max_order_qty=50"});
  EXPECT_EQ(most_lots(10), 4);
  kill_and_restart();
  EXPECT_EQ(most_lots(10), 4);
  roll();
  EXPECT_EQ(most_lots(10), 4);
  EXPECT_EQ(most_lots(11), 50);
  EXPECT_EQ(command("limit"), listed);
}

TEST_F(LimitCommand, WrongPlaceValueOrRole_IsRefused_AndNothingIsLogged) {
  begin({.gateway = {"users.1=" + user("bob", "roles: trader, accounts: [10]"),
                     "users.2=" + user("risk", "roles: risk_admin, accounts: [10]")}});
  for (const auto& [line, why] : {std::pair("limit symbol=TXFA7 max_margin=1", "can't be set for symbol TXFA7"),
                                  {"limit account=10 max_messages_per_second=1", "can't be set for account 10"},
                                  {"limit user=bob max_position=1", "can't be set for user bob"},
                                  {"limit user=bob account=10 max_position=1", "takes no account or symbol"},
                                  {"limit account=99 max_position=1", "not one of your accounts"},
                                  {"limit symbol=NONE max_position=1", "not among the instruments"},
                                  {"limit max_position=-1", "must be a whole number"},
                                  {"limit max_position=1 max_order_qty=1", "one limit at a time"},
                                  {"limit account=10", "usage: limit"},
                                  {"limit max_position=clear", "no such override"}}) {
    EXPECT_THAT(command(line), HasSubstr(why)) << line;
  }
  EXPECT_EQ(command_as(log_on("bob"), "limit account=10 max_position=1"), "limit needs the risk_admin role");
  EXPECT_THAT(command_as(log_on("risk"), "limit account=11 max_position=1"), HasSubstr("not one of your accounts"));
  EXPECT_TRUE(logged<journal::LimitOverride>().empty());

  command("limit account=11 max_position=1");
  EXPECT_EQ(command_as(log_on("bob"), "limit"), "0 overrides");
}

}  // namespace
}  // namespace ordergate::simulation
