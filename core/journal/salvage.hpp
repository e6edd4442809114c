// Makes a damaged log usable again, for `oms-gateway salvage`. docs/damaged-log.md says what is kept and what is not.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace ordergate::journal {

// Where the journal ring is, unless journal.ring_dir says otherwise.
inline constexpr std::string_view kUsualRingDir = "/dev/shm";

// Takes a log or its day's folder, and returns a report for the operator. The original is kept beside the new log.
// Throws, with the log as it was, if a gateway holds the log_dir or the new log cannot be written.
std::string salvage(const std::filesystem::path& log_or_folder, const std::filesystem::path& ring_dir);

}  // namespace ordergate::journal
