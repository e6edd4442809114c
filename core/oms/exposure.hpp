// What each account has at stake: its positions, and the lots and value of its open orders. The Book keeps these totals
// in step with the orders, and the risk checks read them. Owned by the core thread.
#pragma once

#include "core/base/keyed_pool.hpp"
#include "core/oms/order.hpp"

namespace ordergate::oms {

// Wide enough that no sum of order values can overflow it.
using Value = __int128_t;

// One account's stake in one instrument.
struct alignas(64) Holding {
  std::int64_t position = 0;  // lots; negative is short
  std::int64_t open_buy = 0;  // from the moment that an order is taken until it is known to be gone
  std::int64_t open_sell = 0;
  AccountIndex account{};
  std::uint32_t next_in_pool = 0;
  InstrumentIndex instrument{};

  // Risk's cache of the limits on this pair. It is no part of the state, and lies here so that a check reads one line.
  mutable Qty max_order_qty;
  mutable std::uint32_t limits_version = 0;
  mutable std::int64_t max_order_value = 0;
  mutable std::int64_t max_position = 0;
  mutable Price collar_width;
};
static_assert(sizeof(Holding) == 64);

// The totals of one account's open orders.
struct AccountUse {
  Value open_value = 0;
  std::int64_t open_orders = 0;
};

// An instrument's daily price limits.
struct PriceBand {
  Price down;
  Price up;

  bool operator==(const PriceBand&) const = default;
};

class Exposure {
 public:
  // There is a band for each instrument.
  Exposure(const Directory& directory, std::vector<PriceBand> bands, std::size_t holding_capacity,
           std::pmr::memory_resource* memory = std::pmr::get_default_resource());

  // Null if the account has had neither an order nor a position in the instrument.
  const Holding* find(AccountIndex account, InstrumentIndex instrument) const noexcept {
    __builtin_prefetch(&use_of(account));  // the checks want it next, and its cache miss can overlap this one
    return holdings_.find(hash_of(account, instrument), [&](const Holding& each) {
      return each.account == account && each.instrument == instrument;
    });
  }
  // Makes the holding if there is none. Null if there is no room.
  Holding* find_or_add(AccountIndex account, InstrumentIndex instrument) noexcept;
  const KeyedPool<Holding>& holdings() const noexcept { return holdings_; }
  const Holding& holding_of(const Order& order) const noexcept { return holdings_.slots()[order.holding]; }
  const AccountUse& use_of(AccountIndex account) const noexcept { return accounts_[raw(account)]; }

  const PriceBand& band_of(InstrumentIndex instrument) const noexcept { return bands_[raw(instrument)]; }
  void set_band(InstrumentIndex instrument, const PriceBand& band) noexcept { bands_[raw(instrument)] = band; }
  // Price times multiplier, rounded up. An order without a price counts at the price limit further from zero.
  std::int64_t lot_value(InstrumentIndex instrument, PriceType type, Price price) const noexcept;

  // An order counts by its open lots and its lot value. Remove it before changing either, and add it again after.
  void add(const Order& order) noexcept { count(order, 1); }
  void remove(const Order& order) noexcept { count(order, -1); }
  void add_fill(const Order& order, Qty lots) noexcept;
  void clear() noexcept;

 private:
  std::uint32_t hash_of(AccountIndex account, InstrumentIndex instrument) const noexcept {
    return static_cast<std::uint32_t>(raw(instrument) * accounts_.size() + raw(account));
  }
  void count(const Order& order, std::int64_t sign) noexcept;

  const Directory& directory_;
  std::vector<PriceBand> bands_;
  KeyedPool<Holding> holdings_;
  std::vector<AccountUse> accounts_;
};

}  // namespace ordergate::oms
