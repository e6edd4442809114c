// Nothing lost, nothing twice, and never two nodes sending, over random days of a pair.
#include <gtest/gtest.h>

#include "tests/gateway/simulation/rig/random_day.hpp"
#include "tests/gateway/simulation/rig/seeds.hpp"

namespace ordergate::simulation {
namespace {

#ifdef ORDERGATE_SANITIZED
constexpr std::uint32_t kSeeds = 8;
#else
constexpr std::uint32_t kSeeds = 80;
#endif

class RandomPairs : public testing::TestWithParam<std::uint32_t> {};

TEST_P(RandomPairs, KeepThePromise) {
  const std::vector<std::uint32_t> seeds = seeds_of(GetParam(), kSeeds);
  if (seeds.empty()) GTEST_SKIP() << "another share has the seeds";
  std::size_t requests = 0;
  std::size_t terms = 0;
  for (const std::uint32_t seed : seeds) {
    const DayResult day = run_random_day(seed, seed % 3 == 0 ? Fix::With : Fix::Without, Nodes::Pair);
    if (tells_story()) std::cout << day.story;
    EXPECT_EQ(day.breaches, "") << "replay it with ORDERGATE_SEED=" << seed;
    requests += day.requests_at_exchange;
    terms += day.terms;
  }
  std::cout << seeds.size() << " days, " << requests << " requests, " << terms - seeds.size() << " new terms\n";
  EXPECT_GE(requests, 20 * seeds.size()) << "too little was traded to prove anything";
  EXPECT_GE(terms, 2 * seeds.size()) << "too few takeovers to prove anything";
}

INSTANTIATE_TEST_SUITE_P(Share, RandomPairs, testing::Range(0U, kShares));

}  // namespace
}  // namespace ordergate::simulation
