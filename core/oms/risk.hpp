// Positions, open exposure, and the pre-trade checks against them: constant time, integers only.
// Owned by the core thread.
#pragma once

#include <memory>

#include "core/base/keyed_pool.hpp"
#include "core/base/time.hpp"
#include "core/oms/limits.hpp"
#include "core/oms/order.hpp"

namespace ordergate::oms {

// Wide enough that no sum of order values can overflow it.
using Value = __int128_t;

// One account's stake in one instrument, with the limits on it resolved so that a check looks nowhere else.
struct alignas(64) Holding {
  std::int64_t position = 0;  // lots; negative is short
  std::int64_t open_buy = 0;  // from the moment that an order is taken until it is known to be gone
  std::int64_t open_sell = 0;
  std::int64_t max_order_value = 0;
  std::int64_t max_position = 0;
  Price collar_width;
  AccountIndex account{};
  std::uint32_t next_in_pool = 0;
  std::uint32_t limits_version = 0;
  InstrumentIndex instrument{};
  Qty max_order_qty;
};
static_assert(sizeof(Holding) == 64, "a check reads one cache line of it");

struct AccountUse {
  Value open_value = 0;
  std::int64_t open_orders = 0;
  std::int64_t max_open_value = 0;
  std::int64_t max_open_orders = 0;
};

class Risk {
 public:
  static constexpr std::size_t kMaxHoldings = 500'000;

  Risk(const Directory& directory, std::shared_ptr<const LimitTable> limits,
       std::pmr::memory_resource* memory = std::pmr::get_default_resource());

  // Leaves the old table in the argument, so that the caller's thread frees it.
  void swap_limits(std::shared_ptr<const LimitTable>& limits) noexcept;

  // Made on first use; null if there is no room.
  Holding* holding(AccountIndex account, InstrumentIndex instrument) noexcept;
  const KeyedPool<Holding>& holdings() const noexcept { return holdings_; }
  const Holding& holding_of(const Order& order) const noexcept { return holdings_.slots()[order.holding]; }
  const AccountUse& use_of(AccountIndex account) const noexcept { return accounts_[raw(account)]; }

  // Counts a message; a cancel is not brought here.
  Reject check_rate(UserIndex user, Stamp now) noexcept;
  void fetch_rate(UserIndex user) const noexcept { __builtin_prefetch(&rates_[raw(user)]); }
  // Prices must fit the exchange's field.
  Reject check_new(Holding& holding, const OrderTerms& terms) noexcept;
  Reject check_reprice(const Order& order, PriceType type, Price price) noexcept;

  // Price times multiplier, rounded up. An order without a price counts at the price limit further from zero.
  std::int64_t lot_value(InstrumentIndex instrument, PriceType type, Price price) const noexcept;

  // An order counts by its open lots and lot value: take it out before changing either, and put it back after.
  void put(const Order& order) noexcept { count(order, 1); }
  void take(const Order& order) noexcept { count(order, -1); }
  void add_fill(const Order& order, Qty lots) noexcept;

 private:
  struct RateWindow {
    Stamp ends;
    std::int64_t count = 0;
    std::int64_t limit = 0;
  };

  void count(const Order& order, std::int64_t sign) noexcept;
  void resolve_limits(Holding& holding) const noexcept;
  Reject check_price(const Holding& holding, PriceType type, Price price) const noexcept;
  Reject check_values(const Holding& holding, Value order_value, Value added_value) const noexcept;

  const Directory& directory_;
  std::shared_ptr<const LimitTable> limits_;
  std::uint32_t limits_version_ = 0;
  KeyedPool<Holding> holdings_;
  std::vector<AccountUse> accounts_;
  std::vector<RateWindow> rates_;
};

}  // namespace ordergate::oms
