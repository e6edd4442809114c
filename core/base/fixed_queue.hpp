// A first-in first-out queue for one thread, allocated and touched once.
#pragma once

#include <cassert>
#include <cstddef>
#include <vector>

namespace ordergate {

template <class T>
class FixedQueue {
 public:
  explicit FixedQueue(std::size_t capacity) : items_(capacity), capacity_(capacity) {}

  std::size_t size() const noexcept { return size_; }
  bool empty() const noexcept { return size_ == 0; }
  bool full() const noexcept { return size_ == capacity_; }

  // Counted from the oldest.
  const T& operator[](std::size_t index) const noexcept { return items_[wrapped(first_ + index)]; }
  T& operator[](std::size_t index) noexcept { return items_[wrapped(first_ + index)]; }

  void push(const T& item) noexcept {
    assert(!full());
    items_[wrapped(first_ + size_++)] = item;
  }

  void pop(std::size_t count = 1) noexcept {
    assert(count <= size_);
    first_ =
        (size_ -= count) == 0 ? 0 : wrapped(first_ + count);  // a queue that is mostly empty stays on one cache line
  }

  void clear() noexcept { first_ = size_ = 0; }

 private:
  std::size_t wrapped(std::size_t index) const noexcept { return index < capacity_ ? index : index - capacity_; }

  std::vector<T> items_;
  std::size_t capacity_;
  std::size_t first_ = 0;
  std::size_t size_ = 0;
};

}  // namespace ordergate
