// Each limit at its boundary, what counts against it, and which of several applies.
#include "core/oms/halts.hpp"
#include "tests/core/oms/limits_fixture.hpp"

namespace ordergate::oms {
namespace {

using namespace std::chrono_literals;
using enum Side;

using Limits = LimitsFixture;

TEST_F(Limits, OrderQty) {
  set(Limit::OrderQty, 10);
  EXPECT_EQ(verdict(Buy, 10), "");
  EXPECT_EQ(verdict(Sell, 11), "Qty 11 is over max_order_qty 10");
}

TEST_F(Limits, OrderValue_IsPriceTimesMultiplierTimesLots) {
  set(Limit::OrderValue, 60'000);
  EXPECT_EQ(verdict(Buy, 3), "");
  EXPECT_EQ(verdict(Buy, 3, Price::from_millionths(at(100).millionths + kTick.millionths)),
            "order value 60300 is over max_order_value 60000");
}

TEST_F(Limits, OrderValue_IsRoundedUp_AndIgnoresTheSign) {
  EXPECT_EQ(exposure.lot_value(kSmall, PriceType::Limit, Price::from_millionths(1)), 1);
  EXPECT_EQ(exposure.lot_value(kSmall, PriceType::Limit, at(-2)), 100);
}

TEST_F(Limits, MarketOrder_CountsAtTheFurtherPriceLimit) {
  EXPECT_EQ(exposure.lot_value(kBig, PriceType::Market, {}), 150 * 200);
  limits.instruments[0].limit_down = at(-300);
  reload();
  EXPECT_EQ(exposure.lot_value(kBig, PriceType::ProtectedMarket, {}), 300 * 200);
}

TEST_F(Limits, TickAndPriceLimits) {
  EXPECT_EQ(verdict(Buy, 1, at(50)) + verdict(Buy, 1, at(150)), "");
  EXPECT_EQ(verdict(Buy, 1, Price::from_millionths(100'100'000)), "Pri 100.1 is not a multiple of the tick 0.5");
  EXPECT_EQ(verdict(Buy, 1, Price::from_millionths(49'500'000)), "Pri 49.5 is beyond the instrument's price limit 50");
  EXPECT_EQ(verdict(Buy, 1, Price::from_millionths(150'500'000)),
            "Pri 150.5 is beyond the instrument's price limit 150");
}

TEST_F(Limits, Collar_HoldsOnBothSides_AndMovesWithTheReferencePrice) {
  set(Limit::Collar, 2'500'000);
  EXPECT_EQ(verdict(Buy, 1, Price::from_millionths(102'500'000)) + verdict(Buy, 1, Price::from_millionths(97'500'000)),
            "");
  EXPECT_EQ(verdict(Sell, 1, at(103)), "Pri 103 is beyond 102.5, the edge of price_collar_percent");
  EXPECT_EQ(verdict(Buy, 1, at(97)), "Pri 97 is beyond 97.5, the edge of price_collar_percent");
  limits.instruments[0].reference = at(120);
  reload();
  EXPECT_EQ(verdict(Buy, 1), "Pri 100 is beyond 117, the edge of price_collar_percent");
}

TEST_F(Limits, Restricted_StopsOrdersAndReprices) {
  const Order& order = rest(terms_of(Buy, 1));
  limits.instruments[0].restricted = true;
  reload();
  EXPECT_EQ(verdict(Sell, 1), "the instrument is restricted");
  EXPECT_EQ(verdict(order, at(99)), "the instrument is restricted");
  EXPECT_FALSE(check(terms_of(Buy, 1), kFirst, kSmall));
}

TEST_F(Limits, Position_IsTheWorstCaseOfEachSide) {
  set(Limit::Position, 10);
  fill(rest(terms_of(Buy, 7)), 4);
  rest(terms_of(Sell, 5));
  EXPECT_EQ(verdict(Buy, 3) + verdict(Sell, 9), "");
  EXPECT_EQ(verdict(Buy, 4), "worst-case position 11 is over max_position 10");
  EXPECT_EQ(verdict(Sell, 10), "worst-case position 11 is over max_position 10");
  EXPECT_FALSE(check(terms_of(Buy, 10), kSecond, kBig));
  EXPECT_FALSE(check(terms_of(Buy, 10), kFirst, kSmall));
}

TEST_F(Limits, PositionOverALoweredLimit_CanStillBeClosed) {
  fill(rest(terms_of(Buy, 20)), 20);
  set(Limit::Position, 0);
  EXPECT_EQ(verdict(Sell, 20), "");
  EXPECT_NE(verdict(Sell, 21), "");
  EXPECT_NE(verdict(Buy, 1), "");
}

TEST_F(Limits, Order_CountsWhileSentInDoubtOrBeingCancelled) {
  set(Limit::Position, 10);
  const Order& order = send(terms_of(Buy, 10));
  EXPECT_NE(verdict(Buy, 1), "");
  book.apply(order, nullptr, on_line_lost(order, nullptr));
  EXPECT_NE(verdict(Buy, 1), "");
  cancel(order);
  EXPECT_NE(verdict(Buy, 1), "");
  book.apply(order, nullptr, on_refusal(order, nullptr, RejectCode::NeverArrived));
  EXPECT_EQ(verdict(Buy, 10), "");
}

TEST_F(Limits, OpenValue_AddsBothSidesOfEveryInstrument) {
  set(Limit::OpenValue, 45'000);
  const Order& order = rest(terms_of(Sell, 1));
  rest(terms_of(Buy, 1), kFirst, kSmall);
  EXPECT_EQ(verdict(Buy, 1), "");
  EXPECT_EQ(verdict(Buy, 1, at(101)), "open value 45200 is over max_open_value 45000");
  fill(order, 1);
  EXPECT_EQ(verdict(Buy, 2), "");
}

TEST_F(Limits, OpenOrders_AreCountedByAccount) {
  set(Limit::OpenOrders, 2);
  const Order& order = rest(terms_of(Buy, 2));
  EXPECT_EQ(verdict(Buy, 1), "");
  rest(terms_of(Buy, 1), kFirst, kSmall);
  fill(order, 1);
  EXPECT_EQ(verdict(Buy, 1), "open order count 3 is over max_open_orders 2");
  EXPECT_FALSE(check(terms_of(Buy, 1), kSecond));
  fill(order, 1);
  EXPECT_EQ(verdict(Buy, 1), "");
}

TEST_F(Limits, MessageRate_IsPerUserAndSecond_AndAReloadDoesNotResetIt) {
  limits.users[1][Limit::MessageRate] = 1;
  set(Limit::MessageRate, 2);
  const Stamp start{5s};
  EXPECT_FALSE(risk.check_rate(UserIndex{0}, start));
  EXPECT_FALSE(risk.check_rate(UserIndex{0}, start));
  EXPECT_FALSE(risk.check_rate(UserIndex{1}, start));
  EXPECT_TRUE(risk.check_rate(UserIndex{1}, start));
  reload();
  EXPECT_EQ(describe(risk.check_rate(UserIndex{0}, start + 1s - 1ns)),
            "message 3 of this second is over max_messages_per_second 2");
  EXPECT_FALSE(risk.check_rate(UserIndex{0}, start + 1s));
}

TEST_F(Limits, Reprice_IsCheckedOnWhatIsOpen) {
  const Order& order = rest(terms_of(Buy, 5));
  fill(order, 3);
  set(Limit::OrderValue, 44'000);
  EXPECT_EQ(verdict(order, at(110)), "");
  EXPECT_EQ(verdict(order, at(111)), "order value 44400 is over max_order_value 44000");
  EXPECT_EQ(risk.check_reprice(order, PriceType::Market, {}).actual, 60'000);
  set(Limit::OpenValue, 1);
  EXPECT_EQ(verdict(order, at(101)), "open value 40400 is over max_open_value 1");
  EXPECT_EQ(verdict(order, at(99)), "");
  set(Limit::Collar, 0);
  EXPECT_EQ(verdict(order, at(99)), "Pri 99 is beyond 100, the edge of price_collar_percent");
}

TEST_F(Limits, PendingReprice_CountsAtTheHigherPriceUntilAnswered) {
  const auto open_value = [&] { return static_cast<std::int64_t>(exposure.use_of(kFirst).open_value); };
  const Order& order = rest(terms_of(Buy, 1));
  const Serial up = reprice(order, at(120));
  EXPECT_EQ(open_value(), 24'000);
  hear(order, report(EventKind::Rejected, up, 0, 0, 0, 21));
  const Serial down = reprice(order, at(80));
  EXPECT_EQ(open_value(), 20'000);
  hear(order, repriced(down, 1, at(80)));
  EXPECT_EQ(open_value(), 16'000);
}

TEST_F(Limits, MostParticularPlaceWins_WhetherTighterOrLooser) {
  const auto in_force = [&](AccountIndex account, InstrumentIndex instrument) {
    reload();
    return check(terms_of(Buy, 1000), account, instrument).limit;
  };
  limits.defaults[Limit::OrderQty] = 10;
  EXPECT_EQ(in_force(kFirst, kBig), 10);
  limits.instruments[0].limits[Limit::OrderQty] = 5;
  EXPECT_EQ(in_force(kFirst, kBig), 5);
  limits.accounts[0][Limit::OrderQty] = 20;
  EXPECT_EQ(in_force(kFirst, kBig), 20);
  limits.pairs[{kFirst, kBig}][Limit::OrderQty] = 2;
  EXPECT_EQ(in_force(kFirst, kBig), 2);
  EXPECT_EQ(in_force(kFirst, kSmall), 20);
  EXPECT_EQ(in_force(kSecond, kBig), 5);
  EXPECT_EQ(in_force(kSecond, kSmall), 10);
}

TEST_F(Limits, LargestPossibleOrder_IsRefusedWithoutOverflow) {
  Directory extreme;
  extreme.add(Instrument{Symbol{{'X'}}, Market::Futures, 0, Instrument::kMaxMultiplier});
  extreme.add(Account{AccountId{1}});
  LimitTable table{.instruments = {{{at(1)}, at(INT32_MAX), at(INT32_MIN), at(INT32_MAX)}}};
  table.accounts.resize(1);
  table.defaults[Limit::Collar] = at(INT32_MAX).millionths;
  table.defaults[Limit::OpenValue] = kUnlimited - 1;
  Exposure stakes;
  stakes.make_room(1, 1);
  stakes.use(extreme, table);
  const Risk wide(stakes, overrides, 0);

  for (const Price price : {at(INT32_MAX), at(INT32_MIN)}) {
    const Reject reject = wide.check_new(kFirst, kBig, terms_of(Buy, Qty::kMaxLots, price));
    EXPECT_EQ(std::pair(reject.code, reject.actual), std::pair(RejectCode::MaxOrderValue, INT64_MAX));
  }
  const OrderTerms nearly_all = terms_of(Buy, 4000, at(INT32_MAX));
  EXPECT_FALSE(wide.check_new(kFirst, kBig, nearly_all));
  Book(stakes, 1, 2).add(*stakes.find_or_add(kFirst, kBig), OrderNumber::from_rank(0), nearly_all, {}, {});
  EXPECT_EQ(wide.check_new(kFirst, kBig, nearly_all).code, RejectCode::MaxOpenValue);
}

TEST_F(Limits, Checks_TakeNoRoomForAPair_AndRefuseANewPairOnlyWhenOrdersHaveFilledIt) {
  Exposure one_pair;
  one_pair.make_room(2, 1);
  one_pair.use(directory, limits);
  const Risk checks(one_pair, overrides, 0);
  EXPECT_EQ(checks.check_new(kFirst, kSmall, terms_of(Buy, 1, at(151))).code, RejectCode::PriceLimit);
  EXPECT_FALSE(checks.check_new(kSecond, kSmall, terms_of(Buy, 1)));
  EXPECT_EQ(one_pair.holdings().size(), 0U);

  one_pair.find_or_add(kFirst, kBig);
  EXPECT_FALSE(checks.check_new(kFirst, kBig, terms_of(Buy, 1)));
  EXPECT_EQ(checks.check_new(kSecond, kSmall, terms_of(Buy, 1)).code, RejectCode::PositionCapacity);
}

TEST_F(Limits, MassCancel_CoversOnlyEarlierOrdersOfItsScope) {
  const std::vector<HaltStatus> two(2);
  Halts halts{.users = two, .accounts = two, .instruments = two};
  halts.users[1] = {.halted = true, .cancel_below = 3};
  halts.accounts[1].cancel_below = 5;
  halts.instruments[1] = {.halted = true, .cancel_below = 7};
  EXPECT_TRUE(halts.halted(UserIndex{1}, kFirst, {kBig}));
  EXPECT_TRUE(halts.halted(UserIndex{0}, kFirst, {kSmall}));
  EXPECT_FALSE(halts.halted(UserIndex{0}, kSecond, {kBig}));
  EXPECT_TRUE(halts.wants_cancelled(2, UserIndex{1}, kFirst, {kBig}));
  EXPECT_FALSE(halts.wants_cancelled(3, UserIndex{1}, kFirst, {kBig}));
  EXPECT_TRUE(halts.wants_cancelled(4, kNobody, kSecond, {kBig}));
  EXPECT_TRUE(halts.wants_cancelled(6, kNobody, kFirst, {kSmall}));
  EXPECT_FALSE(halts.wants_cancelled(7, kNobody, kFirst, {kSmall}));
  EXPECT_FALSE(halts.wants_cancelled(0, kNobody, kFirst, {kBig}));
}

}  // namespace
}  // namespace ordergate::oms
