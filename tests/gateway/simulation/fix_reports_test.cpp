// What a buy-side engine sends and is told: the scope of its requests, the causes in reports, inquiries and echoes.
#include "tests/gateway/simulation/fix_scenario.hpp"

namespace ordergate::simulation {
namespace {

using testing::HasSubstr;

class FixReports : public FixScenario {
 protected:
  void kill_and_log_on_again() {
    world().kill();
    restart();
    world().connect(demo());
    world().settle();
    demo().news.clear();
  }

  void fill(Side side, std::uint16_t lots, std::string_view symbol = "TXFA7") {
    world().trade_from_outside(side, lots, 23'000, symbol);
    world().settle();
  }

  std::string open_orders() {
    demo().news.clear();
    demo().post("AF|584=open|585=7");
    world().settle();
    std::string ids;
    for (const FixMessage& report : std::exchange(demo().news, {})) ids += report[11];
    return ids;
  }
};

TEST_F(FixReports, OrderWithAnInstructionOrAMisfit_NeverReachesTheExchange) {
  begin();
  EXPECT_TRUE(gets(fix_order("a") + "|847=1", {"150=8|103=11|58=unsupported: the exchange cannot do what tag 847*"}));
  EXPECT_TRUE(gets(fix_order("b") + "|211=-5", {"150=8|103=11"}));
  EXPECT_TRUE(gets(fix_order("c") + "|48=MXFA7", {"150=8|103=1|58=unknown_symbol: tag 48*"}));
  EXPECT_TRUE(gets(fix_order("d") + "|167=OPT", {"150=8|103=1|58=unknown_symbol: tag 167*"}));
  EXPECT_TRUE(gets(fix_order("e") + "|231=50", {"150=8|103=1|58=unknown_symbol: tag 231*"}));
  EXPECT_TRUE(gets(fix_order("f") + "|75=20991231", {"150=8|103=11"}));
  EXPECT_EQ(at_exchange(), 0U);
}

TEST_F(FixReports, InstrumentNamedByItsProduct_IsTheSameInEveryRequest) {
  begin();
  const std::string future = "|55=MXF|167=FUT|200=202701|207=XTAF|1028=N";
  ASSERT_TRUE(gets("D|11=a|54=1|38=2|40=2|44=23000|231=50" + future, {"150=0|55=MXFA7"}));
  EXPECT_TRUE(gets("G|11=b|41=a|38=1" + future, {"150=5|38=1"}));
  EXPECT_TRUE(gets("F|11=c|41=b|55=MXF|200=202702", {"35=9|58=not_the_orders: tag 55*"}));
  EXPECT_TRUE(gets("q|11=d|530=1" + future, {"35=r|531=1|55=MXFA7", "150=4|11=b"}));
}

TEST_F(FixReports, OrderIdAndAccountOfARequest_MustBeItsOrders) {
  begin();
  rest("a", 5);
  rest("b");
  EXPECT_TRUE(gets("F|11=c|41=a|37=A0001", {"35=9|39=0|58=not_the_orders: tag 37*"}));
  EXPECT_TRUE(gets("G|11=d|41=a|37=mine|38=1", {"35=9|58=not_the_orders: tag 37*"}));
  EXPECT_TRUE(gets("F|11=e|41=a|1=11", {"35=9|58=not_the_orders: tag 1 *"}));
  EXPECT_TRUE(gets("H|11=a|37=A0001", {"150=I|39=8|103=5"}));
  EXPECT_TRUE(gets("F|11=f|41=a|37=A0000|1=10", {"150=4|378=|58="}));
  EXPECT_TRUE(gets("F|11=g|41=b|37=NONE", {"150=4"}));
}

TEST_F(FixReports, MassCancelOfAnAccount_SparesTheOthers_AlsoAfterAKill) {
  begin();
  rest("a");
  ASSERT_TRUE(gets(fix_order("b") + "|1=11", {"150=0"}));
  ASSERT_TRUE(gets(fix_order("c", 1, 23'000, Side::Buy, "MXFA7") + "|1=11", {"150=0"}));
  EXPECT_TRUE(gets("q|11=m1|530=7|1=12", {"35=r|531=0|58=unknown_account*"}));
  EXPECT_TRUE(gets("q|11=m2|530=7|1=HOUSE", {"35=r|531=0|58=unknown_account*"}));
  EXPECT_TRUE(gets("q|11=m3|530=1|55=TXFA7|1=11", {"35=r|531=1", "150=4|11=b|378=|58=mass_cancel*"}));
  world().unreachable = {true};
  world().cut_lines();
  ASSERT_TRUE(gets("q|11=m4|530=7|1=11", {"35=r|531=7"}));
  world().unreachable = {false};
  kill_and_log_on_again();
  EXPECT_EQ(open_orders(), "a");
}

TEST_F(FixReports, TransactTime_IsTheExchanges_AlsoInAResend) {
  begin();
  rest("a");
  world().exchange_writes = false;
  fill(Side::Sell, 1);
  const std::string traded = test::utc_timestamp(world().true_time());
  world().pass(420ms);
  world().exchange_writes = true;
  world().settle();
  EXPECT_NE(demo().news.at(0)[52], traded);
  EXPECT_TRUE(hears({"150=F|34=3|60=" + traded}));
  EXPECT_TRUE(gets("2|7=3|16=3", {"43=Y|60=" + traded}));
}

TEST_F(FixReports, CancelThatWasNotAskedFor_GivesItsCause) {
  begin();
  rest("a");
  answer_to(client::Change{.order_number = *OrderNumber::parse("A0000"), .kind = RequestKind::Cancel});
  EXPECT_TRUE(hears({"150=4|11=a|378=4|58=other_client*"}));
  rest("b");
  command("cancel all");
  EXPECT_TRUE(hears({"150=4|11=b|378=4|58=cancel_all*"}));
  EXPECT_TRUE(gets(fix_order("c") + "|59=3", {"150=0|378=|58=", "150=4|378=8|58=time_in_force*"}));
}

TEST_F(FixReports, CancelOnDisconnect_SaysSoToTheDropCopy) {
  begin({.gateway = {"users.0.cancel_on_disconnect=true"}});
  FixTrader& copy = log_on("BACKOFFICE");
  rest("a");
  hang_up(demo());
  EXPECT_TRUE(hears(copy, {"150=0", "150=4|11=a|378=4|58=cancel_on_disconnect*"}));
}

TEST_F(FixReports, StatusOfARejectedOrder_KeepsItsReasonAndTerms_AlsoAfterAKill) {
  begin();
  ASSERT_TRUE(gets(fix_order("a", 20'000), {"150=8|103=3"}));
  const std::string status = "150=I|39=8|103=3|38=20000|151=0|55=TXFA7|54=1|44=23000|58=max_order_qty: Qty 20000*";
  EXPECT_TRUE(gets("H|11=a", {status}));
  kill_and_log_on_again();
  EXPECT_TRUE(gets("H|11=a", {status}));
  EXPECT_TRUE(gets("D|97=Y" + fix_order("a", 20'000).substr(1), {status}));
}

TEST_F(FixReports, ReplaceThatChangesNothing_SaysSo) {
  begin();
  rest("a", 5);
  EXPECT_TRUE(gets("G|11=b|41=a|38=5|40=2|44=23000", {"35=9|39=0|58=nothing_to_reduce: the replace changes nothing"}));
}

TEST_F(FixReports, MassStatus_ListsTheSessionsOpenOrdersInItsScope) {
  begin();
  EXPECT_TRUE(gets("AF|584=q0|585=7", {"35=8|150=I|584=q0|911=0|912=Y|37=NONE|11=|58=no open orders"}));
  rest("filled");
  rest("a", 5);
  ASSERT_TRUE(gets(fix_order("b", 1, 23'100, Side::Sell, "MXFA7"), {"150=0"}));
  answer_to(buy(1, 22'900));
  fill(Side::Sell, 3);
  demo().news.clear();
  EXPECT_TRUE(gets("AF|584=q1|585=7", {"150=I|17=0|584=q1|911=2|912=N|11=a|39=1|14=2|151=3", "911=2|912=Y|11=b"}));
  for (const std::string scope : {"585=1|55=MXFA7", "585=7|54=2", "585=7|1=11|55=[N/A]"}) {
    EXPECT_TRUE(gets("AF|584=q2|" + scope, {"911=1|912=Y|11=b"})) << scope;
  }
  EXPECT_TRUE(gets("AF|584=q3|585=3|460=7", {"39=8|912=Y|103=11|58=unsupported*"}));
  EXPECT_TRUE(gets("AF|584=q4|585=1|55=NOSUCH", {"39=8|912=Y|103=1"}));
  EXPECT_TRUE(gets("AF|584=q5|585=1", {"35=j|372=AF|379=q5|380=5"}));

  FixTrader& other = log_on("OTHER");
  other.post("AF|584=q|585=7");
  EXPECT_TRUE(hears(other, {"911=0"}));
  FixTrader& copy = world().add_fix_trader("BACKOFFICE");
  world().connect(copy);
  world().settle();
  copy.news.clear();
  copy.post("AF|584=q|585=7|54=1");
  EXPECT_TRUE(hears(copy, {"911=2|11=a", "912=Y|44=22900"}));
}

TEST_F(FixReports, MassStatusOfManyOrders_IsWhole_AndTooManyAtOnceAreRefused) {
  begin({.gateway = {"risk.max_open_orders=1000"}});
  for (int i = 0; i < 300; ++i) demo().post(fix_order("o" + std::to_string(i)));
  world().pass(1s);
  demo().news.clear();
  demo().post("AF|584=all|585=7");
  for (int i = 0; i < 70; ++i) demo().post("AN|710=p|724=0");
  world().pass(1s);
  const auto count = [&](std::string_view fields) {
    return std::ranges::count_if(demo().news, [&](const FixMessage& each) { return each.says(fields); });
  };
  EXPECT_EQ(count("584=all|911=300|39=0"), 300);
  EXPECT_EQ(count("912=Y|11=o299"), 1);
  EXPECT_EQ(count("35=AO"), 63);
  EXPECT_EQ(count("35=j|372=AN|379=p|380=0"), 7);
}

TEST_F(FixReports, Positions_AreThoseOfTheAccountThatAreNotFlat_AlsoInAResend) {
  begin();
  rest("a", 5);
  EXPECT_TRUE(gets("AN|710=p0|724=0", {"35=AO|710=p0|727=0|728=2|729=0|1=10|581=1"}));
  ASSERT_TRUE(gets("D|11=b|55=MXFA7|54=2|38=2|40=2|44=23000", {"150=0"}));
  fill(Side::Sell, 3);
  fill(Side::Buy, 2, "MXFA7");
  demo().news.clear();
  const std::string ack = "35=AO|710=p1|727=2|728=0|729=0|581=3";
  const std::string bought = "35=AP|710=p1|727=2|1=10|55=TXFA7|702=1|703=TOT|704=3|705=0|730=23000|715=20991231";
  EXPECT_TRUE(gets("AN|710=p1|724=0|1=10|581=3|715=20991231", {"34=7|" + ack, bought, "55=MXFA7|704=0|705=2"}));
  EXPECT_TRUE(gets("2|7=7|16=8", {"43=Y|" + ack, "43=Y|" + bought}));
  EXPECT_TRUE(gets("AN|710=p2|724=0|55=MXFA7", {"727=1", "705=2"}));
  EXPECT_TRUE(gets("AN|710=p3|724=0|1=11", {"728=2"}));
  for (const std::string lacking : {"724=1", "724=0|263=1", "724=0|715=20200101"}) {
    EXPECT_TRUE(gets("AN|710=p4|" + lacking, {"35=AO|728=4|729=2"})) << lacking;
  }
  EXPECT_TRUE(gets("AN|710=p5|724=0|167=OPT", {"35=AO|728=1|729=2"}));
  FixTrader& copy = world().add_fix_trader("BACKOFFICE");
  world().connect(copy);
  world().settle();
  copy.news.clear();
  copy.post("AN|710=p|724=0|1=1234567");
  EXPECT_TRUE(hears(copy, {"35=AO|728=3|729=2"}));
}

TEST_F(FixReports, SubIdsAndParties_AreEchoedForTheOrdersWholeLife) {
  begin({.gateway = {"fix.sessions.0.leg_groups=true"}});
  const std::string parties = "|453=2|448=ann|447=D|452=11|448=fund|447=D|452=3|";
  ASSERT_TRUE(gets("D|50=ann|57=desk" + parties + fix_order("a", 5).substr(2), {"150=0|57=ann|50=desk|453=2"}));
  EXPECT_TRUE(gets("G|50=bob|11=b|41=a|38=4", {"150=5|57=bob|50=|453=2"}));
  EXPECT_TRUE(gets("G|50=eve|11=c|41=b|38=9", {"35=9|57=eve|453="}));
  EXPECT_TRUE(gets("D|50=joe" + fix_order("d", 20'000).substr(1), {"150=8|57=joe|453="}));
  kill_and_log_on_again();
  fill(Side::Sell, 1);
  EXPECT_THAT(demo().news.at(0).text(), HasSubstr(parties));
  EXPECT_TRUE(hears({"150=F|11=b|57=ann|50=desk"}));
  EXPECT_TRUE(gets("2|7=2|16=2", {"43=Y|150=0|57=ann|448=ann"}));
}

TEST_F(FixReports, EngineWithoutGroups_GetsOnlyPartiesThatRepeatNoTag) {
  begin({.gateway = {"fix.sessions.2.leg_groups=true"}});
  FixTrader& copy = log_on("BACKOFFICE");
  EXPECT_TRUE(gets("D|50=ann|453=2|448=x|448=y" + fix_order("a").substr(1), {"150=0|57=ann|453="}));
  EXPECT_TRUE(gets(fix_order("b") + "|453=1|448=x|452=3", {"150=0|453=1|448=x|452=3"}));
  EXPECT_TRUE(hears(copy, {"11=a|57=|453=2", "11=b|453=1"}));
}

}  // namespace
}  // namespace ordergate::simulation
