// A fixed number of items, allocated and touched once, and found by hash in constant time. Items never move.
// The hash is used as it is, so keys that count upwards walk through memory in order.
#pragma once

#include <bit>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <utility>
#include <vector>

namespace ordergate {

// Spreads keys that don't simply count.
constexpr std::uint32_t scatter(std::uint64_t key) noexcept {
  return static_cast<std::uint32_t>((key * 0x9E37'79B9'7F4A'7C15) >> 32U);
}

// T has `std::uint32_t next_in_pool`, which is the pool's to use.
template <class T>
class KeyedPool {
 public:
  explicit KeyedPool(std::size_t capacity, std::pmr::memory_resource* memory = std::pmr::get_default_resource())
      : items_(capacity, memory),
        buckets_(std::bit_ceil(capacity), kNone, memory),
        capacity_(capacity),
        mask_(buckets_.size() - 1) {}

  std::size_t capacity() const noexcept { return capacity_; }
  std::size_t size() const noexcept { return size_; }
  bool full() const noexcept { return size_ == capacity(); }

  // Every slot that has held an item; an erased one holds T{}. If nothing was erased, in the order of insertion.
  std::span<T> slots() noexcept { return {items_.data(), used_}; }
  std::span<const T> slots() const noexcept { return {items_.data(), used_}; }
  std::uint32_t index_of(const T& item) const noexcept { return static_cast<std::uint32_t>(&item - items_.data()); }

  // Null if full.
  T* insert(std::uint32_t hash, const T& item) noexcept {
    if (full()) return nullptr;
    const std::uint32_t index = free_ != kNone ? std::exchange(free_, items_[free_].next_in_pool) : used_++;
    items_[index] = item;
    items_[index].next_in_pool = std::exchange(bucket(hash), index);
    ++size_;
    return &items_[index];
  }

  template <class Matches>
  T* find(std::uint32_t hash, Matches matches) noexcept {
    for (std::uint32_t at = bucket(hash); at != kNone; at = items_[at].next_in_pool) {
      if (matches(items_[at])) return &items_[at];
    }
    return nullptr;
  }

  template <class Matches>
  const T* find(std::uint32_t hash, Matches matches) const noexcept {
    return const_cast<KeyedPool*>(this)->find(hash, matches);
  }

  void erase(std::uint32_t hash, T& item) noexcept {
    const std::uint32_t index = index_of(item);
    std::uint32_t* link = &bucket(hash);
    while (*link != index) link = &items_[*link].next_in_pool;
    *link = item.next_in_pool;
    item = T{};
    item.next_in_pool = std::exchange(free_, index);
    --size_;
  }

  void clear() noexcept {
    for (T& item : slots()) item = T{};
    for (std::uint32_t& first : buckets_) first = kNone;
    used_ = 0;
    free_ = kNone;
    size_ = 0;
  }

 private:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  std::uint32_t& bucket(std::uint32_t hash) noexcept { return buckets_[hash & mask_]; }

  std::pmr::vector<T> items_;
  std::pmr::vector<std::uint32_t> buckets_;
  std::size_t capacity_;
  std::size_t mask_;
  std::uint32_t used_ = 0;
  std::uint32_t free_ = kNone;
  std::size_t size_ = 0;
};

}  // namespace ordergate
