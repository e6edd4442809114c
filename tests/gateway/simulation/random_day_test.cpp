// Nothing lost, nothing twice, over random days.
#include "tests/gateway/simulation/rig/random_day.hpp"

#include <gtest/gtest.h>

#include <cstdlib>

#include "tests/gateway/simulation/rig/seeds.hpp"

namespace ordergate::simulation {
namespace {

#ifdef ORDERGATE_SANITIZED
constexpr std::uint32_t kSeeds = 24;
#else
constexpr std::uint32_t kSeeds = 240;
#endif

void run_share(std::uint32_t share, std::uint32_t usual_count, Fix fix) {
  const std::vector<std::uint32_t> seeds = seeds_of(share, usual_count);
  if (seeds.empty()) GTEST_SKIP() << "another share has the seeds";
  std::size_t requests = 0;
  std::size_t leg_fills = 0;
  for (const std::uint32_t seed : seeds) {
    const DayResult day = run_random_day(seed, fix);
    if (tells_story()) std::cout << day.story;
    EXPECT_EQ(day.breaches, "") << "replay it with ORDERGATE_SEED=" << seed;
    requests += day.requests_at_exchange;
    leg_fills += day.leg_fills;
  }
  EXPECT_GE(requests, 20 * seeds.size()) << "too little was traded to prove anything";
  EXPECT_GE(leg_fills, seeds.size() / 2) << "too few combinations were filled";  // one day alone may have none
}

class RandomDays : public testing::TestWithParam<std::uint32_t> {};

TEST_P(RandomDays, KeepThePromise) { run_share(GetParam(), kSeeds, Fix::Without); }
TEST_P(RandomDays, KeepThePromiseOverFix) { run_share(GetParam(), kSeeds / 3, Fix::With); }

INSTANTIATE_TEST_SUITE_P(Share, RandomDays, testing::Range(0U, kShares));

TEST(RandomDay, SameSeed_GivesTheSameDay) {
  const std::string story = run_random_day(1).story;
  EXPECT_EQ(run_random_day(1).story, story);
  EXPECT_NE(run_random_day(2).story, story);
}

}  // namespace
}  // namespace ordergate::simulation
