// A short trading day on the release's programs, with native and FIX orders, fills and halts.
#pragma once

#include "tests/compatibility/rig/site.hpp"

namespace ordergate::test {

// Trades on a site where nothing runs yet, and saves what the day leaves behind in the folder `day` of its release.
// The day "killed" ends in a SIGKILL, with its afternoon in the ring alone and an order unanswered.
void trade_day(Site& site, const std::string& day);

}  // namespace ordergate::test
