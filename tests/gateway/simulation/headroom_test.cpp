// What the core does when the outbound ring or the log has no room, and that it commits only whole steps.
#include "tests/gateway/simulation/rig/follower.hpp"
#include "tests/gateway/simulation/scenario.hpp"

namespace ordergate::simulation {
namespace {

using gateway::LogUse;
using testing::HasSubstr;

class Headroom : public Scenario {
 protected:
  // Leaves less room than any step but a halt of everything needs.
  void fill_the_log() {
    world().disk_works = false;
    gateway::EngineContext& context = world().gateway().core().engine().context;
    while (context.room.in_log(LogUse::Control)) context.journal.write(journal::Limits{});
    context.journal.commit();
  }
};

TEST_F(Headroom, ReceiverFallsBehind_TheCoreWaitsAndNoReportIsLost) {
  constexpr std::size_t kOrders = gateway::Channels::kRingSlots + 1000;
  begin({.gateway = {"capacity.orders=20000"}, .ring_bytes = std::size_t{8} << 20U});
  while (at_exchange() < kOrders) {
    for (std::size_t i = 0; i < std::min<std::size_t>(500, kOrders - at_exchange()); ++i) ask(buy());
    world().settle();
  }
  world().trader().heard.clear();
  world().unreachable = {true};
  gateway::Channels& channels = world().gateway().channels();
  channels.core.post([&] { world().gateway().core().engine().supervisor.on_new_run(0, 0, 1); });
  while (world().step_core() != 0) {
  }
  EXPECT_GT(channels.outbound.depth(), gateway::Channels::kRingSlots - gateway::StepBounds::kOutputs);
  EXPECT_EQ(order("A0000")->state, OrderState::Cancelled);
  EXPECT_TRUE(world().state().book().orders().slots().back().open);

  world().await("every report", [&] { return world().trader().heard.size() == kOrders; });
  EXPECT_TRUE(Follower(world()).agrees());
  skip_audit();  // the simulated exchange's run goes on
}

TEST_F(Headroom, LogFull_OnlyAHaltOfEverythingIsTaken_AndItSurvivesAKill) {
  begin();
  answer_to(buy());
  fill_the_log();
  EXPECT_THAT(command("halt account 10"), HasSubstr("the log has no room"));
  EXPECT_THAT(command("halt"), HasSubstr("halted everything"));
  EXPECT_THAT(command("halt"), HasSubstr("halted everything"));
  EXPECT_THAT(command("resume"), HasSubstr("the log has no room"));
  EXPECT_TRUE(Follower(world()).agrees());
  world().kill();
  world().disk_works = true;
  restart();
  EXPECT_TRUE(halted());
}

TEST_F(Headroom, DisconnectionWhileTheLogIsFull_CancelsOnceThereIsRoom) {
  begin({.gateway = {"users.0.cancel_on_disconnect=true"}});
  answer_to(buy());
  fill_the_log();
  world().trader().wire.cut();
  world().pass(100ms);
  EXPECT_EQ(order("A0000")->state, OrderState::Working);
  world().disk_works = true;
  world().pass(100ms);
  EXPECT_EQ(order("A0000")->state, OrderState::Cancelled);
}

TEST_F(Headroom, PowerCutInsideAStep_DropsThatWholeStep) {
  begin({.gateway = {"journal.sync_ms=1000"}});
  world().await("a sync", [&] { return world().gateway().recorder().synced() == world().gateway().file().size(); });
  const std::uint64_t synced = world().gateway().recorder().synced();
  const Serial before = world().state().last_serial();
  ASSERT_EQ(answer_to(client::Change{.kind = RequestKind::Cancel}).reject, RejectCode::UnknownOrder);
  ASSERT_EQ(world().gateway().recorder().synced(), synced);
  world().cut_power(90);  // keeps the Request, and cuts into its Event
  restart();
  EXPECT_EQ(world().state().last_serial(), before);
}

TEST_F(Headroom, ReloadOfPriceLimits_IsInTheLog) {
  begin();
  client::NewOrder order = buy();
  order.terms.price_type = PriceType::ProtectedMarket;
  order.terms.time_in_force = TimeInForce::Ioc;
  order.terms.price = {};
  world().config.source.overrides.emplace_back("instruments.1.limit_up=30000");
  EXPECT_THAT(command("reload"), HasSubstr("limits reloaded"));
  world().exchange_reads = false;
  ask(order);
  world().settle();
  EXPECT_EQ(this->order("A0000")->lot_value, 30'000 * 200);
  EXPECT_TRUE(Follower(world()).agrees());
}

}  // namespace
}  // namespace ordergate::simulation
