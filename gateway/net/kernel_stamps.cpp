#include "gateway/net/kernel_stamps.hpp"

namespace ordergate::gateway {

void KernelStamps::on_read(Stamp read_at, WallTime arrived) noexcept {
  if (arrived == WallTime{}) return;
  // It can only seem to be later if the wall clock has been stepped since.
  if (const Stamp at = on_our_clock(arrived); at <= read_at) pass_on(journal::Arrived{read_at, at});
}

void KernelStamps::take_departures(int socket, const LineLink& link) noexcept {
  if (!wanted_) return;
  while (const auto departure = next_departure(socket)) {
    pass_on(in::BytesDeparted{link, departure->bytes, on_our_clock(departure->at)});
  }
}

// The two clocks run at one rate, so their distance changes only when the wall clock is stepped. Each reading between
// two of our clock bounds that distance, and the estimate is moved no further than it must.
Stamp KernelStamps::on_our_clock(WallTime time) noexcept {
  for (int reading = 0; reading < 2; ++reading) {  // the first may be slow, or be interrupted
    const Stamp before = host_.now();
    const Nanos wall = host_.wall().time_since_epoch();
    const Stamp after = host_.now();
    wall_ahead_by_ = std::clamp(wall_ahead_by_, wall - after.time_since_epoch(), wall - before.time_since_epoch());
  }
  return Stamp(time.time_since_epoch() - wall_ahead_by_);
}

// The core isn't woken for it, and a stamp that finds no room is left out.
void KernelStamps::pass_on(const KernelStamp& stamp) noexcept {
  if (to_core_.has_room()) to_core_.claim() = stamp;
  to_core_.publish();
}

}  // namespace ordergate::gateway
