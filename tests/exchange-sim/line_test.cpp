// Who may use a line, what locks it, and what else it carries besides reports.
#include <gmock/gmock.h>

#include "tests/exchange-sim/broker.hpp"

namespace ordergate::sim {
namespace {

using namespace std::chrono_literals;
using testing::Contains;
using testing::HasSubstr;

constexpr const char* kDefaultLocks = "locks={}";

std::string try_logon(Rig& rig, std::uint32_t password = 9999) {
  Broker broker(rig);
  broker.exchange_link(tmp::L10{});
  return broker.offer_credentials(password).at(0);
}

TEST(SimLines, SameIdsInTwoSystems_AreToldApartByTheAddress) {
  Rig rig({"lines.1.listen=127.0.0.1:9001",
           "lines.2={fcm_id: 279, session_id: 50, password: 9999, session: after_hours, listen: '127.0.0.1:9001'}"});
  Broker day(rig);
  day.log_on();
  Broker night(rig, 50, {"127.0.0.1", 9001});
  night.logon.system_type = 21;
  night.log_on();
  EXPECT_EQ(day.ask(buy(0)), Texts{"A0000 0 1>1"});
  EXPECT_EQ(night.ask(sell(0)), Texts{"A0000 0 1>1"});
  EXPECT_EQ(Broker(rig, 51).exchange_link(tmp::L10{}), Texts{"L10 #205"});
  EXPECT_EQ(Broker(rig, 51, {"127.0.0.1", 9001}).exchange_link(tmp::L10{}), Texts{"L10"});
}

TEST(SimLines, WrongSource_IsClosedWithANotice) {
  Rig rig({"lines.0.source=127.0.0.1:49003"});
  for (const Address& peer : {Address{"127.0.0.1", 49004}, Address{"127.0.0.2", 49003}}) {
    Broker broker(rig, 50, {}, peer);
    broker.write(tmp::L10{});
    EXPECT_TRUE(broker.session.finished());
    EXPECT_THAT(rig.exchange.notices().back(), HasSubstr("comes from " + to_string(peer)));
  }
  for (const char* host : {"127.0.0.1", "::ffff:127.0.0.1"}) {
    EXPECT_EQ(Broker(rig, 50, {}, {host, 49003}).exchange_link(tmp::L10{}), Texts{"L10"});
  }
}

TEST(SimLocks, ThreeRefusedLogonsInARow_LockThatLineForGood) {
  Rig rig({kDefaultLocks});
  for (int i = 0; i < 2; ++i) try_logon(rig, 0);
  EXPECT_EQ(try_logon(rig), "L50");
  for (int i = 0; i < 2; ++i) try_logon(rig, 0);
  EXPECT_FALSE(rig.exchange.locked(0));
  EXPECT_EQ(try_logon(rig, 0), "L10 #204");
  EXPECT_TRUE(rig.exchange.locked(0));
  EXPECT_FALSE(rig.exchange.locked(1));
  rig.pass(48h);
  EXPECT_EQ(try_logon(rig), "L10 #205");
  EXPECT_THAT(rig.exchange.notices().back(), HasSubstr("the line is locked after 3 refused logons"));
}

TEST(SimLocks, TenFlowExcesses_LockTheLine) {
  Rig rig({kDefaultLocks, "faults.flow_limit=5"});
  Broker broker(rig);
  for (int excess = 0; excess < 10; ++excess) {
    EXPECT_FALSE(rig.exchange.locked(0));
    broker.log_on();
    for (std::uint32_t i = 0; i < 16; ++i) broker.submit(buy(i));
    EXPECT_EQ(broker.read().back(), "L10 #240");
  }
  EXPECT_EQ(broker.offer_credentials(), Texts{"L10 #205"});
  EXPECT_THAT(rig.exchange.notices(), Contains(HasSubstr("line 279/50 locked after 10 flow excesses")));
}

TEST(SimLocks, HundredDisconnectionsAfterALogon_LockTheLine) {
  Rig rig({kDefaultLocks});
  for (int i = 0; i < 99; ++i) Broker(rig).log_on();
  Broker(rig).exchange_link(tmp::L10{});
  EXPECT_FALSE(rig.exchange.locked(0));
  Broker(rig).log_on();
  EXPECT_TRUE(rig.exchange.locked(0));
}

TEST(SimLocks, EndOfTheRun_IsNoDisconnectionAndClearsTheCounts) {
  Rig rig({"locks={logons: 2, disconnections: 2}"});
  for (int day = 0; day < 3; ++day) {
    Broker(rig).log_on();
    Broker held(rig);
    held.log_on();
    rig.pass(24h);
  }
  for (int day = 0; day < 3; ++day) {
    try_logon(rig, 0);
    rig.pass(24h);
  }
  EXPECT_FALSE(rig.exchange.locked(0));
}

TEST(SimLocks, LimitOfZero_NeverLocks) {
  Rig rig({"locks={logons: 0}"});
  for (int i = 0; i < 5; ++i) try_logon(rig, 0);
  EXPECT_EQ(try_logon(rig), "L50");
}

TEST(SimFaults, RefuseLogon_RefusesGoodCredentialsUntilTheLineLocks) {
  Rig rig({kDefaultLocks, "faults.refuse_logon=202"});
  for (int i = 0; i < 3; ++i) EXPECT_EQ(try_logon(rig), "L10 #202");
  EXPECT_TRUE(rig.exchange.locked(0));
}

TEST(SimFaults, SkipSingleReplay_LosesOneMissingReportButNotTwo) {
  Rig rig({"faults.skip_single_replay=1"});
  Broker broker(rig);
  broker.log_on();
  broker.ask(buy(0));
  broker.ask(buy(1));
  EXPECT_EQ(broker.log_on().size(), 2U);
  broker.logon.request_start_seq = 1;
  EXPECT_EQ(broker.log_on(), Texts{});
  EXPECT_EQ(broker.ask(buy(2)), Texts{"A0002 0 1>1"});
  EXPECT_EQ(broker.got().header.msg_seq_num, 3U);
}

TEST(SimBulletins, AtTheirTimeEachDay_GoToTheLinesThatAreLoggedOn) {
  Rig rig(
      {"bulletins=[{at: '08:00:05', text: Typhoon}, {at: '08:00:06', text: K, type: R18}, {at: '07:59', text: Old}]"});
  for (const std::uint32_t number : {1U, 3U}) {
    Broker broker(rig);
    broker.log_on();
    Broker waiting(rig, 51);
    waiting.exchange_link(tmp::L10{});
    EXPECT_EQ(rig.exchange.deadline(rig.now), rig.now.steady + 5s);
    rig.pass(5s);
    EXPECT_EQ(broker.read(), Texts{"R14"});
    const auto bulletin = broker.got<tmp::R14>();
    EXPECT_EQ(bulletin.data, "Typhoon");
    EXPECT_EQ(bulletin.header.msg_seq_num, 0U);
    EXPECT_EQ(bulletin.bulletin_number, number);
    EXPECT_EQ(bulletin.system_type, 20);
    rig.pass(1s);
    EXPECT_EQ(broker.read(), Texts{"R18"});
    EXPECT_EQ(broker.got<tmp::R18>().data, "K");
    EXPECT_EQ(waiting.read(), Texts{});
    rig.pass(24h - 6s);
  }
}

TEST(SimBulletins, LongestText_ArrivesWhole) {
  Rig rig;
  Broker broker(rig);
  broker.log_on();
  const std::string text(kMaxBulletinBytes, '\xa4');
  rig.exchange.announce(tmp::MessageType::R14, text, rig.now);
  EXPECT_EQ(broker.read(), Texts{"R14"});
  EXPECT_EQ(broker.got<tmp::R14>().data, text);
}

}  // namespace
}  // namespace ordergate::sim
