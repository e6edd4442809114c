// The prices at which a combination's legs change hands. They depend on nothing but the combination and its traded
// price, so both sides of a trade get the same ones, and so does a report that is replayed.
#pragma once

#include "exchange-sim/combination.hpp"

namespace ordergate::sim {

// `price` is within the combination's limits. The legs' prices give it exactly, and are positive and within their own
// limits. Both are on their ticks if any such pair exists. The first is as near to its reference price as that allows.
std::array<std::int32_t, 2> leg_prices(const Combination& combination, std::int32_t price) noexcept;

}  // namespace ordergate::sim
