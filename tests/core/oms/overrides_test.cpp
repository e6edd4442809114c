// Which of a risk admin's overrides and the configured limits wins, and how long an override lasts.
#include "tests/core/oms/limits_fixture.hpp"

namespace ordergate::oms {
namespace {

class Overriding : public LimitsFixture {
 protected:
  void override_qty(const LimitPlace& place, std::int64_t lots) { overrides.set(place, Limit::OrderQty, lots, "risk"); }
  void configure_qty(LimitSet& place, std::int64_t lots) {
    place[Limit::OrderQty] = lots;
    reload();
  }
  std::int64_t qty_in_force(AccountIndex account = kFirst, InstrumentIndex instrument = kBig) {
    exposure.find_or_add(account, instrument);  // so that a stale cache of the limit would show
    return check(terms_of(Side::Buy, 1000), account, instrument).limit;
  }
};

TEST_F(Overriding, EachPlaceWinsOverThoseBeforeIt) {
  configure_qty(limits.defaults, 50);
  EXPECT_EQ(qty_in_force(), 50);
  override_qty({}, 20);
  EXPECT_EQ(qty_in_force(), 20);
  configure_qty(limits.instruments[raw(kBig)].limits, 60);
  EXPECT_EQ(qty_in_force(), 60);
  override_qty({.instrument = kBig}, 10);
  EXPECT_EQ(qty_in_force(), 10);
  configure_qty(limits.accounts[raw(kFirst)], 70);
  EXPECT_EQ(qty_in_force(), 70);
  configure_qty(limits.pairs[{kFirst, kBig}], 5);
  EXPECT_EQ(qty_in_force(), 5);
  override_qty({.account = kFirst}, 80);
  EXPECT_EQ(qty_in_force(), 80);
  override_qty({kFirst, kBig}, 1);
  EXPECT_EQ(qty_in_force(), 1);
  EXPECT_EQ(qty_in_force(kFirst, kSmall), 80);
  EXPECT_EQ(qty_in_force(kSecond, kBig), 10);
  EXPECT_EQ(qty_in_force(kSecond, kSmall), 20);
}

TEST_F(Overriding, Override_OutlastsAReload_AndClearingBringsBackWhatIsConfiguredThen) {
  override_qty({.account = kFirst}, 20);
  configure_qty(limits.accounts[raw(kFirst)], 7);
  EXPECT_EQ(qty_in_force(), 20);
  override_qty({.account = kFirst}, kUnlimited);
  EXPECT_EQ(verdict(Side::Buy, 1000), "");
  override_qty({.account = kFirst}, LimitSet::kUnset);
  EXPECT_EQ(qty_in_force(), 7);
}

TEST_F(Overriding, MessageRate_IsOverriddenByUser) {
  limits.users[1][Limit::MessageRate] = 30;
  set(Limit::MessageRate, 100);
  const auto rates = [&] { return std::pair<int, int>(risk.rate_limit(UserIndex{0}), risk.rate_limit(UserIndex{1})); };
  EXPECT_EQ(rates(), std::pair(100, 30));
  overrides.set({}, Limit::MessageRate, 10, "risk");
  EXPECT_EQ(rates(), std::pair(10, 30));
  overrides.set({.user = UserIndex{1}}, Limit::MessageRate, 5, "risk");
  EXPECT_EQ(rates(), std::pair(10, 5));
}

TEST(Overrides, Place_TakesRoomUntilItsLastLimitIsCleared) {
  Overrides overrides(1);
  overrides.set({.account = kFirst}, Limit::OrderQty, 1, "ann");
  overrides.set({.account = kFirst}, Limit::Margin, 2, "bob");
  overrides.set({.account = kFirst}, Limit::OrderQty, LimitSet::kUnset, "cy");
  EXPECT_EQ(overrides.find({.account = kFirst})->by.view(), "bob");
  EXPECT_TRUE(overrides.has_room_for({.account = kFirst}));
  EXPECT_FALSE(overrides.has_room_for({.account = kSecond}));
  overrides.set({.account = kFirst}, Limit::Margin, LimitSet::kUnset, "cy");
  EXPECT_TRUE(overrides.has_room_for({.account = kSecond}));
}

}  // namespace
}  // namespace ordergate::oms
