// Every position is the exchange's or its account is halted, over random weeks.
#include "tests/gateway/simulation/rig/random_week.hpp"

#include <gtest/gtest.h>

#include "tests/gateway/simulation/rig/seeds.hpp"

namespace ordergate::simulation {
namespace {

#ifdef ORDERGATE_SANITIZED
constexpr std::uint32_t kSeeds = 8;
#else
constexpr std::uint32_t kSeeds = 32;
#endif

void run_share(std::uint32_t share, std::uint32_t usual_count, Week week) {
  const std::vector<std::uint32_t> seeds = seeds_of(share, usual_count);
  if (seeds.empty()) GTEST_SKIP() << "another share has the seeds";
  WeekResult total;
  for (const std::uint32_t seed : seeds) {
    const WeekResult result = run_random_week(seed, week);
    if (tells_story()) std::cout << result.story;
    EXPECT_EQ(result.breaches, "") << "replay it with ORDERGATE_SEED=" << seed;
    total.trades += result.trades;
    total.audits += result.audits;
    total.reconciliations += result.reconciliations;
  }
  std::cout << seeds.size() << " weeks: " << total.trades << " fills, " << total.audits << " audits, "
            << total.reconciliations << " reconciliations\n";
  EXPECT_GE(total.trades, 10 * seeds.size()) << "too little was traded to prove anything";
  EXPECT_GE(total.audits, 30 * seeds.size());
}

class RandomWeeks : public testing::TestWithParam<std::uint32_t> {};

TEST_P(RandomWeeks, Ordinary_NeverHalt) { run_share(GetParam(), kSeeds / 2, Week::Ordinary); }
TEST_P(RandomWeeks, Troubled_KeepThePromise) { run_share(GetParam(), kSeeds, Week::Troubled); }

INSTANTIATE_TEST_SUITE_P(Share, RandomWeeks, testing::Range(0U, kShares));

}  // namespace
}  // namespace ordergate::simulation
