// A value that one thread writes and any may read. Both are plain moves: no lock, no locked instruction, and no order
// between two such values.
#pragma once

#include <atomic>

namespace ordergate {

template <class T>
class Published {
 public:
  T get() const noexcept { return value_.load(std::memory_order_relaxed); }
  void set(T value) noexcept { value_.store(value, std::memory_order_relaxed); }
  void add(T amount) noexcept { set(get() + amount); }

 private:
  static_assert(std::atomic<T>::is_always_lock_free);
  std::atomic<T> value_{};
};

}  // namespace ordergate
