// The limits that risk admins have set by hand, and the order in which they and the configured ones win.
#pragma once

#include "core/base/keyed_pool.hpp"
#include "core/oms/limits.hpp"

namespace ordergate::oms {

// Where a limit is set: on everything, on a user, or on an account, an instrument or both.
struct LimitPlace {
  AccountIndex account = kAnyAccount;
  InstrumentIndex instrument = kAnyInstrument;
  UserIndex user = kNobody;

  auto operator<=>(const LimitPlace&) const = default;
};

class Overrides {
 public:
  struct Entry {
    LimitPlace place;
    LimitSet limits;   // empty in a free slot
    FixedText<32> by;  // who last set one of them
    std::uint32_t next_in_pool = 0;
  };

  explicit Overrides(std::size_t places) : entries_(places) {}

  bool has_room_for(const LimitPlace& place) const noexcept { return !entries_.full() || find(place) != nullptr; }
  // LimitSet::kUnset clears it. There must be room.
  void set(const LimitPlace& place, Limit limit, std::int64_t value, std::string_view by) noexcept;
  void clear() noexcept;

  const Entry* find(const LimitPlace& place) const noexcept;
  std::span<const Entry> slots() const noexcept { return entries_.slots(); }
  // Rises with every change.
  std::uint32_t version() const noexcept { return version_; }

  // The limits in force. The most particular place wins, and at each place the override wins. An account's override
  // also wins over what is configured for the account in one instrument.
  LimitSet in_force(const LimitTable& table, const LimitPlace& place) const noexcept;

 private:
  KeyedPool<Entry> entries_;
  std::uint32_t version_ = 0;
};

}  // namespace ordergate::oms
