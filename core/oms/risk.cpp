#include "core/oms/risk.hpp"

namespace ordergate::oms {
namespace {

constexpr std::int64_t saturated(Value value) noexcept {
  return static_cast<std::int64_t>(std::min<Value>(value, kUnlimited));
}

constexpr Reject over(RejectCode code, std::int64_t limit, Value actual) noexcept {
  return {code, limit, saturated(actual)};
}

}  // namespace

Risk::Risk(const Directory& directory, std::shared_ptr<const LimitTable> limits, std::pmr::memory_resource* memory)
    : directory_(directory),
      holdings_(std::min(directory.accounts().size() * directory.instruments().size(), kMaxHoldings), memory),
      accounts_(directory.accounts().size()),
      rates_(directory.users().size()) {
  swap_limits(limits);
}

void Risk::swap_limits(std::shared_ptr<const LimitTable>& limits) noexcept {
  limits_.swap(limits);
  ++limits_version_;  // holdings catch up at their next check
  for (std::size_t i = 0; i < accounts_.size(); ++i) {
    const LimitSet set = limits_->defaults.overridden_by(limits_->accounts[i].limits);
    accounts_[i].max_open_value = set.value(Limit::OpenValue);
    accounts_[i].max_open_orders = set.value(Limit::OpenOrders);
  }
  for (std::size_t i = 0; i < rates_.size(); ++i) {
    rates_[i].limit = limits_->defaults.overridden_by(limits_->users[i]).value(Limit::MessageRate);
  }
}

Holding* Risk::holding(AccountIndex account, InstrumentIndex instrument) noexcept {
  __builtin_prefetch(&use_of(account));  // the checks want it next, and its cache miss can overlap this one
  const auto hash = static_cast<std::uint32_t>(raw(instrument) * accounts_.size() + raw(account));
  Holding* found = holdings_.find(
      hash, [&](const Holding& each) { return each.account == account && each.instrument == instrument; });
  return found != nullptr ? found : holdings_.insert(hash, {.account = account, .instrument = instrument});
}

Reject Risk::check_rate(UserIndex user, Stamp now) noexcept {
  RateWindow& window = rates_[raw(user)];
  if (now >= window.ends) window = {now + std::chrono::seconds(1), 0, window.limit};
  return ++window.count > window.limit ? over(RejectCode::MaxMessageRate, window.limit, window.count) : Reject{};
}

Reject Risk::check_new(Holding& holding, const OrderTerms& terms) noexcept {
  if (holding.limits_version != limits_version_) resolve_limits(holding);
  if (const Reject reject = check_price(holding, terms.price_type, terms.price)) return reject;

  const std::int64_t lots = terms.qty.lots;
  if (terms.qty > holding.max_order_qty) return over(RejectCode::MaxOrderQty, holding.max_order_qty.lots, lots);
  const Value value = Value{lot_value(holding.instrument, terms.price_type, terms.price)} * lots;
  if (const Reject reject = check_values(holding, value, value)) return reject;

  // The worst case: every open order on this side fills, and none on the other.
  // Picked by index, since a branch on the side can't be predicted.
  const std::array exposure{holding.open_sell - holding.position, holding.open_buy + holding.position};
  const std::int64_t worst = lots + exposure[terms.side == Side::Buy ? 1 : 0];
  if (worst > holding.max_position) return over(RejectCode::MaxPosition, holding.max_position, worst);

  const AccountUse& use = use_of(holding.account);
  if (use.open_orders >= use.max_open_orders) {
    return over(RejectCode::MaxOpenOrders, use.max_open_orders, use.open_orders + 1);
  }
  return {};
}

Reject Risk::check_reprice(const Order& order, PriceType type, Price price) noexcept {
  Holding& holding = holdings_.slots()[order.holding];
  if (holding.limits_version != limits_version_) resolve_limits(holding);
  if (const Reject reject = check_price(holding, type, price)) return reject;
  const Value each = lot_value(order.instrument, type, price);
  return check_values(holding, each * order.open.lots, (each - order.lot_value) * order.open.lots);
}

std::int64_t Risk::lot_value(InstrumentIndex instrument, PriceType type, Price price) const noexcept {
  const InstrumentRules& rules = limits_->instruments[raw(instrument)];
  const std::int64_t size = type == PriceType::Limit
                                ? std::abs(price.millionths)
                                : std::max(rules.limit_up.millionths, -rules.limit_down.millionths);
  // In two parts, each of which fits: the whole part has 32 bits, and the multiplier 20.
  const std::int64_t multiplier = directory_[instrument].multiplier;
  return size / Price::kOne * multiplier + (size % Price::kOne * multiplier + Price::kOne - 1) / Price::kOne;
}

void Risk::add_fill(const Order& order, Qty lots) noexcept {
  holdings_.slots()[order.holding].position += order.terms.side == Side::Buy ? lots.lots : -lots.lots;
}

void Risk::count(const Order& order, std::int64_t sign) noexcept {
  if (!order.open) return;
  Holding& holding = holdings_.slots()[order.holding];
  const std::int64_t lots = sign * order.open.lots;
  (order.terms.side == Side::Buy ? holding.open_buy : holding.open_sell) += lots;
  AccountUse& use = accounts_[raw(holding.account)];
  use.open_value += Value{order.lot_value} * lots;
  use.open_orders += sign;
}

void Risk::resolve_limits(Holding& holding) const noexcept {
  const LimitSet set = limits_->for_pair(holding.account, holding.instrument);
  holding.max_order_qty = {
      static_cast<std::uint16_t>(std::min<std::int64_t>(set.value(Limit::OrderQty), Qty::kMaxLots))};
  holding.max_order_value = set.value(Limit::OrderValue);
  holding.max_position = set.value(Limit::Position);
  const Value reference = std::abs(limits_->instruments[raw(holding.instrument)].reference.millionths);
  const std::int64_t percent = set.value(Limit::Collar);
  holding.collar_width =
      Price::from_millionths(percent == kUnlimited ? kUnlimited : saturated(reference * percent / (100 * Price::kOne)));
  holding.limits_version = limits_version_;
}

Reject Risk::check_price(const Holding& holding, PriceType type, Price price) const noexcept {
  const InstrumentRules& rules = limits_->instruments[raw(holding.instrument)];
  if (rules.restricted) return {RejectCode::Restricted};
  if (type != PriceType::Limit) return {};
  const std::int64_t asked = price.millionths;
  if (asked % rules.tick.millionths != 0) return {RejectCode::OffTick, rules.tick.millionths, asked};
  if (price < rules.limit_down) return {RejectCode::PriceLimit, rules.limit_down.millionths, asked};
  if (price > rules.limit_up) return {RejectCode::PriceLimit, rules.limit_up.millionths, asked};
  const std::int64_t away = asked - rules.reference.millionths;
  const std::int64_t width = holding.collar_width.millionths;
  if (std::abs(away) <= width) return {};
  return {RejectCode::PriceCollar, rules.reference.millionths + (away > 0 ? width : -width), asked};
}

Reject Risk::check_values(const Holding& holding, Value order_value, Value added_value) const noexcept {
  if (order_value > holding.max_order_value) {
    return over(RejectCode::MaxOrderValue, holding.max_order_value, order_value);
  }
  const AccountUse& use = use_of(holding.account);
  if (added_value > 0 && use.open_value + added_value > use.max_open_value) {
    return over(RejectCode::MaxOpenValue, use.max_open_value, use.open_value + added_value);
  }
  return {};
}

}  // namespace ordergate::oms
