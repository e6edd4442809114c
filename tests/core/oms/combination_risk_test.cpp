// A combination against the limits of its legs. Both have the reference price 100 and the price limits 50 and 150.
#include "tests/core/oms/limits_fixture.hpp"

namespace ordergate::oms {
namespace {

using enum Side;

constexpr InstrumentIndex kNear{1};  // multiplier 50, as have the rest
constexpr InstrumentIndex kFar{2};
constexpr InstrumentIndex kCall{3};
constexpr InstrumentIndex kPut{4};
constexpr Legs kCalendar{kNear, kFar, CombinationKind::Calendar};
constexpr Legs kStraddle{kCall, kPut, CombinationKind::Straddle};
constexpr Legs kConversion{kCall, kPut, CombinationKind::Conversion};

class Combinations : public LimitsFixture {
 protected:
  Combinations() : LimitsFixture(5) {
    for (InstrumentRules& each : limits.instruments) {
      each.has_margin = true;
      each.margin = {1000, 3000};
    }
    rules(kPut).is_put = true;
    reload();
  }

  InstrumentRules& rules(InstrumentIndex instrument) { return limits.instruments[raw(instrument)]; }

  std::string ask(const Legs& legs, Side side, std::uint16_t lots, Price price = {}) {
    return describe(risk.check_new(kFirst, legs, terms_of(side, lots, price)));
  }

  const Order& work(const Legs& legs, Side side, std::uint16_t lots, Price price = {}) {
    exposure.find_or_add(kFirst, legs.second);
    last_serial = after(last_serial);
    const Order& order = book.add(*exposure.find_or_add(kFirst, legs.first), OrderNumber::from_rank(raw(last_serial)),
                                  terms_of(side, lots, price), {.serial = last_serial}, UserIndex{}, {}, legs);
    book.mark_sent(order, nullptr, 0);
    hear(order, report(EventKind::Accepted, last_serial, 0, lots, lots));
    return order;
  }

  // The position, and the open lots to buy and to sell.
  std::array<std::int64_t, 3> stake(InstrumentIndex instrument) {
    const Holding& holding = *exposure.find(kFirst, instrument);
    return {holding.position, holding.open_buy, holding.open_sell};
  }
};

using Stake = std::array<std::int64_t, 3>;

TEST_F(Combinations, WorkingOrder_CountsOnBothLegs_UntilItIsFilledOrGone) {
  const Order& order = work(kCalendar, Buy, 5);
  EXPECT_EQ(std::pair(stake(kNear), stake(kFar)), std::pair(Stake{0, 0, 5}, Stake{0, 5, 0}));
  EXPECT_EQ(exposure.use_of(kFirst).open_orders, 1);
  EXPECT_EQ(static_cast<std::int64_t>(exposure.use_of(kFirst).open_value), 5 * 2 * 100 * 50);
  EXPECT_EQ(static_cast<std::int64_t>(exposure.margin_of(kFirst)), 5 * 3000 + 5 * 1000);
  fill(order, 2);
  EXPECT_EQ(std::pair(stake(kNear), stake(kFar)), std::pair(Stake{-2, 0, 3}, Stake{2, 3, 0}));
  hear(order, report(EventKind::Cancelled, cancel(order), 0, 3, 0));
  EXPECT_EQ(std::pair(stake(kNear), stake(kFar)), std::pair(Stake{-2, 0, 0}, Stake{2, 0, 0}));
  EXPECT_EQ(static_cast<std::int64_t>(exposure.use_of(kFirst).open_value), 0);
  EXPECT_EQ(static_cast<std::int64_t>(exposure.margin_of(kFirst)), 2 * 3000 + 2 * 1000);
}

TEST_F(Combinations, PriceLimits_AreWhatTheLegsLimitsCanMake) {
  rules(kFar).limit_up = at(160);
  reload();
  EXPECT_EQ(ask(kCalendar, Buy, 1, at(-100)) + ask(kCalendar, Buy, 1) + ask(kCalendar, Buy, 1, at(110)), "");
  EXPECT_EQ(ask(kCalendar, Buy, 1, at(-101)), "Pri -101 is beyond the instrument's price limit -100");
  EXPECT_EQ(ask(kCalendar, Sell, 1, at(111)), "Pri 111 is beyond the instrument's price limit 110");
  EXPECT_EQ(ask(kStraddle, Buy, 1, at(100)) + ask(kStraddle, Buy, 1, at(300)), "");
  EXPECT_EQ(ask(kStraddle, Buy, 1), "Pri 0 is beyond the instrument's price limit 100");
  EXPECT_EQ(ask(kStraddle, Buy, 1, at(301)), "Pri 301 is beyond the instrument's price limit 300");

  rules(kFar).limit_up = at(900'000);
  reload();
  EXPECT_EQ(ask(kCalendar, Buy, 1, at(214'749)), "Pri 214749 is beyond the instrument's price limit 214748");
}

TEST_F(Combinations, Tick_IsTheFinestOfEitherLeg) {
  rules(kFar).ticks = {at(5),
                       std::make_shared<std::vector<TickStep>>(std::vector<TickStep>{{at(10), price_of("0.1")}})};
  reload();
  EXPECT_EQ(ask(kCalendar, Buy, 1, price_of("-20.1")), "");
  EXPECT_EQ(ask(kStraddle, Buy, 1, price_of("200.1")), "Pri 200.1 is not a multiple of the tick 0.5");
}

TEST_F(Combinations, Collar_IsWhatTheLegsCollarsCanMake) {
  rules(kFar).reference = at(120);
  set(Limit::Collar, 10 * Price::kOne);
  EXPECT_EQ(ask(kCalendar, Buy, 1, at(-2)) + ask(kCalendar, Buy, 1, at(42)), "");
  EXPECT_EQ(ask(kCalendar, Buy, 1, at(-3)), "Pri -3 is beyond -2, the edge of price_collar_percent");
  EXPECT_EQ(verdict(work(kCalendar, Buy, 1), at(43)), "Pri 43 is beyond 42, the edge of price_collar_percent");
}

TEST_F(Combinations, EitherLegsOwnLimit_StopsIt) {
  for (const InstrumentIndex leg : {kNear, kFar}) {
    const InstrumentRules usual = rules(leg);
    const auto with = [&](const auto& change) {
      change(rules(leg) = usual);
      reload();
      return ask(kCalendar, Buy, 4);
    };
    EXPECT_EQ(with([](auto& it) { it.restricted = true; }), "the instrument is restricted");
    EXPECT_EQ(with([](auto& it) { it.largest_order = {3}; }),
              "Qty 4 is over 3, the exchange's largest order of this kind");
    EXPECT_EQ(with([](auto& it) { it.limits[Limit::OrderQty] = 3; }), "Qty 4 is over max_order_qty 3");
    EXPECT_EQ(with([](auto& it) { it.limits[Limit::Position] = 3; }), "worst-case position 4 is over max_position 3");
    EXPECT_EQ(with([](auto& it) { it.limits[Limit::OrderValue] = 19'999; }),
              "order value 20000 is over max_order_value 19999");
    EXPECT_EQ(with([](auto& /*it*/) {}), "");
  }
  EXPECT_EQ(exposure.holdings().size(), 0U) << "a check reserves nothing";
}

TEST_F(Combinations, Value_RisesAsThePriceLeavesTheReference) {
  set(Limit::OpenValue, 11'000);
  EXPECT_EQ(ask(kCalendar, Buy, 1, at(20)) + ask(kCalendar, Buy, 1, at(-20)) + ask(kStraddle, Buy, 1, at(220)), "");
  EXPECT_EQ(ask(kCalendar, Sell, 1, at(-21)), "open value 11050 is over max_open_value 11000");
  EXPECT_EQ(ask(kStraddle, Buy, 1, at(221)), "open value 11050 is over max_open_value 11000");
  const Order& order = work(kCalendar, Buy, 1, at(10));
  EXPECT_EQ(verdict(order, at(20)), "");
  EXPECT_EQ(verdict(order, at(21)), "open value 11050 is over max_open_value 11000");
}

TEST_F(Combinations, Margin_HoldsBothLegsTogether_ThoughEachAloneWouldPass) {
  set(Limit::Margin, 7999);
  EXPECT_EQ(verdict(Sell, 2, kNear) + verdict(Buy, 2, kFar), "");
  EXPECT_EQ(ask(kCalendar, Buy, 2), "worst-case margin 8000 is over max_margin 7999");
  hold(20, kNear);
  hold(-20, kFar);
  EXPECT_EQ(ask(kCalendar, Buy, 20), "") << "it only closes";
  rules(kFar).has_margin = false;
  reload();
  EXPECT_EQ(ask(kCalendar, Buy, 21), "the product has no margin, so under max_margin it can only be closed");
}

TEST_F(Combinations, Group_AddsTheLegsOnlyIfTheyLieOnOneSide) {
  set(Limit::GroupPosition, 10);
  EXPECT_EQ(ask(kCalendar, Buy, 10) + ask(kStraddle, Buy, 10, at(200)) + ask(kConversion, Buy, 5), "");
  EXPECT_EQ(ask(kConversion, Buy, 6), "worst-case group position 12 is over max_group_position 10");
  work(kCalendar, Buy, 8);
  EXPECT_EQ(verdict(Sell, 3, kBig), "worst-case group position 11 is over max_group_position 10");
  EXPECT_EQ(ask(kCalendar, Sell, 3), "worst-case group position 11 is over max_group_position 10");
}

TEST_F(Combinations, OpenOrders_CountItOnce) {
  set(Limit::OpenOrders, 2);
  work(kCalendar, Buy, 1);
  EXPECT_EQ(ask(kCalendar, Buy, 1), "");
  work(kCalendar, Buy, 1);
  EXPECT_EQ(ask(kCalendar, Buy, 1), "open order count 3 is over max_open_orders 2");
}

TEST_F(Combinations, CloseOnly_NeedsBothLegsToClose) {
  hold(5, kNear);
  hold(-3, kFar);
  EXPECT_FALSE(risk.check_closes(kFirst, kCalendar, Buy, {3}));
  EXPECT_EQ(risk.check_closes(kFirst, kCalendar, Buy, {4}).actual, 1);
  EXPECT_EQ(risk.check_closes(kFirst, kCalendar, Sell, {1}).actual, 6);
}

TEST_F(Combinations, RoomForOnlyOneMorePair_IsNotEnough) {
  Exposure small;
  small.make_room(2, 2);
  small.use(directory, limits);
  small.find_or_add(kFirst, kNear);
  const Risk of_small(small, overrides, 2);
  EXPECT_FALSE(of_small.check_new(kFirst, kCalendar, terms_of(Buy, 1, {})));
  EXPECT_EQ(of_small.check_new(kFirst, kConversion, terms_of(Buy, 1, {})).code, RejectCode::PositionCapacity);
}

}  // namespace
}  // namespace ordergate::oms
