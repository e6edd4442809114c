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

std::vector<PriceBand> bands_in(const LimitTable& limits) {
  std::vector<PriceBand> bands;
  bands.reserve(limits.instruments.size());
  for (const InstrumentRules& rules : limits.instruments) bands.push_back({rules.limit_down, rules.limit_up});
  return bands;
}

Risk::Risk(const Exposure& exposure, std::shared_ptr<const LimitTable> limits)
    : exposure_(exposure), accounts_(limits->accounts.size()), rates_(limits->users.size()) {
  swap_limits(limits);
}

void Risk::swap_limits(std::shared_ptr<const LimitTable>& limits) noexcept {
  assert(limits->accounts.size() == accounts_.size() && limits->users.size() == rates_.size());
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

Reject Risk::check_rate(UserIndex user, Stamp now) noexcept {
  RateWindow& window = rates_[raw(user)];
  if (now >= window.ends) window = {now + std::chrono::seconds(1), 0, window.limit};
  return ++window.count > window.limit ? over(RejectCode::MaxMessageRate, window.limit, window.count) : Reject{};
}

Reject Risk::check_new(AccountIndex account, InstrumentIndex instrument, const OrderTerms& terms) const noexcept {
  __builtin_prefetch(&accounts_[raw(account)]);
  if (const Holding* holding = exposure_.find(account, instrument)) return check_new(*holding, terms);
  // The pair gets its holding only when an order is taken, so that rejected ones use up no room.
  const KeyedPool<Holding>& holdings = exposure_.holdings();
  if (holdings.full()) return {RejectCode::PositionCapacity, static_cast<std::int64_t>(holdings.capacity())};
  return check_new({.account = account, .instrument = instrument}, terms);
}

Reject Risk::check_new(const Holding& holding, const OrderTerms& terms) const noexcept {
  if (holding.limits_version != limits_version_) cache_limits_in(holding);
  if (const Reject reject = check_price(holding, terms.price_type, terms.price)) return reject;

  const std::int64_t lots = terms.qty.lots;
  if (terms.qty > holding.max_order_qty) return over(RejectCode::MaxOrderQty, holding.max_order_qty.lots, lots);
  const Value value = Value{exposure_.lot_value(holding.instrument, terms.price_type, terms.price)} * lots;
  if (const Reject reject = check_values(holding, value, value)) return reject;

  // The worst case: every open order on this side fills, and none on the other.
  // Picked by index, since a branch on the side can't be predicted.
  const std::array exposure{holding.open_sell - holding.position, holding.open_buy + holding.position};
  const std::int64_t worst = lots + exposure[terms.side == Side::Buy ? 1 : 0];
  if (worst > holding.max_position) return over(RejectCode::MaxPosition, holding.max_position, worst);

  const std::int64_t open_orders = exposure_.use_of(holding.account).open_orders;
  const std::int64_t most = accounts_[raw(holding.account)].max_open_orders;
  return open_orders >= most ? over(RejectCode::MaxOpenOrders, most, open_orders + 1) : Reject{};
}

Reject Risk::check_reprice(const Order& order, PriceType type, Price price) const noexcept {
  const Holding& holding = exposure_.holding_of(order);
  if (holding.limits_version != limits_version_) cache_limits_in(holding);
  if (const Reject reject = check_price(holding, type, price)) return reject;
  const Value each = exposure_.lot_value(order.instrument, type, price);
  return check_values(holding, each * order.open.lots, (each - order.lot_value) * order.open.lots);
}

void Risk::cache_limits_in(const Holding& holding) const noexcept {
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
  const Value open_value = exposure_.use_of(holding.account).open_value + added_value;
  const std::int64_t most = accounts_[raw(holding.account)].max_open_value;
  return added_value > 0 && open_value > most ? over(RejectCode::MaxOpenValue, most, open_value) : Reject{};
}

}  // namespace ordergate::oms
