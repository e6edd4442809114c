// Nine days of TAIFEX, with a holiday, a weekend and a last trading day. A seed decides what the gateway knows of the
// hours, when it rolls, how far the clocks differ, the traffic, and what breaks at which boundary.
#pragma once

#include <cstdint>
#include <string>

namespace ordergate::simulation {

struct WeekResult {
  std::string breaches;  // of the promise, a line each
  std::string story;
  std::size_t trades = 0;
  std::size_t audits = 0;
  std::size_t reconciliations = 0;
};

// In an ordinary week nothing breaks, and the clocks differ by seconds at most. No account may then be halted.
enum class Week : bool { Ordinary, Troubled };

WeekResult run_random_week(std::uint32_t seed, Week week);

}  // namespace ordergate::simulation
