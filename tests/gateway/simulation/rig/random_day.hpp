// A stretch of trading in which a seed decides everything: the configuration, the traffic, whose turn it is, and what
// breaks when.
#pragma once

#include <cstdint>
#include <string>

namespace ordergate::simulation {

struct DayResult {
  std::string breaches;  // of the promise, a line each
  std::string story;     // the configuration, the mishaps and the exchange's ledger
  std::size_t requests_at_exchange = 0;
  std::size_t leg_fills = 0;  // in the instruments that only combinations trade
  std::size_t terms = 0;      // of a pair
};

// A day with FIX has a FIX trader and a drop copy beside the other clients, and no power cuts.
enum class Fix : bool { Without, With };

enum class Nodes : bool { One, Pair };

DayResult run_random_day(std::uint32_t seed, Fix fix = Fix::Without, Nodes nodes = Nodes::One);

}  // namespace ordergate::simulation
