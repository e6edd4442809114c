// A set of the numbers below a fixed capacity, which can be walked in rising order while it changes. A step of the walk
// takes a few reads however many absent numbers it passes, because each level marks the non-empty words of the one
// below.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cstdint>
#include <vector>

namespace ordergate {

class IndexSet {
 public:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  explicit IndexSet(std::size_t capacity) {
    for (auto& words : levels_) words.resize(capacity = capacity / kWordBits + 1);
  }

  void insert(std::uint32_t index) noexcept {
    assert(index / kWordBits < levels_[0].size());
    for (auto& words : levels_) {
      const std::uint64_t before = words[index / kWordBits];
      words[index / kWordBits] = before | bit_of(index);
      if (before != 0) return;
      index /= kWordBits;
    }
  }

  void erase(std::uint32_t index) noexcept {
    for (auto& words : levels_) {
      std::uint64_t& word = words[index / kWordBits];
      word &= ~bit_of(index);
      if (word != 0) return;
      index /= kWordBits;
    }
  }

  void clear() noexcept {
    for (auto& words : levels_) std::ranges::fill(words, 0);
  }

  // The lowest member that is not below `index`, or kNone.
  std::uint32_t first_from(std::uint32_t index) const noexcept {
    std::size_t level = 0;
    for (;;) {
      const std::uint32_t word = index / kWordBits;
      if (word >= levels_[level].size()) return kNone;
      if (const std::uint64_t rest = levels_[level][word] >> index % kWordBits; rest != 0) {
        index += lowest_bit(rest);
        break;
      }
      const bool at_top = level + 1 == levels_.size();
      index = at_top ? (word + 1) * kWordBits : word + 1;
      if (!at_top) ++level;
    }
    while (level-- != 0) index = index * kWordBits + lowest_bit(levels_[level][index]);
    return index;
  }

  // `visit` may erase the member that it is given.
  template <class Visit>
  void for_each(Visit visit) const {
    for (std::uint32_t index = first_from(0); index != kNone; index = first_from(index + 1)) visit(index);
  }

 private:
  static constexpr std::uint32_t kWordBits = 64;

  static std::uint64_t bit_of(std::uint32_t index) noexcept { return std::uint64_t{1} << index % kWordBits; }
  static std::uint32_t lowest_bit(std::uint64_t word) noexcept {
    return static_cast<std::uint32_t>(std::countr_zero(word));
  }

  std::array<std::vector<std::uint64_t>, 3> levels_;
};

}  // namespace ordergate
