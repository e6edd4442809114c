// What the core takes first when much is waiting.
#include "tests/gateway/simulation/fix_scenario.hpp"

namespace ordergate::simulation {
namespace {

class Fairness : public Scenario {
 protected:
  Fairness() { begin({.traders = 2}); }

  Trader& other() { return world().traders[1]; }
  void deliver(Trader& trader) {
    while (trader.send(kAll) + world().step_receiver() != 0) continue;
  }
  std::size_t place_in_log(const Asked& asked) {
    const auto requests = logged<journal::Request>();
    const auto is_it = [&](const journal::Request& each) { return each.tags.client_order_id.view() == asked.label; };
    return static_cast<std::size_t>(std::ranges::find_if(requests, is_it) - requests.begin());
  }
};

TEST_F(Fairness, SingleOrder_LeavesInTheFirstSend_BeforeMostOfAnotherClientsBurst) {
  for (int i = 0; i < 400; ++i) ask(buy());
  deliver(world().trader());
  const Asked& single = other().ask(buy());
  deliver(other());
  world().poll_core();
  ASSERT_EQ(logged<journal::Sent>().size(), 1U);
  EXPECT_EQ(place_in_log(single) + 1, logged<journal::Sent>().front().batch);
  EXPECT_LE(place_in_log(single), 16U);
  world().await("all answers", [&] { return !world().trader().asked.back().answers.empty(); });
}

TEST_F(Fairness, Order_LeavesBeforeTheAcksThatCameAheadOfIt) {
  world().exchange_writes = false;
  for (int i = 0; i < 300; ++i) ask(buy());
  world().settle();
  world().exchange_writes = true;
  while (world().from_exchange(world().links.front(), kAll) + world().step_receiver() != 0) continue;
  ASSERT_EQ(world().gateway().channels().inbound.reports.depth(), 300U);
  const Asked& next = ask(buy());
  deliver(world().trader());
  world().await_answer(next);

  std::size_t acks_before = 0;
  std::size_t sent = 0;
  world().read_log([&](const journal::Record& record) {
    if (record.type == journal::RecordType::Sent) sent += journal::Sent::count_in(record.text);
    if (record.type == journal::RecordType::Event && sent <= 300) ++acks_before;
  });
  EXPECT_EQ(sent, 301U);
  EXPECT_EQ(acks_before, 0U);
}

TEST_F(Fairness, Command_SeesItsClientsBurst_ThoughOthersHavePassedThat) {
  for (int i = 0; i < 400; ++i) ask(buy());
  world().trader().command("orders");
  deliver(world().trader());
  for (int i = 0; i < 5; ++i) other().ask(buy());
  deliver(other());
  world().await("the answer", [&] { return !world().trader().commands_done.empty(); });
  EXPECT_THAT(world().trader().commands_done.front(), testing::HasSubstr("405 orders"));
}

using FixFairness = FixScenario;

TEST_F(FixFairness, EachOrderOfABurst_KeepsItsOwnEcho) {
  begin({.ring_bytes = std::size_t{4} << 20U});
  constexpr std::size_t kOrders = 300;
  for (std::size_t i = 0; i < kOrders; ++i) {
    const std::string id = std::to_string(i);
    demo().post("D|50=desk" + id + fix_order(id).substr(1));
    // The first few go into the prompt lane, and the rest into the backlog.
    while (demo().send(kAll) + world().step_receiver() != 0) continue;
  }
  world().settle();
  ASSERT_EQ(demo().news.size(), kOrders);
  for (const FixMessage& report : demo().news) EXPECT_EQ(report[57], "desk" + report[11]);
}

TEST_F(FixFairness, FloodOfHeartbeats_LeavesTheLinesTheirRoom) {
  begin({.ring_bytes = std::size_t{4} << 20U});
  const gateway::Inbound::Lane& lane = world().gateway().channels().inbound.prompt;
  for (std::size_t i = 0; i < lane.capacity(); ++i) demo().post("0");
  while (demo().send(kAll) + world().step_receiver() != 0) continue;
  EXPECT_NEAR(static_cast<double>(lane.depth()), static_cast<double>(lane.capacity()) / 2, 2);
  rest("after");
}

}  // namespace
}  // namespace ordergate::simulation
