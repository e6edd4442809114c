// The pre-trade checks: the limits in force, held against an account's exposure. They take constant time, use integers
// only, and reserve nothing. Owned by the core thread.
#pragma once

#include "core/base/time.hpp"
#include "core/oms/exposure.hpp"
#include "core/oms/overrides.hpp"

namespace ordergate::oms {

class Risk {
 public:
  // It follows the changes of both. `users` is the most that there will be.
  Risk(const Exposure& exposure, const Overrides& overrides, std::size_t users)
      : exposure_(exposure), overrides_(overrides), rates_(users) {}

  // Counts a message of the user's. The cancel of an open order is not brought here.
  Reject check_rate(UserIndex user, Stamp now) noexcept;
  std::int64_t rate_limit(UserIndex user) const noexcept;
  void fetch_rate(UserIndex user) const noexcept { __builtin_prefetch(&rates_[raw(user)]); }
  // Prices must fit the exchange's field.
  Reject check_new(AccountIndex account, InstrumentIndex instrument, const OrderTerms& terms) const noexcept;
  Reject check_new(AccountIndex account, const Legs& legs, const OrderTerms& terms) const noexcept {
    return legs.is_combination() ? check_combination(account, legs, terms) : check_new(account, legs.first, terms);
  }
  Reject check_reprice(const Order& order, PriceType type, Price price) const noexcept;
  // For an account that may only close. `more_lots` are those of a new order.
  Reject check_closes(AccountIndex account, InstrumentIndex instrument, Side side, Qty more_lots) const noexcept;
  Reject check_closes(AccountIndex account, const Legs& legs, Side side, Qty more_lots) const noexcept;

 private:
  struct RateWindow {
    Stamp ends;
    std::int64_t count = 0;
    mutable std::int64_t limit = 0;
    mutable std::uint32_t limits_version = 0;
  };

  // A combination's legs, with their limits cached. They are copies, because a leg may have no holding yet.
  using LegHoldings = std::array<Holding, 2>;

  template <class Narrow = std::int64_t>
  static constexpr Narrow saturated(Value value) noexcept {
    return static_cast<Narrow>(std::min<Value>(value, std::numeric_limits<Narrow>::max()));
  }
  static constexpr Reject over(RejectCode code, std::int64_t limit, Value actual) noexcept {
    return {code, limit, saturated(actual)};
  }
  // How far a price may lie from the reference on one side, in millionths.
  static std::int64_t collar_width(const InstrumentRules& rules, const LimitSet& limits, bool above) noexcept;

  std::uint32_t version() const noexcept { return exposure_.limits_version() + overrides_.version(); }
  const InstrumentRules& rules_of(const Holding& holding) const noexcept {
    return exposure_.limits().instruments[raw(holding.instrument)];
  }
  LimitSet limits_of(const Holding& holding) const noexcept {
    return overrides_.in_force(exposure_.limits(), {holding.account, holding.instrument});
  }
  void cache_limits(const Holding& holding) const noexcept;

  Reject check_new(const Holding& holding, const OrderTerms& terms) const noexcept;
  Reject check_price(const Holding& holding, PriceType type, Price price) const noexcept;
  Reject check_collar(const Holding& holding, Price price) const noexcept;
  Reject check_size(const Holding& holding, PriceType type, Qty lots) const noexcept;
  Reject check_values(const Holding& holding, Value order_value, Value added_value) const noexcept;
  Reject check_opening(const Holding& holding, Side side, std::int64_t lots) const noexcept;
  Reject check_group(const Holding& holding, Side side, std::int64_t opened_lots) const noexcept;
  Reject check_open_orders(AccountIndex account) const noexcept {
    const AccountUse& use = exposure_.use_of(account);
    return use.open_orders >= use.max_open_orders
               ? over(RejectCode::MaxOpenOrders, use.max_open_orders, use.open_orders + 1)
               : Reject{};
  }

  // These are in combination_risk.cpp.
  Reject check_combination(AccountIndex account, const Legs& legs, const OrderTerms& terms) const noexcept;
  Reject check_combination_reprice(const Order& order, PriceType type, Price price) const noexcept;
  LegHoldings holdings_of(AccountIndex account, const Legs& legs) const noexcept;
  Reject check_price(const LegHoldings& holdings, CombinationKind kind, PriceType type, Price price) const noexcept;
  Reject check_values(const LegHoldings& holdings, const std::array<std::int64_t, 2>& lot_values, Qty lots,
                      std::int64_t counted_already) const noexcept;
  Reject check_opening(const LegHoldings& holdings, const std::array<Side, 2>& sides, Qty lots) const noexcept;

  const Exposure& exposure_;
  const Overrides& overrides_;
  std::vector<RateWindow> rates_;
};

}  // namespace ordergate::oms
