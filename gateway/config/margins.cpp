#include "gateway/config/margins.hpp"

#include "core/oms/holding.hpp"

namespace ordergate::gateway {
namespace {

using oms::Value;

std::int64_t rounded_up(Value value, Value unit) { return static_cast<std::int64_t>((value + unit - 1) / unit); }

// A symbol, or a product's code, which stands for its nearest future that still trades.
std::optional<oms::InstrumentIndex> find_underlying(const std::string& name, const ReferenceData& reference,
                                                    WallTime now, const TradingCalendar& calendar) {
  if (const auto named = reference.directory.find_instrument(name)) return named;
  const TradeDate today = to_trade_date(calendar.date_at(now));
  std::map<std::pair<Date, std::uint16_t>, oms::InstrumentIndex> futures;
  for (std::size_t i = 0; i < reference.product_of.size(); ++i) {
    const auto each = static_cast<oms::InstrumentIndex>(i);
    const Product& product = reference.product(each);
    if (product.code != name || product.market != Market::Futures || has_expired(product, now, calendar)) continue;
    futures.try_emplace(
        {product.last_day.value_or(Date::max()), delivery_month(reference.directory[each].symbol.view(), today)}, each);
  }
  return futures.empty() ? std::nullopt : std::optional(futures.begin()->second);
}

}  // namespace

void Margins::set(ReferenceData& reference, oms::InstrumentIndex instrument, const MarginRule& rule,
                  const InstrumentKeys& keys) {
  if (rule.kind == MarginRule::Kind::ShortOption) {
    by_underlying_[keys.underlying.value_or("")].push_back({instrument, rule, keys.strike.value_or(Price{})});
    return;
  }
  oms::InstrumentRules& rules = reference.limits.instruments[raw(instrument)];
  const Value contract_value = Value{std::abs(rules.reference.millionths)} * reference.directory[instrument].multiplier;
  const std::int64_t amount = rule.kind == MarginRule::Kind::Amount
                                  ? rule.amount
                                  : rounded_up(contract_value * rule.amount, Value{100} * Price::kOne * Price::kOne);
  // The buyer of an option pays the premium, and no margin.
  rules.margin = {reference.directory[instrument].market == Market::Options ? 0 : amount, amount};
  rules.has_margin = true;
}

std::vector<std::string> Margins::finish(ReferenceData& reference, WallTime now,
                                         const TradingCalendar& calendar) const {
  std::vector<std::string> missing;
  for (const auto& [name, options] : by_underlying_) {
    const auto underlying = find_underlying(name, reference, now, calendar);
    if (!underlying) {
      missing.push_back(name);
      continue;
    }
    const Price index = reference.limits.instruments[raw(*underlying)].reference;
    for (const auto& [instrument, rule, strike] : options) {
      oms::InstrumentRules& rules = reference.limits.instruments[raw(instrument)];
      const Value multiplier = reference.directory[instrument].multiplier;
      const std::int64_t above = strike.millionths - index.millionths;
      const Value out_of_the_money = std::max<std::int64_t>(rules.is_put ? -above : above, 0) * multiplier;
      const Value premium = std::abs(rules.reference.millionths) * multiplier;
      const Value risk = std::max(Value{rule.amount} * Price::kOne - out_of_the_money, Value{rule.least} * Price::kOne);
      rules.margin = {0, rounded_up(premium + risk, Price::kOne)};
      rules.has_margin = true;
    }
  }
  return missing;
}

}  // namespace ordergate::gateway
