// A bounded queue from one thread to one other, without locks or allocation. Items are filled and read in place,
// and each side shows its progress to the other once a batch, so that the shared cache lines move rarely.
#pragma once

#include <atomic>
#include <bit>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <vector>

namespace ordergate {

// Two cache lines, since x86 prefetches them in pairs.
inline constexpr std::size_t kNoFalseSharing = 128;

template <class T>
class SpscRing {
 public:
  explicit SpscRing(std::size_t capacity, std::pmr::memory_resource* memory = std::pmr::get_default_resource())
      : slots_(capacity, memory), mask_(capacity - 1) {
    assert(std::has_single_bit(capacity));
  }

  std::size_t capacity() const noexcept { return mask_ + 1; }
  // Any thread. The items that are published and not released.
  std::size_t depth() const noexcept {
    const std::uint64_t released = released_.load(std::memory_order_acquire);  // first, so that it can't be ahead
    return published_.load(std::memory_order_relaxed) - released;
  }

  // Producer. Whether `count` more items fit. It looks at the consumer's line only when its last look says no.
  bool has_room(std::size_t count = 1) noexcept {
    return written_ + count - seen_read_ <= capacity() || size() + count <= capacity();
  }
  // Producer. The items that the consumer has not released, by a fresh look.
  std::size_t size() noexcept {
    seen_read_ = released_.load(std::memory_order_acquire);  // pairs with release(): those slots are ours again
    return written_ - seen_read_;
  }
  // Producer. Whether the consumer has released the first `count` items of all. It too looks only when it must.
  bool has_released(std::uint64_t count) noexcept { return seen_read_ >= count || written_ - size() >= count; }
  // Producer. The next slot, to fill before publish(). There must be room.
  T& claim() noexcept {
    assert(written_ - seen_read_ < capacity());
    return slots_[written_++ & mask_];
  }
  // Producer. Shows the claimed slots to the consumer; false if there were none.
  bool publish() noexcept { return publish_to(written_); }
  // Producer. The same for only the first `count` items of all.
  bool publish_to(std::uint64_t count) noexcept {
    assert(shown_ <= count && count <= written_);
    if (shown_ == count) return false;
    published_.store(shown_ = count, std::memory_order_release);
    return true;
  }
  std::uint64_t written() const noexcept { return written_; }

  // Consumer. The oldest item, or null.
  T* front() noexcept {
    if (read_ == seen_written_) seen_written_ = published_.load(std::memory_order_acquire);  // pairs with publish()
    return read_ == seen_written_ ? nullptr : &slots_[read_ & mask_];
  }
  void pop() noexcept { ++read_; }
  // Consumer. Gives the popped slots back to the producer.
  void release() noexcept { released_.store(read_, std::memory_order_release); }
  std::uint64_t read() const noexcept { return read_; }

 private:
  std::pmr::vector<T> slots_;
  std::size_t mask_;

  // Counts only grow. Each has a line of its own, apart from the private copies that spare their owners a look at it.
  alignas(kNoFalseSharing) std::atomic<std::uint64_t> published_{0};
  alignas(kNoFalseSharing) std::atomic<std::uint64_t> released_{0};
  alignas(kNoFalseSharing) std::uint64_t written_ = 0;
  std::uint64_t shown_ = 0;
  std::uint64_t seen_read_ = 0;
  alignas(kNoFalseSharing) std::uint64_t read_ = 0;
  std::uint64_t seen_written_ = 0;
};

}  // namespace ordergate
