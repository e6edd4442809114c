// What one trading day hands to the next: positions and halts. Orders and every kind of numbering start afresh.
#pragma once

#include "core/journal/log_file.hpp"

namespace ordergate::gateway {

// The opening records of the day after that of the log at `previous`, which is completed from its ring if need be.
journal::Batch carry_over(const std::filesystem::path& previous, const std::filesystem::path& ring_dir);

}  // namespace ordergate::gateway
