// FIX sessions on the whole gateway: who may log on, what is sent again, and what outlasts a connection or a run.
#include "tests/gateway/simulation/fix_scenario.hpp"

namespace ordergate::simulation {
namespace {

class FixSessions : public FixScenario {
 protected:
  // All that a new connection hears before the gateway closes it.
  testing::AssertionResult is_refused(const std::string& comp_id, const std::string& first, test::Patterns patterns) {
    FixTrader& stranger = world().add_fix_trader(comp_id);
    world().connect(stranger, first);
    world().pass(1s);
    if (stranger.connected()) return testing::AssertionFailure() << "it is still connected";
    return hears(stranger, patterns);
  }

  // Each makes a report of about 300 bytes, and nothing else.
  void ask_for_reports(std::size_t count) {
    for (; count != 0; --count) {
      demo().post("H|11=" + std::string(48, 'x') + "|790=" + std::to_string(asked_++));
      if (count % 100 == 1) world().settle();
    }
  }

  void expect_each_report_once() {
    ASSERT_EQ(demo().delivered.size(), asked_);
    for (std::size_t i = 0; i < asked_; ++i) ASSERT_EQ(demo().delivered[i].number(790), i);
  }

 private:
  std::size_t asked_ = 0;
};

// Case 1S b
TEST_F(FixSessions, SecondConnectionOfASession_IsClosedAndTheFirstGoesOn) {
  begin();
  EXPECT_TRUE(is_refused("DEMO", kFixLogon, {}));
  EXPECT_TRUE(is_refused("DEMO", kFixLogon + "|141=Y", {"35=5|58=The session is logged on already"}));
  EXPECT_TRUE(gets("1|112=still there", {"35=0|34=2"}));
}

// Case 1S c
TEST_F(FixSessions, WrongIdentity_IsClosedWithoutAWordAndCostsTheSessionNothing) {
  begin();
  EXPECT_TRUE(is_refused("NOBODY", kFixLogon, {}));
  EXPECT_TRUE(is_refused("other", kFixLogon, {}));
  EXPECT_TRUE(is_refused("OTHER", "A|98=0|108=30", {}));
  EXPECT_TRUE(is_refused("OTHER", "A|98=0|108=30|554=Demo", {}));
  EXPECT_TRUE(is_refused("OTHER", kFixLogon + "|553=auditor", {}));
  FixTrader& other = world().add_fix_trader("OTHER");
  world().connect(other, kFixLogon + "|553=demo");
  EXPECT_TRUE(hears(other, {"35=A|34=1"}));
}

TEST_F(FixSessions, WrongPasswordWithAReset_IsToldNoMoreThanAStrangerAndResetsNothing) {
  begin();
  rest("a");
  hang_up(demo());
  for (const char* comp_id : {"DEMO", "NOBODY"}) {
    EXPECT_TRUE(is_refused(comp_id, "A|98=0|108=30|141=Y|554=x", {"35=5|58=Wrong CompID, user or password"}));
  }
  world().connect(demo());
  EXPECT_TRUE(hears({"35=A|34=3"}));
}

// Case 1S d
TEST_F(FixSessions, InvalidLogonWithTheRightPassword_GetsALogout) {
  begin();
  EXPECT_TRUE(is_refused("OTHER", "A|98=0|554=demo", {"35=5|58=Required tag missing: 108"}));
}

// Case 2S
TEST_F(FixSessions, FirstMessageThatIsNoLogon_IsClosedAndNotCarriedOut) {
  begin();
  EXPECT_TRUE(is_refused("OTHER", fix_order("a") + "|554=demo", {}));
  EXPECT_EQ(at_exchange(), 0U);
}

TEST_F(FixSessions, OrderRightBehindTheLogon_WaitsForThePasswordCheck) {
  begin();
  for (const std::string password : {"wrong", "demo"}) {
    FixTrader& other = world().add_fix_trader("OTHER");
    world().connect(other, "A|98=0|108=30|554=" + password);
    other.send(kAll);
    other.wire.write(test::client_message("OTHER", 2, world().wall(), fix_order("a")));
    world().pass(1s);
    EXPECT_EQ(at_exchange(), password == "demo" ? 1U : 0U);
  }
}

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

// Case 8
TEST_F(FixSessions, ResendRequest_GetsReportsAndRejectsAgainAndGapFillsForTheRest) {
  begin();
  rest("a");
  ASSERT_TRUE(gets("1|112=x", {"35=0"}));
  ASSERT_TRUE(gets("1|112=y", {"35=0"}));
  ASSERT_TRUE(gets("F|11=b", {"35=3"}));
  ASSERT_TRUE(gets("V|262=quotes", {"35=j"}));
  ASSERT_TRUE(gets("1|112=z", {"35=0|34=7"}));
  world().pass(1s);
  EXPECT_TRUE(gets("2|7=1|16=0", {"35=4|34=1|43=Y|123=Y|36=2", "35=8|34=2|43=Y|11=a", "35=4|34=3|36=5",
                                  "35=3|34=5|43=Y", "35=j|34=6|43=Y", "35=4|34=7|36=8"}));
  EXPECT_TRUE(gets("2|7=2|16=3", {"35=8|34=2", "35=4|34=3|36=4"}));
  EXPECT_TRUE(gets("2|7=6|16=999999", {"35=j|34=6", "35=4|34=7|36=8"}));
  EXPECT_TRUE(gets("2|7=50|16=0", {}));
  EXPECT_TRUE(gets("1|112=next", {"35=0|34=8|43="}));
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

// Case 16
TEST_F(FixSessions, FillsWhileLoggedOut_ShowAsAGapAndComeAsPossibleDuplicates) {
  begin();
  rest("a", 3);
  ASSERT_TRUE(gets("5", {"35=5|34=3"}));
  answer_to(sell(1));
  world().kill();
  restart();
  answer_to(sell(2));
  world().pass(5s);
  world().connect(demo());
  EXPECT_TRUE(hears({"35=A|34=6", "34=4|43=Y|150=F|32=1|39=1", "34=5|43=Y|150=F|32=2|39=2", "35=4|34=6|36=7"}));
  EXPECT_EQ(demo().delivered.back()[52], test::utc_timestamp(world().wall()));
  EXPECT_LT(demo().delivered.back()[122], demo().delivered.back()[52]);
}

TEST_F(FixSessions, NextExpectedMsgSeqNum_GetsWhatWasMissedWithoutARequest) {
  begin();
  rest("a", 3);
  ASSERT_TRUE(gets("5", {"35=5|34=3"}));
  answer_to(sell(1));
  demo().asks_for_gaps = false;
  world().connect(demo(), kFixLogon + "|789=4");
  EXPECT_TRUE(hears({"35=A|34=5", "34=4|43=Y|150=F|32=1", "35=4|34=5|36=6"}));
  ASSERT_TRUE(gets("5", {"35=5|34=6"}));
  world().connect(demo(), kFixLogon + "|789=7");
  EXPECT_TRUE(hears({"35=A|34=7"}));
}

TEST_F(FixSessions, NextExpectedMsgSeqNumBeyondOurs_IsRefusedAndUsesUpNoNumber) {
  begin();
  ASSERT_TRUE(gets("5", {"35=5|34=2"}));
  world().connect(demo(), kFixLogon + "|789=5");
  EXPECT_TRUE(hears({"35=5|34=1|58=NextExpectedMsgSeqNum too high, the gateway's next is 3 but received 5"}));
  demo().breaches.clear();  // that Logout has no number of its own
  world().connect(demo(), kFixLogon + "|789=4");
  EXPECT_TRUE(hears({"35=A|34=3", "35=2|34=4"}));
}

class FixClientThatMissedTheRoll : public FixSessions {
 protected:
  // An engine of the drop copy.
  FixTrader& engine_at(std::size_t next_seq) {
    FixTrader& engine = world().add_fix_trader("BACKOFFICE");
    engine.sent.resize(next_seq - 1, {"0", world().wall()});
    return engine;
  }

  void expect_it_kept_out_until_it_starts_at_one() {
    for (int i = 0; i < 40; ++i) rest(std::to_string(i));  // which takes our numbers past the engine's
    FixTrader& engine = engine_at(11);
    world().connect(engine, kFixLogon + "|789=32");
    world().settle();
    ASSERT_EQ(engine.news.size(), 1U);
    EXPECT_TRUE(engine.news[0][58].starts_with("Your sequence numbers are from an earlier trading day"));

    FixTrader& mended = world().add_fix_trader("BACKOFFICE");
    mended.post(kFixLogon);  // a first try that failed
    world().connect(mended);
    world().settle();
    EXPECT_EQ(mended.delivered.size(), 40U);
  }
};

TEST_F(FixClientThatMissedTheRoll, IsKnownByItsNextExpectedMsgSeqNum) {
  begin();
  FixTrader& engine = engine_at(9);
  world().connect(engine, kFixLogon + "|789=32");
  EXPECT_TRUE(hears(engine, {"35=5"}));
  expect_it_kept_out_until_it_starts_at_one();
}

TEST_F(FixClientThatMissedTheRoll, IsKnownByItsProtest) {
  begin();
  FixTrader& engine = engine_at(9);
  engine.reads = false;
  world().connect(engine);
  world().settle();
  engine.wire.write(test::client_message("BACKOFFICE", 10, world().wall(), "5|58=MsgSeqNum too low, expecting 32"));
  world().settle();
  expect_it_kept_out_until_it_starts_at_one();
}

TEST_F(FixClientThatMissedTheRoll, IsNotOneWhoseFirstLogonsFailed) {
  begin();
  FixTrader& engine = engine_at(9);
  world().connect(engine, kFixLogon + "|789=2");
  EXPECT_TRUE(hears(engine, {"35=A|34=1", "35=2|7=1"}));
  rest("a");
  EXPECT_EQ(engine.delivered.size(), 1U);
}

TEST_F(FixClientThatMissedTheRoll, IsNotOneThatLeavesBeforeItHasFilledItsGap) {
  begin();
  FixTrader& engine = engine_at(9);
  engine.reads = false;
  world().connect(engine);
  world().settle();
  engine.wire.write(test::client_message("BACKOFFICE", 10, world().wall(), "5|58=bye"));
  world().settle();
  FixTrader& again = engine_at(11);
  world().connect(again);
  world().settle();
  EXPECT_TRUE(again.logged_on());
}

// Case 19
TEST_F(FixSessions, PossResend_IsCarriedOutOnlyIfItsClOrdIdIsNew) {
  begin();
  const std::string order = fix_order("a").insert(1, "|97=Y");
  EXPECT_TRUE(gets(order, {"150=0|11=a"}));
  EXPECT_TRUE(gets(order, {"150=I|11=a|39=0|37=A0000"}));
  EXPECT_TRUE(gets("F|97=Y|11=b|41=a", {"150=4"}));
  EXPECT_TRUE(gets("F|97=Y|11=b|41=a", {}));
  EXPECT_EQ(at_exchange(), 2U);
}

// Case 20
TEST_F(FixSessions, GapOnBothSides_IsClosedOnBoth) {
  begin();
  rest("a");
  hang_up(demo());
  answer_to(sell());
  demo().post(fix_order("b"));
  world().connect(demo());
  world().settle();
  EXPECT_TRUE(test::say(demo().delivered, {"11=a|150=0", "11=a|150=F", "11=b|150=0"}));
  EXPECT_FALSE(demo().has_gap());
  EXPECT_EQ(at_exchange(), 3U);
}

// Case 20
TEST_F(FixSessions, ClientThatAsksBeforeItAnswers_IsAskedAgainAfterItsResend) {
  begin();
  rest("a");
  hang_up(demo());
  FixTrader& back = world().add_fix_trader("DEMO");
  back.sent.resize(3, {"0", world().wall()});
  back.reads = back.asks_for_gaps = false;
  world().connect(back);
  world().settle();
  back.wire.write(test::client_message("DEMO", 5, world().wall(), "2|7=1|16=0"));
  world().settle();
  back.reads = true;
  EXPECT_TRUE(hears(back, {"35=A|34=3", "35=2|34=4|7=3", "35=4|34=1", "35=8|34=2", "35=4|34=3|36=5", "35=2|34=5|7=3"}));
}

TEST_F(FixSessions, RequestsQueuedForMinutes_AreStaleExceptForCancels) {
  begin();
  rest("a", 5);
  rest("b");
  hang_up(demo());
  demo().post(fix_order("old"));
  demo().post("G|11=c|41=a|38=2");
  demo().post("F|11=d|41=b");
  world().pass(110s);
  demo().post(fix_order("recent"));
  world().pass(11s);
  world().connect(demo());
  EXPECT_TRUE(hears({"35=A", "35=2|7=4", "11=old|150=8|103=8|58=stale*", "35=9|11=c|39=0|58=stale*", "11=d|150=4",
                     "11=recent|150=0"}));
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

TEST_F(FixSessions, SlowClient_IsCutOffAndGetsTheRestAfterItsNextLogon) {
  begin();
  FixTrader& other = log_on("OTHER");
  demo().reads = false;
  ask_for_reports(5000);
  other.post(fix_order("a"));
  EXPECT_TRUE(hears(other, {"150=0"}));
  demo().reads = true;
  world().settle();
  ASSERT_FALSE(demo().connected());
  world().connect(demo());
  world().settle();
  expect_each_report_once();
}

TEST_F(FixSessions, MoreNewReportsDuringAResendThanCanWait_FollowItInOrder) {
  begin();
  ask_for_reports(1500);
  demo().news.clear();
  demo().reads = false;
  demo().post("2|7=1|16=0");
  ask_for_reports(1200);
  demo().reads = true;
  world().settle();
  EXPECT_TRUE(demo().connected());
  expect_each_report_once();
  ASSERT_EQ(demo().news.size(), 1 + 1500 + 1200U);
  for (std::size_t i = 0; i < demo().news.size(); ++i) ASSERT_EQ(demo().news[i].number(34), i + 1);
  EXPECT_EQ(demo().news[1501][43], "Y") << "the first that waited should have come from the log";
  EXPECT_EQ(demo().news.back()[43], "");
}

TEST_F(FixSessions, GapThatWeCannotAskForDuringALongResend_DoesNotEndTheSession) {
  begin();
  demo().reads = demo().asks_for_gaps = false;
  ask_for_reports(1500);
  hang_up(demo());
  demo().post(fix_order("queued"));
  world().connect(demo(), "A|98=0|108=5|554=demo|789=2");
  world().settle();
  for (int heartbeat = 0; heartbeat < 10; ++heartbeat) {
    demo().reads = true;
    demo().receive(1000);
    demo().reads = false;
    demo().post("0");
    world().pass(4s);
  }
  ASSERT_EQ(at_exchange(), 0U);
  demo().reads = true;
  world().pass(7s);
  EXPECT_TRUE(demo().connected());
  EXPECT_EQ(at_exchange(), 1U);
}

TEST_F(FixSessions, LogoutDuringAResend_LosesNoReport) {
  begin();
  demo().reads = false;
  ask_for_reports(1500);
  hang_up(demo());
  world().connect(demo());
  demo().reads = true;
  for (int turn = 0; turn < 100 && !demo().logged_on(); ++turn) {
    world().step_receiver();
    world().step_core();
    world().step_service();
    demo().send(kAll);
    demo().receive(kAll);
  }
  demo().post("5");
  world().settle();
  ASSERT_FALSE(demo().connected());
  ASSERT_TRUE(demo().has_gap());
  world().connect(demo());
  world().settle();
  expect_each_report_once();
}

TEST_F(FixSessions, ReorderedInTheConfiguration_EachKeepsItsNumbersAndOrders) {
  begin();
  FixTrader& other = log_on("OTHER");
  rest("a");
  rest("b");
  other.post(fix_order("x"));
  ASSERT_TRUE(hears(other, {"150=0"}));
  world().kill();
  std::ranges::reverse(world().config.fix.sessions);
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
  const auto all = world().config.fix.sessions;
  world().config.fix.sessions = {all[1], all[2]};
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
  world().config.fix.sessions = all;
  restart();
  world().connect(demo());
  EXPECT_TRUE(hears({"35=A|34=3"}));
  EXPECT_TRUE(gets("H|11=a", {"150=I|39=1|14=1|151=1|6=23000"}));
}

}  // namespace
}  // namespace ordergate::simulation
