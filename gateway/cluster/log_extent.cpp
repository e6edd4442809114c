#include "gateway/cluster/log_extent.hpp"

#include "core/base/text.hpp"
#include "core/journal/reader.hpp"

namespace ordergate::gateway {
namespace {

std::uint64_t end_of(const Run& run, const LogExtent& log) {
  const auto next = std::ranges::find_if(log.runs, [&](const Run& each) { return each.offset > run.offset; });
  return next == log.runs.end() ? log.end : next->offset;
}

}  // namespace

LogExtent LogExtent::of(const std::filesystem::path& log) {
  LogExtent extent{day_of(log)};
  journal::Reader reader(log);
  while (const auto record = reader.next()) {
    if (record->type != journal::RecordType::Start) continue;
    extent.runs.push_back({reader.offset() - record->size_bytes,
                           record->as<journal::Start>().wall.time_since_epoch().count(),
                           journal::crc32c(record->fields)});
  }
  extent.end = reader.offset();
  return extent;
}

std::uint64_t common_end(const LogExtent& one, const LogExtent& other) {
  for (auto run = one.runs.rbegin(); run != one.runs.rend(); ++run) {
    if (std::ranges::find(other.runs, *run) == other.runs.end()) continue;
    const std::uint64_t end = std::min(end_of(*run, one), end_of(*run, other));
    return end > run->offset ? end : 0;
  }
  return 0;
}

std::uint32_t day_of(const std::filesystem::path& log) {
  return parse_integer<std::uint32_t>(log.parent_path().filename().string()).value_or(0);
}

}  // namespace ordergate::gateway
