// What rests on the log: power cuts, a disk that sticks, leases, and the identity of requests.
#include "core/journal/reader.hpp"
#include "tests/gateway/simulation/scenario.hpp"

namespace ordergate::simulation {
namespace {

class TwoLines : public Scenario {
 protected:
  // Leaves A0000 bought on one line and reduced on the other, and returns the first.
  std::size_t lose_an_order_and_its_reduction() {
    world().disk_works = false;
    const Asked& bought = ask(buy(9));
    world().await_answer(bought);
    client::Change reduction = bought.change(RequestKind::Reduce);
    reduction.qty = -2;
    answer_to(reduction);
    const std::size_t line = order("A0000")->route;
    EXPECT_NE(order("A0000")->change_route, line);
    world().cut_power();
    world().disk_works = true;
    return line;
  }
};

TEST_F(Scenario, PowerCut_AdoptsOrdersSkipsTheLeaseAndBeginsAnEpoch) {
  begin({.gateway = {"order_numbers.prefix=A00"}});
  const Epoch epoch = world().trader().epoch;
  world().disk_works = false;
  answer_to(buy(5));
  answer_to(sell(2));
  world().exchange_reads = false;
  const Asked& unknown = ask(buy());
  world().settle();
  world().cut_lines();
  world().cut_power();
  world().disk_works = world().exchange_reads = true;
  restart();

  EXPECT_NE(world().trader().epoch, epoch);
  EXPECT_EQ(unknown.answer().reject, RejectCode::OutcomeUnknown);
  ASSERT_NE(order("A0000"), nullptr);
  EXPECT_EQ(order("A0000")->open.lots, 3);
  EXPECT_EQ(logged<journal::Request>().front().disposition, journal::Disposition::Adopted);
  EXPECT_EQ(answer_to(buy()).order_number.view(), "A001w");  // 120 numbers on
}

TEST_F(Scenario, PowerCutWithShortReports_Halts) {
  begin({.gateway = {"exchange.lines.0.ap_code=6"}});
  world().disk_works = false;
  answer_to(buy());
  world().cut_power();
  world().disk_works = true;
  restart();
  EXPECT_EQ(answer_to(buy()).reject, RejectCode::Halted);
}

TEST_F(Scenario, HaltByTheGatewayItself_IsSyncedAtOnce) {
  begin({.gateway = {"exchange.lines.0.ap_code=6", "journal.sync_ms=10000"}});
  world().disk_works = false;
  answer_to(buy());
  world().cut_power();
  world().disk_works = true;
  world().unreachable = {true};
  world().start();
  world().pass(10ms);  // the first periodic sync, after which the next is far off
  world().unreachable = {false};
  world().await_trading();
  std::uint64_t halt_end = 0;
  for (journal::Reader reader(world().gateway().file().path()); const auto record = reader.next();) {
    if (record->type == journal::RecordType::Control) halt_end = reader.offset();
  }
  ASSERT_NE(halt_end, 0U);
  EXPECT_GE(world().gateway().recorder().synced(), halt_end);
}

TEST_F(TwoLines, ReportOnAnOrderOfALineThatIsDown_HaltsAndCountsLaterEvenAfterAKill) {
  begin({.lines = 2});
  world().unreachable[lose_an_order_and_its_reduction()] = true;
  restart();
  EXPECT_TRUE(halted());
  world().kill();
  restart();
  world().unreachable = {false, false};
  world().await_trading();
  ASSERT_NE(order("A0000"), nullptr);
  EXPECT_EQ(order("A0000")->open.lots, 7);
}

TEST_F(TwoLines, OrderAndItsReduction_AreAdoptedWithoutAHalt) {
  begin({.lines = 2});
  lose_an_order_and_its_reduction();
  restart();
  EXPECT_FALSE(halted());
  EXPECT_EQ(order("A0000")->open.lots, 7);
}

TEST_F(Scenario, PowerCutTakesTheRecordOfAQueuedOrdersSending_ItStaysInDoubtUntilEveryLineIsBack) {
  begin({.exchange = {"faults.flow_limit=4"}, .lines = 2});  // the logon uses up the first second's
  ask(buy());
  world().pass(200ms);
  ASSERT_EQ(order("A0000")->state, OrderState::Queued);
  world().disk_works = world().exchange_reads = false;
  world().pass(1s);
  ASSERT_EQ(order("A0000")->route, 1);
  std::list<ExchangeLink> delayed;
  delayed.splice(delayed.end(), world().links, std::ranges::find(world().links, std::size_t{1}, &ExchangeLink::line));
  world().cut_power();
  world().disk_works = world().exchange_reads = true;
  world().start();
  world().pass(5s);
  EXPECT_EQ(order("A0000")->state, OrderState::InDoubt);

  world().links.splice(world().links.end(), delayed);
  world().await_trading();
  EXPECT_EQ(order("A0000")->state, OrderState::Working);
}

TEST_F(Scenario, NumbersBeyondTheSyncedLease_AreNotUsed) {
  begin({.gateway = {"order_numbers.prefix=A000"}});  // leases of four
  world().disk_works = false;
  for (int i = 0; i < 4; ++i) EXPECT_EQ(answer_to(buy()).event, EventKind::Accepted);
  EXPECT_EQ(answer_to(buy()).reject, RejectCode::LogUnavailable);
  world().disk_works = true;
  world().settle();
  EXPECT_EQ(answer_to(buy()).order_number.view(), "A0004");
}

TEST_F(Scenario, RequestThatArrivesTwice_RunsOnce) {
  begin();
  ask(buy());
  const std::string frame(world().trader().session.output().view());
  const auto repeat = [&] {
    ASSERT_TRUE(world().trader().session.output().append(frame));
    world().settle();
  };
  repeat();
  world().kill();
  restart();
  repeat();
  EXPECT_EQ(at_exchange(), 1U);
  EXPECT_EQ(world().trader().heard.size(), 1U);
}

TEST_F(Scenario, OrdId_WrapsAtSevenDigits) {
  begin({.exchange = {"faults.drop_after=3"}});
  gateway::Journal& journal = world().gateway().core().engine().context.journal;
  journal.write(journal::Request{.serial = Serial{9'999'997}, .disposition = journal::Disposition::Abandoned});
  const Asked& bought = ask(buy());
  world().await_answer(bought);
  client::Change reprice = bought.change(RequestKind::Reprice);
  for (const std::int32_t price : {22'991, 22'992}) {
    reprice.price = Price::from_scaled(price, 0);
    ask(reprice);
  }
  EXPECT_EQ(world().await_answer(world().trader().asked.back()).price, reprice.price);
  std::vector<std::uint32_t> ids;
  for (const sim::LedgerRow& row : world().exchange.ledger()) ids.push_back(row.request.ord_id);
  EXPECT_EQ(ids, (std::vector<std::uint32_t>{9'999'998, 9'999'999, 1}));
}

TEST_F(Scenario, LogStopsDraining_RefusesOrdersThenChangesThenDropsTheLine) {
  begin({.ring_bytes = std::size_t{256} << 10U});
  std::vector<const Asked*> resting;
  while (resting.size() < 900) {
    resting.push_back(&ask(buy()));
    world().settle();
  }
  world().disk_works = false;
  while (answer_to(buy(1, 22'000)).reject != RejectCode::LogUnavailable) {
  }
  EXPECT_EQ(answer_to(resting.back()->change(RequestKind::Cancel)).event, EventKind::Cancelled);

  // The exchange has yet to see an order that will bring a flood of fills.
  world().disk_works = true;
  world().settle();
  world().disk_works = world().exchange_reads = false;
  const Asked& sweep = ask(sell(899));
  const Asked* refused = nullptr;
  while (refused == nullptr || refused->answers.empty() || refused->answer().reject != RejectCode::LogUnavailable) {
    refused = &ask(client::Change{.order = Serial{99'999}, .kind = RequestKind::Cancel});
    world().settle();
  }
  world().exchange_reads = true;
  world().pass(1s);
  EXPECT_EQ(sweep.answer().event, EventKind::Accepted);
  EXPECT_EQ(world().line().phase.get(), gateway::LinePhase::Down);
  EXPECT_NE(order(sweep.answer().order_number.view())->open.lots, 0);
}

TEST_F(Scenario, RefusalsThatWereNeitherLoggedNorHeard_ReachTheClientAfterItReconnects) {
  begin();
  world().disk_works = false;
  const Asked& first = ask(buy());
  while (answer_to(buy()).reject != RejectCode::LogUnavailable) {
  }
  Trader& trader = world().trader();
  const Asked& before = ask(buy());
  const Asked& cancel = ask(first.change(RequestKind::Cancel));
  const Asked& behind = ask(buy());
  trader.send(kAll);
  while (world().step_receiver() + world().step_core() != 0) {
  }
  trader.wire.cut();
  world().disk_works = true;
  EXPECT_EQ(world().await_answer(before).reject, RejectCode::LogUnavailable);
  EXPECT_EQ(world().await_answer(cancel).event, EventKind::Cancelled);
  EXPECT_EQ(world().await_answer(behind).event, EventKind::Accepted) << "it counts as not received, and is sent again";
}

TEST_F(Scenario, LogDrainsJustBeforeTheCoreSleeps_TheMassCancelGoesOn) {
  begin();
  answer_to(buy());
  world().disk_works = false;
  while (answer_to(client::Change{.kind = RequestKind::Cancel}).reject != RejectCode::LogUnavailable) {
  }
  world().trader().command("halt");
  world().settle();
  world().disk_works = true;
  world().pass(10ms);
  EXPECT_EQ(order("A0000")->state, OrderState::Cancelled);
}

}  // namespace
}  // namespace ordergate::simulation
