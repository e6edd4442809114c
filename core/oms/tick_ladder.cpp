#include "core/oms/tick_ladder.hpp"

#include <algorithm>

namespace ordergate::oms {
namespace {

// Spends ticks on one stretch of the ladder after another.
class Climb {
 public:
  explicit Climb(std::int64_t ticks) : ticks_left_(ticks) {}

  // The stretch ends at this distance from the start.
  void cross(Price tick, std::int64_t end) noexcept {
    if (end <= width_) return;
    const std::int64_t needed = (end - width_ - 1) / tick.millionths + 1;
    width_ = ticks_left_ >= needed ? end : width_ + ticks_left_ * tick.millionths;
    ticks_left_ -= std::min(ticks_left_, needed);
  }
  std::int64_t width() const noexcept { return width_; }

 private:
  std::int64_t ticks_left_;
  std::int64_t width_ = 0;
};

}  // namespace

std::int64_t TickLadder::width_above(Price from, std::int64_t ticks) const noexcept {
  Climb climb(ticks);
  for (const TickStep& step : steps()) climb.cross(step.tick, step.below.millionths - from.millionths);
  climb.cross(top, INT64_MAX);
  return climb.width();
}

std::int64_t TickLadder::width_below(Price from, std::int64_t ticks) const noexcept {
  Climb climb(ticks);
  Price tick = top;
  for (std::size_t i = steps().size(); i-- != 0; tick = steps()[i].tick) {
    climb.cross(tick, from.millionths - steps()[i].below.millionths);
  }
  climb.cross(tick, INT64_MAX);
  return climb.width();
}

}  // namespace ordergate::oms
