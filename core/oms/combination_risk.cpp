// The pre-trade checks of a combination. Each leg is held against its own limits, and both together against those
// that they share.
#include "core/oms/risk.hpp"

namespace ordergate::oms {
namespace {

// The exchange takes no price further from zero.
constexpr Price kFarthestPrice = Price::from_scaled(214'748, 0);

struct PriceRange {
  Price low;
  Price high;
};

// The prices that two legs can make, each within its range.
PriceRange combined_range(CombinationKind kind, const PriceRange& first, const PriceRange& second) noexcept {
  return {combined_price(kind, {adds_legs(kind) ? first.low : first.high, second.low}),
          combined_price(kind, {adds_legs(kind) ? first.high : first.low, second.high})};
}

Reject check_within(const PriceRange& range, Price price, RejectCode code) noexcept {
  if (price < range.low) return {code, range.low.millionths, price.millionths};
  return price > range.high ? Reject{code, range.high.millionths, price.millionths} : Reject{};
}

}  // namespace

Risk::LegHoldings Risk::holdings_of(AccountIndex account, const Legs& legs) const noexcept {
  const auto copy_of = [&](InstrumentIndex leg) {
    const Holding blank{.account = account, .instrument = leg};
    const Holding* found = exposure_.find(account, leg);
    const Holding& holding = found != nullptr ? *found : blank;
    if (holding.limits_version != version()) cache_limits(holding);
    return holding;
  };
  return {copy_of(legs.first), copy_of(legs.second)};
}

Reject Risk::check_price(const LegHoldings& holdings, CombinationKind kind, PriceType type,
                         Price price) const noexcept {
  const InstrumentRules& first = rules_of(holdings[0]);
  const InstrumentRules& second = rules_of(holdings[1]);
  if (first.restricted || second.restricted) return {RejectCode::Restricted};
  if (type != PriceType::Limit) return {};
  if (const Price tick = std::min(first.ticks.finest(), second.ticks.finest());
      price.millionths % tick.millionths != 0) {
    return {RejectCode::OffTick, tick.millionths, price.millionths};
  }
  PriceRange limits = combined_range(kind, {first.limit_down, first.limit_up}, {second.limit_down, second.limit_up});
  limits = {std::max(limits.low, Price::from_millionths(-kFarthestPrice.millionths)),
            std::min(limits.high, kFarthestPrice)};
  if (const Reject reject = check_within(limits, price, RejectCode::PriceLimit)) return reject;

  const auto collar_of = [&](const Holding& leg) {
    const InstrumentRules& rules = rules_of(leg);
    const LimitSet set = limits_of(leg);
    const std::int64_t reference = rules.reference.millionths;
    const std::int64_t below = std::min(collar_width(rules, set, false), reference - rules.limit_down.millionths);
    const std::int64_t above = std::min(collar_width(rules, set, true), rules.limit_up.millionths - reference);
    return PriceRange{Price::from_millionths(reference - below), Price::from_millionths(reference + above)};
  };
  return check_within(combined_range(kind, collar_of(holdings[0]), collar_of(holdings[1])), price,
                      RejectCode::PriceCollar);
}

// `counted_already` is the value of a lot that the account's total holds for this order.
Reject Risk::check_values(const LegHoldings& holdings, const std::array<std::int64_t, 2>& lot_values, Qty lots,
                          std::int64_t counted_already) const noexcept {
  for (std::size_t leg = 0; leg < holdings.size(); ++leg) {
    const Value value = Value{lot_values[leg]} * lots.lots;
    const std::int64_t most = holdings[leg].max_order_value;
    if (value > most) return over(RejectCode::MaxOrderValue, most, value);
  }
  const AccountUse& use = exposure_.use_of(holdings[0].account);
  const Value added = Value{lot_values[0] + lot_values[1] - counted_already} * lots.lots;
  return added > 0 && use.open_value + added > use.max_open_value
             ? over(RejectCode::MaxOpenValue, use.max_open_value, use.open_value + added)
             : Reject{};
}

// One leg never offsets the other, just as two single orders don't.
Reject Risk::check_opening(const LegHoldings& holdings, const std::array<Side, 2>& sides, Qty lots) const noexcept {
  const AccountIndex account = holdings[0].account;
  const std::int64_t most_margin = exposure_.use_of(account).max_margin;
  std::array<Value, 2> weighted{};
  Value added_margin = 0;
  for (std::size_t leg = 0; leg < holdings.size(); ++leg) {
    const Holding& holding = holdings[leg];
    const InstrumentRules& rules = rules_of(holding);
    const std::int64_t worst = holding.reach(sides[leg]) + lots.lots;
    if (worst <= 0) continue;
    if (worst > holding.max_position) {
      const std::int64_t most = limits_of(holding).value(Limit::Position);
      if (worst > most) return over(RejectCode::MaxPosition, most, worst);
    }
    weighted[leg] = Value{std::min<std::int64_t>(worst, lots.lots)} * rules.weight;
    if (most_margin != kUnlimited && !rules.has_margin) return {RejectCode::NoMargin};
    const Value margin = Value{worst} * (sides[leg] == Side::Buy ? rules.margin.if_long : rules.margin.if_short);
    added_margin += std::max<Value>(margin - holding.worst_case().margin(rules.margin), 0);
  }

  const auto place_of = [&](std::size_t leg) {
    return std::pair(rules_of(holdings[leg]).group, GroupUse::side_of(sides[leg], rules_of(holdings[leg])));
  };
  for (std::size_t leg = 0; leg < holdings.size(); ++leg) {
    if (weighted[leg] == 0 || holdings[leg].max_group_position == Holding::kNoLimit) continue;
    const auto [index, side] = place_of(leg);
    const GroupUse* group = exposure_.group_of(account, index);
    const Value added = place_of(0) == place_of(1) ? weighted[0] + weighted[1] : weighted[leg];
    const Value total = (group != nullptr ? group->sides[side] : 0) + added;
    const std::int64_t most = holdings[leg].max_group_position * Price::kOne;
    if (total > most) return over(RejectCode::MaxGroupPosition, most, total);
  }

  if (most_margin == kUnlimited || added_margin == 0) return {};
  const Value margin = exposure_.margin_of(account) + added_margin;
  return margin > most_margin ? over(RejectCode::MaxMargin, most_margin, margin) : Reject{};
}

Reject Risk::check_combination(AccountIndex account, const Legs& legs, const OrderTerms& terms) const noexcept {
  if (!exposure_.has_room_for(account, legs)) {
    return {RejectCode::PositionCapacity, static_cast<std::int64_t>(exposure_.holdings().capacity())};
  }
  const LegHoldings holdings = holdings_of(account, legs);
  if (const Reject reject = check_price(holdings, legs.kind, terms.price_type, terms.price)) return reject;
  for (const Holding& leg : holdings) {
    if (const Reject reject = check_size(leg, terms.price_type, terms.qty)) return reject;
    if (terms.qty > leg.max_order_qty) return over(RejectCode::MaxOrderQty, leg.max_order_qty.lots, terms.qty.lots);
  }
  const auto values = exposure_.leg_values(legs, terms.price_type, terms.price);
  if (const Reject reject = check_values(holdings, values, terms.qty, 0)) return reject;
  if (const Reject reject = check_opening(holdings, leg_sides(legs.kind, terms.side), terms.qty)) return reject;
  return check_open_orders(account);
}

Reject Risk::check_combination_reprice(const Order& order, PriceType type, Price price) const noexcept {
  const LegHoldings holdings = holdings_of(exposure_.holding_of(order).account, order.legs());
  if (const Reject reject = check_price(holdings, order.combination, type, price)) return reject;
  if (type == PriceType::Market) {
    for (const Holding& leg : holdings) {
      if (const Reject reject = check_size(leg, type, order.open)) return reject;
    }
  }
  return check_values(holdings, exposure_.leg_values(order.legs(), type, price), order.open, order.lot_value);
}

Reject Risk::check_closes(AccountIndex account, const Legs& legs, Side side, Qty more_lots) const noexcept {
  if (!legs.is_combination()) return check_closes(account, legs.first, side, more_lots);
  const std::array sides = leg_sides(legs.kind, side);
  const Reject of_first = check_closes(account, legs.first, sides[0], more_lots);
  return of_first ? of_first : check_closes(account, legs.second, sides[1], more_lots);
}

}  // namespace ordergate::oms
