// Counts the items of a stream, such as bytes for a line or reports, that must wait for the standby to have their
// records. Owned by the core thread.
#pragma once

#include <cstdint>
#include <utility>

#include "core/base/fixed_queue.hpp"
#include "core/base/time.hpp"

namespace ordergate::gateway {

class HoldBack {
 public:
  // The first `count` items of the stream come from the records up to `offset`. False if none of them is new.
  bool hold(std::uint64_t count, std::uint64_t offset, Stamp now) noexcept {
    if (std::exchange(held_to_, count) == count) return false;
    if (marks_.full()) {
      Mark& latest = marks_[marks_.size() - 1];
      latest = {count, offset, latest.since};
    } else {
      marks_.push({count, offset, now});
    }
    return true;
  }

  // Frees the items whose records end at this offset or before.
  void release(std::uint64_t offset) noexcept {
    for (; !marks_.empty() && marks_[0].offset <= offset; marks_.pop()) free_to_ = marks_[0].count;
  }

  // The first so many items may go.
  std::uint64_t free_to() const noexcept { return free_to_; }
  bool holds_any() const noexcept { return !marks_.empty(); }
  bool would_release(std::uint64_t offset) const noexcept { return holds_any() && marks_[0].offset <= offset; }
  // Of the oldest item that is held.
  Stamp since() const noexcept { return holds_any() ? marks_[0].since : kNever; }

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
