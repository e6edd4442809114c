// Nothing lost, nothing twice, over random days. ORDERGATE_SEED=17 replays one and tells its story;
// ORDERGATE_SEEDS=5000 runs that many.
#include "tests/gateway/simulation/rig/random_day.hpp"

#include <gtest/gtest.h>

#include <cstdlib>

#include "core/base/text.hpp"

namespace ordergate::simulation {
namespace {

constexpr std::uint32_t kShares = 8;
#ifdef ORDERGATE_SANITIZED
constexpr std::uint32_t kSeeds = 24;
#else
constexpr std::uint32_t kSeeds = 240;
#endif

std::optional<std::uint32_t> from_environment(const char* name) {
  const char* text = std::getenv(name);
  if (text == nullptr) return std::nullopt;
  const auto number = parse_integer<std::uint32_t>(text);
  if (!number) throw std::invalid_argument(std::string(name) + " must be a whole number");
  return number;
}

void run_share(std::uint32_t share, std::uint32_t seeds, Fix fix) {
  if (const auto seed = from_environment("ORDERGATE_SEED")) {
    if (*seed % kShares != share) GTEST_SKIP() << "another share has the seed";
    const DayResult day = run_random_day(*seed, fix);
    std::cout << day.story;
    EXPECT_EQ(day.breaches, "");
    return;
  }
  std::size_t requests = 0;
  std::size_t days = 0;
  for (std::uint32_t seed = share; seed < from_environment("ORDERGATE_SEEDS").value_or(seeds); seed += kShares) {
    const DayResult day = run_random_day(seed, fix);
    EXPECT_EQ(day.breaches, "") << "replay it with ORDERGATE_SEED=" << seed;
    requests += day.requests_at_exchange;
    ++days;
  }
  EXPECT_GE(requests, 20 * days) << "too little was traded to prove anything";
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
