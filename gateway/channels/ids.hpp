// How the threads name a connection to each other.
#pragma once

#include "core/journal/records.hpp"

namespace ordergate::gateway {

using journal::LineIndex;

// Counts a run's client connections from 1.
enum class ConnectionId : std::uint64_t {};

// One connection of a line. Messages that belong to an earlier generation are dropped.
struct LineLink {
  LineIndex line = 0;
  std::uint32_t generation = 0;
};

// A count of inputs for each lane of the inbound ring.
struct LaneCounts {
  std::uint64_t prompt = 0;
  std::uint64_t backlog = 0;
  std::uint64_t reports = 0;

  bool operator==(const LaneCounts&) const = default;
};

}  // namespace ordergate::gateway
