// A pair of gateways, one fault at a time.
#include "tests/gateway/simulation/rig/pair.hpp"

#include <gmock/gmock.h>

#include "core/journal/reader.hpp"
#include "tests/gateway/simulation/rig/audit.hpp"

namespace ordergate::simulation {
namespace {

using gateway::LinePhase;
using gateway::NodeState;
using testing::HasSubstr;
using testing::Not;

struct Site {
  explicit Site(const Setup& setup = {}, const gateway::ClusterConfig& cluster = {})
      : world(for_pair(setup)), pair(world, cluster) {}

  const client::Report& trade(const client::NewOrder& order = buy()) {
    return world.await_answer(world.trader().ask(order));
  }
  void await_primary(PairHost& host) {
    world.await("a takeover", [&] { return pair.primary() == &host; });
    world.await_trading();
  }
  std::size_t at_exchange() { return world.exchange.ledger().size(); }
  std::string breaches() {
    pair.mend();
    pair.await_in_sync();
    const std::string of_audit = audit(world);
    return of_audit + pair.differences();
  }

  World world;
  Pair pair;
};

class InSync : public testing::Test, public Site {
 protected:
  InSync() { pair.start(); }
};

TEST_F(InSync, OrderAndReport_WaitForTheStandby) {
  pair.link_works = false;
  const Asked& order = world.trader().ask(buy());
  world.pass(100ms);
  EXPECT_EQ(at_exchange(), 0);

  world.exchange_writes = false;
  pair.link_works = true;
  world.settle();
  EXPECT_EQ(at_exchange(), 1);

  pair.link_works = false;
  world.exchange_writes = true;
  world.pass(100ms);
  EXPECT_TRUE(order.answers.empty());
  pair.link_works = true;
  world.settle();
  EXPECT_EQ(order.answer().event, EventKind::Accepted);

  Nanos waited{};
  world.read_log([&](const journal::Record& record) {
    if (record.type == journal::RecordType::Sent)
      waited = record.as<journal::Sent>().presend - record.as<journal::Sent>().held;
  });
  EXPECT_GE(waited, 100ms);
  EXPECT_LT(waited, 300ms);
}

TEST_F(InSync, Halt_IsConfirmedOnlyOnceTheStandbyHasIt) {
  pair.link_works = false;
  world.trader().command("halt");
  for (int turn = 0; turn < 50; ++turn) {
    world.step_wires();
    world.step_receiver();
    world.step_service();
  }
  EXPECT_TRUE(world.state().halts().everything.halted);
  EXPECT_TRUE(world.trader().commands_done.empty());
  pair.link_works = true;
  world.settle();
  EXPECT_EQ(world.trader().commands_done.size(), 1);
}

TEST_F(InSync, PrimaryLosesItsDisk_StandbyGoesOnWithOrdersPositionsAndStops) {
  const client::Report resting = trade(buy(5));
  world.trade_from_outside(Side::Sell, 2);
  world.command("limit account=10 max_order_qty=3");
  world.command("close-only account 11");
  const Epoch epoch = world.trader().epoch;
  const SessionId session = world.trader().session.id();

  pair.a.lose_disk();
  await_primary(pair.b);
  EXPECT_EQ(world.trader().epoch, epoch);
  EXPECT_EQ(world.trader().session.id(), session);
  EXPECT_EQ(position_of(world.state(), kBuyer), 2);
  EXPECT_THAT(world.command("orders user=demo"), HasSubstr(resting.order_number.view()));
  EXPECT_NE(trade(buy(4)).reject, RejectCode::None);
  EXPECT_NE(trade(sell()).reject, RejectCode::None);
  EXPECT_EQ(world.await_answer(world.trader().ask({.order = resting.order, .kind = RequestKind::Cancel})).event,
            EventKind::Cancelled);
  EXPECT_EQ(breaches(), "");
}

TEST_F(InSync, FrozenPrimary_ComesBackSendsNothingAndRejoins) {
  pair.link_works = false;
  world.trader().ask(buy());
  world.settle();
  pair.a.freeze();
  pair.link_works = true;
  world.await("a takeover", [&] { return pair.primary() == &pair.b; });
  pair.a.thaw();  // the standby's confirmation of the order is waiting for it
  pair.await_in_sync();
  EXPECT_EQ(pair.primary(), &pair.b);
  EXPECT_EQ(world.await_answer(world.trader().asked.front()).reject, RejectCode::NeverArrived);
  EXPECT_THAT(pair.a.operator_log(), HasSubstr("node b has taken over"));
  EXPECT_EQ(breaches(), "");
}

TEST_F(InSync, CutOffPrimary_FreesItsLineAndSetsAsideWhatItNeverReleased) {
  pair.link_works = pair.etcd.reaches[0] = false;
  const Asked& order = world.trader().ask(buy());
  await_primary(pair.b);
  EXPECT_EQ(pair.a.state(), NodeState::Isolated);
  EXPECT_EQ(world.state().lines().standing(0).refused_logons, 0);
  world.await_answer(order);
  EXPECT_EQ(breaches(), "");
  EXPECT_TRUE(exists(std::filesystem::path(journal::logs_in(pair.a.config.log_dir).back().string() + ".aside-1")));
}

TEST_F(InSync, StandbyLost_PrimaryGoesOnOnlyOnceEtcdKnows) {
  pair.etcd.is_up = false;
  pair.b.kill();
  const Asked& order = world.trader().ask(buy());
  world.pass(200ms);
  EXPECT_EQ(at_exchange(), 0);
  pair.etcd.is_up = true;
  EXPECT_EQ(world.await_answer(order).event, EventKind::Accepted);
  EXPECT_EQ(pair.etcd.pair().roles.standby, "");
  EXPECT_THAT(world.command("status"), HasSubstr("NO STANDBY IS IN SYNC"));
  EXPECT_EQ(breaches(), "");
}

TEST_F(InSync, EtcdLost_PairTradesOnAndRefusesAHandover) {
  pair.etcd.is_up = false;
  world.pass(20s);
  EXPECT_EQ(trade().event, EventKind::Accepted);
  EXPECT_THAT(world.command("status"), HasSubstr("the standby is in sync; ETCD CANNOT BE REACHED"));
  EXPECT_THAT(world.command("handover"), HasSubstr("etcd can't be reached"));
  EXPECT_EQ(breaches(), "");
  EXPECT_EQ(pair.etcd.pair().roles.term, 1);
}

TEST_F(InSync, EtcdLostAndTheLinkForAWhile_PrimaryTradesAgainWhenTheLinkIsBack) {
  pair.etcd.is_up = pair.link_works = false;
  world.pass(3s);
  EXPECT_EQ(pair.a.state(), NodeState::Isolated);
  EXPECT_TRUE(world.links.empty());
  pair.link_works = true;
  await_primary(pair.a);
  EXPECT_EQ(trade().event, EventKind::Accepted);
  EXPECT_EQ(breaches(), "");
}

TEST_F(InSync, EtcdLost_ARestartedStandbyFindsItsPrimary) {
  pair.etcd.is_up = false;
  pair.b.kill();
  world.pass(3s);
  pair.b.start();
  await_primary(pair.a);
  EXPECT_EQ(trade().event, EventKind::Accepted);
  EXPECT_EQ(breaches(), "");
}

TEST_F(InSync, StandbyThatEtcdStillCallsInSync_DoesNotDeposeAPrimaryThatItCanReach) {
  pair.etcd.reaches = {false, false};
  pair.b.kill();
  world.pass(3s);
  pair.a.node().go_alone();
  await_primary(pair.a);
  trade();
  pair.link_works = false;
  pair.b.start();
  world.pass(500ms);
  pair.link_works = pair.etcd.reaches[1] = true;
  world.pass(5s);
  EXPECT_EQ(pair.primary(), &pair.a);
  EXPECT_EQ(breaches(), "");
}

TEST_F(InSync, StepAlmostAsLongAsTheRing_ReachesTheStandby) {
  const std::string text(journal::kMaxTextBytes, 'x');
  while (world.gateway().ring().used() + 3 * text.size() < world.gateway().ring().capacity() / 8 * 7) {
    world.gateway().core().engine().context.journal.write(journal::Limits{}, text);
  }
  world.poll_core();
  EXPECT_EQ(trade().event, EventKind::Accepted);
  EXPECT_THAT(pair.a.operator_log(), Not(HasSubstr("is lost")));
  EXPECT_EQ(breaches(), "");
}

TEST_F(InSync, EtcdAndStandbyLost_PrimaryWaitsForAnOperator) {
  pair.a.node().go_alone();
  EXPECT_THAT(pair.a.operator_log(), HasSubstr("go-alone is refused"));
  pair.etcd.is_up = false;
  pair.b.kill();
  world.pass(10s);
  EXPECT_EQ(pair.primary(), nullptr);
  pair.a.node().go_alone();
  await_primary(pair.a);
  EXPECT_EQ(trade().event, EventKind::Accepted);
  pair.etcd.is_up = true;
  world.pass(1s);
  EXPECT_EQ(pair.etcd.pair().roles.standby, "");
  EXPECT_EQ(breaches(), "");
}

TEST_F(InSync, EtcdLosesItsData_PrimaryWritesTheRolesAgain) {
  const gateway::PairRoles roles = pair.etcd.pair().roles;
  pair.etcd.lose_data();
  world.pass(3s);
  EXPECT_EQ(pair.etcd.pair().roles, roles);
  EXPECT_EQ(pair.primary(), &pair.a);
}

TEST_F(InSync, StandbyThatWasNotInSync_TakesOverOnlyByHandAndAsAfterAPowerCut) {
  pair.b.kill();
  trade(buy(3));
  world.trade_from_outside(Side::Sell, 3);
  const Epoch epoch = world.trader().epoch;
  pair.a.kill();
  pair.b.start();
  world.pass(10s);
  EXPECT_EQ(pair.primary(), nullptr);
  EXPECT_THAT(pair.b.operator_log(), HasSubstr("this node was not in sync with node a"));

  pair.b.node().go_alone();
  while (pair.etcd.pair().roles.primary != "b") {
    world.move_clock(1ms);
    pair.step_between_hosts();
  }
  pair.b.kill();  // before it has written anything of its new term
  pair.b.start();
  await_primary(pair.b);
  EXPECT_NE(world.trader().epoch, epoch);
  EXPECT_EQ(position_of(world.state(), kBuyer), 3);
}

TEST_F(InSync, NodeThatHasLostRecords_LeavesTheRoleToTheOther) {
  for (const auto lose : {&PairHost::cut_power, &PairHost::lose_disk}) {
    for (const bool is_primary : {true, false}) {
      trade();
      PairHost& loser = is_primary ? *pair.primary() : pair.other_than(*pair.primary());
      PairHost& keeper = pair.other_than(loser);
      keeper.kill();
      (loser.*lose)();
      // The second start must remember what the first has found.
      for (int start = 0; start < 2; ++start) {
        loser.kill();
        loser.start();
        world.pass(5s);
        EXPECT_EQ(pair.primary(), nullptr);
      }
      keeper.start();
      pair.await_in_sync();
      EXPECT_EQ(pair.primary(), &keeper);
    }
  }
  EXPECT_EQ(breaches(), "");
}

TEST_F(InSync, Handover_RejectsNoOrderAndCanBeUndone) {
  for (PairHost* next : {&pair.b, &pair.a}) {
    world.trader().command("handover");
    for (int count = 0; count < 20; ++count) world.trader().ask(buy());
    const Stamp asked_at = world.now();
    world.await("the handover", [&] { return pair.primary() == next; });
    EXPECT_LT(world.now() - asked_at, 500ms) << "it must wait for no lease to end";
    pair.await_in_sync();
  }
  for (const Asked& asked : world.trader().asked) EXPECT_EQ(world.await_answer(asked).event, EventKind::Accepted);
  EXPECT_EQ(pair.etcd.pair().roles.term, 3);
  EXPECT_EQ(breaches(), "");
}

TEST_F(InSync, StandbyDiesDuringAHandover_PrimaryTakesTheRoleBack) {
  pair.etcd.reaches[1] = false;
  pair.a.hand_over();
  world.await("the stop", [&] { return !pair.a.node().is_primary(); });
  await_primary(pair.a);
  EXPECT_EQ(trade().event, EventKind::Accepted);
  EXPECT_EQ(breaches(), "");
}

TEST_F(InSync, DamagedBytesOnTheLink_AreRefusedAndSentAgain) {
  pair.tamper = [left = 1](std::string& bytes) mutable {
    if (bytes.size() > 100 && left-- > 0) bytes[60] ^= 1;
  };
  EXPECT_EQ(trade().event, EventKind::Accepted);
  EXPECT_THAT(pair.b.operator_log(), HasSubstr("it sent a damaged message"));
  EXPECT_EQ(breaches(), "");
}

TEST_F(InSync, States_AreComparedAndADifferenceIsFound) {
  trade();
  world.pass(1s);
  world.poll_core();
  world.pass(1s);
  EXPECT_GT(pair.a.node().view().checks_passed, 0);
  EXPECT_EQ(pair.a.node().view().checks_failed, 0);

  const_cast<gateway::State&>(world.state()).apply(journal::Position{.lots = 7, .account = kBuyer}, kSymbol);
  world.poll_core();
  world.pass(1s);
  EXPECT_EQ(pair.b.node().view().checks_failed, 1);
  EXPECT_THAT(pair.b.operator_log(), HasSubstr("its state differs from ours"));
}

TEST_F(InSync, SharedEnd_StaysBehindWhatOnlyThePrimaryHas) {
  trade();
  world.pass(100ms);
  const std::filesystem::path log = world.gateway().file().path();
  const std::uint64_t before = file_size(log);
  EXPECT_EQ(journal::SharedEnd::of(log), before);
  pair.link_works = false;
  world.trade_from_outside(Side::Sell, 1);
  world.pass(100ms);
  EXPECT_GT(file_size(log), before);
  EXPECT_EQ(journal::SharedEnd::of(log), before);
}

TEST(Pair, ReloadedLimits_StandAfterATakeoverWhateverTheStandbysFilesSay) {
  Site site;
  site.pair.a.config.trading = gateway::read_config({site.world.config.source.path, {"risk.max_order_qty=2"}}).trading;
  site.pair.start();
  site.pair.a.kill();
  site.await_primary(site.pair.b);
  EXPECT_NE(site.trade(buy(3)).reject, RejectCode::None);
  EXPECT_THAT(site.pair.b.operator_log(), HasSubstr("this node's files differ from what is in force"));

  site.pair.a.start();
  site.pair.await_in_sync();
  site.pair.etcd.is_up = site.pair.link_works = false;
  site.world.await("isolation", [&] { return site.pair.primary() == nullptr; });
  site.pair.link_works = true;
  site.await_primary(site.pair.b);
  EXPECT_NE(site.trade(buy(3)).reject, RejectCode::None);
}

TEST(Pair, Roll_IsFollowedWithoutLosingTheStandby) {
  Site site({.gateway = {"trading_day.roll=09:00:20"}});
  auto& [world, pair] = site;
  pair.start();
  site.trade(buy(4));
  world.trade_from_outside(Side::Sell, 1);
  world.pass(25s);
  pair.await_in_sync();
  EXPECT_THAT(pair.a.operator_log(), Not(HasSubstr("is lost")));

  pair.a.lose_disk();
  site.await_primary(pair.b);
  EXPECT_EQ(position_of(world.state(), kBuyer), 1);
  const auto logs = journal::logs_in(pair.b.config.log_dir);
  ASSERT_EQ(logs.size(), 2);
  EXPECT_EQ(journal::SharedEnd::of(logs.front()), file_size(logs.front()));
}

TEST(Pair, StandbyThatMissesTheRoll_GetsTheRestOfTheOldDayToo) {
  Site site({.gateway = {"trading_day.roll=09:00:20"}});
  auto& [world, pair] = site;
  pair.start();
  pair.b.kill();
  site.trade();
  world.pass(25s);
  pair.b.start();
  pair.await_in_sync();
  const auto old_day = [](const PairHost& host) {
    return test::read_file(journal::logs_in(host.config.log_dir).front()).substr(sizeof(journal::FileHeader));
  };
  EXPECT_TRUE(old_day(pair.a) == old_day(pair.b));
  EXPECT_EQ(pair.differences(), "");
}

TEST(Pair, PrimaryDiesBeforeTheRoll_StandbyRollsTheDayItself) {
  Site site({.gateway = {"trading_day.roll=09:00:20"}});
  auto& [world, pair] = site;
  pair.start();
  site.trade(buy(4));
  world.trade_from_outside(Side::Sell, 1);
  world.pass(world.gateway().day_end() - world.wall() - 500ms);
  pair.a.kill();
  site.await_primary(pair.b);
  EXPECT_EQ(position_of(world.state(), kBuyer), 1);
  pair.a.start();
  pair.await_in_sync();
  EXPECT_EQ(pair.differences(), "");
}

TEST(Pair, OwnLine_LetsTheStandbyCancelWhileTheDeadHostHoldsTheOther) {
  Site site({.lines = 2});
  auto& [world, pair] = site;
  for (PairHost* host : {&pair.a, &pair.b}) {
    host->config.lines[0].node = "a";
    host->config.lines[1].node = "b";
  }
  pair.start();
  EXPECT_EQ(world.line(1).phase.get(), LinePhase::Closed);
  const client::Report resting = site.trade();

  pair.a.freeze();
  world.await("a takeover", [&] { return pair.primary() == &pair.b; });
  world.trader().wire.cut();
  world.settle();
  world.await("the client", [&] { return world.trader().up(); });
  EXPECT_EQ(world.await_answer(world.trader().ask({.order = resting.order, .kind = RequestKind::Cancel})).event,
            EventKind::Cancelled);
  EXPECT_NE(world.line(0).phase.get(), LinePhase::Up);
  world.pass(60s);
  EXPECT_LE(world.state().lines().standing(0).refused_logons, 1);
  EXPECT_EQ(site.breaches(), "");
}

TEST(Pair, SlowStandbyUnderAFlowLimit_NeverMakesTheLineExceedIt) {
  Site site({.exchange = {"lines.0.faults.flow_limit=10"}});
  auto& [world, pair] = site;
  pair.start();
  world.pass(4s);
  pair.etcd.is_up = pair.link_works = false;
  for (int count = 0; count < 30; ++count) world.trader().ask(buy());
  world.pass(700ms);
  pair.etcd.is_up = pair.link_works = true;
  world.pass(5s);
  const auto& ledger = world.exchange.ledger();
  ASSERT_EQ(ledger.size(), 30);
  for (std::size_t i = 10; i < ledger.size(); ++i) EXPECT_GE(ledger[i].time - ledger[i - 10].time, 1s) << i;
}

TEST(Pair, Async_WaitsForNothingAndATakeoverAdoptsWhatWasNotShipped) {
  Site site({}, {.is_async = true});
  auto& [world, pair] = site;
  pair.start();
  const Epoch epoch = world.trader().epoch;
  pair.a.hand_over();
  site.await_primary(pair.b);
  pair.await_in_sync();
  EXPECT_EQ(world.trader().epoch, epoch) << "a handover loses nothing";

  pair.link_works = false;
  const Asked& order = world.trader().ask(buy(2));
  world.settle();
  EXPECT_EQ(order.answer().event, EventKind::Accepted);
  world.trade_from_outside(Side::Sell, 2);
  pair.b.lose_disk();
  pair.cut_link();
  site.await_primary(pair.a);
  EXPECT_NE(world.trader().epoch, epoch);
  EXPECT_EQ(position_of(world.state(), kBuyer), 2);
  EXPECT_NE(site.trade().order_number, order.answer().order_number);
}

// What node b's log says when it can't join.
std::string refusal_of(const std::function<void(Site&)>& prepare) {
  Site site;
  prepare(site);
  site.pair.a.start();
  site.world.await_trading();
  site.pair.b.start();
  site.world.pass(3s);
  EXPECT_EQ(site.pair.a.state(), NodeState::Alone);
  EXPECT_EQ(site.trade().event, EventKind::Accepted);
  return site.pair.b.operator_log();
}

TEST(Pair, StandbyThatDoesNotBelong_IsToldWhy) {
  EXPECT_THAT(refusal_of([](Site& site) { site.pair.b.config.cluster.value().secret = "another"; }),
              HasSubstr("different secrets"));
  EXPECT_THAT(refusal_of([](Site& site) { site.pair.b.config.cluster.value().node = "a"; }),
              HasSubstr("both nodes have the cluster.node a"));
  EXPECT_THAT(refusal_of([](Site& site) { site.pair.b.config.order_capacity = 3000; }),
              HasSubstr("capacity.orders is 2000 on the primary, but 3000 on the standby"));
  EXPECT_THAT(refusal_of([](Site& site) {
                journal::LogFile::create(site.pair.b.config.log_dir / "20270104/omstw.log", 20'270'104, {});
              }),
              HasSubstr("has logs that are not this pair's"));
}

}  // namespace
}  // namespace ordergate::simulation
