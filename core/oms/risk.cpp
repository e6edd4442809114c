#include "core/oms/risk.hpp"

namespace ordergate::oms {

std::int64_t Risk::collar_width(const InstrumentRules& rules, const LimitSet& limits, bool above) noexcept {
  const std::int64_t percent = limits.value(Limit::Collar);
  if (percent == kUnlimited) return kUnlimited;
  const std::int64_t width = saturated(Value{std::abs(rules.reference.millionths)} * percent / (100 * Price::kOne));
  const std::int64_t ticks = limits.value(Limit::CollarTicks);
  if (ticks == 0) return width;
  return std::max(
      width, above ? rules.ticks.width_above(rules.reference, ticks) : rules.ticks.width_below(rules.reference, ticks));
}

std::int64_t Risk::rate_limit(UserIndex user) const noexcept {
  const RateWindow& window = rates_[raw(user)];
  if (window.limits_version != version()) [[unlikely]] {
    window.limit = overrides_.in_force(exposure_.limits(), {.user = user}).value(Limit::MessageRate);
    window.limits_version = version();
  }
  return window.limit;
}

Reject Risk::check_rate(UserIndex user, Stamp now) noexcept {
  RateWindow& window = rates_[raw(user)];
  if (now >= window.ends) {
    window.ends = now + std::chrono::seconds(1);
    window.count = 0;
  }
  return ++window.count > rate_limit(user) ? over(RejectCode::MaxMessageRate, window.limit, window.count) : Reject{};
}

[[gnu::noinline]] void Risk::cache_limits(const Holding& holding) const noexcept {
  const InstrumentRules& rules = rules_of(holding);
  const LimitSet set = limits_of(holding);
  holding.max_order_qty = std::min(Qty{saturated<std::uint16_t>(set.value(Limit::OrderQty))}, rules.largest_order);
  holding.max_order_value = set.value(Limit::OrderValue);
  holding.max_position = saturated<std::uint32_t>(set.value(Limit::Position));
  static_assert(kMaxGroupPosition < Holding::kNoLimit);
  holding.max_group_position = saturated<std::uint32_t>(set.value(Limit::GroupPosition));
  holding.collar_width =
      Price::from_millionths(std::min(collar_width(rules, set, true), collar_width(rules, set, false)));
  holding.limits_version = version();

  // No instrument sets these three, so they are the same for all of the account's holdings.
  const AccountUse& use = exposure_.use_of(holding.account);
  use.max_open_orders = saturated<std::int32_t>(set.value(Limit::OpenOrders));
  use.max_open_value = set.value(Limit::OpenValue);
  use.max_margin = set.value(Limit::Margin);
}

inline Reject Risk::check_price(const Holding& holding, PriceType type, Price price) const noexcept {
  const InstrumentRules& rules = rules_of(holding);
  if (rules.restricted) return {RejectCode::Restricted};
  if (type != PriceType::Limit) return {};
  const std::int64_t asked = price.millionths;
  if (const std::int64_t tick = rules.ticks.tick_at(price).millionths; asked % tick != 0) {
    return {RejectCode::OffTick, tick, asked};
  }
  if (price < rules.limit_down) return {RejectCode::PriceLimit, rules.limit_down.millionths, asked};
  if (price > rules.limit_up) return {RejectCode::PriceLimit, rules.limit_up.millionths, asked};
  const bool is_near = std::abs(asked - rules.reference.millionths) <= holding.collar_width.millionths;
  return is_near ? Reject{} : check_collar(holding, price);
}

[[gnu::noinline]] Reject Risk::check_collar(const Holding& holding, Price price) const noexcept {
  const InstrumentRules& rules = rules_of(holding);
  const std::int64_t away = price.millionths - rules.reference.millionths;
  const std::int64_t width = collar_width(rules, limits_of(holding), away > 0);
  if (std::abs(away) <= width) return {};
  return {RejectCode::PriceCollar, rules.reference.millionths + (away > 0 ? width : -width), price.millionths};
}

// The exchange's own largest order, which no override can raise.
Reject Risk::check_size(const Holding& holding, PriceType type, Qty lots) const noexcept {
  const InstrumentRules& rules = rules_of(holding);
  const Qty most =
      type == PriceType::Market ? std::min(rules.largest_order, rules.largest_market_order) : rules.largest_order;
  return lots > most ? over(RejectCode::LargestOrder, most.lots, lots.lots) : Reject{};
}

inline Reject Risk::check_values(const Holding& holding, Value order_value, Value added_value) const noexcept {
  if (order_value > holding.max_order_value) {
    return over(RejectCode::MaxOrderValue, holding.max_order_value, order_value);
  }
  const AccountUse& use = exposure_.use_of(holding.account);
  const Value open_value = use.open_value + added_value;
  return added_value > 0 && open_value > use.max_open_value
             ? over(RejectCode::MaxOpenValue, use.max_open_value, open_value)
             : Reject{};
}

// The limits on positions. The worst case is that every open order on this side fills, and none on the other.
inline Reject Risk::check_opening(const Holding& holding, Side side, std::int64_t lots) const noexcept {
  const std::int64_t worst = holding.reach(side) + lots;
  if (worst <= 0) return {};
  if (worst > holding.max_position) {
    const std::int64_t most = limits_of(holding).value(Limit::Position);
    if (worst > most) return over(RejectCode::MaxPosition, most, worst);
  }

  // An order that would pass even if all its lots counted in full needs no closer look.
  const InstrumentRules& rules = rules_of(holding);
  if (holding.max_group_position != Holding::kNoLimit &&
      exposure_.group_ceiling_of(holding.account) + lots * rules.weight > holding.max_group_position * Price::kOne) {
    if (const Reject reject = check_group(holding, side, std::min(worst, lots))) return reject;
  }

  const std::int64_t most = exposure_.use_of(holding.account).max_margin;
  if (most == kUnlimited) return {};
  if (!rules.has_margin) return {RejectCode::NoMargin};
  const std::int64_t each = std::array{rules.margin.if_short, rules.margin.if_long}[side == Side::Buy ? 1 : 0];
  const Value margin = exposure_.margin_of(holding.account);
  if (margin + Value{lots} * each <= most) return {};
  const Value added = Value{worst} * each - holding.worst_case().margin(rules.margin);
  return margin + added > most && added > 0 ? over(RejectCode::MaxMargin, most, margin + added) : Reject{};
}

[[gnu::noinline]] Reject Risk::check_group(const Holding& holding, Side side, std::int64_t opened_lots) const noexcept {
  const InstrumentRules& rules = rules_of(holding);
  const GroupUse* group = exposure_.group_of(holding.account, rules.group);
  const Value total =
      (group != nullptr ? group->sides[GroupUse::side_of(side, rules)] : 0) + Value{opened_lots} * rules.weight;
  const std::int64_t most = holding.max_group_position * Price::kOne;
  return total > most ? over(RejectCode::MaxGroupPosition, most, total) : Reject{};
}

Reject Risk::check_new(AccountIndex account, InstrumentIndex instrument, const OrderTerms& terms) const noexcept {
  if (const Holding* holding = exposure_.find(account, instrument)) return check_new(*holding, terms);
  // The pair gets its holding only when an order is taken, so that rejected ones use up no room.
  const KeyedPool<Holding>& holdings = exposure_.holdings();
  if (holdings.full()) return {RejectCode::PositionCapacity, static_cast<std::int64_t>(holdings.capacity())};
  return check_new({.account = account, .instrument = instrument}, terms);
}

Reject Risk::check_new(const Holding& holding, const OrderTerms& terms) const noexcept {
  if (holding.limits_version != version()) cache_limits(holding);
  if (const Reject reject = check_price(holding, terms.price_type, terms.price)) return reject;

  const std::int64_t lots = terms.qty.lots;
  if (terms.qty > holding.max_order_qty || terms.price_type == PriceType::Market) {
    if (const Reject reject = check_size(holding, terms.price_type, terms.qty)) return reject;
    if (terms.qty > holding.max_order_qty) return over(RejectCode::MaxOrderQty, holding.max_order_qty.lots, lots);
  }
  const Value value = Value{exposure_.lot_value(holding.instrument, terms.price_type, terms.price)} * lots;
  if (const Reject reject = check_values(holding, value, value)) return reject;
  if (const Reject reject = check_opening(holding, terms.side, lots)) return reject;
  return check_open_orders(holding.account);
}

Reject Risk::check_reprice(const Order& order, PriceType type, Price price) const noexcept {
  if (order.is_combination()) return check_combination_reprice(order, type, price);
  const Holding& holding = exposure_.holding_of(order);
  if (holding.limits_version != version()) cache_limits(holding);
  if (const Reject reject = check_price(holding, type, price)) return reject;
  if (type == PriceType::Market) {
    if (const Reject reject = check_size(holding, type, order.open)) return reject;
  }
  const Value each = exposure_.lot_value(order.instrument, type, price);
  return check_values(holding, each * order.open.lots, (each - order.lot_value) * order.open.lots);
}

Reject Risk::check_closes(AccountIndex account, InstrumentIndex instrument, Side side, Qty more_lots) const noexcept {
  const Holding* holding = exposure_.find(account, instrument);
  const std::int64_t opened = (holding != nullptr ? holding->reach(side) : 0) + more_lots.lots;
  return opened > 0 ? Reject{RejectCode::CloseOnly, 0, opened} : Reject{};
}

}  // namespace ordergate::oms
