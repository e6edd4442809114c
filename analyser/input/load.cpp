#include "analyser/input/load.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

namespace ordergate::analyser {

namespace fs = std::filesystem;

fs::path locate(const fs::path& named, std::vector<std::string>& notes) {
  if (!is_directory(named)) return named;
  if (exists(named / journal::kFileName)) return named / journal::kFileName;
  const std::vector<fs::path> logs = journal::logs_in(named);
  if (logs.empty()) {
    throw std::runtime_error(fmt::format("{} holds no yyyymmdd/{}; name the gateway's log_dir or a log file",
                                         named.string(), journal::kFileName));
  }
  if (logs.size() > 1) {
    notes.push_back(fmt::format("this is the latest of {} trading days; name a day's folder for another", logs.size()));
  }
  return logs.back();
}

FileKind kind_of(const fs::path& file) {
  if (exists(file) && !is_regular_file(file)) {
    throw std::runtime_error(file.string() + " is not a regular file; save it to one first");
  }
  std::array<char, 64> bytes{};
  const ssize_t count = ::read(open_file(file, O_RDONLY).get(), bytes.data(), bytes.size());
  if (count < 0) throw_errno("cannot read " + file.string());
  if (count == 0) throw std::runtime_error(file.string() + " is empty");
  const std::string_view start(bytes.data(), bytes.size());
  constexpr auto kMagic = journal::FileHeader{}.magic;
  if (start.starts_with({kMagic.data(), kMagic.size()})) return FileKind::Journal;
  return start.find("===== OMS start") != std::string_view::npos ? FileKind::F9Log : FileKind::Other;
}

Trace load(const fs::path& named) {
  Trace trace;
  trace.path = locate(named, trace.notes);
  const FileKind kind = kind_of(trace.path);
  if (kind == FileKind::Journal) read_journal(trace);
  if (kind == FileKind::F9Log) read_f9_log(trace);
  if (kind == FileKind::Other) read_f9_table(trace);
  return trace;
}

std::optional<std::string> note_on_end(const journal::Reader& reader) {
  const journal::Reader::End end = reader.end();
  if (end == journal::Reader::End::Clean) return std::nullopt;
  if (end == journal::Reader::End::Damaged) {
    return fmt::format("damaged at offset {}; the records from offset {} on are left out", reader.damage_offset(),
                       reader.offset());
  }
  return fmt::format("truncated or still being written; read up to the last whole record or step, at offset {}",
                     reader.offset());
}

}  // namespace ordergate::analyser
