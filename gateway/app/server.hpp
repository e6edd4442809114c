// The gateway as a process: its threads, one trading day after another, and in a pair the wait for its turn.
#pragma once

#include "gateway/config/config.hpp"

namespace ordergate::gateway {

// Returns after SIGINT or SIGTERM. Throws what keeps it from starting, or from ending with its log on disk.
void serve(const Config& config, std::string_view version);

}  // namespace ordergate::gateway
