// FIX sessions on the whole gateway: who may log on.
#include "tests/gateway/simulation/fix_scenario.hpp"

namespace ordergate::simulation {
namespace {

class FixLogons : public FixScenario {};

// Case 1S b
TEST_F(FixLogons, SecondConnectionOfASession_IsClosedAndTheFirstGoesOn) {
  begin();
  EXPECT_TRUE(is_refused("DEMO", kFixLogon, {}));
  EXPECT_TRUE(is_refused("DEMO", kFixLogon + "|141=Y", {"35=5|58=The session is logged on already"}));
  EXPECT_TRUE(gets("1|112=still there", {"35=0|34=2"}));
}

// Case 1S c
TEST_F(FixLogons, WrongIdentity_IsClosedWithoutAWordAndCostsTheSessionNothing) {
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

TEST_F(FixLogons, WrongPasswordWithAReset_IsToldNoMoreThanAStrangerAndResetsNothing) {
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
TEST_F(FixLogons, InvalidLogonWithTheRightPassword_GetsALogout) {
  begin();
  EXPECT_TRUE(is_refused("OTHER", "A|98=0|554=demo", {"35=5|58=Required tag missing: 108"}));
}

// Case 2S
TEST_F(FixLogons, FirstMessageThatIsNoLogon_IsClosedAndNotCarriedOut) {
  begin();
  EXPECT_TRUE(is_refused("OTHER", fix_order("a") + "|554=demo", {}));
  EXPECT_EQ(at_exchange(), 0U);
}

TEST_F(FixLogons, OrderRightBehindTheLogon_WaitsForThePasswordCheck) {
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

TEST_F(FixLogons, NextExpectedMsgSeqNumBeyondOurs_IsRefusedAndUsesUpNoNumber) {
  begin();
  ASSERT_TRUE(gets("5", {"35=5|34=2"}));
  world().connect(demo(), kFixLogon + "|789=5");
  EXPECT_TRUE(hears({"35=5|34=1|58=NextExpectedMsgSeqNum 5 too high; ours is 3"}));
  demo().breaches.clear();  // that Logout has no number of its own
  world().connect(demo(), kFixLogon + "|789=4");
  EXPECT_TRUE(hears({"35=A|34=3", "35=2|34=4"}));
}

class FixClientThatMissedTheRoll : public FixScenario {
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
    EXPECT_TRUE(engine.news[0][58].starts_with("Your sequence numbers are from an earlier day"));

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

}  // namespace
}  // namespace ordergate::simulation
