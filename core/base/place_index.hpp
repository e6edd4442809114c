// Finds an item's place in a list by its hash. It is one block of memory, so it is quick to copy and to free.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace ordergate {

class PlaceIndex {
 public:
  template <class Matches>
  std::optional<std::uint32_t> find(std::uint32_t hash, Matches matches) const noexcept {
    for (std::size_t at = hash;; ++at) {
      const Slot& slot = slots_[at & (slots_.size() - 1)];
      if (slot.place == kNone) return std::nullopt;
      if (slot.hash == hash && matches(slot.place)) return slot.place;
    }
  }

  // For the next item of the list. It may allocate.
  void add(std::uint32_t hash) {
    if (2 * std::size_t{size_} >= slots_.size()) {
      for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
        if (slot.place != kNone) put(slot);
      }
    }
    put({hash, size_++});
  }

 private:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t place = kNone;
  };

  void put(const Slot& slot) noexcept {
    std::size_t at = slot.hash;
    while (slots_[at & (slots_.size() - 1)].place != kNone) ++at;
    slots_[at & (slots_.size() - 1)] = slot;
  }

  std::vector<Slot> slots_ = std::vector<Slot>(16);
  std::uint32_t size_ = 0;
};

}  // namespace ordergate
