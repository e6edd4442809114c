// What one day's log hands to the next: reference data, positions, halts, overrides, open orders, and each line's
// report number and standing. Serials, sessions and the numbers of clients' reports start afresh.
#pragma once

#include "core/journal/log_file.hpp"
#include "gateway/config/config.hpp"

namespace ordergate::gateway {

struct CarryOver {
  journal::Batch records;
  std::vector<std::string> alarms;  // for the operator
  std::filesystem::path ring;       // the previous log's, to be removed once the new log is on disk
};

// The opening records of the day after that of the log at `previous`, which is completed from its ring if need be.
// The configuration may have dropped any of that day's instruments, accounts, users or lines.
// It is `after_roll` if this process has just closed that day.
CarryOver carry_over(const std::filesystem::path& previous, const Config& config, WallTime now, bool after_roll);

}  // namespace ordergate::gateway
