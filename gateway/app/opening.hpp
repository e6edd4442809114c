// Opens a trading day's log for a new run: creates it or recovers from it, and writes and syncs the run's first
// records.
#pragma once

#include "core/journal/log_file.hpp"
#include "core/platform/host.hpp"
#include "gateway/channels/operator_log.hpp"
#include "gateway/state/open_day.hpp"

namespace ordergate::gateway {

struct Opening {
  std::uint32_t trading_day = 0;
  std::string_view conditions;   // the text of the Start record
  bool after_roll = false;       // this process has just closed the previous day
  bool after_loss = false;       // records may be lost, whatever the log says
  bool keeps_reference = false;  // the log's reference data stands, whatever the files say
};

// The operator's log moves to the day's folder. A standby gives the log that it has `followed`, which the state holds.
std::unique_ptr<journal::LogFile> open_day(const Config& config, const Opening& opening,
                                           std::unique_ptr<journal::LogFile> followed, State& state, Host& host,
                                           OperatorLog& log);

}  // namespace ordergate::gateway
