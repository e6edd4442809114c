// The reference data with which a day's log begins.
#pragma once

#include "core/journal/log_file.hpp"
#include "gateway/state/state.hpp"

namespace ordergate::gateway {

// All that `today` lists. What it has dropped is there too, as no longer listed, while the closing day has a position
// or an open order in it. So it is with a halt or an override, unless its contract has expired.
journal::Batch entries_for_new_day(const State& closing, const ReferenceData& today, WallTime now,
                                   const TradingCalendar& calendar, std::string_view by);

}  // namespace ordergate::gateway
