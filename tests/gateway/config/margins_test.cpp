// The margin of one lot, against sums worked by hand from TAIFEX's formulas.
#include "tests/gateway/config/book_fixture.hpp"

namespace ordergate::gateway {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

class LotMargins : public BookFixture {
 protected:
  // The index is at 23,000 by the nearest future, and at 23,200 by the next.
  LotMargins() {
    list(20, {{"TXFB7", 23'200, 20'700, 25'300, 0, 2027'02'17}, {"TXFA7"}, {"CDFA7", 104'550, 94'100, 115'000, 2}});
    list(10, {option("TXO22500B7", 22'500, 'C', 700), option("TXO23500B7", 23'500, 'C', 120),
              option("TXO25000B7", 25'000, 'C', 4), option("TXO23500N7", 23'500, 'P', 650),
              option("TXO22600N7", 22'600, 'P', 150), option("TXO21000N7", 21'000, 'P', 9)});
    common.emplace_back(
        "products={TXF: {tick: 1, multiplier: 200, margin: 322000}, CDF: {tick: 0.5, multiplier: 2000}, "
        "TXO: {tick: 0.1, multiplier: 50, margin: {a: 81000, b: 41000}, underlying: TXF}}");
  }

  static Listed option(const std::string& symbol, int strike, char put_or_call, int premium) {
    return {symbol, premium * 10, 1, 30'000, 1, 2027'02'17, strike, put_or_call};
  }
};

TEST_F(LotMargins, IndexFuture_HasItsAmountOnBothSides) {
  read();
  EXPECT_THAT(rules("TXFA7").margin, FieldsAre(322'000, 322'000));
  EXPECT_TRUE(rules("TXFA7").has_margin);
  EXPECT_FALSE(rules("CDFA7").has_margin);
}

TEST_F(LotMargins, StockFuture_HasARateOfItsValue_RoundedUp) {
  read({"products.CDF.margin=13.5%"});
  EXPECT_THAT(rules("CDFA7").margin, FieldsAre(282'285, 282'285));  // 1,045.5 * 2,000 * 0.135
  read({"products.CDF.margin=20.25 %"});
  EXPECT_THAT(rules("CDFA7").margin, FieldsAre(423'428, 423'428));  // 423,427.5
}

TEST_F(LotMargins, ShortOption_HasItsPremiumAndTheGreaterRisk_AndALongOneNothing) {
  read();
  EXPECT_THAT(rules("TXO22500B7").margin, FieldsAre(0, 35'000 + 81'000));          // a call in the money
  EXPECT_THAT(rules("TXO23500B7").margin, FieldsAre(0, 6'000 + 81'000 - 25'000));  // 500 points out
  EXPECT_THAT(rules("TXO25000B7").margin, FieldsAre(0, 200 + 41'000));             // so far out that B counts
  EXPECT_THAT(rules("TXO23500N7").margin, FieldsAre(0, 32'500 + 81'000));          // a put in the money
  EXPECT_THAT(rules("TXO22600N7").margin, FieldsAre(0, 7'500 + 81'000 - 20'000));  // 400 points out
  EXPECT_THAT(rules("TXO21000N7").margin, FieldsAre(0, 450 + 41'000));
}

TEST_F(LotMargins, OptionWithAFixedAmount_HasItOnlyWhenShort) {
  read({"products.TXO.margin=90000"});
  EXPECT_THAT(rules("TXO23500B7").margin, FieldsAre(0, 90'000));
}

TEST_F(LotMargins, Underlying_IsTheNamedSymbol_OrTheProductsNearestMonthThatStillTrades) {
  constexpr int kAgainstTheNextMonth = 6'000 + 81'000 - 15'000;
  read({"products.TXO.underlying=TXFB7"});
  EXPECT_EQ(rules("TXO23500B7").margin.if_short, kAgainstTheNextMonth);
  now = in_taipei(21, 9h);
  read();
  EXPECT_EQ(rules("TXO23500B7").margin.if_short, kAgainstTheNextMonth);
}

TEST_F(LotMargins, UnderlyingThatIsNotListed_LeavesItsOptionsWithoutAMargin) {
  read({"products.TXO.underlying=TX"});
  EXPECT_FALSE(rules("TXO23500B7").has_margin);
  EXPECT_THAT(trading.warnings, ElementsAre(HasSubstr("the underlying TX is neither a symbol nor a product")));
}

TEST_F(LotMargins, TypedOption_IsAPutByItsSymbol_AndNeedsAStrikeAndAnUnderlying) {
  common = {
      "instruments.3={symbol: TXO22600M7, market: options, decimals: 1, tick: 0.1, multiplier: 50, "
      "reference_price: 150, limit_down: 0.1, limit_up: 3000, margin: {a: 81000, b: 41000}}"};
  const std::string strike = "instruments.3.strike=22600";
  EXPECT_THAT(refusal({strike}), HasSubstr("instruments.3.underlying is missing"));
  EXPECT_THAT(refusal({"instruments.3.underlying=TXF"}), HasSubstr("instruments.3.strike is missing"));
  EXPECT_THAT(refusal({strike, "instruments.3.underlying=TFX"}), HasSubstr("the underlying TFX is neither"));
  read({strike, "instruments.3.underlying=TXF"});
  EXPECT_THAT(rules("TXO22600M7").margin, FieldsAre(0, 68'500));
}

TEST_F(LotMargins, FormulaOfTheOtherMarket_IsRefused) {
  EXPECT_THAT(refusal({"products.TXO.margin=13.5%"}), HasSubstr("margin is a rate, but TXO22500B7 is an option"));
  EXPECT_THAT(refusal({"products.TXF.margin={a: 1, b: 1}"}), HasSubstr("margin has a and b, but TXFB7 is a future"));
}

TEST_F(LotMargins, ValueThatIsNoMargin_IsRefused) {
  for (const std::string value : {"0.135", "-1", "0%", "101%", "322,000", "%"}) {
    EXPECT_THAT(refusal({"products.TXF.margin=" + value}), HasSubstr("must be a whole amount, a rate such as"))
        << value;
  }
  EXPECT_THAT(refusal({"products.TXO.margin={a: 81000}"}), HasSubstr("products.TXO.margin.b is missing"));
}

}  // namespace
}  // namespace ordergate::gateway
