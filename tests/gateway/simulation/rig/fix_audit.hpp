// The promise as FIX clients hold it: every request has one answer, the reports on an order add up and end as the
// exchange has it, and a drop copy says the same.
#pragma once

#include "tests/gateway/simulation/rig/world.hpp"

namespace ordergate::simulation {

// For a day without repeated ClOrdIDs. It includes audit(), and returns a line for each breach. After a power cut, it
// holds only that no fill is missed and that no order at the exchange gets ExecType Rejected.
std::string audit_with_fix(World& world, FixTrader& trader, FixTrader& drop_copy);

}  // namespace ordergate::simulation
