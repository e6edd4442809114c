// Counts the items of a stream, such as bytes for a line or reports, that must wait for the standby to have their
// records. Owned by the core thread.
#pragma once

#include <cstdint>

#include "core/base/fixed_queue.hpp"
#include "core/base/time.hpp"

namespace ordergate::gateway {

class HoldBack {
 public:
  // The first `count` items of the stream come from the records up to `offset`.
  void hold(std::uint64_t count, std::uint64_t offset, Stamp now) noexcept {
    if (count == held_to_) return;
    held_to_ = count;
    if (!marks_.full()) return marks_.push({count, offset, now});
    Mark& latest = marks_[marks_.size() - 1];
    latest = {count, offset, latest.since};
  }

  // Frees the items whose records end at this offset or before.
  void release(std::uint64_t offset) noexcept {
    for (; !marks_.empty() && marks_[0].offset <= offset; marks_.pop()) free_to_ = marks_[0].count;
  }

  // The first so many items may go.
  std::uint64_t free_to() const noexcept { return free_to_; }
  bool holds_any() const noexcept { return !marks_.empty(); }
  // These two are of the oldest item that is held.
  Stamp since() const noexcept { return marks_[0].since; }
  std::uint64_t awaited_offset() const noexcept { return marks_[0].offset; }

  void clear() noexcept {
    marks_.clear();
    held_to_ = free_to_ = 0;
  }

 private:
  struct Mark {
    std::uint64_t count = 0;
    std::uint64_t offset = 0;
    Stamp since;
  };

  FixedQueue<Mark> marks_{256};
  std::uint64_t held_to_ = 0;
  std::uint64_t free_to_ = 0;
};

}  // namespace ordergate::gateway
