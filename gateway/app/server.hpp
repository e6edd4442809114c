// The gateway as a process: its threads, its signals, and one trading day after another.
#pragma once

#include "gateway/config/config.hpp"

namespace ordergate::gateway {

// Returns after SIGINT or SIGTERM. Throws what keeps it from starting, or from ending with its log on disk.
void serve(const Config& config, std::string_view version);

// Tells the running gateway of this configuration that the other node of its pair is dead.
void tell_to_go_alone(const ConfigSource& source);

}  // namespace ordergate::gateway
