// A restart or a roll takes a configuration that no longer lists a symbol or an account with an open order.
#include "tests/gateway/simulation/live_scenario.hpp"

namespace ordergate::simulation {
namespace {

using testing::HasSubstr;

class DroppedWithOrders : public LiveScenario, public testing::WithParamInterface<bool> {
 protected:
  // Returns an order of 5 lots, 1 of which traded before the edit and 2 after it.
  OrderNumber rest_and_take(const std::vector<std::string>& overrides) {
    begin({.gateway = {"users.0.accounts=[10, 11]"}});
    const OrderNumber resting = place(buy(5)).order_number;
    world().trade_from_outside(Side::Sell, 1);
    world().settle();
    edit(overrides);
    GetParam() ? roll() : kill_and_restart();
    world().trade_from_outside(Side::Sell, 2);
    world().settle();
    EXPECT_EQ(position_of(world().state(), kBuyer), 3);
    EXPECT_THAT(world().operator_log(), HasSubstr("such as that of account 10 in TXFA7, have an account or a symbol"));
    return resting;
  }
  RejectCode reprice(OrderNumber number) {
    client::Change change{.order_number = number, .kind = RequestKind::Reprice};
    change.price = Price::from_scaled(22'990, 0);
    return answer_to(change).reject;
  }
};

TEST_P(DroppedWithOrders, Symbol_StillCountsItsFills_AndCanOnlyBeCancelled) {
  const OrderNumber resting = rest_and_take({"instruments.1.symbol=TXFC7"});
  EXPECT_EQ(place(buy()).reject, RejectCode::UnknownSymbol);
  EXPECT_EQ(reprice(resting), RejectCode::Restricted);
  EXPECT_EQ(cancel(resting), EventKind::Cancelled);
  EXPECT_EQ(reload({"instruments.4=" + instrument("TXFA7")}), "instruments: 1 added (TXFA7)");
  EXPECT_EQ(position_of(world().state(), kBuyer), 3);
  EXPECT_EQ(world().gateway().channels().meters.reference.dropped_with_stake.get(), 0U);
}

TEST_P(DroppedWithOrders, Account_StillCountsItsFills_AndCanOnlyBeCancelled) {
  const OrderNumber resting = rest_and_take({"accounts.0.id=12", "users.0.accounts=[11, 12]"});
  EXPECT_EQ(place(buy()).reject, RejectCode::AccountRestricted);
  EXPECT_EQ(reprice(resting), RejectCode::AccountRestricted);
  EXPECT_EQ(reload(), "nothing changed");
  EXPECT_EQ(cancel(resting), EventKind::Cancelled);
}

INSTANTIATE_TEST_SUITE_P(At, DroppedWithOrders, testing::Bool(),
                         [](const auto& each) { return each.param ? "Roll" : "Restart"; });

}  // namespace
}  // namespace ordergate::simulation
