#include <gtest/gtest.h>

#include <set>
#include <sstream>

#include "tests/exchange-sim/broker.hpp"
#include "tests/support/hex.hpp"

namespace ordergate::sim {
namespace {

using namespace std::chrono_literals;
using enum tmp::ExecType;

TEST(SimLogon, WrongCredential_IsRefusedWithItsStatus) {
  Rig rig;
  const auto answer = [&](auto spoil, std::uint32_t password = 9999) {
    Broker broker(rig);
    spoil(broker.logon);
    broker.exchange_link(tmp::L10{});
    const Texts texts = broker.offer_credentials(password);
    return texts.at(0) + (broker.session.finished() ? " closed" : "");
  };
  EXPECT_EQ(answer([](tmp::L40& m) { m.append_no = 1; }), "L10 #201 closed");
  EXPECT_EQ(answer([](tmp::L40& m) { m.fcm_id = 1; }), "L10 #202 closed");
  EXPECT_EQ(answer([](tmp::L40& m) { m.ap_code = 7; }), "L10 #203 closed");
  EXPECT_EQ(answer([](tmp::L40&) {}, 1234), "L10 #204 closed");
  EXPECT_EQ(answer([](tmp::L40& m) { m.session_id = 51; }), "L10 #205 closed");
  EXPECT_EQ(answer([](tmp::L40& m) { m.system_type = 10; }), "L10 #206 closed");
  EXPECT_EQ(answer([](tmp::L40&) {}), "L50");
  EXPECT_EQ(Broker(rig, 99).exchange_link(tmp::L10{}), Texts{"L10 #205"});
}

TEST(SimLogon, SecondConnection_IsRefusedAndDisturbsNothing) {
  Rig rig;
  Broker early(rig);
  early.exchange_link(tmp::L10{});
  Broker holder(rig);
  holder.log_on();
  EXPECT_EQ(early.offer_credentials(), Texts{"L10 #205"});
  EXPECT_EQ(Broker(rig).exchange_link(tmp::L10{}), Texts{"L10 #205"});
  EXPECT_EQ(holder.ask(buy(0)), Texts{"A0000 0 1>1"});
}

TEST(SimLogon, Replay_GivesTheOriginalFramesAndThenFillsFromDuringTheLogon) {
  Rig rig;
  Texts original;
  {
    Broker first(rig);
    first.log_on();
    for (std::uint32_t i = 0; i < 1000; ++i) first.submit(i % 3 == 2 ? as(Cancel, buy(i - i % 2)) : buy(i));
    first.read();
    original = first.frames;
  }
  rig.pass(1s);
  Broker other(rig, 51);
  other.log_on();
  other.ask(sell(2000));
  Broker second(rig);
  second.logon.request_start_seq = 1;
  Texts replayed = second.log_on();
  EXPECT_EQ(describe(replayed.back()), "A0000 F 1>0 1@23000");
  replayed.pop_back();
  EXPECT_EQ(replayed, Texts(original.begin() + 1, original.end()));

  second.logon.request_start_seq = 1001;
  second.exchange_link(tmp::L10{});
  EXPECT_EQ(second.offer_credentials(), Texts{"L50"});
  other.ask(sell(2001));
  EXPECT_EQ(second.read(), Texts{});
  EXPECT_EQ(second.exchange_link(tmp::L60{}), Texts{"A0001 F 1>0 1@23000"});
}

TEST(SimLogon, Replay_GivesAnAckAsItWas_AfterItsOrderHasChanged) {
  for (const std::uint8_t ap_code : {tmp::kApCodeFullReports, tmp::kApCodeShortReports}) {
    Rig rig;
    Texts original;
    {
      Broker first(rig);
      first.logon.ap_code = ap_code;
      first.log_on();
      for (const std::uint32_t number : {0U, 1U, 2U}) first.submit(buy(number, 5));
      rig.pass(1s);
      for (tmp::Request change : {as(Reduce, buy(0)), as(Reprice, buy(1, 5, 22000)), as(Reprice, buy(1, 5, 22001))}) {
        change.user_define.fill('x');
        first.submit(change);
      }
      first.submit(sell(3, 6));
      ASSERT_EQ(first.read().size(), 10U);
      original = first.frames;
    }
    Broker second(rig);
    EXPECT_EQ(second.log_on(), original);
  }
}

TEST(SimSession, SequenceGap_RestartsTheLogonAndLosesLaterRequests) {
  Rig rig;
  Broker broker(rig);
  broker.log_on();
  broker.seq = 40;
  broker.submit(buy(0));
  ++broker.seq;
  broker.submit(buy(1));
  EXPECT_EQ(broker.ask(buy(2)), (Texts{"A0000 0 1>1", "L10 #207"}));
  EXPECT_EQ(broker.log_on().size(), 1U);
  EXPECT_EQ(broker.ask(buy(1)), Texts{"A0001 0 1>1"});
}

TEST(SimSession, StaleRequest_IsRejectedUnlessItIsACancel) {
  Rig rig;
  Broker broker(rig);
  broker.logon.cancel_order_sec = 2;
  broker.log_on();
  auto request = buy(0);
  request.header.msg_time = tmp::MsgTime::from(rig.now.wall);
  EXPECT_EQ(broker.ask(request), Texts{"A0000 0 1>1"});
  rig.pass(3s);
  EXPECT_EQ(broker.ask(as(Reduce, request)), Texts{"A0000 5 rejected #242"});
  EXPECT_EQ(broker.ask(as(Cancel, request)), Texts{"A0000 4 1>0"});
}

TEST(SimSession, Silence_GetsAHeartbeatAndThenTheLineIsClosed) {
  Rig rig;
  Broker broker(rig);
  Broker mute(rig);
  broker.log_on();
  EXPECT_EQ(broker.exchange_link(tmp::R04{}), Texts{"R05"});
  rig.pass(30s);
  EXPECT_TRUE(mute.session.finished());
  EXPECT_EQ(broker.read(), Texts{"R04"});
  broker.write(tmp::R05{});
  rig.pass(30s);
  EXPECT_EQ(broker.read(), Texts{"R04"});
  EXPECT_FALSE(broker.session.finished());
  rig.pass(5s);
  EXPECT_TRUE(broker.session.finished());
}

TEST(SimSession, SplitAnywhere_GivesTheSameAnswer_AndADamagedFrameCloses) {
  Rig rig;
  Broker broker(rig);
  broker.log_on();
  const std::string frame = frame_of(as(Query, buy(0)));
  for (std::size_t cut = 0; cut < frame.size(); ++cut) {
    broker.session.receive(frame.substr(0, cut), rig.now);
    broker.session.receive(frame.substr(cut), rig.now);
    EXPECT_EQ(broker.read(), Texts{"A0000 I rejected #5"});
  }
  broker.session.receive(frame.substr(0, frame.size() - 2) + "xx" + frame_of(buy(0)), rig.now);
  EXPECT_EQ(broker.read(), Texts{"L10 #93"});
  EXPECT_TRUE(broker.session.finished());
  EXPECT_EQ(rig.exchange.ledger().size(), frame.size());
}

TEST(SimSession, PeerThatDoesNotRead_IsHeldBackOnlyByUnnumberedReplies) {
  Rig rig;
  Broker broker(rig);
  broker.log_on();
  std::size_t sent = 0;
  for (; broker.session.room(rig.now) > 0 && sent < 100'000; ++sent) broker.write(tmp::R04{});
  EXPECT_EQ(sent, 65'536U);
  EXPECT_EQ(broker.read().size(), sent);
  EXPECT_EQ(broker.ask(buy(0)), Texts{"A0000 0 1>1"});
}

TEST(SimSession, RecordedRequestsOfAnOlderClient_AreUnderstood) {
  const auto path = test::reference_data("f9omstw/tmp-trace.txt");
  if (!path) GTEST_SKIP() << "needs third-party files in ORDERGATE_REFERENCE_DATA; see docs/development.md";
  Rig rig;
  Broker broker(rig);
  broker.log_on();
  std::istringstream trace(test::read_file(*path));
  for (std::string line; std::getline(trace, line);) {
    if (!line.starts_with("OMS>EXG R01 ")) continue;
    broker.session.receive(test::from_hex(line.substr(12, 160)), rig.now);
  }
  Texts answers = broker.read();
  answers.resize(7);
  EXPECT_EQ(answers, (Texts{"A0000 0 33>33", "A0000 5 33>30", "A0000 5 30>20", "A0000 m 20>20", "A0000 I 20>20",
                            "A0000 4 20>0", "A0000 4 rejected #7"}));
  EXPECT_EQ(std::ranges::count(rig.exchange.ledger(), true, &LedgerRow::accepted), 14);
}

TEST(SimTradingDay, Roll_DropsLinesAndForgetsOrdersButNotPositions) {
  Rig rig({"trading_day.roll=08:00:10"});
  Broker before(rig);
  before.log_on();
  before.ask(buy(0, 5));
  before.submit(sell(1, 2));
  EXPECT_EQ(rig.exchange.deadline(rig.now), rig.now.steady + 10s);
  rig.pass(10s);
  EXPECT_TRUE(before.session.finished());

  Broker after(rig);
  EXPECT_EQ(after.log_on(), Texts{});
  EXPECT_EQ(after.ask(sell(0)), Texts{"A0000 0 1>1"});
  EXPECT_EQ(after.got().header.msg_seq_num, 1U);
  EXPECT_EQ(rig.exchange.matcher().position(AccountId{10}, "TXFA7"), 2);
}

TEST(SimFaults, Delay_HoldsReportsOnItsLineAlone) {
  Rig rig({"faults.delay_us=2000", "lines.1.faults.delay_us=0"});
  Broker slow(rig);
  Broker quick(rig, 51);
  slow.log_on();
  quick.log_on();
  EXPECT_EQ(slow.ask(buy(0)), Texts{});
  EXPECT_EQ(quick.ask(buy(1)), Texts{"A0001 0 1>1"});
  EXPECT_EQ(rig.exchange.deadline(rig.now), rig.now.steady + 2ms);
  rig.pass(2ms - 1ns);
  EXPECT_EQ(slow.read(), Texts{});
  rig.pass(1ns);
  EXPECT_EQ(slow.read(), Texts{"A0000 0 1>1"});
}

TEST(SimFaults, Jitter_VariesWithTheSeedAndRepeatsWithIt) {
  const auto delays = [](const std::string& seed) {
    Rig rig({"faults.jitter_us=1000", "faults.seed=" + seed});
    Broker broker(rig);
    broker.log_on();
    std::set<std::int64_t> seen;
    for (std::uint32_t i = 0; i < 20; ++i) {
      if (!broker.ask(buy(i)).empty()) continue;
      seen.insert((rig.exchange.deadline(rig.now) - rig.now.steady).count());
      rig.pass(1ms);
      EXPECT_EQ(broker.read().size(), 1U);
    }
    return seen;
  };
  EXPECT_GT(delays("1").size(), 10U);
  EXPECT_EQ(delays("1"), delays("1"));
  EXPECT_NE(delays("1"), delays("2"));
}

TEST(SimFaults, Bandwidth_LimitsBothDirections) {
  Rig rig({"faults.bytes_per_second=13300"});
  Broker broker(rig);
  broker.log_on();
  rig.pass(1s);
  EXPECT_EQ(broker.session.room(rig.now), 133U);
  for (std::uint32_t i = 0; i < 200; ++i) broker.submit(buy(i));
  EXPECT_EQ(broker.session.room(rig.now), 0U);
  std::size_t reports = 0;
  for (const Stamp end = rig.now.steady + 1s; rig.now.steady < end;) {
    reports += broker.read().size();
    rig.pass(rig.exchange.deadline(rig.now) - rig.now.steady);
  }
  EXPECT_NEAR(static_cast<double>(reports), 100, 1);
}

TEST(SimFaults, SplitWrites_AreSmallAndAddUp) {
  Rig rig({"faults.split_bytes=5"});
  Broker broker(rig);
  broker.log_on();
  broker.submit(buy(0));
  EXPECT_LE(broker.session.output(rig.now).size(), 5U);
  EXPECT_EQ(broker.read(), Texts{"A0000 0 1>1"});
}

TEST(SimFaults, Stall_StopsReadingAndResumesWithoutBlamingThePeer) {
  Rig rig({"faults.stall_after=1", "faults.stall_ms=60000"});
  Broker broker(rig);
  broker.log_on();
  broker.submit(buy(0));
  EXPECT_EQ(broker.ask(buy(1)), Texts{"A0000 0 1>1"});
  rig.pass(59s);
  EXPECT_EQ(broker.session.room(rig.now), 0U);
  EXPECT_EQ(broker.read(), Texts{});
  rig.pass(1s);
  EXPECT_EQ(broker.read(), Texts{"A0001 0 1>1"});
}

TEST(SimFaults, Drop_CarriesOutTheLastRequestUnansweredAndNeverTheNext) {
  Rig rig({"faults.drop_after=2"});
  Broker first(rig);
  first.log_on();
  for (std::uint32_t i = 0; i < 3; ++i) first.submit(buy(i));
  EXPECT_EQ(first.read(), Texts{"A0000 0 1>1"});
  EXPECT_TRUE(first.session.finished());
  Broker second(rig);
  second.logon.request_start_seq = 1;
  EXPECT_EQ(describe(second.log_on().at(0)), "A0001 0 1>1");
  rig.pass(1s);
  for (int i = 0; i < 3; ++i) EXPECT_EQ(second.ask(as(Query, buy(2))), Texts{"A0002 I rejected #5"});
}

TEST(SimFaults, LogonRestart_ComesAfterTheAnswerAtEveryLogon) {
  Rig rig({"faults.restart_logon_after=1"});
  Broker broker(rig);
  broker.log_on();
  EXPECT_EQ(broker.ask(buy(0)), (Texts{"A0000 0 1>1", "L10"}));
  broker.log_on();
  EXPECT_EQ(broker.ask(buy(1)), (Texts{"A0001 0 1>1", "L10"}));
}

TEST(SimFaults, WithheldReports_ComeThroughReplay_AndRepeatsAreIdentical) {
  Rig rig({"faults.withhold_percent=50", "faults.repeat_percent=100"});
  Broker broker(rig);
  broker.log_on();
  for (std::uint32_t i = 0; i < 100; ++i) broker.submit(buy(i));
  EXPECT_NEAR(static_cast<double>(broker.read().size()), 100, 40);
  EXPECT_EQ(broker.frames[0], broker.frames[1]);
  EXPECT_EQ(broker.log_on().size(), 100U);
}

TEST(SimFaults, FlowLimit_WarnsAndThenRestartsTheLogon) {
  Rig rig({"faults.flow_limit=10"});
  Broker broker(rig);
  broker.log_on();
  EXPECT_EQ(broker.terms.max_flow_ctrl_cnt, 10);
  rig.pass(3s);
  std::vector<int> statuses;
  for (std::uint32_t i = 0; i < 30; ++i) {
    if (i % 10 == 0) rig.pass(1s);
    broker.ask(buy(i));
    if (i >= 20) statuses.push_back(broker.got().header.status_code);
  }
  EXPECT_EQ(statuses, (std::vector{0, 0, 0, 0, 0, 0, 0, 248, 249, 249}));
  EXPECT_EQ(broker.ask(buy(30)), (Texts{"A000U 0 rejected #240", "L10 #240"}));
}

}  // namespace
}  // namespace ordergate::sim
