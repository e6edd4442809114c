// Where the core commits records: a ring in a tmpfs file, which outlives a killed process and never waits for a disk.
// A position in the ring is the offset that the byte will have in the log, so the two can always be joined again.
#pragma once

#include <array>
#include <atomic>
#include <filesystem>

#include "core/journal/format.hpp"
#include "core/platform/mapping.hpp"
#include "core/platform/spsc_ring.hpp"

namespace ordergate::journal {

class Ring {
 public:
  static std::filesystem::path path_for(const std::filesystem::path& folder, std::uint64_t file_id);

  // The committed records from `offset` on, out of a ring that a killed gateway left behind.
  // Nothing unless it is this file's ring, from this boot, and holds them all.
  static std::optional<std::string> salvage(const std::filesystem::path& path, std::uint64_t file_id,
                                            std::uint64_t offset);

  // The offset up to which the gateway that left a ring behind had synced the log. It is zero in the ring of a release
  // that did not record it. Nothing unless it is this file's ring, from this boot.
  static std::optional<std::uint64_t> synced_offset(const std::filesystem::path& path, std::uint64_t file_id);

  // A new empty ring for a log that ends at `offset` and is synced up to there. The capacity is a power of two.
  Ring(const std::filesystem::path& path, std::uint64_t file_id, std::uint64_t offset, std::size_t capacity_bytes);

  std::size_t capacity() const noexcept { return capacity_; }

  // Core thread. False, with nothing written, if there is no room for the record and a Commit after it.
  template <Fields Kind>
  bool append(const Kind& fields, std::string_view text = {}) noexcept {
    const std::size_t at = appended_ & (capacity_ - 1);
    const std::size_t room = room_to_encode<Kind>(text);
    if (at + room > capacity_ || used() + room + kCommitBytes > capacity_) [[unlikely]] {
      return append_by_copy(Kind::kType, bytes_of(fields), text);
    }
    appended_ += encode_in_place(data_ + at, fields, text);
    return true;
  }
  // Core thread. The same for whole records that are encoded already.
  bool append_encoded(std::string_view records) noexcept {
    if (used() + records.size() + kCommitBytes > capacity_) return false;
    copy_in(records);
    return true;
  }
  // The same for whole steps of another node's log, which have their Commit records already.
  bool append_steps(std::string_view steps) noexcept;
  // Core thread. Ends the step with a Commit record, unless it is empty. From here on its records survive the process.
  void commit() noexcept {
    if (appended_ != committed_) commit_step();
  }
  // Core thread. Brings the place of the next few records into the cache.
  void fetch_ahead() const noexcept;
  std::uint64_t appended() const noexcept { return appended_; }
  // Core thread. The bytes that the recorder has not taken.
  std::size_t used() const noexcept { return appended_ - taken(); }

  // Any thread.
  std::uint64_t committed() const noexcept { return header_->committed.load(std::memory_order_acquire); }
  // Any thread. Fills `space` with committed bytes from an offset on. False if the recorder has taken the first of
  // them, so that they must be read from the file.
  bool copy_out(std::uint64_t from, std::span<char> space) const noexcept;

  // Recorder thread. The committed bytes from an offset on, which is not before taken(). The second part is what wraps
  // around.
  std::array<std::string_view, 2> pending(std::uint64_t from) const noexcept;
  std::uint64_t taken() const noexcept { return header_->taken.load(std::memory_order_acquire); }
  // Recorder thread. Lets the core overwrite these bytes. They must be whole steps, because a restart cuts an
  // incomplete step off the log and needs all of it from the ring.
  void take(std::size_t count) noexcept;
  // Recorder thread. Tells the next start that the log is on disk up to this offset.
  void set_synced(std::uint64_t offset) noexcept;

 private:
  // Other releases read and write this too. A new field goes at the end, where an older ring has zeros.
  struct Header {
    std::uint64_t file_id;
    BootId boot;
    alignas(kNoFalseSharing) std::atomic<std::uint64_t> committed;
    alignas(kNoFalseSharing) std::atomic<std::uint64_t> taken;
    alignas(kNoFalseSharing) std::atomic<std::uint64_t> synced;
  };
  class Existing;

  // For a record that may wrap around or may not fit.
  bool append_by_copy(RecordType type, std::string_view fields, std::string_view text) noexcept;
  void copy_in(std::string_view record) noexcept;
  void commit_step() noexcept;

  Mapping mapping_;
  Header* header_;
  char* data_;
  std::size_t capacity_;
  alignas(kNoFalseSharing) std::uint64_t appended_;
  std::uint64_t committed_;  // the core's copy, so that an empty step touches no shared cache line
  std::array<char, kMaxRecordBytes> scratch_{};
};

}  // namespace ordergate::journal
