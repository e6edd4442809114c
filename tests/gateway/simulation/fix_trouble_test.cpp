// What a FIX client is told when its orders wait, are in doubt or are taken away, and when the gateway is at a limit.
#include "tests/gateway/simulation/fix_scenario.hpp"

namespace ordergate::simulation {
namespace {

class FixTrouble : public FixScenario {
 protected:
  // Until the next second, the flow limit lets nothing more through.
  void begin_at_the_flow_limit(const std::vector<std::string>& overrides = {}) {
    begin({.gateway = overrides, .exchange = {"faults.flow_limit=4"}});
    world().pass(3s);
    rest("a", 5);
    rest("b", 5);
    const Asked* filler = nullptr;
    for (int i = 0; i < 10 && world().gateway().channels().meters.core.queued.get() == 0; ++i) {
      filler = &ask(buy(1, 22'000));
      world().settle();
    }
    ask(client::Change{.order_number = world().state().book().orders().slots().back().number,
                       .kind = RequestKind::Cancel});
    world().settle();
    ASSERT_NE(filler, nullptr);
    ASSERT_EQ(filler->answer().reject, RejectCode::CancelledInQueue);
  }

  // The exchange never sees what has been posted, or its answer is lost.
  void lose_the_line_with(const std::string& request, bool arrives) {
    (arrives ? world().exchange_writes : world().exchange_reads) = false;
    ASSERT_TRUE(gets(request, {}));
    world().unreachable = {true};
    world().cut_lines();
    world().exchange_reads = world().exchange_writes = true;
  }

  void mend_the_line() {
    world().unreachable = {false};
    world().await_trading();
  }

  void command(std::string_view line) {
    world().trader().command(line);
    world().settle();
  }

  // Null if the connection was closed instead.
  const FixMessage* answer_to_next_order() {
    demo().news.clear();
    demo().post(fix_order("n" + std::to_string(demo().sent.size()), 1, 22'000));
    world().await("an answer", [&] { return !demo().news.empty() || !demo().connected(); });
    return demo().news.empty() ? nullptr : &demo().news.front();
  }

  void cut_power_and_restart(std::uint64_t kept_percent = 0) {
    world().cut_power(kept_percent);
    world().disk_works = true;
    restart();
  }
};

TEST_F(FixTrouble, RequestsUnderTheFlowLimit_ArePendingAndThenAnswered) {
  begin_at_the_flow_limit();
  EXPECT_TRUE(gets(fix_order("c", 2), {"11=c|150=A|39=A|151=2|14=0"}));
  EXPECT_TRUE(gets("G|11=a.2|41=a|38=3", {"11=a.2|41=a|150=E|39=E|38=5|151=5"}));
  EXPECT_TRUE(gets("F|11=b.2|41=b", {"11=b.2|41=b|150=6|39=6|151=5"}));
  world().pass(3s);
  EXPECT_TRUE(hears({"11=b.2|41=b|150=4|39=4|151=0", "11=c|150=0|39=0", "11=a.2|41=a|150=5|39=0|38=3|151=3"}));
}

TEST_F(FixTrouble, WhileAChangeIsPending_EveryOrdStatusSaysSo) {
  begin_at_the_flow_limit();
  ASSERT_TRUE(gets("G|11=a.2|41=a|44=22990", {"150=E"}));
  ASSERT_TRUE(gets("F|11=b.2|41=b", {"150=6"}));
  EXPECT_TRUE(gets("H|11=a", {"150=I|39=E|44=23000"}));
  EXPECT_TRUE(gets("H|11=b", {"150=I|39=6"}));
  EXPECT_TRUE(gets("G|11=a.3|41=a|38=1", {"35=9|102=3|39=E|434=2"}));
  EXPECT_TRUE(gets("G|11=b.3|41=b|38=1", {"35=9|102=3|39=6|434=2"}));
}

TEST_F(FixTrouble, FillDuringAPendingChange_KeepsThePendingStatusUnlessItEndsTheOrder) {
  begin_at_the_flow_limit();
  ASSERT_TRUE(gets("G|11=a.2|41=a|44=22990", {"150=E"}));
  ASSERT_TRUE(gets("F|11=b.2|41=b", {"150=6"}));
  world().trade_from_outside(Side::Sell, 1);
  EXPECT_TRUE(hears({"150=F|11=a|39=E|151=4"}));
  world().trade_from_outside(Side::Sell, 5);
  EXPECT_TRUE(hears({"150=F|11=a|39=2|151=0", "150=F|11=b|39=6|151=4", "35=9|11=a.2|102=0"}));
}

TEST_F(FixTrouble, CancelOfAQueuedOrder_IsConfirmedAtOnceAndNothingIsSent) {
  begin_at_the_flow_limit();
  const std::size_t before = at_exchange();
  ASSERT_TRUE(gets(fix_order("c", 2), {"150=A"}));
  EXPECT_TRUE(gets("F|11=c.2|41=c", {"11=c.2|41=c|150=4|39=4|38=2|151=0|14=0|58="}));
  world().pass(3s);
  EXPECT_TRUE(gets("H|11=c", {"150=I|39=4"}));
  EXPECT_EQ(at_exchange(), before);
}

TEST_F(FixTrouble, MassCancel_TakesQueuedOrdersToo) {
  begin_at_the_flow_limit();
  ASSERT_TRUE(gets(fix_order("c", 1, 24'000, Side::Sell), {"150=A"}));
  EXPECT_TRUE(gets("q|11=all|530=7|54=2", {"35=r|531=7", "11=c|150=4|39=4|151=0"}));
}

TEST_F(FixTrouble, RequestsThatWaitTooLong_AreRejected) {
  begin_at_the_flow_limit({"queue.expiry_ms=100"});
  ASSERT_TRUE(gets(fix_order("c"), {"150=A"}));
  ASSERT_TRUE(gets("G|11=a.2|41=a|38=3", {"150=E"}));
  world().pass(3s);
  EXPECT_TRUE(hears({"11=c|150=8|39=8|103=8|151=0", "35=9|11=a.2|41=a|39=0|58=queue_expired*"}));
  EXPECT_TRUE(gets("H|11=c", {"150=I|39=8|103=8|38=1|58=queue_expired: not sent within 100 ms"}));
}

TEST_F(FixTrouble, OrderInDoubt_IsPendingUntilTheLineIsBack) {
  begin();
  for (const auto& [id, arrives, answer] :
       {std::tuple<std::string, bool, std::string>("a", true, "150=0|39=0"), {"b", false, "150=8|39=8|151=0"}}) {
    lose_the_line_with(fix_order(id), arrives);
    EXPECT_TRUE(hears({"150=A|39=A|58=in doubt*|11=" + id}));
    EXPECT_TRUE(gets("H|11=" + id, {"150=I|39=A|58=in doubt*"}));
    EXPECT_TRUE(gets(fix_order(id + "-next"), {"150=8|103=2|58=no_line*"}));
    mend_the_line();
    EXPECT_TRUE(hears({answer}));
  }
}

TEST_F(FixTrouble, ChangeInDoubt_IsPendingUntilTheLineIsBack) {
  begin();
  rest("a", 5);
  lose_the_line_with("F|11=b|41=a", false);
  EXPECT_TRUE(hears({"150=6|39=6|11=b|41=a|58=in doubt*"}));
  mend_the_line();
  EXPECT_TRUE(hears({"35=9|11=b|41=a|39=0|434=1|58=never_arrived*"}));

  lose_the_line_with("G|11=c|41=a|44=22990", true);
  EXPECT_TRUE(hears({"150=E|39=E|11=c|41=a|44=23000"}));
  mend_the_line();
  EXPECT_TRUE(hears({"150=5|39=0|11=c|41=a|44=22990"}));
}

TEST_F(FixTrouble, ReplaceThatAFillOvertakes_LeavesAFilledOrder) {
  begin();
  rest("a", 5);
  world().exchange_writes = false;
  ask(sell(4));
  world().settle();
  ASSERT_TRUE(gets("G|11=b|41=a|38=3", {}));
  world().exchange_writes = true;
  EXPECT_TRUE(hears({"150=F|39=E|11=a|38=5|14=4|151=1", "150=5|11=b|41=a|39=2|38=4|14=4|151=0"}));
}

TEST_F(FixTrouble, Halt_CancelsUnaskedAndRejectsUntilItIsLifted) {
  begin();
  rest("a");
  command("halt");
  EXPECT_TRUE(hears({"150=4|39=4|11=a|41=|151=0|378=6|58=halted*"}));
  EXPECT_TRUE(gets(fix_order("b"), {"150=8|103=0|58=halted*"}));
  command("resume");
  rest("c");
}

TEST_F(FixTrouble, Halt_EndsAQueuedOrderWithOneReport) {
  begin_at_the_flow_limit();
  ASSERT_TRUE(gets(fix_order("c"), {"150=A"}));
  command("halt");
  world().pass(3s);
  EXPECT_TRUE(hears({"11=c|151=0", "11=a|150=4", "11=b|150=4"}));
}

TEST_F(FixTrouble, CancelOnDisconnect_TakesThatSessionsOrdersAndIsToldAtTheNextLogon) {
  begin({.gateway = {"users.0.cancel_on_disconnect=true"}});
  FixTrader& other = log_on("OTHER");
  other.post(fix_order("x"));
  ASSERT_TRUE(hears(other, {"150=0"}));
  for (const std::string id : {"dropped", "logged-out"}) {
    rest(id);
    id == "dropped" ? demo().wire.cut() : demo().post("5");
    world().settle();
    demo().news.clear();
    world().connect(demo());
    EXPECT_TRUE(hears({"35=A", "43=Y|150=4|41=|11=" + id, "35=4"}));
  }
  EXPECT_TRUE(hears(other, {}));
}

TEST_F(FixTrouble, Roll_AnswersWhatWaitsAndLogsOut_AndLeavesOrdersOpen) {
  begin_at_the_flow_limit();
  ASSERT_TRUE(gets("G|11=a.2|41=a|38=3", {"150=E"}));
  ASSERT_TRUE(gets(fix_order("c"), {"150=A"}));
  world().roll();
  EXPECT_TRUE(hears({"35=9|11=a.2|39=0", "11=c|150=8", "35=5|58=A new trading day begins*"}));
}

TEST_F(FixTrouble, StuckDisk_RejectsOrdersThenClosesAndTheUncountedOrderComesAgain) {
  begin();
  rest("a");
  rest("z");
  world().disk_works = false;
  const FixMessage* answer = nullptr;
  while ((answer = answer_to_next_order()) != nullptr && answer->says("150=0")) {
  }
  ASSERT_TRUE(hears({"150=8|58=log_unavailable*"}));
  EXPECT_TRUE(gets("F|11=b|41=a", {"150=4"}));
  while ((answer = answer_to_next_order()) != nullptr) ASSERT_TRUE(answer->says("150=8")) << answer->text();
  const std::string last = std::to_string(demo().sent.size() - 1);
  ask(client::Change{.order_number = order("A0001")->number, .kind = RequestKind::Cancel});
  world().settle();
  EXPECT_EQ(order("A0001")->state, OrderState::Cancelled) << "the rest of the ring is for cancels";

  world().disk_works = true;
  world().settle();
  world().connect(demo());
  demo().delivered.clear();
  world().settle();
  EXPECT_TRUE(test::say(demo().delivered, {"150=4|11=z", "150=0|11=n" + last}));
}

TEST_F(FixTrouble, ClOrdIdsRunOut_OrdersFirstThenCancelsButNeverAMassCancel) {
  constexpr std::size_t kRoom = 4096;
  begin({.gateway = {"capacity.orders=2048"}});
  const auto taken = [&] { return world().state().fix()->taken_ids(); };
  rest("a", 2);
  rest("b");
  std::string latest = "r";
  rest(latest);
  for (int price = 22'000; taken() < kRoom / 8 * 7; price = price == 22'000 ? 22'001 : 22'000) {
    const std::string id = "r" + std::to_string(taken());
    ASSERT_TRUE(gets("G|11=" + id + "|41=" + std::exchange(latest, id) + "|44=" + std::to_string(price), {"150=5"}));
  }
  EXPECT_TRUE(gets(fix_order("c"), {"150=8|58=cl_ord_id_capacity*"}));
  EXPECT_TRUE(gets("G|11=d|41=a|38=1", {"35=9|39=0|58=cl_ord_id_capacity*"}));
  world().exchange_reads = false;  // so that the order stays open for one cancel after another
  while (taken() < kRoom - 1) ASSERT_TRUE(gets("F|11=x" + std::to_string(taken()) + "|41=" + latest, {}));
  world().exchange_reads = true;
  world().settle();
  demo().news.clear();
  EXPECT_TRUE(gets("F|11=e|41=a", {"150=4"}));
  EXPECT_TRUE(gets("F|11=f|41=b", {"35=9|39=0|58=cl_ord_id_capacity*"}));
  world().kill();
  restart();
  world().connect(demo());
  ASSERT_TRUE(hears({"35=A"}));
  EXPECT_TRUE(gets("q|11=g|530=7", {"35=r|531=7", "150=4|11=b"}));
}

TEST_F(FixTrouble, StalledCore_PutsNoMessageTimeIntoTheFuture) {
  begin();
  for (const Nanos stall : {150ms, 50ms}) {  // the first makes the wall clock due to be read
    demo().post("H|11=a");
    demo().send(kAll);
    while (world().step_receiver() != 0) {
    }
    world().move_clock(stall);
    world().poll_core();
  }
  answer_to(buy());
  EXPECT_LE(world().exchange.ledger()[0].request.header.msg_time.wall(), world().wall());
}

TEST_F(FixTrouble, RepeatedClOrdId_IsMeteredAsARequestAndItsReject) {
  begin();
  rest("a");
  ASSERT_TRUE(gets(fix_order("a"), {"150=8|103=6"}));
  auto& meters = world().gateway().channels().meters.core;
  EXPECT_EQ(meters.requests[RequestKind::New].get(), 2U);
  EXPECT_EQ(meters.rejects[RejectCode::DuplicateClOrdId].get(), 1U);
}

TEST_F(FixTrouble, PowerCut_JumpsTheNumbersAndAFillKeepsItsExecId) {
  begin();
  rest("a", 5);
  world().pass(1s);
  world().disk_works = false;
  answer_to(sell(2));
  ASSERT_TRUE(hears({"34=3|150=F"}));
  const std::string exec_id = demo().delivered.back()[17];
  cut_power_and_restart();
  world().connect(demo());
  EXPECT_TRUE(hears({"35=A", "35=4|34=4", "43=Y|150=F|11=a|14=2|17=" + exec_id, "35=4"}));
  EXPECT_FALSE(demo().has_gap());
  EXPECT_TRUE(gets("F|11=b|41=a", {"150=4|14=2|6=23000"}));
}

TEST_F(FixTrouble, PowerCut_AnOrderThatTheLogLostIsNotSentAgainAndShowsInTheDropCopy) {
  begin();
  FixTrader& copy = log_on("BACKOFFICE");
  world().pass(1s);
  world().disk_works = false;
  rest("a");
  cut_power_and_restart();
  world().kill();  // the doubt must outlast the run that found it
  restart();
  demo().post(fix_order("b"));
  world().connect(demo());
  world().connect(copy);
  world().settle();
  EXPECT_TRUE(test::say(demo().delivered, {"150=0|11=a", "35=j|45=2|372=D|379=a|380=0", "150=0|11=b"}));
  EXPECT_TRUE(test::say(copy.delivered, {"11=a|37=A0000", "37=A0000|150=0|797=Y", "11=b"}));
  EXPECT_EQ(at_exchange(), 2U);
}

TEST_F(FixTrouble, PowerCut_AClOrdIdThatTheLogLostMakesNoSecondOrder) {
  begin();
  world().pass(1s);
  world().disk_works = false;
  rest("a");
  cut_power_and_restart();
  world().connect(demo());
  world().settle();
  demo().post(fix_order("a").insert(1, "|97=Y"));
  world().settle();
  EXPECT_EQ(at_exchange(), 1U);
}

TEST_F(FixTrouble, PowerCut_ReplacesThatTheLogLostDoNotMoveTheOrderBack) {
  begin();
  rest("a");
  world().pass(1s);
  world().disk_works = false;
  ASSERT_TRUE(gets("G|11=b|41=a|44=23010", {"150=5"}));
  ASSERT_TRUE(gets("G|11=c|41=b|44=22990", {"150=5"}));
  cut_power_and_restart();
  world().connect(demo());
  world().settle();
  EXPECT_EQ(at_exchange(), 3U);
  demo().news.clear();
  EXPECT_TRUE(gets("F|11=d|41=c", {"150=4|44=22990"}));
}

// The log keeps this many per cent of what was not synced, so it ends between any two records of a step.
class FixTornLog : public FixTrouble, public testing::WithParamInterface<std::uint64_t> {
 protected:
  void come_back() {
    cut_power_and_restart(GetParam());
    world().connect(demo());
    world().settle();
  }

  std::ptrdiff_t count_delivered(int tag, const std::string& value) {
    return std::ranges::count(demo().delivered, value, [&](const FixMessage& each) { return each[tag]; });
  }
};

TEST_P(FixTornLog, FillWhileLoggedOut_IsDelivered) {
  begin();
  rest("a", 5);
  hang_up(demo());
  world().pass(1s);
  world().disk_works = false;
  answer_to(sell(2));
  come_back();
  EXPECT_NE(count_delivered(150, "F"), 0);
}

TEST_P(FixTornLog, LiveOrder_IsNeverCalledRejected) {
  begin();
  world().pass(1s);
  world().disk_works = false;
  rest("a");
  come_back();
  demo().post(fix_order("a").insert(1, "|97=Y"));
  world().settle();
  EXPECT_EQ(count_delivered(39, "8"), 0);
  EXPECT_EQ(at_exchange(), 1U);
}

TEST_P(FixTornLog, CancelThatNeverLeft_IsCarriedOutOrRefused) {
  begin();
  rest("a");
  world().pass(1s);
  world().disk_works = world().exchange_reads = false;
  ASSERT_TRUE(gets("F|11=b|41=a", {}));
  world().cut_lines();
  world().exchange_reads = true;
  come_back();
  EXPECT_EQ(count_delivered(150, "4") + count_delivered(35, "9"), 1);
}

INSTANTIATE_TEST_SUITE_P(At, FixTornLog, testing::Range<std::uint64_t>(5, 100, 10));

}  // namespace
}  // namespace ordergate::simulation
