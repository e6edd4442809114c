// Moves committed records from the ring to the log, and syncs it. The recorder thread owns it; the core may make the
// three calls that are marked as its own.
#pragma once

#include "core/journal/log_file.hpp"
#include "core/journal/ring.hpp"

namespace ordergate::journal {

class Recorder {
 public:
  // Told when the log can't be written, and with `false` when it can again.
  using Alarm = std::function<void(bool raised, const std::string& text)>;

  Recorder(Ring& ring, LogFile& file, Nanos sync_interval, Alarm alarm);

  // Returns the number of bytes written.
  std::size_t poll(Stamp now);

  // After the core has stopped: writes the rest and a Stop record, syncs, and removes the ring. False if a write or a
  // sync failed. The ring then stays, because it tells the next start what the disk may lack.
  bool finish(Stamp now);

  // Core thread.
  bool failing() const noexcept { return failing_.load(std::memory_order_relaxed); }
  // The log is on disk up to this offset, which is the end of a step.
  std::uint64_t synced() const noexcept { return synced_.load(std::memory_order_acquire); }
  void hurry_sync_to(std::uint64_t offset) noexcept { wanted_.store(offset, std::memory_order_relaxed); }

 private:
  std::size_t write_pending();
  void sync();

  Ring& ring_;
  LogFile& file_;
  Nanos sync_interval_;
  Alarm alarm_;
  Stamp next_sync_;
  bool write_failed_ = false;
  // Never cleared: Linux marks the pages of a failed sync clean, so a later sync succeeds without writing them.
  bool sync_failed_ = false;

  alignas(kNoFalseSharing) std::atomic<bool> failing_{false};
  std::atomic<std::uint64_t> synced_;
  std::atomic<std::uint64_t> wanted_{0};
};

}  // namespace ordergate::journal
