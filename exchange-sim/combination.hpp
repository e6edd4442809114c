// Two listed contracts that trade as one order. Nothing about it is configured: its terms follow from its legs'.
#pragma once

#include "exchange-sim/combination_symbols.hpp"
#include "exchange-sim/instrument.hpp"

namespace ordergate::sim {

struct Leg {
  const Instrument* instrument = nullptr;
  std::uint16_t index = 0;  // into the configured instruments

  // Its lower limit, but above zero.
  std::int64_t lowest_price() const noexcept;
};

struct Combination {
  Instrument terms;         // its symbol, prices and sizes; it has no hours of its own
  std::array<Leg, 2> legs;  // in the symbol's order
  bool is_sum = false;      // its price is the legs' sum, not the second less the first

  // An order's side is that of its second leg.
  bool buys_leg(std::size_t leg, bool order_buys) const noexcept {
    return leg == 0 && !is_sum ? !order_buys : order_buys;
  }
};

// Nothing if the legs can't be combined: they are of the wrong market, their prices have different decimals, or a
// calendar's near leg is not the first.
std::optional<Combination> combine(std::string_view symbol, CombinationKind kind, const std::array<Leg, 2>& legs);

}  // namespace ordergate::sim
