// The exchange's rules for one order: the tick ladder, a collar's least width on it, and the largest order.
#include "tests/core/oms/limits_fixture.hpp"

namespace ordergate::oms {
namespace {

using enum Side;

// The big instrument has the ticks of TXO.
class Ladder : public LimitsFixture {
 protected:
  Ladder() {
    const std::vector<TickStep> steps{
        {at(10), price_of("0.1")}, {at(50), price_of("0.5")}, {at(500), at(1)}, {at(1000), at(5)}};
    rules.ticks = {at(10), std::make_shared<const std::vector<TickStep>>(steps)};
    rules.limit_down = price_of("0.1");
    rules.limit_up = at(3000);
    reload();
  }

  std::string buy_at(std::string_view price) { return verdict(Buy, 1, price_of(price)); }

  // The lowest and the highest price that pass a collar of 5 %, found by trying every tick.
  std::string collar(std::string_view reference, std::int64_t least_ticks) {
    rules.reference = price_of(reference);
    limits.defaults[Limit::Collar] = 5 * Price::kOne;
    set(Limit::CollarTicks, least_ticks);
    std::vector<Price> passed;
    for (std::int32_t tenths = 1; tenths <= 30'000; ++tenths) {
      const Price price = Price::from_scaled(tenths, 1);
      if (!check(terms_of(Buy, 1, price))) passed.push_back(price);
    }
    return to_string(passed.at(0)) + " to " + to_string(passed.back());
  }

  InstrumentRules& rules = limits.instruments[raw(kBig)];
};

TEST_F(Ladder, Price_MustBeAMultipleOfTheTickOfItsStep) {
  for (const char* price :
       {"0.1", "9.9", "10", "10.5", "49.5", "50", "51", "499", "500", "505", "995", "1000", "1010"}) {
    EXPECT_EQ(buy_at(price), "");
  }
  EXPECT_EQ(buy_at("9.95"), "Pri 9.95 is not a multiple of the tick 0.1");
  EXPECT_EQ(buy_at("10.1"), "Pri 10.1 is not a multiple of the tick 0.5");
  EXPECT_EQ(buy_at("50.5"), "Pri 50.5 is not a multiple of the tick 1");
  EXPECT_EQ(buy_at("501"), "Pri 501 is not a multiple of the tick 5");
  EXPECT_EQ(buy_at("1005"), "Pri 1005 is not a multiple of the tick 10");
}

TEST_F(Ladder, Reprice_IsHeldToTheTickOfItsNewPrice) {
  const Order& order = rest(terms_of(Buy, 1, price_of("9.9")));
  EXPECT_EQ(risk.check_reprice(order, PriceType::Limit, price_of("10.1")).code, RejectCode::OffTick);
  EXPECT_EQ(verdict(order, price_of("10.5")), "");
}

TEST_F(Ladder, CollarOfACheapOption_LetsThePriceMoveOnlyWithALeastWidth) {
  EXPECT_EQ(collar("0.5", 0), "0.5 to 0.5");
  EXPECT_EQ(buy_at("0.6"), "Pri 0.6 is beyond 0.525, the edge of price_collar_percent");
  EXPECT_EQ(collar("0.5", 1), "0.4 to 0.6");
  EXPECT_EQ(buy_at("0.7"), "Pri 0.7 is beyond 0.6, the edge of price_collar_percent");
  EXPECT_EQ(collar("0.5", 10), "0.1 to 1.5");
}

TEST_F(Ladder, LeastWidth_CountsEachStepInItsOwnTicks) {
  EXPECT_EQ(collar("9.8", 5), "9.3 to 11.5");
  EXPECT_EQ(collar("10", 6), "9.4 to 13");
  EXPECT_EQ(collar("11", 5), "9.7 to 13.5");
  EXPECT_EQ(buy_at("9.6"), "Pri 9.6 is beyond 9.7, the edge of price_collar_percent");
  EXPECT_EQ(collar("9.9", 83), "1.6 to 52");
  EXPECT_EQ(collar("1010", 12), "945 to 1130");
}

TEST_F(Ladder, Collar_IsTheWiderOfItsPercentAndItsTicksOnEachSide) {
  EXPECT_EQ(collar("200", 3), "190 to 210");
  EXPECT_EQ(collar("10", 2), "9.5 to 11");
  EXPECT_EQ(collar("10", INT64_MAX - 1), "0.1 to 3000");
}

TEST_F(Ladder, LeastWidthWithoutAPercent_IsNoCollar) {
  set(Limit::CollarTicks, 1);
  EXPECT_EQ(buy_at("3000"), "");
}

class LargestOrder : public LimitsFixture {
 protected:
  LargestOrder() {
    limits.instruments[raw(kBig)].largest_order = {100};
    limits.instruments[raw(kBig)].largest_market_order = {10};
    reload();
  }

  std::string at_market(std::uint16_t lots, PriceType type = PriceType::Market) {
    OrderTerms terms = terms_of(Buy, lots, {});
    terms.price_type = type;
    return describe(check(terms));
  }
};

TEST_F(LargestOrder, IsTheInstrumentsOwn_AndSmallerWithoutAPrice) {
  EXPECT_EQ(verdict(Buy, 100) + at_market(10) + verdict(Buy, 101, kSmall), "");
  EXPECT_EQ(verdict(Buy, 101), "Qty 101 is over 100, the exchange's largest order of this kind");
  EXPECT_EQ(at_market(11), "Qty 11 is over 10, the exchange's largest order of this kind");
  EXPECT_EQ(at_market(11, PriceType::ProtectedMarket), "");
}

TEST_F(LargestOrder, IsNotRaisedByAnOverride_AndLeavesALowerLimitInForce) {
  overrides.set({.account = kFirst}, Limit::OrderQty, 500, "risk");
  EXPECT_EQ(check(terms_of(Buy, 101)).code, RejectCode::LargestOrder);
  overrides.set({.account = kFirst}, Limit::OrderQty, 5, "risk");
  EXPECT_EQ(verdict(Buy, 6), "Qty 6 is over max_order_qty 5");
  EXPECT_EQ(at_market(6), "Qty 6 is over max_order_qty 5");
}

TEST_F(LargestOrder, RepriceToMarket_IsCheckedOnWhatIsOpen) {
  const Order& order = rest(terms_of(Buy, 11));
  EXPECT_EQ(risk.check_reprice(order, PriceType::Market, {}).code, RejectCode::LargestOrder);
  fill(order, 1);
  EXPECT_FALSE(risk.check_reprice(order, PriceType::Market, {}));
}

}  // namespace
}  // namespace ordergate::oms
