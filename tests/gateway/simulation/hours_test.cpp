// Which session takes an order, what ends it, and when lines are dialled.
#include "tests/gateway/simulation/week_scenario.hpp"

namespace ordergate::simulation {
namespace {

using testing::HasSubstr;
using testing::Not;
using Hours = WeekScenario;

client::NewOrder in(TradingSession session, client::NewOrder order) {
  order.terms.session = session;
  return order;
}

std::string reason(const client::Report& report) {
  return describe({report.reject, report.reject_limit, report.reject_actual});
}

TEST_F(Hours, BothSystemsOpen_EachProductGoesToItsOwnSession_AndANamedOneIsHonoured) {
  begin();
  go_to(4, 15h + 30min);
  EXPECT_EQ(place(buy()).trade_date, TradeDate{2027'01'05});
  EXPECT_EQ(order("A0000")->route, kFuturesAfterHours);
  EXPECT_EQ(place(buy(), kLateCloser).trade_date, TradeDate{2027'01'04});
  EXPECT_EQ(order("A0001")->route, kFuturesByDay);
  EXPECT_EQ(place(buy(), kOption).event, EventKind::Accepted);
  EXPECT_EQ(order("A0002")->route, kOptionsAfterHours);

  EXPECT_THAT(reason(place(in(TradingSession::Day, buy()))), HasSubstr("at 2027-01-05 08:30:00 +0800"));
  EXPECT_THAT(reason(place(in(TradingSession::AfterHours, buy()), kLateCloser)), HasSubstr("2027-01-04 17:15:00"));
  EXPECT_THAT(command("orders last=1"), HasSubstr("\tafter_hours\t20270105\n"));
}

TEST_F(Hours, OutsideThem_TheRefusalGivesTheNextOpening_PastHolidaysAndWeekends) {
  begin();
  for (const auto& [day, time, opening] : std::vector<std::tuple<int, Nanos, std::string>>{
           {4, 14h, "2027-01-04 14:50:00"}, {7, 9h, "2027-01-08 08:30:00"}, {9, 5h + 1s, "2027-01-11 08:30:00"}}) {
    go_to(day, time);
    EXPECT_THAT(reason(place(buy(), kNextMonth)), HasSubstr(opening));
  }
  EXPECT_THAT(reason(place(buy())), HasSubstr("at no time")) << "it is past its last day";
  EXPECT_EQ(at_exchange(), 0U);
}

TEST_F(Hours, NightFills_BelongToTheNextBusinessDay) {
  begin();
  for (const auto& [day, time, date] : std::vector<std::tuple<int, Nanos, std::uint32_t>>{
           {6, 22h, 2027'01'08}, {8, 22h, 2027'01'11}, {9, 4h, 2027'01'11}}) {
    go_to(day, time);
    place(buy(), kNextMonth);
    world().trade_from_outside(Side::Sell, 1, 23000, kNextMonth, TradingSession::AfterHours);
    world().settle();
    EXPECT_EQ(std::pair(last_heard().event, raw(last_heard().trade_date)), std::pair(EventKind::Fill, date));
  }
}

TEST_F(Hours, NightOrder_ExpiresAtItsClose_AndFreesItsLimit) {
  begin(Knows::HoursAndLastDay, {.gateway = {"risk.max_position=5"}});
  go_to(4, 22h);
  place(buy(5));
  go_to(5, 5h + 2s);
  EXPECT_TRUE(order("A0000")->open) << "our clock alone ends no order";
  go_to(5, 5h + 5s);
  EXPECT_EQ(std::pair(last_heard().event, last_heard().reject),
            std::pair(EventKind::Expired, RejectCode::SessionClosed));
  go_to(5, 9h);
  EXPECT_EQ(place(buy()).event, EventKind::Accepted);
}

TEST_F(Hours, Close_CostsOneRefusedCancelAProduct_AndSparesTheProductsThatAreOpen) {
  begin(Knows::Hours, {.lines = 5});
  for (int i = 0; i < 50; ++i) {
    for (const std::string_view symbol : kWeekSymbols) place(buy(), symbol);
  }
  go_to(4, 13h + 45min + 10s);
  EXPECT_EQ(rejected_by_exchange(), 2U);
  EXPECT_THAT(command("orders state=open"), HasSubstr("\n50 orders"));
  EXPECT_THAT(command("orders state=open symbol=XJFL9"), HasSubstr("\n50 orders"));
}

TEST_F(Hours, ExchangeStillOpenAfterOurClose_HasTheOrdersCancelled_AndItsFillsCount) {
  begin(Knows::HoursAndLastDay, {.exchange = {"clock_offset_ms=-600000"}});
  for (int i = 0; i < 5; ++i) place(buy(2));
  go_to(4, 13h + 45min + 1s);
  world().trade_from_outside(Side::Sell, 3);
  world().pass(5s);
  EXPECT_EQ(position(), 3);
  EXPECT_EQ(command("orders state=open"), "0 orders");
  EXPECT_EQ(world().trade_from_outside(Side::Sell, 1), Qty{});
  EXPECT_EQ(rejected_by_exchange(), 0U);
}

TEST_F(Hours, AfterTheClose_ACancelGoesOut_ButARepriceIsRefused) {
  begin(Knows::HoursAndLastDay, {.exchange = {"clock_offset_ms=-600000"}});
  const Asked& bought = ask(buy());
  world().await_answer(bought);
  go_to(4, 13h + 45min + 1s);
  client::Change reprice = bought.change(RequestKind::Reprice);
  reprice.price = Price::from_scaled(22'999, 0);
  EXPECT_EQ(answer_to(reprice).reject, RejectCode::MarketClosed);
  EXPECT_EQ(answer_to(bought.change(RequestKind::Cancel)).event, EventKind::Cancelled);
}

TEST_F(Hours, LastDay_EndsThatContractEarly_AndNotTheNextMonth) {
  begin();
  go_to(6, 13h);
  place(buy());
  place(buy(), kNextMonth);
  go_to(6, 13h + 31min);
  EXPECT_FALSE(order("A0000")->open);
  EXPECT_TRUE(order("A0001")->open);
  EXPECT_EQ(place(buy()).reject, RejectCode::MarketClosed);
}

TEST_F(Hours, EarlyCloseThatWeDoNotKnowOf_IsLearntFromACancel_ForThatContractAlone) {
  begin(Knows::Hours);
  go_to(6, 13h);
  const Asked& first = ask(buy());
  place(buy());
  place(buy(), kNextMonth);
  go_to(6, 13h + 31min);
  EXPECT_EQ(answer_to(first.change(RequestKind::Cancel)).exchange_status, tmp::status::kClosed);
  world().pass(2s);
  EXPECT_THAT(command("orders state=open"), testing::AllOf(HasSubstr("A0002"), HasSubstr("\n1 order")));
}

TEST_F(Hours, ContractThatClosedEarly_DoesNotConfirmTheCloseOfTheNextMonth) {
  begin(Knows::Hours, {.exchange = {"clock_offset_ms=-600000"}});
  go_to(6, 13h);
  place(buy());
  place(buy(), kNextMonth);
  go_to(6, 13h + 46min);
  EXPECT_EQ(command("orders state=open"), "0 orders");
  EXPECT_EQ(world().trade_from_outside(Side::Sell, 1, 23000, kNextMonth), Qty{}) << "it was cancelled, not expired";
}

TEST_F(Hours, OrderOnALineThatIsDownAtTheClose_WaitsForItsReplay) {
  begin(Knows::HoursAndLastDay, {.lines = 5});
  place(buy(5));
  const std::size_t line = order("A0000")->route;
  go_to(4, 13h + 44min);
  world().unreachable[line] = true;
  std::ranges::find(world().links, line, &ExchangeLink::line)->wire.cut();
  world().trade_from_outside(Side::Sell, 2);
  go_to(4, 13h + 50min);
  EXPECT_EQ(order("A0000")->open.lots, 5);

  world().unreachable[line] = false;
  world().pass(10s);
  EXPECT_EQ(position(), 2);
  EXPECT_FALSE(order("A0000")->open);
  EXPECT_EQ(rejected_by_exchange(), 1U);
  EXPECT_FALSE(is_halted(kBuyer));
}

TEST_F(Hours, ClosedLines_AreNotDialled_AndAnOrdinaryWeekLogsNoWarning) {
  begin();
  for (const int day : {4, 5, 6, 8}) {
    for (const Nanos time : {Nanos(10h), Nanos(22h)}) {
      go_to(day, time);
      EXPECT_EQ(place(buy(), kNextMonth).event, EventKind::Accepted);
    }
  }
  go_to(9, 8h);
  const std::size_t dials = world().dials;
  go_to(11, 7h + 59min);
  EXPECT_EQ(world().dials, dials);
  for (std::size_t line = 0; line < 4; ++line) EXPECT_TRUE(is_in(line, "closed"));
  EXPECT_TRUE(world().gateway().channels().meters.core.trading.get()) << "it is ready, though no line is up";
  go_to(11, 8h + 1min);
  EXPECT_TRUE(is_in(kFuturesByDay, "up"));
  EXPECT_EQ(world().line().losses.get(), 0U);
  EXPECT_THAT(world().operator_log(),
              HasSubstr("line 279/50/options-day is closed; its system next opens at 2027-01-11"));
  EXPECT_THAT(world().operator_log(), Not(testing::ContainsRegex("warning|error")));
}

TEST_F(Hours, FixOrder_GoesToTheSessionThatItNames) {
  begin(Knows::HoursAndLastDay, with_fix({}));
  go_to(4, 15h + 30min);
  FixTrader& trader = world().add_fix_trader("DEMO");
  world().connect(trader);
  EXPECT_TRUE(gets(trader, fix_order("a"), {"150=0|75=20270105"}));
  EXPECT_TRUE(gets(trader, fix_order("b") + "|386=1|336=after_hours", {"150=0|75=20270105"}));
  EXPECT_TRUE(gets(trader, fix_order("c") + "|386=2|336=DAY|336=A", {"150=0|75=20270105"}));
  EXPECT_TRUE(gets(trader, fix_order("d") + "|336=DAY", {"150=8|103=2|58=market_closed*"}));
  EXPECT_TRUE(gets(trader, fix_order("e") + "|336=TEA", {"150=8|58=bad_session*"}));
  EXPECT_TRUE(gets(trader, "G|11=f|41=b|44=22990|336=DAY", {"35=9|58=not_the_orders: tag 336*"}));
  EXPECT_TRUE(gets(trader, "G|11=g|41=b|44=22990|336=NIGHT", {"150=5|336=NIGHT"}));
  EXPECT_TRUE(gets(trader, "AF|584=h|585=6|336=DAY", {"911=0"}));
  EXPECT_TRUE(gets(trader, "AF|584=i|585=6|336=NIGHT", {"11=a", "11=g|336=after_hours", "11=c"}));
  EXPECT_TRUE(gets(trader, fix_order("j") + "|75=20270104", {"150=8|103=11"}));
  EXPECT_TRUE(gets(trader, fix_order("k") + "|75=20270105|541=20270106", {"150=0"}));
  EXPECT_TRUE(gets(trader, fix_order("l") + "|541=20270121", {"150=8|103=1"}));
}

}  // namespace
}  // namespace ordergate::simulation
