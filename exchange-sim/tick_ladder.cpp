#include "exchange-sim/tick_ladder.hpp"

#include <algorithm>
#include <cassert>

namespace ordergate::sim {

TickLadder::TickLadder(std::vector<Step> steps) : steps_(std::move(steps)) {
  assert(!steps_.empty() && steps_.back().below == INT32_MAX);
}

std::int32_t TickLadder::finest_tick() const noexcept { return std::ranges::min(steps_, {}, &Step::tick).tick; }

std::int32_t TickLadder::tick_at(std::int64_t price) const noexcept {
  for (const Step& step : steps_) {
    if (price < step.below) return step.tick;
  }
  return steps_.back().tick;
}

std::int64_t TickLadder::round_down(std::int64_t price) const noexcept {
  const std::int64_t tick = tick_at(price);
  return price - (price % tick + tick) % tick;  // % alone would round a negative price up
}

std::int64_t TickLadder::round_up(std::int64_t price) const noexcept {
  const std::int64_t lower = round_down(price);
  return lower == price ? price : lower + tick_at(price);
}

std::int32_t TickLadder::raised(std::int32_t price, std::int64_t ticks) const noexcept {
  std::int64_t result = price;
  for (const Step& step : steps_) {
    const std::int64_t taken = std::clamp<std::int64_t>((step.below - result) / step.tick, 0, ticks);
    result += taken * step.tick;
    ticks -= taken;
  }
  return static_cast<std::int32_t>(result);
}

std::int32_t TickLadder::lowered(std::int32_t price, std::int64_t ticks) const noexcept {
  std::int64_t result = price;
  for (std::size_t i = steps_.size(); i-- > 0;) {
    const std::int64_t bottom = i == 0 ? INT32_MIN : steps_[i - 1].below;
    const std::int64_t taken = std::clamp<std::int64_t>((result - bottom) / steps_[i].tick, 0, ticks);
    result -= taken * steps_[i].tick;
    ticks -= taken;
  }
  return static_cast<std::int32_t>(result);
}

}  // namespace ordergate::sim
