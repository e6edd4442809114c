// FIX sessions on the whole gateway: what either side sends again.
#include "tests/gateway/simulation/fix_scenario.hpp"

namespace ordergate::simulation {
namespace {

class FixResends : public FixScenario {
 protected:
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

// Case 8
TEST_F(FixResends, ResendRequest_GetsReportsAndRejectsAgainAndGapFillsForTheRest) {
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

// Case 16
TEST_F(FixResends, FillsWhileLoggedOut_ShowAsAGapAndComeAsPossibleDuplicates) {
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

TEST_F(FixResends, NextExpectedMsgSeqNum_GetsWhatWasMissedWithoutARequest) {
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

// Case 19
TEST_F(FixResends, PossResend_IsCarriedOutOnlyIfItsClOrdIdIsNew) {
  begin();
  const std::string order = fix_order("a").insert(1, "|97=Y");
  EXPECT_TRUE(gets(order, {"150=0|11=a"}));
  EXPECT_TRUE(gets(order, {"150=I|11=a|39=0|37=A0000"}));
  EXPECT_TRUE(gets("F|97=Y|11=b|41=a", {"150=4"}));
  EXPECT_TRUE(gets("F|97=Y|11=b|41=a", {}));
  EXPECT_EQ(at_exchange(), 2U);
}

// Case 20
TEST_F(FixResends, GapOnBothSides_IsClosedOnBoth) {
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
TEST_F(FixResends, ClientThatAsksBeforeItAnswers_IsAskedAgainAfterItsResend) {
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

TEST_F(FixResends, RequestsQueuedForMinutes_AreStaleExceptForCancels) {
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

TEST_F(FixResends, SlowClient_IsCutOffAndGetsTheRestAfterItsNextLogon) {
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

TEST_F(FixResends, MoreNewReportsDuringAResendThanCanWait_FollowItInOrder) {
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

TEST_F(FixResends, GapThatWeCannotAskForDuringALongResend_DoesNotEndTheSession) {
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

// Under the address sanitizer, it also shows that the page uses nothing of the connection.
TEST_F(FixResends, ConnectionEndsWhileItsPageWaitsForTheServiceThread_TheNextIsServed) {
  begin();
  rest("a");
  const auto run_all_but_the_service_thread = [&] {
    for (int turn = 0; turn < 10; ++turn) {
      world().step_receiver();
      world().step_core();
      world().step_recorder();
      world().move_clock(100ms);
    }
  };
  demo().post("2|7=2|16=2");
  demo().send(kAll);
  run_all_but_the_service_thread();
  demo().wire.cut();
  run_all_but_the_service_thread();
  EXPECT_TRUE(hears({}));
  world().connect(demo());
  ASSERT_TRUE(hears({"35=A"}));
  EXPECT_TRUE(gets("2|7=2|16=2", {"56=DEMO|34=2|43=Y|11=a"}));
}

TEST_F(FixResends, LogoutDuringAResend_LosesNoReport) {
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

}  // namespace
}  // namespace ordergate::simulation
