#include "gateway/net/kernel_stamps.hpp"

#include <gtest/gtest.h>

namespace ordergate::gateway {
namespace {

using namespace std::chrono_literals;

class Arrivals : public testing::Test, Host {
 protected:
  Stamp now() noexcept override { return time; }
  WallTime wall() noexcept override { return WallTime(time.time_since_epoch() + wall_ahead_by); }

  // Of a read just now: how long before it the log would say that its bytes came.
  std::optional<Nanos> logged_wait(WallTime arrived) {
    stamps.on_read(time, arrived);
    const KernelStamp* stamp = ring.front();
    if (stamp == nullptr) return std::nullopt;
    ring.pop();
    ring.release();
    return std::get<journal::Arrived>(*stamp).read - std::get<journal::Arrived>(*stamp).arrived;
  }

  Stamp time{1h};
  Nanos wall_ahead_by = 480'000h;
  SpscRing<KernelStamp> ring{4};
  KernelStamps stamps{true, ring, *this};
};

TEST_F(Arrivals, AreOnOurClock_WhereverTheWallClockIsSteppedTo) {
  for (const Nanos step : {0s, 5s, -3600s}) {
    wall_ahead_by += step;
    EXPECT_EQ(logged_wait(wall() - 7us), 7us);
  }
}

TEST_F(Arrivals, WithoutAStamp_OrOneAfterItsRead_AreLeftOut) {
  EXPECT_EQ(logged_wait({}), std::nullopt);
  EXPECT_EQ(logged_wait(wall() + 1s), std::nullopt);
}

TEST_F(Arrivals, ThatFindNoRoom_AreLeftOut) {
  for (int i = 0; i < 10; ++i) stamps.on_read(time, wall());
  EXPECT_EQ(ring.depth(), 4U);
}

}  // namespace
}  // namespace ordergate::gateway
