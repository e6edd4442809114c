// Reads a log's records in order, in little memory. The file may still be growing.
// In a run that marks its commits, a step's records are given only once the Commit that closes them is there.
#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "core/base/byte_queue.hpp"
#include "core/journal/format.hpp"
#include "core/platform/descriptor.hpp"

namespace ordergate::journal {

// The logs under a log_dir, oldest first.
std::vector<std::filesystem::path> logs_in(const std::filesystem::path& log_dir);

class Reader {
 public:
  enum class End : std::uint8_t {
    Clean,    // the file ends with the last record given
    Torn,     // the file ends in an incomplete record or step: a cut-off write, or one in progress
    Damaged,  // bytes that are no record have whole records after them
  };

  // Throws, in one line, for a file that can't be read, is no log, or is of a later format.
  explicit Reader(const std::filesystem::path& path);

  const FileHeader& header() const { return header_; }

  // Valid until the next call. Nothing at the end; asking again finds what has been appended since.
  // Skip the types that you don't know.
  std::optional<Record> next();

  // Where the next record starts; after the end, where the whole steps stop.
  std::uint64_t offset() const { return offset_; }

  // From now on the file counts as ending at this offset, and no byte beyond it is read. Call it before the first
  // next(), or after next() gave nothing.
  void stop_at(std::uint64_t offset) { limit_ = offset; }

  // Another reader of the same file, and of the same borrowed records, that starts at this offset.
  // The offset may lie within a step, so use the fork only for records that are known to be committed.
  Reader fork(std::uint64_t offset) const;
  // After next() gave nothing: goes on with the records that the gateway's ring holds and the file doesn't yet.
  void borrow_from_ring(const std::filesystem::path& ring);

  // Waits until all that has been read is on disk, where a power cut can't take it. Throws if the disk fails.
  void sync() const;
  // Whether the path names another file by now, as it does after a salvage.
  bool was_replaced() const;

  // Why next() gave nothing.
  End end() const;
  // After end() said Damaged: where the bad bytes start. It is past offset() if they are in the middle of a step.
  std::uint64_t damage_offset() const { return stopped_at_; }

  // The record at an offset that offset() once gave, read into `space`. It leaves the reader's place alone.
  std::optional<Record> record_at(std::uint64_t offset, std::span<char, kMaxRecordBytes> space) const;

 private:
  struct Borrowed {
    std::uint64_t offset = 0;
    std::string bytes;
  };

  // A place in the log, and the rule that holds there.
  struct Scan {
    std::uint64_t offset = sizeof(FileHeader);
    bool marks_commits = false;
  };

  Reader(const Reader& other, std::uint64_t offset);
  bool check_next_step();
  bool scan_to_step_end(Scan& scan) const;
  void load(std::uint64_t offset);
  std::size_t read_at(std::uint64_t offset, std::span<char> space) const;

  std::string path_;
  Descriptor file_;
  FileHeader header_;
  std::shared_ptr<Borrowed> borrowed_ = std::make_shared<Borrowed>();
  ByteQueue ahead_;  // the bytes from offset_ on; after next() gave nothing, those from stopped_at_ on
  std::uint64_t offset_ = sizeof(FileHeader);
  std::uint64_t limit_ = UINT64_MAX;
  Scan checked_;                     // the records from offset_ to here are in ahead_, checksummed and committed
  std::uint64_t long_step_end_ = 0;  // of the latest step that was larger than ahead_
  std::uint64_t stopped_at_ = 0;     // where the whole records ended when next() gave nothing
};

}  // namespace ordergate::journal
