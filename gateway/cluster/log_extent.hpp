// How much two nodes' logs of one day have in common. A run is written by one process, which only appends. So two logs
// that have the same Start record at the same offset are alike up to where that run ends in either of them.
#pragma once

#include <filesystem>
#include <vector>

namespace ordergate::gateway {

struct Run {
  std::uint64_t offset = 0;  // of its Start record
  std::int64_t began = 0;    // that record's time of day
  std::uint64_t mark = 0;    // and its checksum

  bool operator==(const Run&) const = default;
};

struct LogExtent {
  // It reads the whole file, up to any damage.
  static LogExtent of(const std::filesystem::path& log);

  std::uint32_t day = 0;  // zero if there is no log
  std::uint64_t end = 0;  // of its whole steps
  std::vector<Run> runs;
};

// Zero if they have no run in common.
std::uint64_t common_end(const LogExtent& one, const LogExtent& other);

// The day of a log in a log_dir, by its folder's name.
std::uint32_t day_of(const std::filesystem::path& log);

}  // namespace ordergate::gateway
