// Points and spans of time. Logic is given the time; only core/platform reads a clock.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>

namespace ordergate {

using Nanos = std::chrono::nanoseconds;

// CLOCK_MONOTONIC, which every process on a host shares until it reboots. Stamp{} means "not taken".
using Stamp = std::chrono::time_point<std::chrono::steady_clock, Nanos>;
inline constexpr Stamp kNever = Stamp::max();

using WallTime = std::chrono::sys_time<Nanos>;

// One moment by both clocks: deadlines use the first, and messages carry the second.
struct Moment {
  Stamp steady;
  WallTime wall;
};

// Names one boot of one host. Stamps compare only under the same id.
using BootId = std::array<std::uint8_t, 16>;

}  // namespace ordergate
