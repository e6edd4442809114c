// A received message, split into its fields in one pass. It keeps the fields that the gateway reads, and checks the
// rest against their rules.
#pragma once

#include <array>

#include "core/protocol/fix/dictionary.hpp"
#include "core/protocol/fix/notice.hpp"
#include "core/protocol/fix/terms.hpp"

namespace ordergate::fix {

// Why a message is refused as a whole.
struct Fault {
  Why why = Why::None;
  Tag tag{};

  constexpr explicit operator bool() const noexcept { return why != Why::None; }
};

class Message {
 public:
  // `frame` is a whole one, and must outlive this object.
  explicit Message(std::string_view frame) noexcept;

  // Empty if absent.
  std::string_view operator[](Tag tag) const noexcept {
    const std::uint8_t slot = dictionary::kSlots[dictionary::place_of(raw(tag))];
    assert(slot != 0);
    return {frame_.data() + places_[slot].at, places_[slot].size};
  }
  bool has(Tag tag) const noexcept { return !(*this)[tag].empty(); }
  bool says_yes(Tag tag) const noexcept { return (*this)[tag] == "Y"; }
  // None for a type of two letters that the gateway doesn't take.
  MsgType type() const noexcept { return type_; }
  // The first fault in its structure. The fields after it are kept too.
  Fault fault() const noexcept { return fault_; }
  // The first field that asks for something which the gateway doesn't do, or zero.
  Tag unsupported() const noexcept { return unsupported_; }
  // False if it has only the fields that most messages have, which spares its reader a look for the others.
  bool has_rare_fields() const noexcept { return has_rare_fields_; }
  // The fields of a group's entries, each with its delimiter.
  std::string_view parties() const noexcept { return {frame_.data() + parties_.at, parties_.size}; }
  std::string_view trading_sessions() const noexcept { return {frame_.data() + sessions_.at, sessions_.size}; }

 private:
  struct Place {
    std::uint16_t at = 0;
    std::uint16_t size = 0;
  };
  class Splitter;

  std::string_view frame_;
  std::array<Place, dictionary::kKept.size() + 1> places_{};
  Place parties_;
  Place sessions_;
  Tag unsupported_{};
  bool has_rare_fields_ = false;
  MsgType type_{};
  Fault fault_;
};

// Whether FIX 4.4 has such a MsgType, or leaves it to users.
bool is_defined_type(std::string_view type) noexcept;

}  // namespace ordergate::fix
