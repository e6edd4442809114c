// What an order trades: one instrument, or a combination of two. A combination is no more than its legs, so there is
// no list of them, and using a new one takes no room.
#pragma once

#include "core/base/combination.hpp"
#include "core/oms/directory.hpp"

namespace ordergate::oms {

struct Legs {
  static constexpr int kKeyBits = 35;

  InstrumentIndex first = kAnyInstrument;
  InstrumentIndex second = kAnyInstrument;  // only of a combination
  CombinationKind kind = CombinationKind::None;

  bool is_combination() const noexcept { return kind != CombinationKind::None; }
  bool has(InstrumentIndex instrument) const noexcept { return first == instrument || second == instrument; }
  template <class Holds>
  bool any(Holds holds) const noexcept {
    return holds(first) || (is_combination() && holds(second));
  }
  // No two have the same.
  std::uint64_t key() const noexcept {
    return std::uint64_t{raw(kind)} << 32U | std::uint64_t{raw(second)} << 16U | raw(first);
  }
  bool operator==(const Legs&) const = default;
};

// These also find what is no longer listed.
std::optional<Legs> find_combination(std::string_view symbol, const Directory& directory) noexcept;
inline std::optional<Legs> find_single(std::string_view symbol, const Directory& directory) noexcept {
  const auto instrument = directory.find_instrument(symbol);
  return instrument ? std::optional(Legs{*instrument}) : std::nullopt;
}
// An instrument may be named like a combination. The name is then its own for as long as it is listed.
std::optional<Legs> find_legs(std::string_view symbol, const Directory& directory) noexcept;

inline Symbol symbol_of(const Legs& legs, const Directory& directory) noexcept {
  if (!legs.is_combination()) return directory[legs.first].symbol;
  return spelling_of(legs.kind, directory[legs.first].symbol.view(), directory[legs.second].symbol.view());
}

}  // namespace ordergate::oms
