// The prices at which an instrument may trade: a tick for each range of prices. A plain tick is a ladder of one step.
// Prices are as on the wire.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace ordergate::sim {

class TickLadder {
 public:
  struct Step {
    std::int32_t tick = 1;
    std::int32_t below = INT32_MAX;  // the last step has no end
  };

  TickLadder() = default;
  // The steps rise, and each ends at a multiple of both its own tick and the next one's.
  explicit TickLadder(std::vector<Step> steps);

  std::span<const Step> steps() const noexcept { return steps_; }
  std::int32_t finest_tick() const noexcept;
  std::int32_t tick_at(std::int64_t price) const noexcept;
  bool on_tick(std::int32_t price) const noexcept { return price % tick_at(price) == 0; }
  std::int64_t round_down(std::int64_t price) const noexcept;
  std::int64_t round_up(std::int64_t price) const noexcept;

  // So many ticks from a price that is on a tick. They stop where 32 bits end.
  std::int32_t raised(std::int32_t price, std::int64_t ticks) const noexcept;
  std::int32_t lowered(std::int32_t price, std::int64_t ticks) const noexcept;

 private:
  std::vector<Step> steps_{Step{1, INT32_MAX}};
};

}  // namespace ordergate::sim
