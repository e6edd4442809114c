#include "gateway/engine/log_budget.hpp"

#include <gtest/gtest.h>

namespace ordergate::gateway {
namespace {

class LogBudgets : public testing::TestWithParam<std::size_t> {
 protected:
  const std::size_t ring_bytes = GetParam();
  const LogBudget budget{ring_bytes};
};

TEST_P(LogBudgets, NewOrdersStopFirstAndAHaltOfEverythingLast) {
  for (auto use = raw(LogUse::NewOrder); use < raw(LogUse::HaltOfEverything); ++use) {
    EXPECT_LE(budget.limit(LogUse{use}), budget.limit(static_cast<LogUse>(use + 1)));
  }
  EXPECT_EQ(budget.limit(LogUse::NewOrder), ring_bytes / 2);
  EXPECT_LT(budget.limit(LogUse::NewOrder), budget.limit(LogUse::Change));
}

TEST_P(LogBudgets, AfterTheLargestStepAndTheLossOfEveryLine_AHaltStillFits) {
  const std::size_t lines_down = kMaxLines * (journal::room_to_encode<journal::Line>({}) + journal::kCommitBytes);
  const std::size_t control = journal::room_to_encode<journal::Control>(std::string(65, 'x')) + journal::kCommitBytes;
  EXPECT_LT(budget.limit(LogUse::Report) + StepBounds::kLogBytes, budget.limit(LogUse::Control));
  EXPECT_LT(budget.limit(LogUse::Control) + control + lines_down, budget.limit(LogUse::HaltOfEverything));
  EXPECT_LE(budget.limit(LogUse::HaltOfEverything) + control, ring_bytes);
}

INSTANTIATE_TEST_SUITE_P(RingBytes, LogBudgets, testing::Values(1U << 17U, 1U << 20U, 1U << 30U));

}  // namespace
}  // namespace ordergate::gateway
