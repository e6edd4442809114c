// Clients whose requests are refused over and over: what they can use up, and how fast.
#include "gateway/net/throttle.hpp"
#include "tests/gateway/simulation/fix_scenario.hpp"

namespace ordergate::simulation {
namespace {

constexpr std::size_t kAllowance = 10'000;

class Refusals : public FixScenario {
 protected:
  void begin_with_rate_limit(int per_second, std::vector<std::string> overrides = {}, std::size_t traders = 1) {
    overrides.push_back("risk.max_messages_per_second=" + std::to_string(per_second));
    begin({.gateway = overrides, .traders = traders, .ring_bytes = std::size_t{4} << 20U});
  }

  static client::NewOrder of_no_account() {
    client::NewOrder order = buy();
    order.terms.account = AccountId{99};
    return order;
  }

  std::size_t requests_logged() { return raw(world().state().last_serial()); }

  void use_up_the_allowance() {
    while (requests_logged() <= kAllowance) {
      for (int i = 0; i < 100; ++i) ask(of_no_account());
      world().settle();
    }
  }
};

TEST_F(Refusals, RequestsThatAreWrongInThemselves_MeetTheRateLimit) {
  begin_with_rate_limit(3);
  const client::Change of_no_order{.order = Serial{99}, .kind = RequestKind::Cancel};
  EXPECT_EQ(answer_to(of_no_account()).reject, RejectCode::UnknownAccount);
  EXPECT_EQ(answer_to(of_no_order).reject, RejectCode::UnknownOrder);
  const Asked& bought = ask(buy());
  EXPECT_EQ(world().await_answer(bought).event, EventKind::Accepted);
  EXPECT_EQ(answer_to(of_no_account()).reject, RejectCode::MaxMessageRate);
  EXPECT_EQ(answer_to(of_no_order).reject, RejectCode::MaxMessageRate);

  EXPECT_EQ(answer_to(bought.change(RequestKind::Cancel)).event, EventKind::Cancelled) << "the order is open";
  EXPECT_EQ(answer_to(bought.change(RequestKind::Cancel)).reject, RejectCode::MaxMessageRate) << "now it isn't";
}

TEST_F(Refusals, ReadOnlyUser_MeetsTheRateLimit) {
  begin_with_rate_limit(1);
  FixTrader& copy = log_on("BACKOFFICE");
  copy.post(fix_order("a"));
  copy.post(fix_order("b"));
  copy.post("H|11=a");
  EXPECT_TRUE(hears(copy, {"150=8|58=not_permitted*", "150=8|58=max_messages_per_second*", "35=j|372=H"}));
}

TEST_F(Refusals, ClientThatKeepsOn_IsSlowedUntilItStops_AndOthersAreNot) {
  begin_with_rate_limit(100, {}, 2);
  use_up_the_allowance();
  const std::size_t before = requests_logged();
  for (int i = 0; i < 900; ++i) ask(of_no_account());
  world().pass(3s);
  EXPECT_NEAR(static_cast<double>(requests_logged() - before), 3 * gateway::Throttle::kMessagesPerSecond, 30);

  Trader& other = world().traders.back();
  other.command("status");
  const Asked& others = other.ask(buy());
  world().settle();
  EXPECT_EQ(others.answers.size(), 1U);
  EXPECT_NE(other.rows.find("\tslowed\t"), std::string::npos);

  world().pass(20s);
  EXPECT_EQ(world().trader().asked.back().answers.size(), 1U) << "a slowed client loses no request";
  const std::size_t recovered = requests_logged();
  for (int i = 0; i < 50; ++i) ask(buy());
  world().settle();
  EXPECT_EQ(requests_logged(), recovered + 50);
}

TEST_F(Refusals, FixClientThatKeepsOn_IsSlowed) {
  begin_with_rate_limit(100);
  use_up_the_allowance();
  ASSERT_TRUE(gets("1|112=first", {"35=0|112=first"}));
  for (int i = 0; i < 500; ++i) demo().post("1|112=again");
  world().pass(2s);
  EXPECT_NEAR(static_cast<double>(demo().news.size()), 2 * gateway::Throttle::kMessagesPerSecond, 30);
  world().pass(4s);
  EXPECT_EQ(demo().news.size(), 500U);
}

TEST_F(Refusals, RejectedOrders_MakeNoHolding) {
  begin({.gateway = {"risk.max_order_qty=5"}});
  EXPECT_EQ(answer_to(buy(6)).reject, RejectCode::MaxOrderQty);
  world().trader().command("halt");
  world().settle();
  EXPECT_EQ(answer_to(sell()).reject, RejectCode::Halted);
  EXPECT_EQ(world().state().exposure().holdings().size(), 0U);
  EXPECT_EQ(world().state().order_numbers().next_rank(), OrderNumber::parse("A0000").value().rank());
}

TEST_F(Refusals, RefusedFixRequests_LeaveTheClOrdIdsForOthers) {
  begin({.gateway = {"capacity.orders=2048"}});
  for (int i = 0; i < 5000; ++i) {  // more than the table holds
    demo().post("F|41=none|11=" + std::to_string(i));
    if (i % 100 == 0) world().settle();
  }
  world().settle();
  demo().news.clear();
  rest("a");
  world().kill();
  restart();
  world().connect(demo());
  ASSERT_TRUE(hears({"35=A"}));
  EXPECT_TRUE(gets(fix_order("0"), {"150=8|58=duplicate_cl_ord_id*"})) << "the first ones are still remembered";
  EXPECT_TRUE(gets("F|41=a|11=4999", {"150=4|11=4999"})) << "the later ones are free again";
  skip_audit();  // it would take that last cancel for a request that ran twice
}

}  // namespace
}  // namespace ordergate::simulation
