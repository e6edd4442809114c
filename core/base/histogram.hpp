// Live percentiles of spans in fixed memory, at most 1/32 above the truth. The analyser's are exact.
// One thread adds; any may read.
#pragma once

#include <algorithm>
#include <bit>

#include "core/base/percentiles.hpp"
#include "core/base/published.hpp"
#include "core/base/time.hpp"

namespace ordergate {

class Histogram {
 public:
  // A negative span counts as zero.
  void add(Nanos span) noexcept {
    const auto ns = static_cast<std::uint64_t>(std::max(span, Nanos{}).count());
    counts_[latest_ = bucket_of(ns)].add(1);
    count_.add(1);
    sum_ns_.add(ns);
    max_.set(std::max(max(), span));
  }

  void add(const Histogram& other) noexcept {
    for (std::size_t bucket = 0; bucket < counts_.size(); ++bucket) counts_[bucket].add(other.counts_[bucket].get());
    count_.add(other.count());
    sum_ns_.add(other.sum_ns());
    max_.set(std::max(max(), other.max()));
  }

  // Brings the buckets around the latest span's into the cache.
  void fetch_ahead() const noexcept {
    for (std::size_t at = std::max(latest_, kSteps) - kSteps; at < std::min(latest_ + kSteps, counts_.size());
         at += 8) {
      __builtin_prefetch(&counts_[at]);
    }
  }

  std::uint64_t count() const noexcept { return count_.get(); }
  std::uint64_t sum_ns() const noexcept { return sum_ns_.get(); }
  Nanos max() const noexcept { return max_.get(); }

  // Spans that share the bound's bucket are counted in.
  std::uint64_t count_up_to(Nanos bound) const noexcept {
    const std::size_t last = bucket_of(static_cast<std::uint64_t>(bound.count()));
    std::uint64_t seen = 0;
    for (std::size_t bucket = 0; bucket <= last; ++bucket) seen += counts_[bucket].get();
    return seen;
  }

  Nanos at(Percentile percentile) const noexcept {
    const std::uint64_t index = percentile.index(count());
    std::uint64_t seen = 0;
    for (std::size_t bucket = 0; bucket < counts_.size(); ++bucket) {
      seen += counts_[bucket].get();
      if (seen > index) return std::min(top_of(bucket), max());
    }
    return max();
  }

 private:
  static constexpr std::uint64_t kSteps = 32;  // buckets to each doubling

  static std::size_t bucket_of(std::uint64_t ns) noexcept {
    const auto shift = static_cast<std::uint64_t>(58 - std::countl_zero(ns | kSteps));  // leaves 6 bits
    return shift * kSteps + (ns >> shift);
  }

  static Nanos top_of(std::size_t bucket) noexcept {
    const std::uint64_t shift = std::max<std::uint64_t>(bucket / kSteps, 1) - 1;
    return Nanos(static_cast<std::int64_t>(((bucket - shift * kSteps + 1) << shift) - 1));
  }

  std::array<Published<std::uint64_t>, 59 * kSteps> counts_;
  std::size_t latest_ = 0;
  Published<std::uint64_t> count_;
  Published<std::uint64_t> sum_ns_;
  Published<Nanos> max_;
};

}  // namespace ordergate
