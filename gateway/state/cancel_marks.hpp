// Standing mass cancels for subjects that are too many to give each a place, such as one account in one instrument.
// A mark covers its subject's orders below an index in the Book. Part of the State.
#pragma once

#include "core/base/keyed_pool.hpp"

namespace ordergate::gateway {

class CancelMarks {
 public:
  struct Mark {
    std::uint64_t subject = 0;
    std::uint32_t below = 0;
    std::uint32_t next_in_pool = 0;
  };

  explicit CancelMarks(std::size_t capacity) : marks_(capacity) {}

  bool empty() const noexcept { return marks_.size() == 0; }
  std::size_t room() const noexcept { return marks_.capacity() - marks_.size(); }
  std::span<const Mark> marks() const noexcept { return marks_.slots(); }
  bool covers(std::uint64_t subject, std::uint32_t order_index) const noexcept {
    const Mark* mark = marks_.find(scatter(subject), [&](const Mark& each) { return each.subject == subject; });
    return mark != nullptr && order_index < mark->below;
  }

  // Whoever logs a mass cancel has asked for room.
  void set(std::uint64_t subject, std::uint32_t below) noexcept {
    Mark* mark = marks_.find(scatter(subject), [&](const Mark& each) { return each.subject == subject; });
    if (mark == nullptr) mark = marks_.insert(scatter(subject), {subject});
    if (mark != nullptr) mark->below = below;
  }
  void clear() noexcept { marks_.clear(); }

 private:
  KeyedPool<Mark> marks_;
};

}  // namespace ordergate::gateway
