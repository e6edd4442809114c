// Rc clients against the real gateway and the simulated exchange.
#include "tests/gateway/simulation/rig/rc_trader.hpp"
#include "tests/gateway/simulation/scenario.hpp"

namespace ordergate::simulation {
namespace {

using test::rc_order;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Optional;
using Reports = RcTrader::Reports;

constexpr std::string_view kStates = "OrdSt|ReqSt|BeforeQty|AfterQty|LeavesQty|MatchQty|CumQty|CumAmt";
const std::string kSell = "Side=S|IvacNo=11";

std::vector<std::string> shown(const Reports& reports, std::string_view names = kStates) {
  std::vector<std::string> lines;
  for (const test::RcReport& report : reports) lines.push_back(report.show(names));
  return lines;
}

std::vector<std::uint64_t> serials_of(const Reports& reports) {
  std::vector<std::uint64_t> serials;
  for (const test::RcReport& report : reports) serials.push_back(report.serial);
  return serials;
}

// Adds the user `narrow`, who has account 11 alone and the demo password.
Setup with_narrow_user(Setup setup = {}) {
  const std::string shipped = test::read_file(test::source_dir() / "config/gateway.yaml");
  const std::size_t at = shipped.find("SCRAM-SHA-256$");
  setup.gateway.insert(setup.gateway.end(),
                       {"users.1.name=narrow", "users.1.verifier=" + shipped.substr(at, shipped.find('\n', at) - at),
                        "users.1.roles=trader", "users.1.accounts=[11]"});
  return setup;
}

class Rc : public Scenario {
 protected:
  // The audit knows only the native traders' requests.
  void SetUp() override { skip_audit(); }

  RcTrader& begin_rc(const simulation::Setup& setup = {}) {
    begin(with_rc(setup));
    RcTrader& trader = connect();
    trader.subscribe();
    return trader;
  }
  RcTrader& connect(const RcTrader::Options& options = {}, std::size_t piece_bytes = kAll) {
    return traders_.emplace_back(world(), options, piece_bytes);
  }

  // Each is refused, which takes no exchange, and leaves two steps in the log.
  void refuse_natively(std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      ask(buy(1, 1));
      if (i % 100 == 0) world().settle();
    }
    world().settle();
  }

  // An order that works with a fill, one that is filled, one that is cancelled, and two refusals.
  static void trade_a_little(RcTrader& trader) {
    for (const std::string& request :
         {rc_order("works", 5), rc_order("filled", 2, kSell), rc_order("gone"), std::string("TwfChg OrdNo=A0002"),
          std::string("TwfChg OrdNo=A0000|Pri=22990"), std::string("TwfChg OrdNo=Azzzz"), rc_order("huge", 20'000)}) {
      trader.ask(request);
    }
  }

 private:
  std::deque<RcTrader> traders_;
};

TEST_F(Rc, NewOrder_IsEchoedSentAndAccepted) {
  RcTrader& trader = begin_rc();
  EXPECT_EQ(trader.day, std::chrono::sys_days(std::chrono::January / 4 / 2027));
  EXPECT_EQ(trader.caught_up_to, 0U);
  const Reports reports = trader.ask(rc_order("a", 5, "Side=B|IvacNo=10|SubacNo=desk|UsrDef=mine|BrkId=8610"));
  ASSERT_THAT(shown(reports), ElementsAre("TwfNew:ini", "TwfOrd:TwfNew 30|30|0|5|5", "TwfOrd:TwfNew f2|f2|5|5|5"));
  EXPECT_EQ(reports[0].show("Market|SessionId|BrkId|OrdNo|Kind|UserId|FromIp|UsrDef|ClOrdId|IvacNo|SubacNo|Symbol|Side|"
                            "IniPosEff|IniQty|Pri|PriType|IniTimeInForce"),
            "TwfNew:ini f|N|8610||N|demo|127.0.0.1|mine|a|10|desk|TXFA7|B|O|5|23000|L|R");
  EXPECT_EQ(reports[0].fields.at("ReqUID"), "1." + std::to_string(trader.host));
  EXPECT_THAT(reports[0].fields.at("CrTime"), testing::MatchesRegex("202701040100[0-9]{2}\\.[0-9]{6}"));
  EXPECT_EQ(reports[2].show("OrdNo|ErrCode|LastPri|PosEff"), "TwfOrd:TwfNew A0000|0|23000|O");
  EXPECT_THAT(reports[2].fields.at("LastExgTime"), testing::StartsWith("202701040100"));
  EXPECT_EQ(reports[0].reference, 0U);
  EXPECT_EQ(reports[1].reference, reports[0].serial);
  EXPECT_EQ(reports[2].reference, reports[0].serial);
  EXPECT_THAT(command("status"), HasSubstr("rc:127.0.0.1:1"));
}

TEST_F(Rc, FillOnEntry_IsToldAsAckFillAndRemoval) {
  RcTrader& trader = begin_rc();
  const std::uint64_t resting = trader.ask(rc_order("a", 3)).at(0).serial;
  const Reports reports = trader.ask(rc_order("b", 5, kSell + "|TimeInForce=I"));
  ASSERT_THAT(shown(reports), testing::UnorderedElementsAre(
                                  "TwfNew:ini", "TwfOrd:TwfNew 30|30|0|5|5", "TwfOrd:TwfNew f2|f2|5|5|5",
                                  "TwfFil:rpt 3", "TwfOrd:TwfFil f3|f3|5|2|2|3|69000", "TwfOrd:TwfNew fd|fa|2|0|0",
                                  "TwfFil:rpt 3", "TwfOrd:TwfFil f4|f3|3|0|0|3|69000"));
  EXPECT_TRUE(std::ranges::is_sorted(serials_of(reports), std::less_equal()));
  std::vector<std::uint64_t> filled_orders;
  for (std::size_t i = 0; i < reports.size(); ++i) {
    if (reports[i].form != "TwfFil:rpt") continue;
    filled_orders.push_back(reports[i].reference);
    EXPECT_EQ(reports.at(i + 1).reference, reports[i].serial);
  }
  EXPECT_THAT(filled_orders, testing::UnorderedElementsAre(resting, reports[0].serial));
}

TEST_F(Rc, Changes_NameTheirOrderByNumberOrSerial) {
  RcTrader& trader = begin_rc();
  trader.ask(rc_order("other"));
  const std::uint64_t made = trader.ask(rc_order("a", 9)).at(0).serial;
  constexpr std::string_view kNames = "Kind|ChgQty|ChgPri|OrdSt|ReqSt|BeforeQty|AfterQty|LastPri";
  const Reports reduced = trader.ask("TwfChg Qty=-2|IniSNO=" + std::to_string(made));
  ASSERT_THAT(shown(reduced, kNames),
              ElementsAre("TwfChg C|-2|", "TwfOrd:TwfChg f2|30|9|9|23000", "TwfOrd:TwfChg f2|f2|9|7|23000"));
  EXPECT_EQ(reduced[0].reference, made);
  EXPECT_EQ(reduced[2].reference, reduced[0].serial);
  EXPECT_THAT(shown(trader.ask("TwfChg OrdNo=A0001|Pri=22990"), kNames),
              ElementsAre("TwfChg P|0|22990", "TwfOrd:TwfChg f2|30|7|7|23000", "TwfOrd:TwfChg f2|f2|7|7|22990"));
  EXPECT_EQ(trader.ask("TwfChg OrdNo=A0001|Kind=Q").back().show(kNames), "TwfOrd:TwfChg f2|f2|7|7|22990");
  EXPECT_THAT(shown(trader.ask("TwfChg Qty=0|Market=f|SessionId=N|BrkId=8610|OrdNo=A0001"), kNames),
              ElementsAre("TwfChg D|0|", "TwfOrd:TwfChg f2|30|7|7|22990", "TwfOrd:TwfChg fd|f2|7|0|22990"));
  EXPECT_EQ(trader.ask("TwfChg OrdNo=A0001").back().show("OrdSt|ReqSt|ErrCode"), "TwfOrd:TwfChg fd|ec|9200");
  for (const std::uint64_t wrong : {made + 1, reduced[0].serial, std::uint64_t{1} << 40U}) {
    EXPECT_THAT(shown(trader.ask("TwfChg IniSNO=" + std::to_string(wrong)), "ErrCode"),
                ElementsAre("TwfChg:abandon 1"));
  }
  EXPECT_EQ(order("A0000")->open.lots, 1);
}

TEST_F(Rc, Refusals_HaveF9omstwsFormsAndCodes) {
  RcTrader& trader = begin_rc();
  constexpr std::string_view kNames = "ClOrdId|OrdSt|ReqSt|ErrCode";
  EXPECT_THAT(shown(trader.ask(rc_order("a", 1, "Side=B|IvacNo=10|Symbol=NONE")), kNames),
              ElementsAre("TwfNew:abandon a|4"));
  EXPECT_THAT(shown(trader.ask(rc_order("b", 1, "Side=B|IvacNo=99")), kNames), ElementsAre("TwfNew:abandon b|300"));
  EXPECT_THAT(shown(trader.ask(rc_order("c", 20'000)), kNames),
              ElementsAre("TwfNew:ini c", "TwfOrd:TwfNew ec|ec|10305"));
  EXPECT_EQ(trader.reports.back().fields.at("Message"), "Qty 20000 is over max_order_qty 10000");
  world().unreachable[0] = true;
  world().cut_lines();
  world().settle();
  EXPECT_THAT(shown(trader.ask(rc_order("d")), kNames), ElementsAre("TwfNew:ini d", "TwfOrd:TwfNew e3|e3|900"));
  EXPECT_EQ(at_exchange(), 0U);
}

TEST_F(Rc, RefusalByTheExchange_Is40000PlusItsStatus) {
  RcTrader& trader = begin_rc({.gateway = {"instruments.1.limit_down=20000"}});
  const test::RcReport refusal = trader.ask(rc_order("a", 2, "Side=B|IvacNo=10|Pri=20001")).back();
  EXPECT_EQ(refusal.show(kStates), "TwfOrd:TwfNew ee|ee|2|0|0");
  EXPECT_EQ(refusal.fields.at("ErrCode"),
            std::to_string(40'000 + logged<journal::Event>().back().outcome.exchange_status));
}

TEST_F(Rc, BadValue_IsRefusedWithoutASerial_AndNeverCancels) {
  RcTrader& trader = begin_rc();
  trader.ask(rc_order("a"));
  const Reports reports = connect().ask("TwfChg OrdNo=A0000|Qty=abc|ClOrdId=typo");  // it has no subscription
  ASSERT_THAT(shown(reports, "ClOrdId|ErrCode"), ElementsAre("TwfChg:abandon typo|9102"));
  EXPECT_THAT(reports[0].fields.at("Message"), testing::StartsWith("Qty takes 0 (cancel)"));
  EXPECT_EQ(reports[0].serial, 0U);
  EXPECT_EQ(logged<journal::Request>().size(), 1U);
}

TEST_F(Rc, FloodOfBadValues_IsSlowed) {
  RcTrader& trader = begin_rc();
  for (int i = 0; i < 1200; ++i) trader.post("TwfNew Qty=abc");
  EXPECT_LT(trader.settle().size(), 1050U);
  EXPECT_THAT(command("status"), HasSubstr("slowed"));
  world().pass(1100ms);
  trader.settle();
  EXPECT_EQ(trader.reports.size(), 1200U);
}

TEST_F(Rc, QueuedOrderAndOneInDoubt_AreTold_UnlessFilteredOut) {
  RcTrader& trader = begin_rc({.exchange = {"faults.flow_limit=12"}});
  RcTrader& terse = connect();
  terse.subscribe(1, 0x30);
  world().pass(2s);
  world().exchange_reads = false;
  for (int i = 0; i < 13; ++i) trader.ask(rc_order("a"));
  EXPECT_EQ(trader.reports.back().show(kStates), "TwfOrd:TwfNew 20|20|0|1|1");
  EXPECT_THAT(shown(trader.ask("TwfChg OrdNo=" + trader.reports.back().fields.at("OrdNo"))),
              ElementsAre("TwfChg", "TwfOrd:TwfNew fd|e2|1|0|0", "TwfOrd:TwfChg fd|f2|0|0|0"));
  world().cut_lines();
  EXPECT_THAT(shown(trader.settle(), "OrdSt|ReqSt|Message"), testing::Contains(HasSubstr("30|30|the line dropped")));
  Reports expected = trader.reports;
  std::erase_if(expected, [](const test::RcReport& report) {
    return report.show("ReqSt").ends_with(" 20") || report.show("ReqSt").ends_with(" 30");
  });
  EXPECT_EQ(terse.settle(), expected);
}

TEST_F(Rc, WhatTheGatewayDoesByItself_IsToldToo_AndReplayedAlike) {
  RcTrader& trader = begin_rc();
  trader.ask(rc_order("halted", 2));
  command("cancel all");
  EXPECT_THAT(shown(trader.settle(), "Kind|UserId|OrdSt|ReqSt|LeavesQty"),
              ElementsAre("TwfChg D|", "TwfOrd:TwfChg f2|30|2", "TwfOrd:TwfChg fd|f2|0"));
  trader.ask(rc_order("spread", 1, "Side=B|IvacNo=10|Symbol=TXFA7/B7|Pri=-5"));
  EXPECT_EQ(trader.reports.at(6).show("Market|Symbol|Pri"), "TwfNew:ini f|TXFA7/B7|-5");
  trader.ask(rc_order("dead", 3));
  world().unreachable[0] = true;
  world().cut_lines();
  command("expire A0002");
  trader.settle();
  EXPECT_EQ(trader.reports.back().show("OrdSt|ReqSt|BeforeQty|LeavesQty|ErrCode"), "TwfOrd:TwfNew fd|fa|3|0|9415");
  EXPECT_EQ(connect().subscribe(), trader.reports);
}

TEST_F(Rc, Subscriber_HearsItsAccountsByAnyProtocol_AndNoOthers) {
  RcTrader& trader = begin_rc(with_narrow_user());
  RcTrader& narrow = connect({.user = "narrow"});
  narrow.subscribe();
  EXPECT_THAT(narrow.tables, HasSubstr("Rights\n8610-11\x01x0\n\x02OmsPoUserRights"));
  RcTrader& silent = connect();
  answer_to(buy());
  answer_to(sell(1, 23'001));
  trader.ask("TwfChg OrdNo=Azzzz");
  EXPECT_EQ(trader.reports.size(), 7U);
  EXPECT_THAT(shown(narrow.settle(), "IvacNo|FromIp|OrdNo"),
              ElementsAre("TwfNew:ini 11||", "TwfOrd:TwfNew A0001", "TwfOrd:TwfNew A0001"));
  EXPECT_THAT(shown(narrow.ask("TwfChg IniSNO=1"), "OrdNo|ErrCode"), ElementsAre("TwfChg:abandon |1"));
  EXPECT_EQ(connect({.user = "narrow"}).subscribe(), narrow.reports);
  EXPECT_THAT(silent.settle(), IsEmpty());
}

TEST_F(Rc, Replay_FromAnySerial_IsWhatWasSentLive_AlsoAfterAKill) {
  RcTrader& trader = begin_rc();
  trade_a_little(trader);
  answer_to(buy(1, 22'000));
  trader.settle();
  const Reports live = trader.reports;
  for (auto from = live.begin(); from != live.end(); ++from) {
    EXPECT_EQ(connect().subscribe(from->serial), Reports(from, live.end())) << from->serial;
  }

  world().kill();
  world().trade_from_outside(Side::Sell, 1, 22'990);
  restart();
  RcTrader& again = connect();
  EXPECT_EQ(std::pair(again.day, again.host), std::pair(trader.day, trader.host));
  EXPECT_THAT(shown(again.subscribe(live.back().serial + 1)),
              ElementsAre("TwfFil:rpt 1", "TwfOrd:TwfFil f3|f3|3|2|2|3|68990"));
  EXPECT_GE(again.caught_up_to, again.reports.back().serial);
  EXPECT_EQ(again.ask("TwfChg IniSNO=1").back().show(kStates), "TwfOrd:TwfChg fd|f2|2|0|0");
  Reports whole = live;
  whole.insert(whole.end(), again.reports.begin(), again.reports.end());
  EXPECT_EQ(connect().subscribe(), whole);
  EXPECT_THAT(connect().subscribe(0), IsEmpty());
}

TEST_F(Rc, PowerCut_MarksTheDayAsAFreshStart) {
  RcTrader& trader = begin_rc();
  trader.ask(rc_order("a"));
  world().cut_power();
  restart();
  RcTrader& again = connect();
  EXPECT_EQ(again.day, trader.day + 1s);
  EXPECT_EQ(again.subscribe().back().show("OrdNo|OrdSt"), "TwfOrd:TwfNew A0000|f2");
}

TEST_F(Rc, Filters_ChooseWhatIsReplayed) {
  trade_a_little(begin_rc());
  const auto replayed = [&](std::uint64_t filter, std::string_view names) {
    return shown(connect().subscribe(1, filter), names);
  };
  EXPECT_THAT(replayed(0x03, "ClOrdId|ReqSt"), ElementsAre("TwfNew:ini works", "TwfOrd:TwfNew f2", "TwfFil:rpt",
                                                           "TwfOrd:TwfFil f3", "TwfChg ", "TwfOrd:TwfChg f2"));
  EXPECT_THAT(replayed(0x40, "OrdNo"),
              testing::UnorderedElementsAre("TwfFil:rpt", "TwfOrd:TwfFil A0000", "TwfFil:rpt", "TwfOrd:TwfFil A0001"));
  const auto traded = replayed(0x102, "ClOrdId");
  EXPECT_THAT(traded, testing::IsSupersetOf({"TwfNew:ini works", "TwfNew:ini filled"}));
  EXPECT_THAT(traded, testing::Not(testing::Contains("TwfNew:ini gone")));
  EXPECT_THAT(replayed(0x01, "ReqSt"), testing::Not(testing::Contains(testing::EndsWith(" 30"))));
}

TEST_F(Rc, ClientThatStopsReading_IsCutOffWithAReason_AndResumes) {
  RcTrader& trader = begin_rc();
  refuse_natively(7000);
  EXPECT_EQ(answer_to(buy()).event, EventKind::Accepted);
  trader.settle();
  ASSERT_THAT(trader.logout, Optional(HasSubstr("too slow")));
  RcTrader& again = connect();
  again.subscribe(trader.reports.back().serial + 1);
  EXPECT_EQ(trader.reports.size() + again.reports.size(), 2 * 7000U + 3);
}

TEST_F(Rc, WholeDaysReplay_GoesAtTheClientsPace_AndDelaysNoOrder) {
  begin(with_rc({}));
  refuse_natively(6000);
  RcTrader& trader = connect();
  trader.post_subscription(1, 0);
  trader.step();
  world().pass(5s);
  EXPECT_THAT(command("status"), HasSubstr("replaying"));
  trader.post(rc_order("meanwhile"));
  trader.step();
  EXPECT_EQ(at_exchange(), 1U);
  refuse_natively(1500);  // more than may wait beside a replay
  trader.settle();
  EXPECT_EQ(trader.logout, std::nullopt);
  EXPECT_TRUE(trader.caught_up_to);
  EXPECT_EQ(trader.reports.size(), 2 * 7500U + 3);
  EXPECT_TRUE(std::ranges::is_sorted(serials_of(trader.reports), std::less_equal()));
}

TEST_F(Rc, FailedLogon_ChangesNothingForTheRealUser) {
  RcTrader& trader = begin_rc({.gateway = {"users.0.cancel_on_disconnect=true"}});
  trader.ask(rc_order("a"));
  for (const RcTrader::Options& wrong : {RcTrader::Options{.password = "guess"}, {.user = "nobody"}}) {
    RcTrader& other = connect(wrong);
    EXPECT_EQ(other.logon_result, 1) << "the refusal is delayed";
    world().pass(1s);
    other.settle();
    EXPECT_EQ(other.logon_result, -100);
    EXPECT_EQ(other.logout, "wrong user or password");
  }
  EXPECT_THAT(trader.settle(), IsEmpty());
  EXPECT_EQ(trader.ask(rc_order("b")).size(), 3U);
  EXPECT_EQ(order("A0000")->state, OrderState::Working);
  trader.send(rc::Function::Logout, [](rc::ItemWriter items) { items.string("bye"); });
  trader.settle();
  EXPECT_EQ(order("A0000")->state, OrderState::Cancelled);
}

TEST_F(Rc, Handshake_RefusesWhatItCannotDo_AndSaysWhy) {
  begin(with_rc({.gateway = {"clients.max_connections=1"}}));
  const auto answer_to_bytes = [&](const std::string& bytes) {
    Wire wire;
    world().gateway().receiver().admit({wire.open(), {"127.0.0.1", 1}}, gateway::Access::Rc);
    wire.write(bytes);
    world().settle();
    return wire.read(kAll);
  };
  const auto after_hello = [](rc::Function function, std::string_view first, std::string_view second) {
    test::RcPeer peer({});
    peer.send(function, [&](rc::ItemWriter items) { items.string(first).string(second); });
    return peer.unsent;
  };
  EXPECT_EQ(answer_to_bytes("8=FIX.4.4"), "");
  EXPECT_THAT(world().operator_log(), HasSubstr("not Rc"));
  EXPECT_THAT(answer_to_bytes(after_hello(rc::Function::Logon, "PLAIN", "x")), HasSubstr("the only mechanism"));
  EXPECT_THAT(answer_to_bytes(after_hello(rc::Function::Logon, "SCRAM-SHA-256", "n,a=boss,n=demo,r=x")),
              HasSubstr("for another"));
  EXPECT_THAT(answer_to_bytes(after_hello(rc::Function::Logon, "SCRAM-SHA-256", "hello")),
              HasSubstr("malformed SCRAM"));
  EXPECT_THAT(answer_to_bytes(after_hello(rc::Function::Logon, "x", std::string(2000, 'x'))),
              HasSubstr("over 1024 bytes"));
  EXPECT_THAT(answer_to_bytes(after_hello(rc::Function::Orders, "", "")), HasSubstr("out of turn"));
  EXPECT_EQ(connect().configurations, 1U);
  EXPECT_THAT(connect().logout, Optional(HasSubstr("clients.max_connections is 1")));
}

TEST_F(Rc, SplitOrJoinedAnywhere_WithOrWithoutChecksums_GivesTheSameReports) {
  begin(with_rc({}));
  for (const std::size_t piece_bytes : {std::size_t{1}, std::size_t{2}, std::size_t{7}, std::size_t{61}, kAll}) {
    for (const bool checksums : {true, false}) {
      RcTrader& trader = connect({.checksums = checksums}, piece_bytes);
      trader.post_subscription(0, 0x20);
      trader.post(rc_order("a", 2, "Side=B|IvacNo=10|Symbol=NONE"));
      trader.post(rc_order("b", 2));
      EXPECT_THAT(shown(trader.settle(), "ClOrdId|ReqSt"),
                  ElementsAre("TwfNew:abandon a", "TwfNew:ini b", "TwfOrd:TwfNew f2"))
          << piece_bytes;
    }
  }
}

TEST_F(Rc, Batches_AreTakenOnceAndInOrder_AlsoWhenTheRingIsFull) {
  begin(with_rc({.gateway = {"capacity.orders=6000"}, .ring_bytes = std::size_t{8} << 20U}));
  RcTrader& trader = connect();
  for (int batch = 0; batch < 5; ++batch) {
    trader.send(rc::Function::Orders, [&](rc::ItemWriter items) {
      items.null().count(900);
      for (int i = 0; i < 900; ++i) items.items(trader.items_of(rc_order(std::to_string(batch * 900 + i))));
    });
  }
  for (int turn = 0; turn < 100; ++turn) {  // while the core stands still
    trader.write();
    world().step_receiver();
  }
  EXPECT_EQ(world().gateway().channels().inbound.backlog.depth(), gateway::Share::kBacklog);
  trader.settle();
  const auto requests = logged<journal::Request>();
  ASSERT_EQ(requests.size(), 4500U);
  for (std::size_t i = 0; i < requests.size(); ++i)
    ASSERT_EQ(requests[i].tags.client_order_id.view(), std::to_string(i));
}

TEST_F(Rc, MalformedFrame_EndsOnlyItsConnection_AndNoneOfItCounts) {
  RcTrader& bystander = begin_rc();
  const std::string order = bystander.items_of(rc_order("a"));
  const auto logout_after = [&](rc::Function function, const std::string& items, bool damaged = false) {
    RcTrader& trader = connect();
    rc::append_frame(trader.unsent, function, items);
    if (damaged) ++trader.unsent.back();
    trader.settle();
    return trader.logout.value_or("none");
  };
  EXPECT_THAT(logout_after(rc::Function::Orders, order, true), HasSubstr("wrong checksum"));
  EXPECT_THAT(logout_after(rc::Function::Orders, order + order), HasSubstr("to spare"));
  EXPECT_THAT(logout_after(rc::Function::Orders, "\xf9\x90\x02" + order), HasSubstr("a request takes"));
  EXPECT_THAT(logout_after(rc::Function::Orders, std::string(60'001, 'x')), HasSubstr("over 60000 bytes"));
  EXPECT_THAT(logout_after(rc::Function::Orders, "\xf0\xf0"), HasSubstr("twice"));
  EXPECT_THAT(logout_after(rc::Function::Orders, "\xf0\x90\x02\x90\x01\xf0\xf0"), HasSubstr("configuration's day"));
  EXPECT_THAT(logout_after(rc::Function{9}, ""), HasSubstr("function 9"));
  EXPECT_EQ(logout_after(rc::Function::Tables, "\xf0"), "none");
  EXPECT_THAT(bystander.settle(), IsEmpty());
  EXPECT_EQ(bystander.ask(rc_order("b")).size(), 3U);
}

TEST_F(Rc, Heartbeat_IsAnswered_AndSilenceEndsTheConnection) {
  RcTrader& trader = begin_rc();
  world().pass(60s);
  const WallTime sent = january(4, 9h + 1500ms);
  trader.send(rc::Function::Heartbeat, [&](rc::ItemWriter items) { items.time(sent); });
  trader.settle();
  EXPECT_THAT(trader.heartbeats, ElementsAre(std::pair(world().wall(), sent)));
  world().pass(60s);
  trader.settle();
  EXPECT_EQ(trader.logout, std::nullopt);
  world().pass(6s);
  trader.settle();
  EXPECT_EQ(trader.logout, "no heartbeat within 65 s");
}

TEST_F(Rc, UsrDefInAGroup_IsT0_MarkedAsWallClock) {
  RcTrader& trader = begin_rc();
  const std::string sent = std::to_string((world().wall() - 250us).time_since_epoch() / 1us);
  trader.ask(rc_order("g:1", 1, "Side=B|IvacNo=10|UsrDef=" + sent));
  trader.ask(rc_order("alone", 1, "Side=B|IvacNo=10|UsrDef=" + sent));
  trader.ask(rc_order("g:2", 1, "Side=B|IvacNo=10|UsrDef=4000000000000000"));
  const auto requests = logged<journal::Request>();
  EXPECT_EQ(requests.at(0).t1 - requests[0].t0, 250us);
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_EQ((requests.at(i).flags & journal::Request::kCoarseT0) != 0, i == 0);
    EXPECT_EQ(requests[i].t0 != Stamp{}, i == 0);
  }
}

TEST_F(Rc, Roll_KeepsTheConnection_AndRefusesWhatWasMeantForTheOldDay) {
  RcTrader& trader = begin_rc({.gateway = {"trading_day.roll=09:00:20"}});
  trader.ask(rc_order("gone"));
  trader.ask("TwfChg OrdNo=A0000");
  trader.ask(rc_order("stays", 4));
  const WallTime first_day = trader.day;
  world().pass(21s);
  world().gateway().receiver().stop_taking_requests();
  trader.post(rc_order("waiting"));
  trader.step();
  world().roll();
  world().await_trading();
  trader.post(rc_order("late"));
  EXPECT_THAT(shown(trader.settle(), "ClOrdId|ErrCode"),
              ElementsAre("TwfNew:abandon waiting|9410", "TwfNew:abandon late|9410"));
  EXPECT_EQ(trader.logout, std::nullopt);
  EXPECT_EQ(trader.day, first_day + 24h);
  const Reports carried = trader.subscribe();
  ASSERT_THAT(shown(carried, "ClOrdId|UserId|OrdNo|OrdSt|LeavesQty"),
              ElementsAre("TwfNew:ini stays|demo|A0001", "TwfOrd:TwfNew A0001|f2|4"));
  EXPECT_EQ(trader.ask("TwfChg IniSNO=" + std::to_string(carried[0].serial)).back().show(kStates),
            "TwfOrd:TwfChg fd|f2|4|0|0");
}

TEST_F(Rc, RollInTheMiddleOfAFrame_AndAStop_EndTheConnectionWithTheReason) {
  RcTrader& trader = begin_rc({.gateway = {"trading_day.roll=09:00:20"}});
  world().pass(21s);
  trader.post(rc_order("a"));
  trader.unsent.pop_back();
  trader.settle();
  world().roll();
  trader.settle();
  EXPECT_TRUE(trader.logout);
  RcTrader& again = connect();
  world().stop();
  again.settle();
  EXPECT_EQ(again.logout, "the gateway is stopping");
}

TEST_F(Rc, RevokedUser_IsLoggedOut) {
  begin_rc(with_narrow_user());
  RcTrader& narrow = connect({.user = "narrow"});
  std::erase_if(world().config.source.overrides, [](const std::string& each) { return each.starts_with("users.1."); });
  command("reload");
  narrow.settle();
  EXPECT_EQ(narrow.logout, "the user has been revoked");
}

TEST_F(Rc, FullLog_RefusesWithoutASerial_AndLeavesNoGapInTheReplay) {
  RcTrader& trader = begin_rc();
  world().disk_works = false;
  for (int i = 0; i < 1200; ++i) trader.post(rc_order("a"));
  trader.settle();
  world().pass(5s);
  trader.settle();
  const auto is_unlogged = [](const test::RcReport& report) { return report.serial == 0; };
  const auto unlogged = std::ranges::find_if(trader.reports, is_unlogged);
  ASSERT_NE(unlogged, trader.reports.end());
  EXPECT_EQ(unlogged->show("ClOrdId|ErrCode"), "TwfNew:abandon a|9406");
  world().disk_works = true;
  world().pass(1s);
  trader.ask(rc_order("b"));
  std::erase_if(trader.reports, is_unlogged);
  EXPECT_TRUE(connect().subscribe() == trader.reports);
}

TEST_F(Rc, ListenerBeyondLoopback_IsRefusedWhileAUserHasTheDemoPassword) {
  EXPECT_THAT([&] { create({.gateway = {"rc.listen=0.0.0.0:6603"}}); },  // only read, never bound
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("rc.listen is beyond loopback")));
}

}  // namespace
}  // namespace ordergate::simulation
