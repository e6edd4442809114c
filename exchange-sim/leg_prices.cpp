#include "exchange-sim/leg_prices.hpp"

#include <algorithm>
#include <cassert>
#include <cstdlib>
#include <numeric>

namespace ordergate::sim {
namespace {

// Both ends are a part of it.
struct Range {
  std::int64_t low = 0;
  std::int64_t high = 0;

  bool empty() const noexcept { return low > high; }
  bool contains(std::int64_t price) const noexcept { return price >= low && price <= high; }
  Range within(Range other) const noexcept { return {std::max(low, other.low), std::min(high, other.high)}; }
  std::int64_t nearest_to(std::int64_t price) const noexcept { return std::clamp(price, low, high); }
};

Range limits_of(const Leg& leg) noexcept { return {leg.lowest_price(), leg.instrument->limit_up}; }

Range range_of(std::span<const TickLadder::Step> steps, std::size_t step) noexcept {
  return {step == 0 ? INT32_MIN : steps[step - 1].below, step + 1 == steps.size() ? INT32_MAX : steps[step].below - 1};
}

// The search is for the first leg's price, since the second's follows from it.
class Search {
 public:
  Search(const Combination& combination, std::int32_t price) noexcept
      : first_(*combination.legs[0].instrument),
        second_(*combination.legs[1].instrument),
        is_sum_(combination.is_sum),
        price_(price),
        allowed_(limits_of(combination.legs[0]).within(firsts_for(limits_of(combination.legs[1])))) {
    assert(!allowed_.empty());
  }

  std::int64_t second_for(std::int64_t first) const noexcept { return is_sum_ ? price_ - first : price_ + first; }

  std::int64_t find_first() noexcept {
    const auto firsts = first_.ticks.steps();
    const auto seconds = second_.ticks.steps();
    for (std::size_t i = 0; i < firsts.size(); ++i) {
      for (std::size_t j = 0; j < seconds.size(); ++j) {
        const Range range = allowed_.within(range_of(firsts, i)).within(firsts_for(range_of(seconds, j)));
        if (!range.empty()) try_steps(range, firsts[i].tick, seconds[j].tick);
      }
    }
    if (best_ != kNone) return best_;
    // One leg has to be off its tick. Let it be the second, if the limits leave room for that.
    const std::int64_t nearest = allowed_.nearest_to(first_.reference_price);
    for (const std::int64_t first : {first_.ticks.round_down(nearest), first_.ticks.round_up(nearest)}) {
      if (allowed_.contains(first)) offer(first);
    }
    return best_ != kNone ? best_ : nearest;
  }

 private:
  static constexpr std::int64_t kNone = 0;  // no leg has this price

  Range firsts_for(Range seconds) const noexcept {
    if (is_sum_) return {price_ - seconds.high, price_ - seconds.low};
    return {seconds.low - price_, seconds.high - price_};
  }

  // Each leg has one tick in all of `range`. So the prices that suit both recur at the ticks' least common multiple,
  // and there is no need to look further than that from the best place.
  void try_steps(Range range, std::int64_t first_tick, std::int64_t second_tick) noexcept {
    if (price_ % std::gcd(first_tick, second_tick) != 0) return;
    const std::int64_t middle = range.nearest_to(first_.reference_price);
    const std::int64_t period = std::lcm(first_tick, second_tick);
    const Range near = range.within({middle - period, middle + period});
    const std::int64_t start = (near.low + first_tick - 1) / first_tick * first_tick;
    for (std::int64_t first = start; first <= near.high; first += first_tick) {
      if (second_for(first) % second_tick == 0) offer(first);
    }
  }

  void offer(std::int64_t first) noexcept {
    const std::int64_t reference = first_.reference_price;
    if (best_ == kNone || std::abs(first - reference) < std::abs(best_ - reference)) best_ = first;
  }

  const Instrument& first_;
  const Instrument& second_;
  bool is_sum_;
  std::int64_t price_;
  Range allowed_;  // the first leg's prices that keep both legs within their limits
  std::int64_t best_ = kNone;
};

}  // namespace

std::array<std::int32_t, 2> leg_prices(const Combination& combination, std::int32_t price) noexcept {
  Search search(combination, price);
  const std::int64_t first = search.find_first();
  return {static_cast<std::int32_t>(first), static_cast<std::int32_t>(search.second_for(first))};
}

}  // namespace ordergate::sim
