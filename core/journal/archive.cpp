#include "core/journal/archive.hpp"

#include <fmt/core.h>

#include <fstream>

#include "core/journal/file_writes.hpp"
#include "core/journal/reader.hpp"

namespace ordergate::journal {
namespace {

namespace fs = std::filesystem;

// A day's folder has these endings while it is being copied, and while the original is being removed.
constexpr std::string_view kCopying = ".copying";
constexpr std::string_view kArchived = ".archived";

fs::path with_ending(const fs::path& folder, std::string_view ending) { return folder.string().append(ending); }

// Whether the gateway has begun a run in it. Until then, it may yet be found wanting and be made again.
bool has_been_used(const fs::path& log) try {
  for (Reader reader(log); const auto record = reader.next();) {
    if (record->type == RecordType::Start) return true;
  }
  return false;
} catch (const std::runtime_error&) {
  return false;
}

bool have_same_bytes(const fs::path& first, const fs::path& second) {
  std::ifstream a(first, std::ios::binary);
  std::ifstream b(second, std::ios::binary);
  using Bytes = std::istreambuf_iterator<char>;
  return a && b && file_size(first) == file_size(second) && std::equal(Bytes(a), Bytes(), Bytes(b), Bytes());
}

bool is_copy_of(const fs::path& copy, const fs::path& day) {
  return std::ranges::all_of(fs::recursive_directory_iterator(day), [&](const fs::directory_entry& entry) {
    const fs::path other = copy / entry.path().lexically_relative(day);
    // A link to the original has its bytes too, until the original is removed.
    return entry.is_directory() || (have_same_bytes(entry, other) && canonical(entry) != canonical(other));
  });
}

void copy_day(const fs::path& day, const fs::path& target) {
  const fs::path draft = with_ending(target, kCopying);
  remove_all(draft);
  copy(day, draft, fs::copy_options::recursive);
  for (const auto& entry : fs::recursive_directory_iterator(draft)) sync_entry(entry);
  sync_entry(draft);
  rename(draft, target);
}

void move_day(const fs::path& day, const fs::path& target) {
  if (!exists(target)) {
    std::error_code error;
    rename(day, target, error);
    if (error && error != std::errc::cross_device_link) throw std::system_error(error, "cannot move " + day.string());
    if (error) copy_day(day, target);
  }
  sync_entry(target.parent_path());
  if (exists(day)) {
    if (!is_copy_of(target, day)) {
      throw std::runtime_error(
          fmt::format("{} exists, but is no copy of {}, which stays; give each gateway an archive of its own",
                      target.string(), day.string()));
    }
    rename(day, with_ending(day, kArchived));
    remove_all(with_ending(day, kArchived));
  }
  sync_entry(day.parent_path());
}

}  // namespace

void archive(const ArchiveOrder& order, const std::function<void(const std::string&)>& tell) {
  if (!is_directory(order.log_dir) || logs_in(order.log_dir).empty()) {
    throw std::runtime_error(
        fmt::format("{} holds no yyyymmdd/{}; name the gateway's log_dir", order.log_dir.string(), kFileName));
  }
  const fs::path inside = weakly_canonical(order.archive).lexically_relative(canonical(order.log_dir));
  if (inside == "." || exists(order.log_dir / *inside.begin() / kFileName)) {
    throw std::runtime_error("the archive must be a folder of its own, not the log_dir or a day in it");
  }
  std::vector<fs::path> logs = logs_in(order.log_dir);
  while (logs.size() > 1 && !has_been_used(logs.back())) logs.pop_back();
  const fs::path needed = logs.back().parent_path();
  logs.pop_back();
  std::erase_if(logs,
                [&](const fs::path& log) { return log.parent_path().filename() >= std::to_string(raw(order.before)); });

  if (!logs.empty() && !order.dry_run && create_directories(order.archive))
    permissions(order.archive, fs::perms::owner_all);
  for (const fs::path& log : logs) {
    const fs::path day = log.parent_path();
    if (!order.dry_run) move_day(day, order.archive / day.filename());
    tell(fmt::format("{} {} to {}", order.dry_run ? "would move" : "moved", day.string(), order.archive.string()));
  }
  tell(fmt::format("{} day{} archived; {} stays for the carry-over", order.dry_run ? 0 : logs.size(),
                   logs.size() == 1 && !order.dry_run ? "" : "s", needed.string()));
}

}  // namespace ordergate::journal
