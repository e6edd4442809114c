// The pre-trade checks: the limits in force, held against an account's exposure. They take constant time, use integers
// only, and reserve nothing. Owned by the core thread.
#pragma once

#include <memory>

#include "core/base/time.hpp"
#include "core/oms/exposure.hpp"
#include "core/oms/limits.hpp"

namespace ordergate::oms {

class Risk {
 public:
  Risk(const Exposure& exposure, std::shared_ptr<const LimitTable> limits);

  // Leaves the old table in the argument, so that the caller's thread frees it.
  void swap_limits(std::shared_ptr<const LimitTable>& limits) noexcept;

  // Counts a message of the user's. The cancel of an open order is not brought here.
  Reject check_rate(UserIndex user, Stamp now) noexcept;
  std::int64_t rate_limit(UserIndex user) const noexcept { return rates_[raw(user)].limit; }
  void fetch_rate(UserIndex user) const noexcept { __builtin_prefetch(&rates_[raw(user)]); }
  // Prices must fit the exchange's field.
  Reject check_new(AccountIndex account, InstrumentIndex instrument, const OrderTerms& terms) const noexcept;
  Reject check_reprice(const Order& order, PriceType type, Price price) const noexcept;

 private:
  struct AccountLimits {
    std::int64_t max_open_value = 0;
    std::int64_t max_open_orders = 0;
  };

  struct RateWindow {
    Stamp ends;
    std::int64_t count = 0;
    std::int64_t limit = 0;
  };

  Reject check_new(const Holding& holding, const OrderTerms& terms) const noexcept;
  void cache_limits_in(const Holding& holding) const noexcept;
  Reject check_price(const Holding& holding, PriceType type, Price price) const noexcept;
  Reject check_values(const Holding& holding, Value order_value, Value added_value) const noexcept;

  const Exposure& exposure_;
  std::shared_ptr<const LimitTable> limits_;
  std::uint32_t limits_version_ = 0;
  std::vector<AccountLimits> accounts_;
  std::vector<RateWindow> rates_;
};

// Each instrument's, by index.
std::vector<PriceBand> bands_in(const LimitTable& limits);

}  // namespace ordergate::oms
