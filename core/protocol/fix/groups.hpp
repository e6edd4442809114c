// Follows a message's repeating groups, field by field, and finds a wrong count or a field out of its place.
#pragma once

#include "core/protocol/fix/field_rules.hpp"
#include "core/protocol/fix/message.hpp"

namespace ordergate::fix {

class OpenGroups {
 public:
  bool empty() const noexcept { return depth_ == 0; }
  // The tag that counts the outermost one's entries, or 0.
  unsigned outermost() const noexcept { return empty() ? 0 : groups_[0].tag; }

  // A field ends the groups that it is no part of. The fault is that of one of those, or else the field's own.
  Fault take(unsigned tag, const FieldRule& rule) noexcept {
    while (!empty() && groups_[depth_ - 1].tag != rule.group) {
      if (const Fault fault = end_one()) return fault;
    }
    if (empty()) return rule.group == 0 || rule.may_stand_alone ? Fault{} : Fault{Why::GroupOutOfOrder, Tag{tag}};
    Group& group = groups_[depth_ - 1];
    const std::uint64_t bit = std::uint64_t{1} << rule.place_in_entry;
    if (rule.place_in_entry == 0) {
      ++group.entries;
      group.fields = 0;
    } else if (group.entries == 0 || (group.fields & bit) != 0) {
      return {Why::GroupOutOfOrder, Tag{tag}};
    }
    group.fields |= bit;
    return {};
  }

  // After take() has found no fault in the field that counts its entries.
  void begin(unsigned tag, std::uint32_t count) noexcept {
    assert(depth_ < groups_.size());
    groups_[depth_++] = {.tag = tag, .count = count, .entries = 0, .fields = 0};
  }

  Fault end_all() noexcept {
    while (!empty()) {
      if (const Fault fault = end_one()) return fault;
    }
    return {};
  }

 private:
  struct Group {
    unsigned tag;
    std::uint32_t count;
    std::uint32_t entries;
    std::uint64_t fields;  // a bit for each that the latest entry has
  };

  Fault end_one() noexcept {
    const Group& group = groups_[--depth_];
    return group.entries == group.count ? Fault{} : Fault{Why::GroupCount, Tag{group.tag}};
  }

  std::array<Group, 3> groups_{};  // allocations hold parties, which hold their sub-IDs
  std::size_t depth_ = 0;
};

}  // namespace ordergate::fix
