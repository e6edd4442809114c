// A combination's whole life in the gateway: what is refused, what stops it, and what survives.
#include "tests/gateway/simulation/fix_scenario.hpp"
#include "tests/gateway/simulation/live_scenario.hpp"
#include "tests/gateway/simulation/week_scenario.hpp"

namespace ordergate::simulation {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr std::string_view kCalendar = "TXFA7/B7";

using Positions = std::pair<std::int64_t, std::int64_t>;

Positions legs_held(World& world) {
  return {position_of(world.state(), kBuyer, "TXFA7"), position_of(world.state(), kBuyer, "TXFB7")};
}

class Spread : public Scenario {
 protected:
  const Asked& place(const client::NewOrder& order, std::string_view symbol = kCalendar) {
    const Asked& asked = world().trader().ask(order, symbol);
    world().await_answer(asked);
    return asked;
  }
  std::string refusal_of(std::string_view symbol) {
    const client::Report& answer = place(buy(1, 0), symbol).answer();
    return std::string(name_of(answer.reject)) + ": " +
           describe({answer.reject, answer.reject_limit, answer.reject_actual});
  }
};

TEST_F(Spread, WrongSymbol_IsRefusedWithTheReason_AndReservesNothing) {
  const std::string rules = ", decimals: 0, tick: 1, multiplier: 50, reference_price: 2, limit_down: 1, limit_up: 3";
  begin({.gateway = {"instruments.4={symbol: MX4A7, last_day: 2027-01-27" + rules + "}",
                     "instruments.5={symbol: MX1B7" + rules + "}", "instruments.2.last_day=2027-01-20"}});
  EXPECT_EQ(refusal_of("TXFA7/TXFB7"), "combination_spelling: the exchange spells this combination TXFA7/B7");
  EXPECT_EQ(refusal_of("TXFB7/A7"),
            "leg_order: the legs are in the wrong order; write TXFA7/B7, and give the Side of its second leg");
  EXPECT_THAT(refusal_of("MX4A7/MXFA7"), HasSubstr("write MXFA7/MX4A7,"));
  EXPECT_THAT(refusal_of("MX1B7/MXFA7"), HasSubstr("write MXFA7/MX1B7,"));
  EXPECT_EQ(refusal_of("TXFA7/C7"), "unknown_leg: the leg TXFC7 is not among the gateway's instruments");
  EXPECT_THAT(refusal_of("MXFA7/TXFB7"), StartsWith("unlike_legs: "));
  EXPECT_THAT(refusal_of("TXFA7/B"), StartsWith("bad_combination: "));
  EXPECT_THAT(refusal_of("NO-SUCH"), StartsWith("unknown_symbol: "));
  EXPECT_EQ(at_exchange() + world().state().exposure().holdings().size(), 0U);
}

TEST_F(Spread, RefusalOnTheSecondLeg_LeavesNothingOnTheFirst) {
  begin({.gateway = {"instruments.3.risk={max_position: 3}"}});
  EXPECT_EQ(place(buy(4, 0)).answer().reject, RejectCode::MaxPosition);
  EXPECT_EQ(command("positions"), "0 positions");
}

TEST_F(Spread, IsRepricedThroughZero_Reduced_AndCancelled) {
  begin();
  const Asked& asked = place(buy(9, -5));
  client::Change reprice = asked.change(RequestKind::Reprice);
  EXPECT_EQ(answer_to(reprice).price, Price{});
  EXPECT_THAT(command("orders symbol=TXFA7/B7"), HasSubstr("\tTXFA7/B7\tbuy\t0\tROD\t9\t9\t"));
  client::Change reduce = asked.change(RequestKind::Reduce);
  reduce.qty = -2;
  EXPECT_EQ(answer_to(reduce).open.lots, 7);
  EXPECT_EQ(place(sell(3, -4)).answer().fill_price, Price{});
  EXPECT_THAT(command("order A0000"), HasSubstr("3 at 0, legs at 23000 and 23000"));
  EXPECT_EQ(answer_to(asked.change(RequestKind::Cancel)).removed_qty.lots, 4);
  EXPECT_EQ(legs_held(world()), Positions(-3, 3));
}

TEST_F(Spread, IocTakesWhatIsThere_AndFokAllOrNothing) {
  begin();
  place(sell(3, -7));
  client::NewOrder order = buy(5, -7);
  order.terms.time_in_force = TimeInForce::Fok;
  EXPECT_EQ(place(order).answer().removed_qty.lots, 5);
  order.terms.time_in_force = TimeInForce::Ioc;
  place(order);
  world().settle();
  EXPECT_EQ(legs_held(world()), Positions(-3, 3));
  EXPECT_EQ(command("orders state=open"), "0 orders");
}

TEST_F(Spread, HaltOfEitherLeg_CancelsIt_AndRefusesMore) {
  begin();
  for (const std::string leg : {"TXFA7", "TXFB7"}) {
    const Asked& asked = place(buy(1, 0));
    command("halt symbol " + leg);
    world().pass(1s);
    EXPECT_EQ(order(asked.answer().order_number.view())->state, OrderState::Cancelled);
    EXPECT_EQ(place(buy(1, 0)).answer().reject, RejectCode::Halted);
    command("resume symbol " + leg);
  }
  EXPECT_EQ(command("halt symbol TXFA7/B7"), "TXFA7/B7 is a combination; name one of its legs, TXFA7 or TXFB7");
}

TEST_F(Spread, CancelAll_FindsItByEitherLeg_OrAloneByItsOwnSymbol) {
  begin();
  place(buy(1, 22'000), "TXFA7");
  for (const std::string filter :
       {"symbol=TXFB7", "symbol=TXFB7 account=10", "symbol=TXFA7/B7", "symbol=TXFA7/B7 account=10"}) {
    place(buy(1, 0));
    EXPECT_THAT(command("orders state=open " + filter), testing::EndsWith("\n1 order"));
    EXPECT_EQ(command("cancel all " + filter), "cancelled 1 order") << filter;
  }
  place(buy(1, 0));
  EXPECT_EQ(command("cancel all symbol=TXFA7/B7 account=11"), "cancelled 0 orders");
  EXPECT_EQ(command("cancel all symbol=TXFA7"), "cancelled 2 orders");
}

TEST_F(Spread, FillWhileTheGatewayIsDead_CountsOnce_FromEitherReport) {
  for (const std::string ap_code : {"4", "6"}) {
    begin({.gateway = {"exchange.lines.0.ap_code=" + ap_code}, .exchange = {"faults.repeat_percent=100"}});
    place(buy(5, -12));
    world().trade_from_outside(Side::Sell, 1, -12, kCalendar);
    world().settle();
    world().kill();
    world().trade_from_outside(Side::Sell, 2, -12, kCalendar);
    restart();
    world().kill();
    restart();
    EXPECT_EQ(legs_held(world()), Positions(-3, 3));
    EXPECT_EQ(audit(world()), "");
  }
}

TEST_F(Spread, InDoubt_KeepsBothLegsReserved_UntilTheExchangeSaysThatItNeverArrived) {
  begin();
  world().exchange_reads = false;
  const Asked& lost = world().trader().ask(buy(2, 0), kCalendar);
  world().settle();
  world().cut_lines();
  world().settle();
  EXPECT_THAT(command("positions"), testing::AllOf(HasSubstr("TXFA7\t0\t0\t2"), HasSubstr("TXFB7\t0\t2\t0")));
  world().exchange_reads = true;
  EXPECT_EQ(world().await_answer(lost).reject, RejectCode::NeverArrived);
  EXPECT_EQ(command("positions"), "0 positions");
}

TEST_F(Spread, AfterAPowerCut_IsAdoptedWithItsFills) {
  begin();
  world().disk_works = false;
  place(buy(5, -12));
  place(sell(2, -12));
  world().cut_power();
  world().disk_works = true;
  restart();
  EXPECT_FALSE(halted());
  EXPECT_EQ(logged<journal::Request>().front().disposition, journal::Disposition::Adopted);
  EXPECT_THAT(command("orders state=open"), HasSubstr("\tTXFA7/B7\tbuy\t-12\tROD\t5\t3\t2\t"));
  EXPECT_EQ(legs_held(world()), Positions(-2, 2));
}

class SpreadListedAsAnInstrument : public LiveScenario {
 protected:
  const std::string rules = "decimals: 0, tick: 1, limit_down: -9, limit_up: 9";
  const std::string entry = "instruments.4={symbol: TXFA7/B7, multiplier: 200, reference_price: 1, " + rules + "}";
};

TEST_F(SpreadListedAsAnInstrument, IsOne_WithAWarning) {
  begin({.gateway = {entry}, .exchange = {"instruments.TXFA7/B7={" + rules + "}"}});
  place(buy(2, 1), kCalendar);
  place(sell(2, 1), kCalendar);
  EXPECT_EQ(position_of(world().state(), kBuyer, kCalendar), 2);
  EXPECT_THAT(world().config.trading.warnings, testing::Contains(HasSubstr("don't count on its legs")));
}

TEST_F(SpreadListedAsAnInstrument, IsACombinationAgainOnceDropped) {
  begin();
  ASSERT_THAT(reload({entry}), HasSubstr("1 added"));
  world().config.source.overrides.pop_back();
  ASSERT_THAT(reload(), HasSubstr("1 dropped"));
  place(buy(2, 1), kCalendar);
  world().trade_from_outside(Side::Sell, 1, 1, kCalendar);
  world().settle();
  EXPECT_EQ(legs_held(world()), Positions(-1, 1));
  EXPECT_EQ(command("cancel all symbol=TXFA7/B7"), "cancelled 1 order");
}

class SpreadWeek : public WeekScenario {};

TEST_F(SpreadWeek, EndsWithItsNearLegsLastDay_WhileTheFarLegTradesOn) {
  begin();
  go_to(6, 13h + 20min);
  place(buy(1, 0), kCalendar);
  place(buy(1), kNextMonth);
  go_to(6, 13h + 35min);
  EXPECT_EQ(order("A0000")->state, OrderState::Cancelled);
  EXPECT_EQ(order("A0001")->state, OrderState::Working);
  EXPECT_EQ(place(buy(1, 0), kCalendar).reject, RejectCode::MarketClosed);
}

TEST_F(SpreadWeek, IsCarriedOverTheRoll_OnBothLegs_ThoughTheNewDayListsItsSymbol) {
  begin(Knows::Hours, {.gateway = {"trading_day.roll=10:00"}});
  place(buy(5, -3), kCalendar);
  world().trade_from_outside(Side::Sell, 1, -3, kCalendar);
  world().edit_reference([](gateway::ReferenceData& next) {
    next.put({Symbol::from(kCalendar).value()}, next.limits.instruments[1], {"TXF"});
  });
  go_to(4, 11h);
  ASSERT_TRUE(world().state().directory().find_instrument(kCalendar));
  world().trade_from_outside(Side::Sell, 2, -3, kCalendar);
  world().settle();
  EXPECT_EQ(to_string(last_heard().legs[1].price), "22997");
  EXPECT_EQ(legs_held(world()), Positions(-3, 3));
  EXPECT_THAT(command("positions"), HasSubstr("TXFB7\t3\t2\t0"));
}

TEST_F(SpreadWeek, OptionCombination_CannotBeAProtectedMarketOrder) {
  begin(Knows::Hours, with_more_options({}));
  client::NewOrder protected_order = buy(1, 0);
  protected_order.terms.price_type = PriceType::ProtectedMarket;
  protected_order.terms.time_in_force = TimeInForce::Ioc;
  EXPECT_EQ(place(protected_order, "TXO23000A7-M7").reject, RejectCode::ProtectedCombination);
  const client::Change reprice{.order_number = place(buy(1, 0), "TXO23000A7-M7").order_number,
                               .kind = RequestKind::Reprice,
                               .price_type = PriceType::ProtectedMarket,
                               .time_in_force = TimeInForce::Ioc};
  EXPECT_EQ(answer_to(reprice).reject, RejectCode::ProtectedCombination);
  EXPECT_EQ(rejected_by_exchange(), 0U);
}

class FixSpread : public FixScenario {
 protected:
  void SetUp() override { begin({.gateway = {"fix.sessions.0.leg_groups=true"}}); }
};

TEST_F(FixSpread, ReportsHaveTheLegs_AndAFillHasTheirPrices_AlsoWhenResent) {
  FixTrader& drop_copy = log_on("BACKOFFICE");
  ASSERT_TRUE(gets(fix_order("a", 5, -12, Side::Buy, kCalendar), {"150=0|55=TXFA7/B7|44=-12|167=MLEG|442=3|637="}));
  world().trade_from_outside(Side::Sell, 2, -12, kCalendar);
  world().settle();
  const std::string legs = "|555=2|600=TXFA7|623=1|624=2|637=23000|600=TXFB7|623=1|624=1|637=22988|";
  EXPECT_THAT(demo().news.at(0).text(), HasSubstr(legs));
  EXPECT_TRUE(hears(drop_copy, {"150=0|555=|58=", "150=F|442=3|555=|58=sell TXFA7 @ 23000, buy TXFB7 @ 22988"}));
  EXPECT_TRUE(hears({"150=F|32=2|31=-12|6=-12"}));
  demo().post("2|7=3|16=3");
  world().settle();
  EXPECT_THAT(demo().news.at(0).text(), testing::AllOf(HasSubstr("|43=Y|"), HasSubstr(legs)));
}

TEST_F(FixSpread, ZeroIsALimit_AndAMassCancelTakesItsOwnSymbol) {
  ASSERT_TRUE(gets(fix_order("a", 5, -1, Side::Buy, kCalendar), {"150=0"}));
  EXPECT_TRUE(gets("G|11=b|41=a|55=TXFA7/B7|44=0", {"150=5|44=0"}));
  EXPECT_TRUE(gets("F|11=c|41=b|55=TXFA7", {"35=9|58=not_the_orders*"}));
  EXPECT_TRUE(gets(fix_order("d", 1, 0, Side::Buy, "TXFB7/A7"), {"150=8|103=1|555=|58=leg_order: write TXFA7/B7*"}));
  EXPECT_TRUE(gets("q|11=e|530=1|55=TXFA7", {"35=r|531=1"}));
  EXPECT_TRUE(gets("q|11=f|530=1|55=TXFA7/B7", {"35=r|531=1", "150=4|11=b"}));
}

}  // namespace
}  // namespace ordergate::simulation
