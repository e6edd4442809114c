// FIX sessions on the whole gateway: what outlasts a connection or a run.
#include "tests/gateway/simulation/fix_scenario.hpp"

namespace ordergate::simulation {
namespace {

class FixSessions : public FixScenario {};

// Case 4a, 6
TEST_F(FixSessions, ClientThatFallsSilent_IsLoggedOutAndMayComeBack) {
  begin();
  demo().reads = false;
  world().pass(73s);
  demo().reads = true;
  EXPECT_TRUE(hears({"35=0", "35=1", "35=0", "35=5|58=No answer to a TestRequest"}));
  world().connect(demo());
  world().settle();
  EXPECT_TRUE(demo().logged_on());
}

// Case 9
TEST_F(FixSessions, Reset_ForgetsTheMessagesButNotTheOrdersEvenAfterAKill) {
  begin();
  rest("a");
  rest("b");
  hang_up(demo());
  world().connect(demo(), kFixLogon + "|141=Y");
  EXPECT_TRUE(hears({"35=A|34=1|141=Y"}));
  EXPECT_TRUE(gets(fix_order("a"), {"34=2|150=8|103=6"}));
  world().kill();
  restart();
  world().connect(demo());
  EXPECT_TRUE(hears({"35=A|34=3"}));
  EXPECT_TRUE(gets("2|7=1|16=0", {"35=4|36=2", "34=2|103=6", "35=4|34=3|36=4"}));
  EXPECT_TRUE(gets("F|11=c|41=b", {"150=4|41=b"}));
}

// Case 12
TEST_F(FixSessions, Stop_SendsALogoutAndTheNumbersGoOnAfterIt) {
  begin();
  world().stop();
  EXPECT_TRUE(hears({"35=5|34=2|58=The gateway is stopping"}));
  EXPECT_FALSE(demo().connected());
  restart();
  world().connect(demo());
  EXPECT_TRUE(hears({"35=A|34=3"}));
}

// Case 13b
TEST_F(FixSessions, Logout_IsConfirmedAndLeavesNoGapEvenAfterAKill) {
  begin();
  ASSERT_TRUE(gets("0", {}));
  EXPECT_TRUE(gets("5", {"35=5"}));
  EXPECT_FALSE(demo().connected());
  world().kill();
  restart();
  world().connect(demo());
  EXPECT_TRUE(hears({"35=A|34=3"}));
}

TEST_F(FixSessions, KilledAroundTheSend_TheOrderIsAnsweredOnceAndTruly) {
  begin();
  for (const auto& [death, id, answer] : {std::tuple(World::Death::BeforeSend, "a", "11=a|150=8|58=never_arrived*"),
                                          {World::Death::AfterSend, "b", "11=b|150=0"}}) {
    world().death = death;
    ASSERT_TRUE(gets(fix_order(id), {}));
    restart();
    world().connect(demo());
    world().settle();
    demo().news.clear();
    EXPECT_TRUE(test::say(std::exchange(demo().delivered, {}), {"150=A|58=in doubt*", answer}));
  }
}

TEST_F(FixSessions, ReorderedInTheConfiguration_EachKeepsItsNumbersAndOrders) {
  begin();
  FixTrader& other = log_on("OTHER");
  rest("a");
  rest("b");
  other.post(fix_order("x"));
  ASSERT_TRUE(hears(other, {"150=0"}));
  world().kill();
  world().edit_reference([](gateway::ReferenceData& data) { std::ranges::reverse(data.fix_sessions); });
  restart();
  world().connect(demo());
  world().connect(other);
  EXPECT_TRUE(hears({"35=A|34=4"}));
  EXPECT_TRUE(hears(other, {"35=A|34=3"}));
  EXPECT_TRUE(gets("F|11=c|41=x", {"35=9|102=1"}));
  EXPECT_TRUE(gets("q|11=d|530=7", {"35=r", "150=4|11=a", "150=4|11=b"}));
  answer_to(sell());
  EXPECT_TRUE(hears(other, {"150=F|11=x"}));
}

TEST_F(FixSessions, RemovedFromTheConfiguration_ItsOrdersLiveOnAndGoToNoOtherSession) {
  begin();
  FixTrader& other = log_on("OTHER");
  FixTrader& copy = log_on("BACKOFFICE");
  rest("a", 2);
  other.post(fix_order("x", 1, 22'000));
  ASSERT_TRUE(hears(other, {"150=0"}));
  ASSERT_TRUE(hears(copy, {"11=a", "11=x"}));
  world().kill();
  const auto all = world().config.trading.reference;
  world().edit_reference([](gateway::ReferenceData& data) { data.fix_sessions.erase(data.fix_sessions.begin()); });
  restart();
  EXPECT_TRUE(is_refused("DEMO", kFixLogon, {}));
  world().connect(other);
  world().connect(copy);
  world().settle();
  answer_to(sell());
  other.post("F|11=y|41=x");
  EXPECT_TRUE(hears(other, {"35=A", "150=4|11=y|41=x"}));
  EXPECT_TRUE(std::ranges::any_of(copy.news, [](const FixMessage& each) { return each.says("11=a|150=F"); }));

  world().kill();
  world().config.trading.reference = all;
  restart();
  world().connect(demo());
  EXPECT_TRUE(hears({"35=A|34=4", "34=3|43=Y|150=F", "35=4"})) << "its fill was kept for it";
  EXPECT_TRUE(gets("H|11=a", {"150=I|39=1|14=1|151=1|6=23000"}));
}

}  // namespace
}  // namespace ordergate::simulation
