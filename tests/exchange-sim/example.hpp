// The shipped config/taifex/exchange.yaml, read as on a given day.
#pragma once

#include "tests/exchange-sim/broker.hpp"

namespace ordergate::sim {

// The default is the time at which a Rig starts: 08:00 in Taipei on Monday 4 January 2027.
inline Config taifex_example(const std::vector<std::string>& overrides = {},
                             WallTime host_time = std::chrono::sys_days(std::chrono::January / 4 / 2027)) {
  return Config::read(Setting::load(test::source_dir() / "config/taifex/exchange.yaml", overrides), host_time);
}

}  // namespace ordergate::sim
