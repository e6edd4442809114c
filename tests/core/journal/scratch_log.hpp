// A log in a scratch folder, and records that tests can tell apart by one number.
#pragma once

#include <numeric>

#include "core/journal/log_file.hpp"
#include "core/journal/reader.hpp"
#include "tests/support/files.hpp"

namespace ordergate::journal {

using Numbers = std::vector<std::int64_t>;

inline Position numbered(std::int64_t number) { return {.lots = number}; }
// The size of its record without a text.
inline constexpr std::size_t kNumberedBytes = 16;

inline Numbers up_to(std::size_t last) {
  Numbers numbers(last);
  std::iota(numbers.begin(), numbers.end(), 1);
  return numbers;
}

inline constexpr Start kMarkingStart{.flags = Start::kMarksCommits};

inline Numbers read_on(Reader& reader) {
  Numbers numbers;
  while (const auto record = reader.next()) {
    if (record->type == Position::kType) numbers.push_back(record->as<Position>().lots);
  }
  return numbers;
}

struct ScratchLog {
  explicit ScratchLog(const Batch& opening = {}) { LogFile::create(path, 20270104, opening); }

  // As a gateway does when it starts. `visited` gets the numbers that it was shown.
  LogFile::Resumption resume() {
    visited.clear();
    const auto visit = [&](const Record& record) {
      if (record.type == Position::kType) visited.push_back(record.as<Position>().lots);
    };
    return LogFile(path, folder.path(), visit).resumption();
  }

  Numbers on_disk() const {
    Reader reader(path);
    return read_on(reader);
  }

  test::TempDir folder;
  std::filesystem::path path = folder / "20270104" / kFileName;
  Numbers visited;
};

}  // namespace ordergate::journal
