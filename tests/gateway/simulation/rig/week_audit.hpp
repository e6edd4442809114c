// The promise across sessions and days, held against the exchange's books.
#pragma once

#include "tests/gateway/simulation/rig/week_setup.hpp"

namespace ordergate::simulation {

inline constexpr std::array kWeekSymbols{kSymbol, kNextMonth, kLateCloser, kOption};
// Those, and kMoreOptions if they are listed.
std::vector<std::string_view> audited_symbols(World& world);

// Whether a line that is not up may still have something to tell.
bool awaits_a_line(World& world);

// The breaches, a line each. The gateway is running, and has had some seconds without a mishap.
// With `clocks_agree`, its hours are the exchange's to within seconds.
std::string audit_week(World& world, bool clocks_agree);

}  // namespace ordergate::simulation
