// What the exchange demands of a line: its addresses, its logon, and never earning a lock.
#include <gmock/gmock.h>

#include "tests/gateway/simulation/scenario.hpp"

namespace ordergate::simulation {
namespace {

using gateway::LinePhase;
using testing::HasSubstr;

class LineRules : public Scenario {
 protected:
  void TearDown() override {
    EXPECT_FALSE(world().exchange.locked(0));
    Scenario::TearDown();
  }

  LinePhase phase() { return world().line().phase.get(); }
  const journal::LineStanding& standing() { return world().state().lines().standing(0); }
  void kill_and_start() {
    world().kill();
    world().start();
    world().pass(1s);
  }
};

TEST_F(LineRules, LogonRefusedWith205_IsTriedOnceMoreAfterTheTimeOut_EvenAcrossRestarts) {
  create({.exchange = {"faults.refuse_logon=205"}});
  skip_audit();
  world().pass(10s);
  kill_and_start();
  world().pass(23s);
  EXPECT_EQ(world().dials, 1U);
  world().pass(5s);
  EXPECT_EQ(world().dials, 2U);
  EXPECT_THAT(world().operator_log(), HasSubstr("stopped short of the exchange's lock for refused logons"));

  kill_and_start();
  world().pass_until(january(5, 12h));
  EXPECT_EQ(world().dials, 2U);
  EXPECT_THAT(command("status"), HasSubstr("279/50\t2 of 3\t0 of 10\t2 of 100\tnear a lock"));
  command("line start 279/50");
  world().pass(1s);
  EXPECT_EQ(world().dials, 3U);
}

TEST_F(LineRules, WrongPassword_GetsOneTryAStart_AndNeverAThird) {
  create({.gateway = {"exchange.lines.0.password=1234"}});
  skip_audit();
  for (int starts = 0; starts < 5; ++starts) {
    world().pass(1min);
    kill_and_start();
  }
  EXPECT_EQ(world().dials, 2U);
}

TEST_F(LineRules, GoodLogon_ClearsTheRefusals) {
  create({.gateway = {"exchange.lines.0.password=1234"}});
  world().pass(1s);
  ASSERT_EQ(standing().refused_logons, 1);
  world().config.lines[0].credentials.password = 9999;
  kill_and_start();
  EXPECT_EQ(phase(), LinePhase::Up);
  EXPECT_EQ(standing().refused_logons, 0);
}

TEST_F(LineRules, WrongSystemType_SpendsNoLogon_AndCanBeCorrected) {
  create({.gateway = {"exchange.lines.0.market=options"}});
  world().pass(1min);
  EXPECT_EQ(phase(), LinePhase::Stopped);
  EXPECT_EQ(standing().refused_logons, 0);
  EXPECT_THAT(world().operator_log(), HasSubstr("the host has SystemType 20, but options-day is 10"));
  EXPECT_THAT(world().exchange.notices(), testing::Not(testing::Contains(HasSubstr("206"))));
  world().config.lines = gateway::read_config({test::source_dir() / "config/gateway.yaml"}).lines;
  kill_and_start();
  EXPECT_EQ(phase(), LinePhase::Up);
}

TEST_F(LineRules, DropsAndKills_RaiseAnAlarm_AndStopTheLineShortOfTheLock) {
  begin();
  skip_audit();
  for (int drops = 1; drops <= 120; ++drops) {
    drops % 10 == 0 ? kill_and_start() : world().cut_lines();
    world().pass(1s);
    ASSERT_EQ(phase(), drops < 95 ? LinePhase::Up : LinePhase::Stopped) << drops;
    ASSERT_EQ(world().operator_log().find("disconnections so far") != std::string::npos, drops >= 34) << drops;
  }
  command("line start 279/50");
  world().pass(1s);
  EXPECT_EQ(phase(), LinePhase::Up);
  EXPECT_EQ(standing().disconnections, 0);
}

TEST_F(LineRules, NewRun_StartsTheCountsAgain_WithOrWithoutReports) {
  begin({.gateway = {"clients.heartbeat_ms=3600000"}});
  skip_audit();
  for (const int day : {5, 6}) {
    if (day == 6) answer_to(buy());
    for (int drops = 0; drops < 60; ++drops) {
      world().cut_lines();
      world().pass(1s);
    }
    world().pass_until(january(day, 9h));
    EXPECT_EQ(std::pair(phase(), standing().disconnections), std::pair(LinePhase::Up, std::uint16_t{0}));
  }
}

TEST_F(LineRules, FlowExcesses_StopTheLineShortOfTheLock) {
  begin();
  skip_audit();
  for (int excesses = 1; excesses <= 9; ++excesses) {
    ASSERT_EQ(phase(), LinePhase::Up);
    std::array<char, tmp::kMaxLinkBytes> frame{};
    world().links.front().wire.write(
        {frame.data(), tmp::encode(frame, tmp::L10{{.status_code = tmp::status::kFlowExceeded}})});
    world().pass(5s);
  }
  EXPECT_EQ(phase(), LinePhase::Stopped);
  EXPECT_EQ(standing().flow_excesses, 9);
}

TEST_F(LineRules, Restart_LeavesTheExchangeAMoment_AndIsThenBack) {
  begin();
  world().kill();
  world().start();
  world().pass(50ms);
  EXPECT_EQ(world().dials, 1U);
  world().pass(300ms);
  EXPECT_EQ(phase(), LinePhase::Up);
}

TEST_F(LineRules, StoppedByAnOperator_StaysSoAcrossARestart_AndItsFillsComeWhenItIsStarted) {
  begin();
  answer_to(buy(3));
  command("line stop 279/50");
  world().trade_from_outside(Side::Sell, 2);
  kill_and_start();
  EXPECT_EQ(phase(), LinePhase::Stopped);
  EXPECT_EQ(answer_to(buy()).reject, RejectCode::NoLine);
  command("line start 279/50");
  world().await_trading();
  EXPECT_EQ(position_of(world().state(), kBuyer), 2);
}

TEST_F(LineRules, Backup_IsUsedWhileThePrimaryFails_AndThePrimaryIsTriedFirstAtEachDial) {
  begin({.gateway = {"exchange.lines.0.address=['192.0.2.1:9000', '127.0.0.1:9000']"}});
  EXPECT_THAT(command("status"), HasSubstr("279/50\t127.0.0.1:9000\tup"));
  world().cut_lines();
  world().pass(1s);
  EXPECT_EQ(std::pair(phase(), world().dials), std::pair(LinePhase::Up, std::size_t{4}));
}

TEST_F(LineRules, OnItsBackup_TheLineSeesItsRunEndAcrossTheRoll) {
  begin({.gateway = {"exchange.lines.0.address=['192.0.2.1:9000', '127.0.0.1:9000']", "clients.heartbeat_ms=3600000"},
         .exchange = {"systems.day=07:30-18:30"}});
  skip_audit();
  answer_to(buy());
  world().pass_until(january(5, 9h));
  EXPECT_EQ(answer_to(buy()).event, EventKind::Accepted);
  EXPECT_FALSE(order("A0000")->open);
}

TEST_F(LineRules, SingleLostReport_IsCountedBeforeTheLineIsUsed_EvenIfItIsTheFirst) {
  begin({.exchange = {"faults.drop_after=1", "faults.skip_single_replay=1"}});
  const Asked& bought = ask(buy(3));
  EXPECT_EQ(world().await_answer(bought).event, EventKind::Accepted);
  world().await_trading();
  EXPECT_EQ(answer_to(bought.change(RequestKind::Cancel)).event, EventKind::Cancelled);
}

TEST_F(LineRules, BranchAccount_IsSentUnderItsOwnFcmId) {
  begin({.gateway = {"accounts.1.fcm_id=280"}});
  skip_audit();
  answer_to(buy());
  const Asked& sold = ask(sell(1, 23'010));
  world().await_answer(sold);
  EXPECT_EQ(answer_to(sold.change(RequestKind::Cancel)).event, EventKind::Cancelled);
  std::vector<std::pair<int, int>> ids;
  for (const sim::LedgerRow& row : world().exchange.ledger())
    ids.emplace_back(row.request.header.session_fcm_id, row.request.fcm_id);
  EXPECT_EQ(ids, (std::vector<std::pair<int, int>>{{279, 279}, {279, 280}, {279, 280}}));
}

TEST_F(LineRules, BulletinsAndClockWarnings_AreLoggedCountedAndShown) {
  begin({.exchange = {"clock_warning=true", "clock_offset_ms=2000"}});
  const Moment now{world().now(), world().true_time()};
  world().exchange.announce(tmp::MessageType::R14, "typhoon\ntomorrow", now);
  world().exchange.announce(tmp::MessageType::R18, "P08.20", now);
  for (int i = 0; i < 3; ++i) EXPECT_EQ(answer_to(buy()).event, EventKind::Accepted);
  EXPECT_THAT(command("status"), HasSubstr("\t3\t2\tR18: P08.20\n"));
  EXPECT_THAT(world().operator_log(), HasSubstr("line 279/50: bulletin R14: typhoon\\x0atomorrow"));
  EXPECT_THAT(world().operator_log(), HasSubstr("finds our clock off"));
}

}  // namespace
}  // namespace ordergate::simulation
