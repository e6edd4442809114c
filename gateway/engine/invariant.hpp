// A check that stays even in a build with NDEBUG.
#pragma once

#include <cstdio>
#include <cstdlib>

namespace ordergate::gateway {

// For a bug that would otherwise lose a record or a report. Stopping is safe, because a restart rebuilds the state from
// what was committed and clients then resume from the log.
inline void require(bool holds, const char* what_went_wrong) noexcept {
  if (holds) [[likely]]
    return;
  std::fprintf(stderr, "oms-gateway: internal error: %s\n", what_went_wrong);
  std::abort();
}

}  // namespace ordergate::gateway
