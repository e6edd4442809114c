// Says whether and when a line without a connection may be dialled, and tells the operator when that changes.
// Owned by the core thread.
#pragma once

#include "gateway/engine/line_standings.hpp"
#include "gateway/engine/market_hours.hpp"

namespace ordergate::gateway {

class DialPolicy {
 public:
  DialPolicy(EngineContext& context, MarketHours& hours, const LineStandings& standings, Stamp started)
      : context_(context), hours_(hours), standings_(standings), started_(started) {}

  // For a line without a connection. Sets its phase to Down, Closed or Stopped, and publishes from when the receive
  // thread may dial it. Returns when to ask again, if nothing happens to the line meanwhile.
  Stamp review(VenueLine& line) noexcept;
  // Publishes the line's counts, and raises an alarm for each that has risen and is a third of the way to its lock.
  void publish_counts(const VenueLine& line) noexcept;

  Stamp dial_from(const VenueLine& line) const noexcept { return meters_of(line).dial_from.get(); }

 private:
  LineMeters& meters_of(const VenueLine& line) const noexcept { return context_.meters.lines[line.index()]; }

  EngineContext& context_;
  MarketHours& hours_;
  const LineStandings& standings_;
  Stamp started_;  // when this run of the gateway began to recover
  std::array<bool, kMaxLines> told_closed_{};
};

}  // namespace ordergate::gateway
