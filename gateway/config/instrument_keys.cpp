#include "gateway/config/instrument_keys.hpp"

#include <fmt/core.h>

#include "gateway/config/config.hpp"
#include "gateway/config/limit_config.hpp"

namespace ordergate::gateway {
namespace {

constexpr std::int64_t kMaxMargin = 1'000'000'000'000;
constexpr Price kMaxWeight = Price::from_scaled(1000, 0);

Price read_positive(const Setting& setting) {
  if (setting.price() <= Price{}) setting.fail("must be above zero");
  return setting.price();
}

oms::TickLadder read_ladder(const Setting& list) {
  const std::vector<Setting> items = list.items();
  if (items.empty() || items.size() > oms::TickLadder::kMaxSteps) {
    list.fail(fmt::format("must list 1 to {} steps, as in [{{below: 10, tick: 0.1}}, {{tick: 1}}]",
                          oms::TickLadder::kMaxSteps));
  }
  std::vector<oms::TickStep> steps;
  for (const Setting& item : std::span(items).first(items.size() - 1)) {
    item.with_keys({"below", "tick"});
    const oms::TickStep step{read_positive(item["below"]), read_positive(item["tick"])};
    if (!steps.empty() && step.below <= steps.back().below) item["below"].fail("must be above that of the step before");
    steps.push_back(step);
  }
  const Setting last = items.back().with_keys({"below", "tick"});
  if (last["below"].present()) last["below"].fail("must be left out of the last step, which is for all higher prices");
  return {read_positive(last["tick"]), std::make_shared<const std::vector<oms::TickStep>>(std::move(steps))};
}

MarginRule read_margin(const Setting& setting) {
  using enum MarginRule::Kind;
  if (setting.is_section()) {
    setting.with_keys({"a", "b"});
    return {ShortOption, setting["a"].integer<std::int64_t>(0, kMaxMargin),
            setting["b"].integer<std::int64_t>(0, kMaxMargin)};
  }
  const std::string text = setting.text();
  if (text.ends_with('%')) {
    const auto rate = Price::parse(trimmed(std::string_view(text).substr(0, text.size() - 1)));
    if (rate && *rate > Price{} && *rate <= Price::from_scaled(100, 0)) return {Rate, rate->millionths};
  } else if (const auto amount = parse_integer<std::int64_t>(text); amount && *amount >= 0 && *amount <= kMaxMargin) {
    return {Amount, *amount};
  }
  setting.fail(fmt::format("is '{}', but must be a whole amount, a rate such as 13.5%, or {{a: 81000, b: 41000}}",
                           escaped(text)));
}

Date read_date(const Setting& setting) {
  if (const auto date = parse_date(setting.text())) return *date;
  setting.fail(fmt::format("is '{}', but must be a date as 2027-01-20", escaped(setting.text())));
}

Qty read_lots(const Setting& setting) { return {setting.integer<std::uint16_t>(1, Qty::kMaxLots)}; }

std::string read_name(const Setting& setting) { return read_code(setting, setting.text(), Symbol{}.bytes.size()); }

Price read_weight(const Setting& setting) {
  if (setting.price() > kMaxWeight) setting.fail("must be at most " + to_string(kMaxWeight));
  return read_positive(setting);
}

}  // namespace

void InstrumentKeys::fill_from(const InstrumentKeys& weaker) {
  const auto fill = [&](auto... members) { ((this->*members ? void() : void(this->*members = weaker.*members)), ...); };
  using Keys = InstrumentKeys;
  fill(&Keys::market, &Keys::decimals, &Keys::multiplier, &Keys::ticks, &Keys::reference, &Keys::limit_down,
       &Keys::limit_up, &Keys::strike, &Keys::is_put, &Keys::restricted, &Keys::hours, &Keys::last_day,
       &Keys::largest_order, &Keys::largest_market_order, &Keys::group, &Keys::weight, &Keys::margin,
       &Keys::underlying);
  limits.override_with(std::exchange(limits, weaker.limits));
}

InstrumentKeys read_instrument_keys(const Setting& section) {
  InstrumentKeys keys;
  const auto read = [&](std::string_view key, auto& value, auto reader) {
    if (const Setting setting = section[key]; setting.present()) value = std::invoke(reader, setting);
  };
  read("market", keys.market, read_market);
  read("decimals", keys.decimals, [](const Setting& each) { return each.integer(0, Price::kDecimals); });
  read("multiplier", keys.multiplier,
       [](const Setting& each) { return each.integer<std::int64_t>(1, oms::Instrument::kMaxMultiplier); });
  read("tick", keys.ticks, [](const Setting& each) { return oms::TickLadder{read_positive(each)}; });
  read("ticks", keys.ticks, [&](const Setting& each) {
    if (keys.ticks) each.fail("cannot stand beside tick");
    return read_ladder(each);
  });
  read("reference_price", keys.reference, &Setting::price);
  read("limit_down", keys.limit_down, &Setting::price);
  read("limit_up", keys.limit_up, &Setting::price);
  read("strike", keys.strike, read_positive);
  read("restricted", keys.restricted, &Setting::boolean);
  read("hours", keys.hours, read_hours);
  read("last_day", keys.last_day, read_date);
  read("largest_order", keys.largest_order, read_lots);
  read("largest_market_order", keys.largest_market_order, read_lots);
  read("group", keys.group, read_name);
  read("weight", keys.weight, read_weight);
  read("margin", keys.margin, read_margin);
  read("underlying", keys.underlying, read_name);
  keys.limits = read_limits(section["risk"], LimitLevel::Instrument);
  return keys;
}

std::string read_code(const Setting& setting, const std::string& text, std::size_t most) {
  if (text.empty() || text.size() > most || !is_printable(text) || text.find(' ') != std::string::npos) {
    setting.fail(fmt::format("is '{}', but must be 1 to {} ASCII characters without spaces", escaped(text), most));
  }
  return text;
}

Market read_market(const Setting& setting) {
  return setting.or_default("futures").choice<Market>({{"futures", Market::Futures}, {"options", Market::Options}});
}

}  // namespace ordergate::gateway
