// Ladders, groups, last days and limits as they are typed, and the mistakes that can be made in them.
#include "tests/gateway/config/book_fixture.hpp"

namespace ordergate::gateway {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

class TypedKeys : public BookFixture {
 protected:
  TypedKeys() {
    common = {
        "instruments.3={symbol: TXO23000A7, market: options, decimals: 1, multiplier: 50, reference_price: 20, "
        "limit_down: 0.1, limit_up: 3000}",
        "products.TXO.tick=0.1"};
  }
};

TEST_F(TypedKeys, Ladder_GivesEachPriceItsTick) {
  read({"instruments.3.ticks=[{below: 10, tick: 0.1}, {below: 50, tick: 0.5}, {tick: 1}]"});
  for (const auto& [at, tick] : {std::pair("9.9", "0.1"), {"10", "0.5"}, {"49.5", "0.5"}, {"50", "1"}, {"2000", "1"}}) {
    EXPECT_EQ(rules("TXO23000A7").ticks.tick_at(price(at)), price(tick)) << at;
  }
}

TEST_F(TypedKeys, MistakeInALadder_IsNamed) {
  std::string too_long = "[";
  for (int step = 1; step <= 16; ++step) too_long += fmt::format("{{below: {}, tick: 1}}, ", step);
  const std::vector<std::pair<std::string, std::string>> cases{
      {"[]", "ticks must list 1 to 16 steps"},
      {too_long + "{tick: 1}]", "ticks must list 1 to 16 steps"},
      {"0.1", "ticks must be a list"},
      {"[{below: 10, tick: 0.1}]", "ticks.0.below must be left out of the last step"},
      {"[{tick: 0.1}, {tick: 1}]", "ticks.0.below is missing"},
      {"[{below: 50, tick: 0.5}, {below: 10, tick: 0.1}, {tick: 1}]", "ticks.1.below must be above that of the step"},
      {"[{below: 10, tick: 0}, {tick: 1}]", "ticks.0.tick must be above zero"},
      {"[{under: 10, tick: 0.1}, {tick: 1}]", "ticks.0.under is not a known key"},
      {"[{below: 10, tick: 0.05}, {tick: 1}]", "ticks is 0.05, which the exchange cannot carry with 1 decimals"}};
  for (const auto& [ladder, text] : cases) EXPECT_THAT(refusal({"instruments.3.ticks=" + ladder}), HasSubstr(text));
  EXPECT_THAT(refusal({"products.TXO.ticks=[{tick: 1}]"}), HasSubstr("ticks cannot stand beside tick"));
}

TEST_F(TypedKeys, Group_IsTheProductsCode_UnlessOneIsNamed) {
  read({"products.MXF={group: TXF, weight: 0.25}"});
  EXPECT_EQ(rules("MXFA7").group, rules("TXFA7").group);
  EXPECT_EQ(rules("MXFA7").weight, 250'000);
  EXPECT_EQ(rules("TXFA7").weight, 1'000'000);
  EXPECT_EQ(reference().directory.name_of(rules("TXO23000A7").group), "TXO");
  EXPECT_THAT(refusal({"products.MXF.weight=0"}), HasSubstr("weight must be above zero"));
  EXPECT_THAT(refusal({"products.MXF.weight=1001"}), HasSubstr("weight must be at most 1000"));
}

TEST_F(TypedKeys, LimitAtAPlaceWhereItMeansNothing_IsRefused) {
  for (const std::string key :
       {"products.TXF.risk.max_margin", "instruments.0.risk.max_open_orders", "accounts.0.risk.max_messages_per_second",
        "accounts.0.instrument_risk.TXFA7.max_margin", "users.0.risk.max_position", "products.TXF.reference_price"}) {
    EXPECT_THAT(refusal({key + "=1"}), HasSubstr(key + " is not a known key"));
  }
  for (const std::string key : {"risk.max_margin", "accounts.0.risk.max_margin", "products.TXF.risk.max_group_position",
                                "accounts.0.instrument_risk.TXFA7.price_collar_min_ticks"}) {
    EXPECT_EQ(refusal({key + "=1"}), "accepted");
  }
  EXPECT_THAT(refusal({"risk.price_collar_min_ticks=unlimited"}), HasSubstr("a whole number from 0 to 1000"));
}

TEST_F(TypedKeys, LastDayWithoutHours_EndsAtMidnight) {
  const Config config = read_config(source({"instruments.1.last_day=2027-01-20"}), now);
  const Product& product = config.trading.reference->product(oms::InstrumentIndex{1});
  EXPECT_FALSE(has_expired(product, in_taipei(20, 23h + 59min), config.calendar));
  EXPECT_TRUE(has_expired(product, in_taipei(21, 0h), config.calendar));
  EXPECT_THAT(refusal({"instruments.1.last_day=01/02/2027"}), HasSubstr("must be a date as 2027-01-20"));
}

}  // namespace
}  // namespace ordergate::gateway
