// The instruments. An instrument's own keys count first, then the exchange's files, then the prefixes under `products`
// from the longest down. What is typed must be complete. What only the files list is left out if it is not.
#include <fmt/core.h>

#include <unordered_set>

#include "core/base/combination.hpp"
#include "gateway/config/margins.hpp"
#include "gateway/config/product_folder.hpp"
#include "gateway/config/trading_reader.hpp"

namespace ordergate::gateway {
namespace {

constexpr std::size_t kSymbolBytes = Symbol{}.bytes.size();

// An option's symbol ends in its month, which is M to X for a put, and a digit of the year.
bool names_a_put(std::string_view symbol) {
  return symbol.size() >= 2 && symbol[symbol.size() - 2] >= 'M' && symbol[symbol.size() - 2] <= 'X';
}

// The first key that an instrument must have and lacks, or nothing.
std::string_view missing_key(const InstrumentKeys& keys) {
  const bool by_formula = keys.margin && keys.margin->kind == MarginRule::Kind::ShortOption;
  for (const auto& [key, given] :
       std::initializer_list<std::pair<std::string_view, bool>>{{"decimals", keys.decimals.has_value()},
                                                                {"multiplier", keys.multiplier.has_value()},
                                                                {"tick", keys.ticks.has_value()},
                                                                {"reference_price", keys.reference.has_value()},
                                                                {"limit_down", keys.limit_down.has_value()},
                                                                {"limit_up", keys.limit_up.has_value()},
                                                                {"underlying", !by_formula || keys.underlying},
                                                                {"strike", !by_formula || keys.strike}}) {
    if (!given) return key;
  }
  return {};
}

class InstrumentReader {
 public:
  explicit InstrumentReader(TradingReader& reader) : reader_(reader), reference_(reader.reference) {}

  void read() {
    read_products();
    if (reader_.has_product_files()) folder_ = {reader_.root["product_files"].text(), reader_.trading.warnings};
    std::vector<std::string_view> keys(kInstrumentKeys.begin(), kInstrumentKeys.end());
    std::ranges::rotate(keys, std::ranges::find(keys, "symbol"));
    reader_.for_each_item("instruments", keys, LimitLevel::Instrument, [&](const Setting& item) { add_typed(item); });
    for (const ProductFolder::Contract& contract : folder_.contracts()) {
      if (!typed_.contains(contract.symbol)) add(contract.symbol, {}, nullptr);
    }
    for (const std::string& name : margins_.finish(reference_, reader_.now, reader_.config.calendar)) {
      const std::string problem =
          fmt::format("the underlying {} is neither a symbol nor a product with a future", name);
      if (!reader_.has_product_files()) reader_.root["instruments"].fail("can't be given margins: " + problem);
      reader_.trading.warnings.push_back(problem + ", so its options have no margin");
    }
    report();
  }

 private:
  struct Prefix {
    Setting section;
    InstrumentKeys keys;
    mutable bool is_used = false;
  };

  struct LeftOut {
    std::size_t count = 0;
    std::string first;
  };

  void read_products() {
    for (const auto& [prefix, section] : reader_.root["products"].entries()) {
      section.with_keys({kInstrumentKeys.begin(), kInstrumentKeys.begin() + kProductKeys});
      prefixes_.emplace(read_code(section, prefix, kSymbolBytes), Prefix{section, read_instrument_keys(section)});
    }
  }

  template <class Visit>
  void for_each_prefix(std::string_view symbol, Visit visit) const {
    for (; !symbol.empty() && !prefixes_.empty(); symbol.remove_suffix(1)) {
      if (const auto found = prefixes_.find(symbol); found != prefixes_.end()) visit(found->second);
    }
  }

  // At the place where the key is typed, or else where it could be.
  [[noreturn]] void fail(const std::string& symbol, const Setting* item, std::string_view key,
                         std::string_view problem) const {
    if (item != nullptr && (*item)[key].present()) (*item)[key].fail(problem);
    for_each_prefix(symbol, [&](const Prefix& prefix) {
      if (prefix.section[key].present()) prefix.section[key].fail(problem);
    });
    (item != nullptr ? (*item)[key] : reader_.root["product_files"]).fail(problem);
  }

  void add_typed(const Setting& item) {
    const std::string symbol = read_code(item["symbol"], item["symbol"].text(), kSymbolBytes);
    if (!typed_.insert(symbol).second) item["symbol"].fail("is listed twice");
    if (parse_combination(symbol)) {
      reader_.trading.warnings.push_back(
          symbol + " is listed as an instrument, so its orders don't count on its legs; list only the legs");
    }
    add(symbol, read_instrument_keys(item), &item);
  }

  // That of the session which is open or opens next, if its file has the symbol.
  const ProductFolder::Listing* listing_of(const std::string& symbol, const std::optional<Hours>& hours) const {
    const ProductFolder::Contract* contract = folder_.find(symbol);
    if (contract == nullptr) return nullptr;
    const auto& [by_day, by_night] = contract->by_session;
    if (!by_day || !by_night) return by_day ? &*by_day : by_night ? &*by_night : nullptr;
    const Product product{.hours = hours.value_or(Hours{}), .last_day = by_day->last_day};
    const auto opens = [&](TradingSession session) {
      return std::max(session_from(product, session, reader_.now, reader_.config.calendar).opens, reader_.now);
    };
    return opens(TradingSession::AfterHours) < opens(TradingSession::Day) ? &*by_night : &*by_day;
  }

  void add(const std::string& symbol, InstrumentKeys keys, const Setting* item) {
    InstrumentKeys of_product;
    for_each_prefix(symbol, [&](const Prefix& prefix) {
      of_product.fill_from(prefix.keys);
      prefix.is_used = true;
    });
    const bool prices_typed = keys.reference || keys.limit_down || keys.limit_up;
    if (const auto* listing = listing_of(symbol, keys.hours ? keys.hours : of_product.hours)) {
      if (listing->decimals > Price::kDecimals) {
        return leave_out(symbol, fmt::format("with more than {} decimals", Price::kDecimals));
      }
      if (const auto typed = keys.decimals ? keys.decimals : of_product.decimals; typed && typed != listing->decimals) {
        fail(symbol, item, "decimals",
             fmt::format("is {}, but {} gives {} {}", *typed, listing->p08(), symbol, listing->decimals));
      }
      if (const auto typed = keys.market ? keys.market : of_product.market; typed && typed != listing->system.market) {
        fail(symbol, item, "market", fmt::format("contradicts {}, which lists {}", listing->p08(), symbol));
      }
      keys.fill_from(listing->keys());
    } else if (reader_.has_product_files() && !(keys.reference && keys.limit_down && keys.limit_up)) {
      // An entry that only adjusts a listed symbol must not have the files refused once that symbol has expired.
      return leave_out(symbol, "that are in no P08, and typed without all of their prices");
    }
    keys.fill_from(of_product);
    check_margin_fits(symbol, item, keys);

    if (const std::string_view key = missing_key(keys); !key.empty()) {
      if (item != nullptr) fail(symbol, item, key, "is missing");
      return leave_out(symbol, fmt::format("whose product has no {}", key));
    }
    if (item != nullptr) {  // so that --check shows these defaults
      if (!keys.market) (*item)["market"].or_default("futures");
      if (!keys.restricted) (*item)["restricted"].or_default("false");
    }
    const oms::InstrumentRules rules = rules_of(symbol, keys);
    const bool has_prices = rules.limit_down <= rules.reference && rules.reference <= rules.limit_up;
    if (!prices_typed && (!has_prices || rules.reference == Price{})) {
      return leave_out(symbol, "without a reference price within their limits");
    }
    check_prices_fit(symbol, item, rules, keys.decimals.value_or(0));
    if (!has_prices) fail(symbol, item, "reference_price", "must lie between limit_down and limit_up");
    put(symbol, keys, rules);
  }

  // The other market's formula would give a margin that is far too low.
  void check_margin_fits(const std::string& symbol, const Setting* item, const InstrumentKeys& keys) const {
    if (!keys.margin) return;
    const bool is_option = keys.market == Market::Options;
    if (is_option && keys.margin->kind == MarginRule::Kind::Rate) {
      fail(symbol, item, "margin", fmt::format("is a rate, but {} is an option; give an amount, or a and b", symbol));
    }
    if (!is_option && keys.margin->kind == MarginRule::Kind::ShortOption) {
      fail(symbol, item, "margin",
           fmt::format("has a and b, but {} is a future; give an amount or a rate, or set market: options", symbol));
    }
  }

  oms::InstrumentRules rules_of(const std::string& symbol, const InstrumentKeys& keys) {
    return {.ticks = keys.ticks.value_or(oms::TickLadder{}),
            .reference = keys.reference.value_or(Price{}),
            .limit_down = keys.limit_down.value_or(Price{}),
            .limit_up = keys.limit_up.value_or(Price{}),
            .restricted = keys.restricted.value_or(false),
            .is_put = keys.is_put.value_or(keys.market == Market::Options && names_a_put(symbol)),
            .largest_order = keys.largest_order.value_or(Qty{Qty::kMaxLots}),
            .largest_market_order = keys.largest_market_order.value_or(Qty{Qty::kMaxLots}),
            .group = reference_.directory.group_named(keys.group.value_or(product_code(symbol))),
            .weight = keys.weight.value_or(Price::from_scaled(1, 0)).millionths,
            .limits = keys.limits};
  }

  void check_prices_fit(const std::string& symbol, const Setting* item, const oms::InstrumentRules& rules,
                        int decimals) const {
    const auto check = [&](std::string_view key, Price price) {
      if (price.scaled(decimals)) return;
      fail(symbol, item, key,
           fmt::format("is {}, which the exchange cannot carry with {} decimals, as {} has", to_string(price), decimals,
                       symbol));
    };
    for (const oms::TickStep& step : rules.ticks.steps()) check("ticks", step.tick);
    check(rules.ticks.lower ? "ticks" : "tick", rules.ticks.top);
    check("reference_price", rules.reference);
    check("limit_down", rules.limit_down);
    check("limit_up", rules.limit_up);
  }

  void put(const std::string& symbol, const InstrumentKeys& keys, const oms::InstrumentRules& rules) {
    if (reference_.product_of.size() == ReferenceData::kMaxListed) fail_for_count();
    const Market market = keys.market.value_or(Market::Futures);
    const oms::InstrumentIndex index = reference_.put(
        {Symbol::from(symbol).value_or(Symbol{}), market, keys.decimals.value_or(0), keys.multiplier.value_or(1)},
        rules, {product_code(symbol), market, keys.hours.value_or(Hours{}), keys.last_day});
    if (keys.margin) margins_.set(reference_, index, *keys.margin, keys);
  }

  void leave_out(const std::string& symbol, const std::string& why) {
    LeftOut& left_out = left_out_[why];
    if (left_out.count++ == 0) left_out.first = symbol;
  }

  void report() {
    for (const auto& [why, symbols] : left_out_) {
      reader_.trading.left_out += symbols.count;
      reader_.trading.warnings.push_back(
          fmt::format("left out {} symbol(s) {}, such as {}", symbols.count, why, symbols.first));
    }
    if (reference_.product_of.empty()) {
      if (left_out_.empty()) fail_for_count();
      reader_.root["products"].fail("leaves no instrument: " + reader_.trading.warnings.back());
    }
    // A mistyped prefix would otherwise leave its product without its limits, unnoticed.
    for (const auto& [name, prefix] : prefixes_) {
      if (!prefix.is_used) reader_.trading.warnings.push_back(fmt::format("products.{} begins no symbol", name));
    }
  }

  [[noreturn]] void fail_for_count() const {
    reader_.root["instruments"].fail(fmt::format("must list 1 to {} items, files included", ReferenceData::kMaxListed));
  }

  TradingReader& reader_;
  ReferenceData& reference_;
  std::map<std::string, Prefix, std::less<>> prefixes_;
  ProductFolder folder_;
  std::unordered_set<std::string> typed_;
  std::map<std::string, LeftOut> left_out_;  // by the reason
  Margins margins_;
};

}  // namespace

void read_instruments(TradingReader& reader) { InstrumentReader(reader).read(); }

}  // namespace ordergate::gateway
