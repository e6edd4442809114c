// One account's stake in one instrument, and the most that it can come to.
#pragma once

#include "core/oms/limits.hpp"

namespace ordergate::oms {

// Wide enough that no sum of order values, margins or weighted lots can overflow it.
using Value = __int128_t;

// The lots that are held if every open order on one side fills and none on the other. Neither is negative.
struct WorstCase {
  std::int64_t long_lots = 0;
  std::int64_t short_lots = 0;

  // Only one of the two can come about.
  Value margin(const LotMargin& lot) const noexcept {
    return std::max(Value{long_lots} * lot.if_long, Value{short_lots} * lot.if_short);
  }
  bool operator==(const WorstCase&) const = default;
};

struct alignas(64) Holding {
  static constexpr std::uint32_t kNoLimit = UINT32_MAX;

  std::int64_t position = 0;  // lots; negative is short
  std::int64_t open_buy = 0;  // from the moment that an order is taken until it is known to be gone
  std::int64_t open_sell = 0;
  AccountIndex account{};
  std::uint32_t next_in_pool = 0;
  InstrumentIndex instrument{};

  // Risk's cache of the limits on this pair. It is no part of the state, and lies here so that a check reads one line.
  // An order within these passes. For one beyond them, Risk looks up the limit itself.
  mutable Qty max_order_qty;
  mutable std::uint32_t limits_version = 0;
  mutable std::int64_t max_order_value = 0;
  mutable std::uint32_t max_position = 0;
  mutable std::uint32_t max_group_position = 0;
  mutable Price collar_width;

  // How far the position goes that way if all open orders on that side fill. Up to zero, they can only close it.
  // Picked by index, since a branch on the side can't be predicted.
  std::int64_t reach(Side side) const noexcept {
    return std::array{open_sell - position, open_buy + position}[side == Side::Buy ? 1 : 0];
  }
  WorstCase worst_case() const noexcept {
    return {std::max<std::int64_t>(position + open_buy, 0), std::max<std::int64_t>(open_sell - position, 0)};
  }
  bool has_orders() const noexcept { return open_buy != 0 || open_sell != 0; }
  bool at_stake() const noexcept { return position != 0 || has_orders(); }
};
static_assert(sizeof(Holding) == 64);

}  // namespace ordergate::oms
