// Orders from QuickFIX, with a native client as the other side. What is expected follows the order state matrices of
// FIX 4.4, volume 4.
#include <csignal>

#include "core/platform/clock.hpp"
#include "tests/e2e/fix/fix_trader.hpp"

namespace ordergate::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

struct FixOrders : testing::Test {
  explicit FixOrders(Sets sets = {}, const Sets& exchange_sets = {}) : rig(std::move(sets), exchange_sets) {}

  void other_sells(std::uint16_t lots, std::int64_t price = 8000) {
    other.ask(limit_order(Side::Sell, lots, price, 11));
  }

  // With the exchange frozen, a sale goes first and the FIX request behind it.
  void cross_with_a_sale(std::uint16_t lots, const std::string& type, const std::string& fields) {
    rig.exchange->signal(SIGSTOP);
    other.send(limit_order(Side::Sell, lots, 8000, 11));
    other.await_command("orders state=sent", "1 order");
    firm.send(type, fields);
    firm.sync();
    rig.exchange->signal(SIGCONT);
  }

  // Account 10's requests, as the exchange saw them.
  std::string at_exchange() {
    rig.exchange->stop();
    std::string all;
    for (const auto& row : rig.ledger()) {
      if (row.at("account") != "10" || row.at("exec_type") == "I") continue;
      all += row.at("exec_type") + ":" + row.at("qty") + "@" + row.at("price") + " ";
    }
    return all;
  }

  FixRig rig;
  FixTrader firm{rig};
  Trader other{rig};
};

// The engine's own checks fail the test if it rejects a report.
std::vector<FixMessage> reports_on_a_filled_spread(FixTrader& firm) {
  firm.send("D", "11=a|55=TXFA7/B7|54=1|38=2|40=2|44=-12");
  firm.send("D", "11=b|1=11|55=TXFA7/B7|54=2|38=2|40=2|44=-12");
  firm.poll_until([&] { return firm.received("8").size() == 4; });
  return firm.unread();
}

TEST(FixSpread, EngineWithoutADictionary_TakesItsReports) {
  const FixRig rig;
  FixTrader firm(rig, "demo", {{"UseDataDictionary", "N"}});
  EXPECT_THAT(reports_on_a_filled_spread(firm),
              testing::Contains(has("11=a|150=F|31=-12|58=sell TXFA7 @ 23000, buy TXFB7 @ 22988")));
}

TEST(FixSpread, LegGroups_AreValidByTheStandardDictionary) {
  if (!reference_data("FIX44.xml"))
    GTEST_SKIP() << "needs third-party files in ORDERGATE_REFERENCE_DATA; see docs/development.md";
  const FixRig rig({"fix.sessions.0.leg_groups=true"});
  FixTrader firm(rig);
  EXPECT_THAT(reports_on_a_filled_spread(firm),
              testing::Contains(has("11=a|150=F|31=-12|555=2|600=TXFA7|624=2|637=23000")));
}

TEST_F(FixOrders, RestingOrder_IsAcknowledged_AndFilledInParts) {
  EXPECT_THAT(firm.ask("D", buy("a", 10) + "|21=1|59=0|77=O"),
              has("35=8|11=a|41=|37=A0000|150=0|39=0|1=10|55=XJFL9|54=1|38=10|40=2|44=8000|151=10|14=0|6=0|32="));
  other_sells(4, 7990);
  EXPECT_THAT(firm.next(), has("11=a|37=A0000|150=F|39=1|32=4|31=8000|38=10|151=6|14=4|6=8000"));
  other_sells(9);
  EXPECT_THAT(firm.next(), has("11=a|150=F|39=2|32=6|31=8000|38=10|151=0|14=10|6=8000"));
  EXPECT_THAT(firm.unread(), IsEmpty());
}

TEST_F(FixOrders, OrderThatSweepsTheBook_IsAcknowledgedFirst_AndAveragesItsPrices) {
  other_sells(1, 7990);
  other_sells(3, 7995);
  other_sells(2, 8000);
  EXPECT_THAT(firm.ask("D", buy("a", 7, "8000.50")), has("150=0|39=0|44=8000.5|151=7|14=0|6=0"));
  EXPECT_THAT(firm.next(), has("150=F|39=1|32=1|31=7990|151=6|14=1|6=7990"));
  EXPECT_THAT(firm.next(), has("150=F|39=1|32=3|31=7995|151=3|14=4|6=7993.75"));
  EXPECT_THAT(firm.next(), has("150=F|39=1|32=2|31=8000|151=1|14=6|6=7995.833333"));
}

TEST_F(FixOrders, WhatIocAndFokCannotFill_IsCanceled) {
  other_sells(4);
  EXPECT_THAT(firm.ask("D", buy("fok", 5) + "|59=4"), has("11=fok|150=0|39=0|151=5"));
  EXPECT_THAT(firm.next(), has("11=fok|150=4|39=4|59=4|38=5|151=0|14=0"));
  EXPECT_THAT(firm.ask("D", "11=ioc|55=XJFL9|54=1|38=5|40=1|59=3"), has("11=ioc|150=0|39=0|40=1|44=|151=5"));
  EXPECT_THAT(firm.next(), has("11=ioc|150=F|39=1|32=4|31=8000|151=1|14=4"));
  EXPECT_THAT(firm.next(), has("11=ioc|150=4|39=4|38=5|151=0|14=4|6=8000"));
}

TEST_F(FixOrders, ChainOfReplaces_KeepsItsOrderIdAndItsFills_AndEndsInACancel) {
  firm.ask("D", buy("a", 10));
  other_sells(2);
  firm.next();
  EXPECT_THAT(firm.ask("G", buy("b", 10, "7990") + "|41=a"),
              has("35=8|11=b|41=a|37=A0000|150=5|39=1|44=7990|38=10|151=8|14=2|6=8000"));
  EXPECT_THAT(firm.ask("G", buy("c", 7, "7990") + "|41=b"), has("11=c|41=b|37=A0000|150=5|39=1|38=7|151=5|14=2"));
  other_sells(2, 7990);
  EXPECT_THAT(firm.next(), has("11=c|150=F|39=1|44=7990|38=7|151=3|14=4|6=7995"));
  EXPECT_THAT(firm.ask("F", "11=d|41=c|38=7" + kOfBuy), has("11=d|41=c|37=A0000|150=4|39=4|38=7|151=0|14=4|6=7995"));
  EXPECT_THAT(firm.ask("F", "11=e|41=d|38=7" + kOfBuy), has("35=9|11=e|41=d|37=A0000|39=4|434=1|102=0"));
  EXPECT_EQ(at_exchange(), "0:10@8000 M:0@7990 5:3@0 4:0@0 ");
}

TEST_F(FixOrders, ReplaceThatTrades_IsConfirmedBeforeItsFill) {
  other_sells(4, 8005);
  firm.ask("D", buy("a", 10));
  EXPECT_THAT(firm.ask("G", buy("b", 10, "8010") + "|41=a"), has("11=b|41=a|150=5|39=0|44=8010|151=10|14=0"));
  EXPECT_THAT(firm.next(), has("11=b|150=F|39=1|32=4|31=8005|151=6|14=4"));
}

TEST_F(FixOrders, ReplaceByAMarketOrder_TakesWhatThereIs_AndCancelsTheRest) {
  other_sells(4, 8005);
  firm.ask("D", buy("a", 10));
  EXPECT_THAT(firm.ask("G", "11=b|41=a|38=10|40=1" + kOfBuy), has("11=b|41=a|150=5|39=0|40=1|44=|59=3|151=10"));
  EXPECT_THAT(firm.next(), has("11=b|150=F|39=1|32=4|31=8005|151=6"));
  EXPECT_THAT(firm.next(), has("11=b|150=4|39=4|38=10|151=0|14=4"));
}

TEST_F(FixOrders, WhileAReplaceIsPending_TheStatusSaysSo_AnotherIsRefused_AndACancelFollowsIt) {
  firm.ask("D", buy("a", 10));
  rig.exchange->signal(SIGSTOP);
  firm.send("G", buy("b", 8) + "|41=a");
  EXPECT_THAT(firm.ask("H", "11=a" + kOfBuy), has("11=a|150=I|39=E|38=10|151=10"));
  EXPECT_THAT(firm.ask("G", buy("c", 6) + "|41=b"), has("35=9|11=c|434=2|102=3"));
  firm.send("F", "11=d|41=b|38=8" + kOfBuy);
  EXPECT_THAT(firm.ask("H", "11=a" + kOfBuy), has("11=a|150=I|39=6"));
  rig.exchange->signal(SIGCONT);
  EXPECT_THAT(firm.next(), has("11=b|41=a|150=5|38=8|151=8"));
  EXPECT_THAT(firm.next(), has("11=d|41=b|150=4|39=4|38=8|151=0"));
}

TEST_F(FixOrders, ReplaceDownToWhatHasTraded_EndsTheOrder) {
  firm.ask("D", buy("a", 10));
  other_sells(4);
  firm.next();
  EXPECT_THAT(firm.ask("G", buy("b", 3) + "|41=a"), has("11=b|41=a|150=5|39=2|38=4|151=0|14=4"));
}

TEST_F(FixOrders, ReplacesThatTheExchangeCannotMake_AreRefusedWithTheReason_AndChangeNothing) {
  firm.ask("D", buy("a", 10));
  EXPECT_THAT(firm.ask("G", buy("up", 11) + "|41=a"), has("35=9|11=up|41=a|37=A0000|39=0|434=2|58~raise a quantity"));
  EXPECT_THAT(firm.ask("G", buy("both", 9, "7990") + "|41=a"), has("35=9|11=both|41=a|434=2|58~price and quantity"));
  EXPECT_THAT(firm.ask("G", buy("far", 10, "100") + "|41=a"), has("35=9|11=far|41=a|39=0|434=2|58~price_collar"));
  EXPECT_THAT(firm.ask("G", sell("side", 9) + "|41=a"), has("35=9|11=side|41=a|39=0|434=2"));
  EXPECT_THAT(firm.ask("G", buy("symbol", 9) + "|41=a|55=TXFA7"), has("35=9|11=symbol|41=a|434=2"));
  EXPECT_THAT(firm.ask("G", buy("account", 9) + "|41=a|1=11"), has("35=9|11=account|41=a|434=2"));
  EXPECT_THAT(firm.ask("G", buy("close", 9) + "|41=a|77=C"), has("35=9|11=close|41=a|434=2|58~tag 77 differs"));
  EXPECT_THAT(firm.ask("G", buy("lost", 9) + "|41=nobody"), has("35=9|11=lost|41=nobody|37=NONE|39=8|434=2|102=1"));
  EXPECT_THAT(firm.ask("G", buy("b", 9) + "|41=a"), has("35=8|11=b|41=a|150=5|39=0|38=9|44=8000|151=9"));
  EXPECT_THAT(firm.ask("G", buy("old", 8) + "|41=a"), has("35=9|11=old|37=A0000|39=0|434=2"));
  EXPECT_EQ(at_exchange(), "0:10@8000 5:1@0 ");
}

TEST_F(FixOrders, CancelOfAnUnknownOrder_OrOfAnotherClients_IsRefused) {
  other.ask(limit_order(Side::Buy, 1));
  EXPECT_THAT(firm.ask("F", "11=x|41=nobody|38=1" + kOfBuy), has("35=9|11=x|41=nobody|37=NONE|39=8|434=1|102=1"));
  EXPECT_THAT(firm.ask("F", "11=y|41=A0000|37=A0000|38=1" + kOfBuy), has("35=9|11=y|102=1"));
  EXPECT_EQ(at_exchange(), "0:1@8000 ");
}

TEST_F(FixOrders, CancelBehindAnUnansweredOrder_FollowsIt) {
  rig.exchange->signal(SIGSTOP);
  firm.send("D", buy("a", 10));
  firm.send("F", "11=b|41=a|38=10" + kOfBuy);
  firm.sync();
  rig.exchange->signal(SIGCONT);
  EXPECT_THAT(firm.next(), has("11=a|150=0|151=10"));
  EXPECT_THAT(firm.next(), has("11=b|41=a|150=4|39=4|151=0|14=0"));
}

TEST_F(FixOrders, CancelThatCrossesTheLastFill_IsTooLate_AndTheOrderStaysFilled) {
  firm.ask("D", buy("a", 10));
  cross_with_a_sale(10, "F", "11=b|41=a|38=10" + kOfBuy);
  EXPECT_THAT(firm.next(), has("11=a|150=F|32=10|151=0|14=10"));
  EXPECT_THAT(firm.next(), has("35=9|11=b|41=a|37=A0000|39=2|434=1|102=0"));
  EXPECT_THAT(firm.ask("H", "11=a" + kOfBuy), has("11=a|150=I|39=2|151=0|14=10"));
}

TEST_F(FixOrders, InquiriesEchoesAndCauses_AreTakenByTheEngine) {
  EXPECT_THAT(firm.ask("AF", "584=none|585=7"), has("35=8|150=I|584=none|911=0|912=Y"));
  EXPECT_THAT(firm.ask("D", buy("a", 10) + "|50=ann|57=desk|336=DAY|386=1|1028=N"),
              has("150=0|57=ann|50=desk|336=DAY"));
  other_sells(4);
  EXPECT_THAT(firm.next(), has("150=F|57=ann"));
  EXPECT_THAT(firm.ask("AF", "584=all|585=7"), has("11=a|150=I|39=1|584=all|911=1|912=Y"));
  EXPECT_THAT(firm.ask("AN", "710=p|724=0|1=10|581=1"), has("35=AO|710=p|727=1|728=0|729=0"));
  EXPECT_THAT(firm.next(), has("35=AP|710=p|55=XJFL9|704=4|705=0"));
  EXPECT_THAT(firm.ask("AN", "710=q|724=1"), has("35=AO|728=4|729=2"));
  firm.ask("D", buy("b", 1) + "|59=3");
  EXPECT_THAT(firm.next(), has("11=b|150=4|378=8|58~time_in_force"));
}

TEST_F(FixOrders, FillWhileAReductionIsPending_IsReportedAgainstTheOrderAsItStands) {
  firm.ask("D", buy("a", 10));
  cross_with_a_sale(4, "G", buy("b", 7) + "|41=a");
  EXPECT_THAT(firm.next(), has("11=a|150=F|39=E|32=4|38=10|151=6|14=4"));
  EXPECT_THAT(firm.next(), has("11=b|41=a|150=5|39=1|38=7|151=3|14=4|6=8000"));
}

TEST_F(FixOrders, FillWhileANewPriceIsPending_IsReportedAtTheOldPrice) {
  firm.ask("D", buy("a", 10));
  cross_with_a_sale(4, "G", buy("b", 10, "7990") + "|41=a");
  EXPECT_THAT(firm.next(), has("11=a|150=F|44=8000|31=8000|151=6|14=4"));
  EXPECT_THAT(firm.next(), has("11=b|41=a|150=5|39=1|44=7990|38=10|151=6|14=4"));
}

TEST_F(FixOrders, FillThatLeavesLessThanAPendingReductionTakes_EndsTheOrder) {
  firm.ask("D", buy("a", 10));
  cross_with_a_sale(8, "G", buy("b", 7) + "|41=a");
  EXPECT_THAT(firm.next(), has("11=a|150=F|38=10|151=2|14=8"));
  EXPECT_THAT(firm.next(), has("11=b|41=a|150=5|39=2|38=8|151=0|14=8"));
}

TEST_F(FixOrders, Status_IsOfTheOrderAsItStands_OrOfNoOrder) {
  firm.ask("D", buy("a", 10));
  firm.ask("G", buy("b", 8) + "|41=a");
  other_sells(3);
  firm.next();
  EXPECT_THAT(firm.ask("H", "11=b|790=q1" + kOfBuy),
              has("35=8|11=b|37=A0000|17=0|150=I|39=1|790=q1|38=8|151=5|14=3|6=8000|32="));
  EXPECT_THAT(firm.ask("H", "11=nobody" + kOfBuy), has("35=8|11=nobody|37=NONE|150=I|39=8|103=5|55=XJFL9|54=1|151=0"));
}

TEST_F(FixOrders, MassCancel_IsConfirmed_AndReportsEachOrderThatItCovers) {
  firm.ask("D", buy("a", 1));
  firm.ask("D", sell("b", 2, "8010"));
  firm.ask("D", buy("c", 3, "23000") + "|55=TXFA7");
  firm.ask("D", buy("d", 4, "23000") + "|55=MXFA7");
  EXPECT_THAT(firm.ask("q", "11=m0|530=3"), has("35=r|11=m0|530=3|531=0|532=0"));
  EXPECT_THAT(firm.ask("q", "11=m1|530=1|55=NOSUCH"), has("35=r|11=m1|531=0|532=1"));
  EXPECT_THAT(firm.ask("q", "11=m2|530=1|55=TXFA7"), has("35=r|11=m2|530=1|531=1"));
  EXPECT_THAT(firm.next(), has("55=TXFA7|150=4|39=4|38=3|151=0"));
  EXPECT_THAT(firm.ask("q", "11=m3|530=7|54=2"), has("35=r|11=m3|531=7"));
  EXPECT_THAT(firm.next(), has("37=A0001|150=4|39=4"));
  EXPECT_THAT(firm.ask("H", "11=a" + kOfBuy), has("150=I|39=0"));
  EXPECT_THAT(firm.ask("q", "11=m4|530=7"), has("35=r|11=m4|531=7"));
  EXPECT_THAT((std::vector{firm.next(), firm.next()}),
              UnorderedElementsAre(has("11=a|150=4|39=4"), has("11=d|150=4|39=4")));
  EXPECT_THAT(firm.unread(), IsEmpty());
}

TEST_F(FixOrders, ChangesByAnOperator_AreReportedUnsolicited) {
  firm.ask("D", buy("a", 10));
  const client::Report order{.order_number = *OrderNumber::parse("A0000")};
  other.ask(change_of(order, RequestKind::Reduce, -3));
  EXPECT_THAT(firm.next(), has("11=a|150=D|39=0|38=7|151=7"));
  other.ask(change_of(order, RequestKind::Reprice, 0, 7990));
  EXPECT_THAT(firm.next(), has("11=a|150=D|39=0|44=7990|151=7"));
  other.command("halt");
  EXPECT_THAT(firm.next(), has("11=a|41=|150=4|39=4|38=7|151=0"));
  EXPECT_THAT(firm.ask("D", buy("b", 1)), has("11=b|150=8|39=8|58~halted"));
}

TEST_F(FixOrders, RepeatedClOrdId_NeverMakesASecondOrder_AlsoAcrossARestart) {
  firm.ask("D", buy("a", 10));
  firm.ask("G", buy("b", 9) + "|41=a");
  for (const bool restarted : {false, true}) {
    SCOPED_TRACE(restarted ? "after the restart" : "before the restart");
    if (restarted) rig.restart_gateway();
    firm.sync();  // or QuickFIX would send the next order twice, the second time as a possible duplicate
    // OrdStatus is that of the order that stands, so that the firm doesn't take it for dead.
    EXPECT_THAT(firm.ask("D", buy("b", 5)), has("35=8|11=b|150=8|39=0|103=6|151=9"));
    EXPECT_THAT(firm.ask("D", buy("a", 10)), has("35=8|11=a|150=8|103=6"));
    EXPECT_THAT(firm.ask("D", buy("b", 9) + "|97=Y"), has("35=8|11=b|37=A0000|150=I|39=0|151=9"));
    EXPECT_THAT(firm.ask("G", buy("a", 8) + "|41=b"), has("35=9|11=a|41=b|39=0|102=6"));
    EXPECT_THAT(firm.ask("F", "11=b|41=b|38=9" + kOfBuy), has("35=9|11=b|39=0|102=6"));
  }
  EXPECT_THAT(firm.ask("F", "11=c|41=b|38=9" + kOfBuy), has("11=c|41=b|150=4"));
  EXPECT_THAT(firm.ask("D", buy("c", 1)), has("150=8|103=6"));
  EXPECT_EQ(at_exchange(), "0:10@8000 5:1@0 4:0@0 ");
}

TEST_F(FixOrders, Analyser_FindsThemAll_AndTrustsOnlyTheT0OfTheTag) {
  const std::string t0 = std::to_string(monotonic_now().time_since_epoch().count());
  firm.ask("D", buy("a", 10) + "|20001=" + t0);
  firm.ask("D", buy("b", 10));
  firm.ask("F", "11=c|41=a|38=10" + kOfBuy);
  rig.gateway->stop();

  using testing::IsSupersetOf;
  using testing::Pair;
  const Rows rows = rig.requests();
  ASSERT_THAT(rows, ElementsAre(IsSupersetOf({Pair("user", "demo"), Pair("kind", "new"), Pair("coarse_t0", "0")}),
                                IsSupersetOf({Pair("ordno", "A0001"), Pair("coarse_t0", "1")}),
                                IsSupersetOf({Pair("ordno", "A0000"), Pair("kind", "cancel")})));
  EXPECT_EQ(rows[0].at("t0"), t0);
  for (const auto& row : rows) {
    const auto stamp = [&](const char* name) { return std::stoll(row.at(name)); };
    EXPECT_GT(stamp("t0"), std::stoll(t0) - 1'000'000'000);
    EXPECT_TRUE(std::ranges::is_sorted(std::array{stamp("t0"), stamp("t1"), stamp("presend"), stamp("t2")}));
    EXPECT_GT(stamp("t3"), stamp("presend"));
  }
  EXPECT_THAT(run({{program("oms-analyser"), rig.log_file()}}).output, HasSubstr("T2-T0~"));
}

struct FixRejects : FixOrders {
  FixRejects() : FixOrders({"risk.max_position=20"}, {"instruments.XJFL9.limit_up=8500"}) {}
};

TEST_F(FixRejects, OrdersThatFailACheck_AreRejectedWithTheReason_AndStayInTheGateway) {
  const std::vector<std::pair<std::string, std::string>> cases{{"38=10001", "103=3|38=10001|58~max_order_qty 10000"},
                                                               {"38=21", "103=3|58~max_position"},
                                                               {"44=100", "103=3|44=100|58~price_collar"},
                                                               {"44=8000.001", "58~Price"},
                                                               {"38=1.5", "103=13"},
                                                               {"38=0", "103=13"},
                                                               {"55=NOSUCH", "103=1|55=NOSUCH"},
                                                               {"1=99", "103=15"},
                                                               {"1=house", "103=15"},
                                                               {"54=5", "103=11|54=5"},
                                                               {"40=3|99=7990", "103=11"},
                                                               {"59=1", "103=11"},
                                                               {"111=1", "103=11|58~111"}};
  for (int id = 0; const auto& [change, expected] : cases) {
    const FixMessage answer = firm.ask("D", buy(std::to_string(++id), 1) + "|" + change);
    EXPECT_THAT(answer, has("35=8|37=NONE|150=8|39=8|151=0|14=0|6=0|" + expected)) << change;
  }
  EXPECT_EQ(at_exchange(), "");
}

TEST_F(FixRejects, WhatTheExchangeRefuses_IsRejectedToo) {
  EXPECT_THAT(firm.ask("D", buy("a", 1, "9000")), has("35=8|11=a|150=8|39=8|38=1|151=0|14=0|58~exchange"));
  firm.ask("D", buy("b", 1));
  EXPECT_THAT(firm.ask("G", buy("c", 1, "9000") + "|41=b"), has("35=9|11=c|41=b|39=0|434=2|58~exchange"));
  EXPECT_THAT(firm.ask("H", "11=b" + kOfBuy), has("11=b|39=0|44=8000"));
  rig.exchange->stop();
  rig.gateway->await("is down");
  EXPECT_THAT(firm.ask("D", buy("d", 1)), has("11=d|150=8|39=8|103=2|58~no_line"));
}

TEST(FixFlowLimit, OrdersThatWait_ArePendingNew_AndEndOnceWhenCanceled) {
  FixRig rig({"queue.expiry_ms=100000"}, {"faults.flow_limit=1"});
  FixTrader firm(rig);
  for (int i = 0; i < 100; ++i) firm.send("D", buy(std::to_string(i), 5));
  firm.send("F", "11=stop|41=99|38=5" + kOfBuy);
  firm.send("D", sell("last", 5, "8010"));
  firm.send("q", "11=sells|530=7|54=2");
  firm.poll_until([&] { return std::ranges::count(firm.received("8"), "4", [](auto& m) { return m[150]; }) == 2; });
  firm.sync();

  std::map<std::string, std::vector<FixMessage>> by_order;
  for (const FixMessage& report : firm.received("8")) by_order[report[37]].push_back(report);
  EXPECT_THAT(by_order["A001b"], ElementsAre(has("11=99|150=A|39=A|151=5"), has("11=stop|41=99|150=4|39=4|151=0")));
  EXPECT_THAT(by_order["A001c"], ElementsAre(has("11=last|150=A|39=A"), has("11=last|150=4|39=4|151=0")));
}

TEST(FixDropCopy, GetsEveryExecutionOnItsAccounts_AndCannotTrade) {
  FixRig rig(add_fix_user(1, "office", "roles: drop_copy, accounts: 10"));
  FixTrader firm(rig);
  Trader native(rig);
  std::optional<FixTrader> office(std::in_place, rig, "office");

  const FixMessage ack = firm.ask("D", buy("a", 10));
  EXPECT_THAT(office->next(), has("35=8|797=Y|11=a|37=A0000|150=0|1=10|151=10|17=" + ack[17]));
  native.ask(limit_order(Side::Sell, 4, 8000, 11));
  EXPECT_THAT(office->next(), has("797=Y|11=a|150=F|32=4|31=8000|151=6|14=4|17=" + firm.next()[17]));
  firm.ask("G", buy("b", 9) + "|41=a");
  EXPECT_THAT(office->next(), has("797=Y|11=b|41=a|150=5|38=9|151=5"));
  EXPECT_THAT(office->ask("D", buy("mine", 1) + "|1=10"), has("11=mine|150=8|58~not_permitted"));
  EXPECT_THAT(office->ask("F", "11=stop|41=b|38=9" + kOfBuy), has("35=9"));
  EXPECT_THAT(office->ask("q", "11=all|530=7"), has("35=r|531=0"));

  office.reset();
  const client::Report order = native.ask(limit_order(Side::Buy, 5, 8001));
  native.ask(limit_order(Side::Sell, 2, 8001, 11));
  native.ask(change_of(order, RequestKind::Cancel));
  rig.restart_gateway();
  office.emplace(rig, "office");
  EXPECT_THAT(office->next(), has("797=Y|37=A0002|150=0|39=0|1=10|55=XJFL9|54=1|38=5|44=8001|151=5"));
  EXPECT_THAT(office->next(), has("797=Y|37=A0002|150=F|39=1|32=2|31=8001|151=3|14=2|6=8001"));
  EXPECT_THAT(office->next(), has("797=Y|37=A0002|150=4|39=4|38=5|151=0|14=2|6=8001"));
  EXPECT_THAT(office->unread(), IsEmpty());
  EXPECT_THAT(firm.unread(), IsEmpty());
}

TEST(FixValidation, FailsWhenTheDictionaryWantsAFieldThatTheGatewayLeavesOut) {
  const auto dictionary = reference_data("FIX44.xml");
  if (!dictionary) GTEST_SKIP() << "needs third-party files in ORDERGATE_REFERENCE_DATA; see docs/development.md";
  FixRig rig;
  std::string stricter = read_file(*dictionary);
  stricter.insert(stricter.find('>', stricter.find("ExecutionReport")) + 1, "<field name='Urgency' required='Y'/>");
  write_file(rig.dir / "stricter.xml", stricter);
  FixTrader firm(rig, "demo", {{"DataDictionary", rig.dir / "stricter.xml"}});
  EXPECT_THAT([&] { firm.ask("D", buy("a", 1)); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("Required tag missing")));
}

}  // namespace
}  // namespace ordergate::test
