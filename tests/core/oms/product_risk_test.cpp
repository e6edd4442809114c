// The limits that see several instruments together, and the orders that can only close a position.
#include "tests/core/oms/limits_fixture.hpp"

namespace ordergate::oms {
namespace {

using enum Side;

constexpr std::array kMonths{InstrumentIndex{0}, InstrumentIndex{1}, InstrumentIndex{2}, InstrumentIndex{3},
                             InstrumentIndex{4}};
constexpr InstrumentIndex kMini{5};
constexpr InstrumentIndex kMicro{6};
constexpr InstrumentIndex kCall{7};
constexpr InstrumentIndex kPut{8};
constexpr InstrumentIndex kStock{9};  // in a group of its own, and without a margin

class Products : public LimitsFixture {
 protected:
  Products() : LimitsFixture(10) {
    const GroupIndex index = directory.group_named("TX");
    const auto define = [&](InstrumentIndex instrument, std::string_view weight, LotMargin margin) {
      rules(instrument).group = index;
      rules(instrument).weight = price_of(weight).millionths;
      rules(instrument).has_margin = true;
      rules(instrument).margin = margin;
    };
    for (const InstrumentIndex month : kMonths) define(month, "1", {300'000, 300'000});
    define(kMini, "0.25", {75'000, 75'000});
    define(kMicro, "0.05", {15'000, 15'000});
    define(kCall, "0.25", {5'000, 80'000});
    define(kPut, "0.25", {4'000, 60'000});
    rules(kPut).is_put = true;
    rules(kStock).group = directory.group_named("CDF");
    reload();
  }

  InstrumentRules& rules(InstrumentIndex instrument) { return limits.instruments[raw(instrument)]; }
  const Order& work(Side side, std::uint16_t lots, InstrumentIndex instrument = kBig) {
    return rest(terms_of(side, lots), kFirst, instrument);
  }
  std::string close_only(Side side, std::uint16_t lots, InstrumentIndex instrument = kBig) {
    return describe(risk.check_closes(kFirst, instrument, side, {lots}));
  }
};

TEST_F(Products, GroupPosition_SeesTenLotsInEachOfFiveMonths_WhichMaxPositionDoesNot) {
  set(Limit::Position, 10);
  set(Limit::GroupPosition, 40);
  for (const InstrumentIndex month : std::span(kMonths).first(4)) {
    EXPECT_EQ(verdict(Buy, 10, month), "");
    fill(work(Buy, 10, month), 10);
  }
  EXPECT_EQ(verdict(Buy, 10, kMonths[4]), "worst-case group position 50 is over max_group_position 40");
  EXPECT_EQ(verdict(Sell, 10, kMonths[4]) + verdict(Buy, 10, kStock), "");
  EXPECT_FALSE(check(terms_of(Buy, 10), kSecond, kMonths[4]));
}

TEST_F(Products, GroupPosition_WeighsLotsByContractSize) {
  set(Limit::GroupPosition, 10);
  hold(9);
  hold(3, kMini);
  EXPECT_EQ(verdict(Buy, 1, kMini) + verdict(Buy, 5, kMicro), "");
  EXPECT_EQ(verdict(Buy, 2, kMini), "worst-case group position 10.25 is over max_group_position 10");
  EXPECT_EQ(verdict(Buy, 6, kMicro), "worst-case group position 10.05 is over max_group_position 10");
}

TEST_F(Products, GroupPosition_CountsPutsOnTheOtherSide) {
  set(Limit::GroupPosition, 10);
  hold(9);
  hold(-4, kPut);
  EXPECT_EQ(verdict(Sell, 1, kPut), "worst-case group position 10.25 is over max_group_position 10");
  EXPECT_EQ(verdict(Buy, 1, kCall), "worst-case group position 10.25 is over max_group_position 10");
  EXPECT_EQ(verdict(Buy, 44, kPut) + verdict(Sell, 40, kCall), "");
  work(Buy, 44, kPut);
  EXPECT_EQ(verdict(Sell, 1, kMonths[1]), "worst-case group position 11 is over max_group_position 10");
}

TEST_F(Products, GroupPosition_DoesNotOffsetOneMonthWithAnother) {
  set(Limit::GroupPosition, 10);
  hold(10);
  hold(-10, kMonths[1]);
  EXPECT_EQ(verdict(Buy, 1, kMonths[2]), "worst-case group position 11 is over max_group_position 10");
  EXPECT_EQ(verdict(Sell, 1, kMonths[2]), "worst-case group position 11 is over max_group_position 10");
}

TEST_F(Products, GroupAndMargin_CountAWorkingOrderUntilItsCancelIsAnswered) {
  set(Limit::GroupPosition, 10);
  set(Limit::Margin, 3'000'000);
  const Order& order = work(Buy, 10);
  const Serial request = cancel(order);
  EXPECT_EQ(verdict(Buy, 1, kMicro), "worst-case group position 10.05 is over max_group_position 10");
  EXPECT_EQ(verdict(Sell, 1, kMicro), "worst-case margin 3015000 is over max_margin 3000000");
  hear(order, report(EventKind::Cancelled, request, 0, 10, 0));
  EXPECT_EQ(verdict(Buy, 200, kMicro), "");
}

TEST_F(Products, Margin_AddsEveryInstrumentWithoutOffsets) {
  set(Limit::Margin, 1'000'000);
  hold(2);
  hold(-1, kMonths[1]);
  EXPECT_EQ(verdict(Buy, 20, kCall) + verdict(Sell, 1, kCall), "");
  EXPECT_EQ(verdict(Buy, 21, kCall), "worst-case margin 1005000 is over max_margin 1000000");
  EXPECT_EQ(verdict(Sell, 2, kPut), "worst-case margin 1020000 is over max_margin 1000000");
  EXPECT_FALSE(check(terms_of(Buy, 3), kSecond));
}

TEST_F(Products, Margin_IsThatOfTheDearerSideOfAnInstrument) {
  set(Limit::Margin, 160'000);
  work(Sell, 2, kCall);
  EXPECT_EQ(verdict(Buy, 32, kCall), "");
  EXPECT_EQ(verdict(Buy, 33, kCall), "worst-case margin 165000 is over max_margin 160000");
  set(Limit::Margin, 1);
  EXPECT_EQ(verdict(Buy, 32, kCall), "") << "it adds no margin";
}

TEST_F(Products, NewRules_ApplyToWhatIsAlreadyHeld) {
  set(Limit::Margin, 900'000);
  set(Limit::GroupPosition, 3);
  hold(2);
  EXPECT_EQ(verdict(Buy, 1, kMonths[1]), "");
  rules(kBig).margin = {350'000, 350'000};
  reload();
  EXPECT_EQ(verdict(Buy, 1, kMonths[1]), "worst-case margin 1000000 is over max_margin 900000");
  rules(kBig).weight = 2 * Price::kOne;
  reload();
  EXPECT_EQ(verdict(Buy, 1, kMonths[1]), "worst-case group position 5 is over max_group_position 3");
}

TEST_F(Products, ProductWithoutAMargin_CanOnlyBeClosedUnderMaxMargin) {
  hold(3, kStock);
  EXPECT_EQ(verdict(Buy, 1, kStock), "");
  set(Limit::Margin, 1'000'000'000);
  EXPECT_EQ(verdict(Buy, 1, kStock), "the product has no margin, so under max_margin it can only be closed");
  EXPECT_EQ(verdict(Sell, 3, kStock), "");
  EXPECT_EQ(check(terms_of(Sell, 4), kFirst, kStock).code, RejectCode::NoMargin);
}

TEST_F(Products, OrderThatCanOnlyClose_PassesEvenFarOverBothLimits) {
  hold(20);
  hold(-20, kMonths[1]);
  hold(-8, kPut);
  set(Limit::GroupPosition, 0);
  set(Limit::Margin, 0);
  EXPECT_EQ(verdict(Sell, 20) + verdict(Buy, 20, kMonths[1]) + verdict(Buy, 8, kPut), "");
  EXPECT_EQ(verdict(Sell, 21), "worst-case group position 21 is over max_group_position 0");
  work(Sell, 15);
  EXPECT_EQ(verdict(Sell, 5), "");
  EXPECT_EQ(verdict(Sell, 6), "worst-case group position 21 is over max_group_position 0");
}

TEST_F(Products, CloseOnly_AllowsThePositionLessTheWorkingOrdersOfThatSide) {
  EXPECT_EQ(close_only(Sell, 2), "the account is close-only, and this could open a position of 2");
  hold(5);
  hold(-2, kPut);
  EXPECT_EQ(close_only(Sell, 5) + close_only(Buy, 2, kPut), "");
  EXPECT_EQ(close_only(Buy, 1), "the account is close-only, and this could open a position of 6");
  work(Sell, 3);
  work(Buy, 9);
  EXPECT_EQ(close_only(Sell, 2), "");
  EXPECT_EQ(close_only(Sell, 3), "the account is close-only, and this could open a position of 1");
}

TEST_F(Products, CloseOnlyWithoutNewLots_JudgesTheWorkingOrders) {
  hold(5);
  work(Sell, 5);
  EXPECT_EQ(close_only(Sell, 0), "");
  work(Sell, 1);
  EXPECT_EQ(close_only(Sell, 0), "the account is close-only, and this could open a position of 1");
}

}  // namespace
}  // namespace ordergate::oms
