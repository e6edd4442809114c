// Which of the evidence on slow orders reaches the log.
#include "tests/gateway/simulation/scenario.hpp"

namespace ordergate::simulation {
namespace {

using Evidence = Scenario;

TEST_F(Evidence, OfAFullLine_OutlastsManyStallsOfTheCore) {
  using journal::StallKind;
  begin();
  gateway::Evidence& evidence = world().gateway().core().engine().context.evidence;
  const Stamp now = world().now();
  evidence.observe(journal::Stall{now - 1ms, now, StallKind::LineFull});
  for (int i = 0; i < 100; ++i) evidence.observe(journal::Stall{now, now, StallKind::Core});
  answer_to(buy());
  EXPECT_EQ(std::ranges::count(logged<journal::Stall>(), StallKind::LineFull, &journal::Stall::kind), 1);
}

TEST_F(Evidence, SendWhoseStampWasLost_DoesNotGetTheNextOnes) {
  begin({.gateway = {"stamps.kernel=true"}});
  for (int i = 0; i < 2; ++i) {
    world().pass(1s);
    answer_to(buy());
  }
  std::uint32_t bytes = 0;
  using enum tmp::MessageType;
  for (const auto type : {L10, L20, L40, L60, R01, R01}) bytes += static_cast<std::uint32_t>(tmp::frame_bytes(type));
  SpscRing<gateway::KernelStamp>& ring = world().gateway().channels().kernel_stamps;
  ASSERT_TRUE(ring.has_room());
  ring.claim() = gateway::in::BytesDeparted{{0, 1}, bytes, world().now()};
  ring.publish();
  world().poll_core();
  ASSERT_EQ(logged<journal::Departed>().size(), 1U);
  EXPECT_EQ(logged<journal::Departed>()[0].presend, logged<journal::Sent>().at(1).presend);
}

}  // namespace
}  // namespace ordergate::simulation
