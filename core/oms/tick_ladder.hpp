// The prices that an instrument can have. The tick may grow with the price, as an option's does.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/base/price.hpp"

namespace ordergate::oms {

struct TickStep {
  Price below;
  Price tick;
};

struct TickLadder {
  static constexpr std::size_t kMaxSteps = 16;

  Price top;                                           // the tick from the last step on
  std::shared_ptr<const std::vector<TickStep>> lower;  // rising; null if there is only one tick

  std::span<const TickStep> steps() const noexcept { return lower ? *lower : std::span<const TickStep>(); }

  Price tick_at(Price price) const noexcept {
    for (const TickStep& step : steps()) {
      if (price < step.below) return step.tick;
    }
    return top;
  }

  Price finest() const noexcept {
    Price least = top;
    for (const TickStep& step : steps()) least = std::min(least, step.tick);
    return least;
  }

  // How far so many ticks reach from a price, in millionths.
  std::int64_t width_above(Price from, std::int64_t ticks) const noexcept;
  std::int64_t width_below(Price from, std::int64_t ticks) const noexcept;
};

}  // namespace ordergate::oms
