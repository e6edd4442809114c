#include "core/base/index_set.hpp"

#include <gtest/gtest.h>

#include <random>
#include <set>

namespace ordergate {
namespace {

TEST(IndexSet, AnyChanges_LeaveTheSameMembersAsAPlainSet) {
  for (const std::uint32_t capacity : {1U, 64U, 65U, 4096U, 262'144U, 1'000'000U}) {
    std::mt19937 random(capacity);
    const auto any_index = [&] { return static_cast<std::uint32_t>(random() % capacity); };
    IndexSet set(capacity);
    std::set<std::uint32_t> plain;
    for (int step = 0; step < 5000; ++step) {
      // Few members, so that most searches cross empty words on every level.
      if (plain.size() < random() % 8) {
        set.insert(*plain.insert(step % 3 == 0 ? capacity - 1 : any_index()).first);
      } else if (const auto member = plain.lower_bound(any_index()); member != plain.end()) {
        set.erase(plain.extract(member).value());
      }
      for (const std::uint32_t from : {0U, any_index(), capacity}) {
        const auto expected = plain.lower_bound(from);
        ASSERT_EQ(set.first_from(from), expected == plain.end() ? IndexSet::kNone : *expected) << capacity;
      }
    }
  }
}

TEST(IndexSet, Walk_VisitsEachMemberInOrder_WhileTheyAreErased) {
  IndexSet set(300'000);
  const std::vector<std::uint32_t> members{0, 1, 63, 64, 4095, 4096, 262'144, 299'999};
  for (const std::uint32_t member : members) set.insert(member);
  std::vector<std::uint32_t> visited;
  set.for_each([&](std::uint32_t index) { set.erase(visited.emplace_back(index)); });
  EXPECT_EQ(visited, members);
  EXPECT_EQ(set.first_from(0), IndexSet::kNone);
}

}  // namespace
}  // namespace ordergate
