// Reports that the gateway didn't expect: on orders that it had called gone, and with lots that fit no order.
#include "core/protocol/tmp/codec.hpp"
#include "tests/gateway/simulation/fix_scenario.hpp"
#include "tests/gateway/simulation/rig/follower.hpp"

namespace ordergate::simulation {
namespace {

using testing::HasSubstr;

class Surprise : public FixScenario {
 protected:
  // Not the audit, because the exchange has been made to contradict itself.
  void TearDown() override {
    EXPECT_TRUE(Follower(world()).agrees());
    EXPECT_EQ(demo().breaches, "");
  }

  // The order that has just been asked for is held up in the network, and so the gateway calls it never arrived.
  tmp::Request hold_it_up() {
    world().exchange_reads = false;
    world().settle();
    tmp::Request late = tmp::decode<tmp::Request>(world().links.front().wire.read(kAll)).value();
    world().cut_lines();
    world().exchange_reads = true;
    world().await("the query", [&] { return order("A0000")->state == OrderState::Rejected; });
    return late;
  }

  // It reaches the exchange after all, and the next replay brings its ack.
  void let_it_arrive_late() {
    tmp::Request late = hold_it_up();
    late.header.msg_seq_num = world().exchange.ledger().back().request.header.msg_seq_num + 1;
    std::array<char, tmp::kMaxFrameBytes> frame{};
    world().links.front().session.receive({frame.data(), tmp::encode(frame, late)}, {world().now(), world().wall()});
    world().cut_lines();
    world().pass(1ms);
    world().await_trading();
  }

  // A fill of the order that the exchange first heard of. Its books know nothing of this fill.
  tmp::Report false_fill(std::uint16_t before, std::uint16_t lots) {
    tmp::Report fill{world().exchange.ledger().front().request,
                     {.msg_seq_num = world().state().last_seq()[0] + 1, .message_type = tmp::MessageType::R02}};
    fill.exec_type = tmp::ExecType::Fill;
    fill.last_px = fill.price;
    fill.before_qty = before;
    fill.last_qty = lots;
    fill.leaves_qty = static_cast<std::uint16_t>(before - lots);
    return fill;
  }

  void hear_from_exchange(const tmp::Report& report) {
    std::array<char, tmp::kMaxReportBytes> frame{};
    world().links.front().wire.write({frame.data(), tmp::encode(frame, report)});
    world().settle();
  }

  std::string operator_log() { return test::read_file(world().gateway().file().path().parent_path() / "gateway.log"); }
};

TEST_F(Surprise, OrderCalledNeverArrivedIsAtTheExchange_ItIsOpenAgainAndItsFillCounts) {
  begin({.gateway = {"risk.max_position=5"}});
  const Asked& bought = ask(buy(5));
  let_it_arrive_late();
  EXPECT_EQ(bought.answer().reject, RejectCode::NeverArrived);
  EXPECT_EQ(order("A0000")->state, OrderState::Working);
  EXPECT_EQ(answer_to(buy()).reject, RejectCode::MaxPosition);

  answer_to(sell(2));
  world().settle();
  EXPECT_EQ(position_of(world().state(), kBuyer), 2);
  const auto is_its_fill = [](const auto& heard) {
    return heard.second.side == Side::Buy && heard.second.fill_qty.lots == 2;
  };
  EXPECT_EQ(std::ranges::count_if(world().trader().heard, is_its_fill), 1);
  EXPECT_EQ(bought.answers.size(), 1U);
  EXPECT_THAT(operator_log(), HasSubstr("the exchange has order A0000 of account 10"));
  EXPECT_EQ(world().gateway().channels().meters.core.reinstated_orders.get(), 1U);
  EXPECT_EQ(answer_to(bought.change(RequestKind::Cancel)).removed_qty.lots, 3);
}

TEST_F(Surprise, FixOrderCalledNeverArrivedIsAtTheExchange_ItIsRestated) {
  begin();
  demo().post(fix_order("a", 5));
  let_it_arrive_late();
  EXPECT_TRUE(hears({"150=A|11=a", "150=8|11=a", "150=D|39=0|11=a|151=5"}));
  answer_to(sell(2));
  EXPECT_TRUE(hears({"150=F|39=1|11=a|32=2|151=3"}));
}

TEST_F(Surprise, OrderComesBackDuringAHalt_ItIsCancelled) {
  begin();
  ask(buy(5));
  hold_it_up();
  world().trader().command("halt");
  world().settle();
  hear_from_exchange(false_fill(5, 1));
  EXPECT_EQ(position_of(world().state(), kBuyer), 1);
  EXPECT_EQ(logged<journal::Request>().back().kind, RequestKind::Cancel);
}

TEST_F(Surprise, FillOfAnExpiredOrder_Counts) {
  begin({.gateway = {"exchange.on_reset=expire"}});
  rest("a", 5);
  tmp::Report repeated_ack = false_fill(5, 0);
  repeated_ack.exec_type = tmp::ExecType::New;
  hear_from_exchange(repeated_ack);  // our numbers are now ahead, so the next logon looks like a reset
  world().cut_lines();
  world().pass(1ms);
  world().await_trading();
  EXPECT_TRUE(hears({"150=C|11=a"}));

  answer_to(sell(2));
  EXPECT_TRUE(hears({"150=D|39=0|11=a|151=5", "150=F|39=1|11=a|32=2|151=3"}));
  EXPECT_EQ(position_of(world().state(), kBuyer), 2);
  EXPECT_THAT(operator_log(), HasSubstr("the exchange has order A0000 of account 10"));
  EXPECT_FALSE(halted());
}

TEST_F(Surprise, FillOfMoreThanWasOrdered_HaltsThatAccountAlone) {
  begin();
  answer_to(buy(2));
  world().exchange_reads = false;  // so that the halt's cancel gets no answer, which would have a number of ours
  hear_from_exchange(false_fill(9, 7));
  EXPECT_EQ(position_of(world().state(), kBuyer), 0);
  EXPECT_EQ(answer_to(buy()).reject, RejectCode::Halted);
  ask(sell(1, 23'010));
  world().settle();
  EXPECT_NE(order("A0001"), nullptr);
  EXPECT_THAT(operator_log(), HasSubstr("its trade of 7 lots is not counted. Account 10 is halted"));
  EXPECT_EQ(world().state().last_seq()[0], 2U) << "or a restart would bring the report again, and halt again";
}

TEST_F(Surprise, FillWithoutAValidOrderNumber_HaltsEverything) {
  begin();
  answer_to(buy(2));
  world().exchange_reads = false;
  tmp::Report fill = false_fill(2, 1);
  fill.ord_no = {};
  hear_from_exchange(fill);
  EXPECT_TRUE(halted());
  EXPECT_THAT(operator_log(), HasSubstr("a trade was reported without a valid order number"));
}

}  // namespace
}  // namespace ordergate::simulation
