#include "core/journal/salvage.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/text.hpp"
#include "core/journal/file_writes.hpp"
#include "core/journal/log_file.hpp"
#include "core/journal/reader.hpp"
#include "core/journal/salvage_cut.hpp"
#include "core/journal/salvage_image.hpp"

namespace ordergate::journal {
namespace {

namespace fs = std::filesystem;

std::string read_whole_file(const fs::path& log) {
  const Descriptor file = open_file(log, O_RDONLY);
  struct stat status{};
  if (::fstat(file.get(), &status) != 0) throw_errno("cannot read " + log.string());
  std::string bytes(static_cast<std::size_t>(status.st_size), '\0');
  for (std::size_t at = 0; at < bytes.size();) {
    const ssize_t count = ::read(file.get(), bytes.data() + at, bytes.size() - at);
    if (count < 0) throw_errno(fmt::format("cannot read {} at offset {}", log.string(), at));
    if (count == 0) throw std::runtime_error(log.string() + " changed while it was read");
    at += static_cast<std::size_t>(count);
  }
  return bytes;
}

void write_new_file(const fs::path& path, std::string_view bytes) {
  const Descriptor file = open_file(path, O_WRONLY | O_CREAT | O_EXCL);
  std::uint64_t offset = 0;
  write_at(file, path, bytes, offset);
  if (::fsync(file.get()) != 0) throw_errno("cannot sync " + path.string());
}

// Returns the original's new name. It is linked and not moved, because a gateway that finds no log starts a new one.
fs::path replace_log(const fs::path& log, std::string_view bytes) {
  const fs::path draft = log.string() + ".new";
  fs::path original = log.string() + ".damaged";
  fs::remove(draft);
  try {
    write_new_file(draft, bytes);
    for (int count = 2; ::link(log.c_str(), original.c_str()) != 0; ++count) {
      if (errno != EEXIST) throw_errno("cannot keep the original as " + original.string());
      original = fmt::format("{}.damaged.{}", log.string(), count);
    }
    sync_entry(log.parent_path());
    fs::rename(draft, log);
  } catch (const std::system_error&) {
    ::unlink(draft.c_str());
    throw;
  }
  sync_entry(log.parent_path());
  return original;
}

// The log must be in its place, because that tells which log_dir to lock and which day it is.
std::pair<fs::path, std::uint32_t> find_log(const fs::path& log_or_folder) {
  const fs::path log =
      absolute(is_directory(log_or_folder) ? log_or_folder / kFileName : log_or_folder).lexically_normal();
  const std::string folder = log.parent_path().filename();
  const auto day = parse_integer<std::uint32_t>(folder);
  if (log.filename() != kFileName || folder.size() != 8 || !day) {
    throw std::runtime_error(fmt::format("{} is not a day's log; give LOG_DIR/yyyymmdd/{}, or its folder",
                                         log_or_folder.string(), kFileName));
  }
  struct stat status{};
  if (::stat(log.c_str(), &status) != 0) throw_errno("cannot open " + log.string());
  if (status.st_uid != ::geteuid()) {
    throw std::runtime_error(
        fmt::format("{} belongs to user id {}; run this as that user, or the gateway could not "
                    "read the new log",
                    log.string(), status.st_uid));
  }
  return {log, *day};
}

}  // namespace

std::string salvage(const fs::path& log_or_folder, const fs::path& ring_dir) {
  const auto [log, trading_day] = find_log(log_or_folder);
  const fs::path log_dir = log.parent_path().parent_path();
  const Descriptor lock = lock_log_dir(log_dir);
  Image image{read_whole_file(log)};
  mend_header(image, trading_day);
  if (image.header.version > kFormatVersion) {
    throw std::runtime_error(fmt::format("{} has log format {}, but this release reads up to {}; use a later one",
                                         log.string(), image.header.version, kFormatVersion));
  }
  mend_records(image);

  std::string report;
  if (image.repaired_bits != 0) report += fmt::format("Wrong bits repaired: {}.\n", image.repaired_bits);
  if (image.header_rebuilt) report += "The file header was unreadable, and is made anew.\n";
  const bool changed = !report.empty() || !image.gaps.empty();
  if (!image.gaps.empty()) {
    report += cut_at_the_damage(image, ring_dir);
  } else if (image.steps_end < image.bytes.size()) {
    report += fmt::format(
        "The last {} bytes are an incomplete step, as a kill or a power cut leaves. The next start cuts them off.\n",
        image.bytes.size() - image.steps_end);
  } else if (changed) {
    report += "No record of the file is lost.\n";
  }
  if (!changed) return fmt::format("{} is sound, and is left as it is.\n{}", log.string(), report);

  if (const fs::path latest = logs_in(log_dir).back(); latest != log) {
    report += fmt::format("The gateway goes on from the later log {}, so nothing here affects it.\n", latest.string());
  }
  const fs::path original = replace_log(log, image.bytes);
  return fmt::format("Salvaged {}. The original is kept as {}.\n{}", log.string(), original.string(), report);
}

}  // namespace ordergate::journal
