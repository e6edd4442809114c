// Opens a trading day's log for a new run: creates it or recovers from it, and writes and syncs the run's first
// records.
#pragma once

#include "core/journal/log_file.hpp"
#include "core/platform/host.hpp"
#include "gateway/channels/operator_log.hpp"
#include "gateway/state/state.hpp"

namespace ordergate::gateway {

struct Opening {
  std::uint32_t trading_day = 0;
  std::string_view conditions;  // the text of the Start record
  bool after_roll = false;      // this process has just closed the previous day
};

// The operator's log moves to the day's folder.
std::unique_ptr<journal::LogFile> open_day(const Config& config, const Opening& opening, State& state, Host& host,
                                           OperatorLog& log);

}  // namespace ordergate::gateway
