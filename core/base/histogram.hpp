// Live percentiles of spans in fixed memory, at most 1/32 above the truth. The analyser's are exact.
#pragma once

#include <algorithm>
#include <bit>

#include "core/base/percentiles.hpp"
#include "core/base/time.hpp"

namespace ordergate {

class Histogram {
 public:
  // A negative span counts as zero.
  void add(Nanos span) noexcept {
    const auto ns = static_cast<std::uint64_t>(std::max(span, Nanos{}).count());
    const auto shift = static_cast<std::uint64_t>(58 - std::countl_zero(ns | kSteps));  // leaves 6 bits
    ++counts_[latest_ = shift * kSteps + (ns >> shift)];
    ++count_;
    max_ = std::max(max_, span);
  }

  // Brings the buckets around the latest span's into the cache.
  void fetch_ahead() const noexcept {
    for (std::size_t at = std::max(latest_, kSteps) - kSteps; at < std::min(latest_ + kSteps, counts_.size());
         at += 8) {
      __builtin_prefetch(&counts_[at]);
    }
  }

  std::uint64_t count() const noexcept { return count_; }
  Nanos max() const noexcept { return max_; }

  Nanos at(Percentile percentile) const noexcept {
    std::uint64_t seen = 0;
    for (std::size_t bucket = 0; bucket < counts_.size(); ++bucket) {
      seen += counts_[bucket];
      if (seen > percentile.index(count_)) return std::min(top_of(bucket), max_);
    }
    return {};
  }

 private:
  static constexpr std::uint64_t kSteps = 32;  // buckets to each doubling

  static Nanos top_of(std::size_t bucket) noexcept {
    const std::uint64_t shift = std::max<std::uint64_t>(bucket / kSteps, 1) - 1;
    return Nanos(static_cast<std::int64_t>(((bucket - shift * kSteps + 1) << shift) - 1));
  }

  std::array<std::uint64_t, 59 * kSteps> counts_{};
  std::size_t latest_ = 0;
  std::uint64_t count_ = 0;
  Nanos max_{};
};

}  // namespace ordergate
