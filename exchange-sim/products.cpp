#include "exchange-sim/products.hpp"

#include <algorithm>

namespace ordergate::sim {
namespace {

constexpr std::int64_t kBillion = 1'000'000'000;

ProductHours read_product_hours(const Setting& section) {
  ProductHours hours{read_session_hours(section.with_keys({"day", "after_hours", "last_day_close"}))};
  const auto& day = hours.sessions.day;
  if (const Setting setting = section["last_day_close"]; setting.present()) {
    TimeOfDay close = read_time_of_day(setting);
    if (day && close <= day->from) close += std::chrono::days(1);
    if (day && close > day->until) setting.fail("must lie within the day session's hours, " + section["day"].text());
    hours.last_day_close = close;
  } else if (day) {
    hours.last_day_close = day->until;
  }
  return hours;
}

std::int32_t read_tick(const Setting& setting, int decimals) {
  const std::int32_t tick = read_price(setting, decimals);
  if (tick <= 0) setting.fail("must be above zero");
  return tick;
}

// From a section's `tick` or `ticks`.
TickLadder read_ladder(const Setting& section, int decimals) {
  const Setting list = section["ticks"];
  if (!list.present()) return TickLadder(std::vector{TickLadder::Step{read_tick(section["tick"], decimals)}});
  if (section["tick"].present()) list.fail("can't be given together with tick; remove one of them");
  const std::vector<Setting> items = list.items();
  if (items.empty()) list.fail("must list at least one step, such as { tick: 1 }");

  std::vector<TickLadder::Step> steps;
  steps.reserve(items.size());
  for (const Setting& item : items) steps.push_back({read_tick(item.with_keys({"below", "tick"})["tick"], decimals)});
  for (std::size_t i = 0; i + 1 < steps.size(); ++i) {
    const Setting below = items[i]["below"];
    steps[i].below = read_price(below, decimals);
    if (steps[i].below <= (i == 0 ? 0 : steps[i - 1].below)) below.fail("must be above zero and the step before");
    if (steps[i].below % steps[i].tick != 0 || steps[i].below % steps[i + 1].tick != 0) {
      below.fail("must be a multiple of this step's tick and of the next one's");
    }
  }
  if (const Setting below = items.back()["below"]; below.present()) {
    below.fail("must be left out, because the last step is for all higher prices");
  }
  return TickLadder(std::move(steps));
}

int read_decimals(const Setting& setting) { return setting.integer<int>(0, Price::kDecimals); }

std::int64_t read_multiplier(const Setting& setting) { return setting.or_default("1").integer<std::int64_t>(1); }

std::uint16_t read_lots(const Setting& setting) { return setting.or_default("65535").integer<std::uint16_t>(1); }

char read_kind(const Setting& setting) {
  return setting.or_default("index").choice<char>(
      {{"index", 'I'}, {"rate", 'R'}, {"bond", 'B'}, {"commodity", 'C'}, {"stock", 'S'}, {"currency", 'E'}});
}

// Reports a product's mistakes although no instrument may use it yet.
void check_product(const Setting& product) {
  // The last five are for the gateway, and are ignored here.
  product.with_keys({"market", "decimals", "tick", "ticks", "multiplier", "largest_order", "largest_market_order",
                     "hours", "group", "weight", "margin", "underlying", "risk"});
  read_market(product["market"]);
  read_multiplier(product["multiplier"]);
  read_lots(product["largest_order"]);
  read_lots(product["largest_market_order"]);
  read_product_hours(product["hours"]);
  if (!product["decimals"].present()) return;
  const int decimals = read_decimals(product["decimals"]);
  if (product["tick"].present() || product["ticks"].present()) read_ladder(product, decimals);
}

}  // namespace

Market read_market(const Setting& setting) {
  return setting.or_default("futures").choice<Market>({{"futures", Market::Futures}, {"options", Market::Options}});
}

BySession<std::optional<Hours>> read_session_hours(const Setting& section) {
  BySession<std::optional<Hours>> hours;
  for (const TradingSession session : kSessions) {
    if (const Setting item = section[key_of(session)]; item.present()) hours[session] = read_hours(item);
  }
  return hours;
}

std::int32_t read_price(const Setting& setting, int decimals) {
  const auto scaled = setting.price().scaled(decimals);
  if (!scaled) {
    setting.fail("is " + setting.text() +
                 ", which does not fit a 32-bit price with decimals: " + std::to_string(decimals));
  }
  return *scaled;
}

std::int32_t read_price_on_tick(const Setting& setting, const Instrument& instrument) {
  const std::int32_t price = read_price(setting, instrument.decimals);
  if (!instrument.ticks.on_tick(price)) {
    const Price tick = Price::from_scaled(instrument.ticks.tick_at(price), instrument.decimals);
    setting.fail("must be a multiple of the tick, " + to_string(tick));
  }
  return price;
}

Products::Products(const Setting& section) {
  for (const auto& [prefix, product] : section.entries()) {
    check_product(product);
    by_prefix_.emplace(prefix, product);
  }
}

Setting Products::section_with(std::initializer_list<std::string_view> keys, std::string symbol,
                               const Setting& item) const {
  const auto has_one = [&](const Setting& section) {
    return std::ranges::any_of(keys, [&](std::string_view key) { return section[key].present(); });
  };
  if (has_one(item)) return item;
  for (; !symbol.empty(); symbol.pop_back()) {
    const auto found = by_prefix_.find(symbol);
    if (found == by_prefix_.end()) continue;
    if (has_one(found->second)) return found->second;
    if (found->second.entries().empty()) break;  // an empty product exempts its symbols from shorter prefixes
  }
  return item;
}

Instrument Products::terms_of(const std::string& symbol, const Setting& item) const {
  const auto term = [&](std::string_view key) { return section_with({key}, symbol, item)[key]; };
  const Setting ticks = section_with({"tick", "ticks"}, symbol, item);
  if (!term("decimals").present()) item.fail("needs decimals, and no entry of products gives them");
  if (!ticks["tick"].present() && !ticks["ticks"].present()) {
    item.fail("needs tick or ticks, and no entry of products gives them");
  }
  Instrument result{.symbol = symbol, .market = read_market(term("market")), .kind = read_kind(item["kind"])};
  result.decimals = read_decimals(term("decimals"));
  result.ticks = read_ladder(ticks, result.decimals);
  result.protection_ticks = item["protection_ticks"].or_default("10").integer<std::int64_t>(0, kBillion);
  result.multiplier = read_multiplier(term("multiplier"));
  result.largest_order = read_lots(term("largest_order"));
  result.largest_market_order = std::min(read_lots(term("largest_market_order")), result.largest_order);
  result.hours = read_product_hours(term("hours"));
  return result;
}

}  // namespace ordergate::sim
