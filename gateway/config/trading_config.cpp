// The sections on instruments, accounts, users and their limits.
#include <fmt/core.h>

#include "gateway/config/config.hpp"

namespace ordergate::gateway {
namespace {

using oms::Limit;
using oms::LimitSet;

constexpr std::size_t kMaxEntries = 60'000;  // instruments and users have 16-bit indexes
constexpr std::int64_t kMaxOpeningLots = 1'000'000'000'000;

const std::vector kPairLimits{Limit::OrderQty, Limit::OrderValue, Limit::Position, Limit::Collar};
const std::vector kAccountLimits{Limit::OrderQty, Limit::OrderValue, Limit::Position,
                                 Limit::Collar,   Limit::OpenValue,  Limit::OpenOrders};
const std::vector kAllLimits{Limit::OrderQty,  Limit::OrderValue, Limit::Position,   Limit::Collar,
                             Limit::OpenValue, Limit::OpenOrders, Limit::MessageRate};

std::int64_t read_limit(const Setting& setting, Limit limit) {
  if (equal_ignoring_case(setting.text(), "unlimited")) return oms::kUnlimited;
  if (limit != Limit::Collar) return setting.integer<std::int64_t>(0);
  if (setting.price() < Price{}) setting.fail("must not be negative");
  return setting.price().millionths;
}

LimitSet read_limits(const Setting& section, const std::vector<Limit>& allowed) {
  std::vector<std::string_view> names;
  names.reserve(allowed.size());
  for (const Limit limit : allowed) names.push_back(oms::kLimitNames[raw(limit)]);
  section.with_keys(names);
  LimitSet set;
  for (const Limit limit : allowed) {
    if (const Setting value = section[oms::kLimitNames[raw(limit)]]; value.present()) {
      set[limit] = read_limit(value, limit);
    }
  }
  return set;
}

Price read_price(const Setting& setting, int decimals) {
  if (!setting.price().scaled(decimals)) {
    setting.fail(fmt::format("is {}, which the exchange cannot carry with {} decimals", setting.text(), decimals));
  }
  return setting.price();
}

template <std::size_t N>
FixedText<N> read_code(const Setting& setting, const std::string& text) {
  const auto code = FixedText<N>::from(text);
  if (!code || text.empty() || text.find(' ') != std::string::npos) {
    setting.fail(fmt::format("is '{}', but must be 1 to {} ASCII characters without spaces", escaped(text), N));
  }
  return *code;
}

class TradingReader {
 public:
  explicit TradingReader(const Setting& root) {
    config_.directory.broker = read_code<7>(root["broker"], root["broker"].text());
    limits_.defaults = read_limits(root["risk"], kAllLimits);
    for (const auto& [prefix, section] : root["products"].entries()) add_defaults(prefix, section);
    for (const Setting& item : items_of(root["instruments"], kMaxEntries)) add_instrument(item);
    for (const Setting& item : items_of(root["accounts"], kMaxAccount)) add_account(item);
    for (const Setting& item : items_of(root["users"], kMaxEntries)) add_user(item);
    config_.limits = std::make_shared<oms::LimitTable>(std::move(limits_));
  }

  TradingConfig take() { return std::move(config_); }

 private:
  static std::vector<Setting> items_of(const Setting& list, std::size_t most) {
    std::vector<Setting> items = list.items();
    if (items.empty() || items.size() > most) list.fail(fmt::format("must list 1 to {} items", most));
    return items;
  }

  void add_defaults(const std::string& prefix, const Setting& section) {
    read_code<40>(section, prefix);
    read_hours(section.with_keys({"market", "decimals", "tick", "multiplier", "hours"})["hours"]);
    defaults_.emplace(prefix, section);
  }

  // The instrument's own key or, without one, that of the longest prefix of its symbol that has it.
  Setting inherited(const Setting& item, std::string_view key) const {
    if (defaults_.empty() || item[key].present()) return item[key];
    for (std::string prefix = item["symbol"].text(); !prefix.empty(); prefix.pop_back()) {
      const auto found = defaults_.find(prefix);
      if (found != defaults_.end() && found->second[key].present()) return found->second[key];
    }
    return item[key];
  }

  void add_to_product(const Setting& item, const oms::Instrument& instrument) {
    constexpr std::size_t kCodeLength = 3;
    Product product{std::string(instrument.symbol.view().substr(0, kCodeLength)), instrument.market};
    if (const Setting hours = inherited(item, "hours"); hours.present()) product.hours = read_hours(hours);
    if (const Setting last_day = item["last_day"]; last_day.present()) {
      product.last_day = parse_date(last_day.text());
      if (!product.last_day)
        last_day.fail(fmt::format("is '{}', but must be a date as 2027-01-20", escaped(last_day.text())));
      if (product.hours.always_open()) last_day.fail("needs hours, of the instrument or of its product");
    }
    const auto [place, is_new] = products_.try_emplace(product, static_cast<std::uint16_t>(products_.size()));
    if (is_new) config_.products.push_back(product);
    config_.product_of.push_back(place->second);
  }

  void add_instrument(const Setting& item) {
    item.with_keys({"symbol", "market", "decimals", "tick", "multiplier", "reference_price", "limit_down", "limit_up",
                    "restricted", "risk", "hours", "last_day"});
    const int decimals = inherited(item, "decimals").integer(0, Price::kDecimals);
    const oms::Instrument instrument{
        read_code<40>(item["symbol"], item["symbol"].text()), read_market(inherited(item, "market")), decimals,
        inherited(item, "multiplier").integer<std::int64_t>(1, oms::Instrument::kMaxMultiplier)};
    if (!config_.directory.add(instrument)) item["symbol"].fail("is listed twice");

    const oms::InstrumentRules rules{
        read_price(inherited(item, "tick"), decimals),    read_price(item["reference_price"], decimals),
        read_price(item["limit_down"], decimals),         read_price(item["limit_up"], decimals),
        item["restricted"].or_default("false").boolean(), read_limits(item["risk"], kPairLimits)};
    if (rules.tick <= Price{}) inherited(item, "tick").fail("must be above zero");
    if (rules.reference < rules.limit_down || rules.reference > rules.limit_up) {
      item["reference_price"].fail("must lie between limit_down and limit_up");
    }
    limits_.instruments.push_back(rules);
    add_to_product(item, instrument);
  }

  oms::InstrumentIndex instrument_named(const std::string& symbol, const Setting& where) const {
    const auto index = config_.directory.find_instrument(symbol);
    if (!index) where.fail("is not among the instruments");
    return *index;
  }

  void add_account(const Setting& item) {
    item.with_keys({"id", "flag", "fcm_id", "risk", "instrument_risk", "positions"});
    const Setting flag = item["flag"].or_default("1");
    if (flag.text().size() != 1 || !is_account_flag(flag.text()[0])) {
      flag.fail("must be one digit or capital letter");
    }
    const oms::Account account{AccountId{item["id"].integer<std::uint32_t>(1, kMaxAccount)}, flag.text()[0],
                               item["fcm_id"].present() ? item["fcm_id"].integer<std::uint16_t>(1) : std::uint16_t{0}};
    if (!config_.directory.add(account)) item["id"].fail("is listed twice");

    oms::AccountRules rules{read_limits(item["risk"], kAccountLimits)};
    for (const auto& [symbol, section] : item["instrument_risk"].entries()) {
      rules.by_instrument[instrument_named(symbol, section)] = read_limits(section, kPairLimits);
    }
    limits_.accounts.push_back(std::move(rules));
    for (const auto& [symbol, lots] : item["positions"].entries()) {
      instrument_named(symbol, lots);
      config_.positions.push_back({account.id, symbol, lots.integer(-kMaxOpeningLots, kMaxOpeningLots)});
    }
  }

  static std::vector<Setting> one_or_more(const Setting& setting) {
    return setting.is_list() ? setting.items() : std::vector{setting};
  }

  std::vector<bool> read_accounts_of_user(const Setting& setting) const {
    std::vector<bool> accounts(config_.directory.accounts().size());
    for (const Setting& each : one_or_more(setting)) {
      if (equal_ignoring_case(each.text(), "all")) {
        accounts.assign(accounts.size(), true);
        continue;
      }
      const auto index = config_.directory.find_account(AccountId{each.integer<std::uint32_t>(1, kMaxAccount)});
      if (!index) each.fail(fmt::format("is {}, which is not among the accounts", each.text()));
      accounts[raw(*index)] = true;
    }
    return accounts;
  }

  void add_user(const Setting& item) {
    item.with_keys({"name", "verifier", "roles", "accounts", "cancel_on_disconnect", "risk"});
    oms::User user{.name = item["name"].text(),
                   .cancel_on_disconnect = item["cancel_on_disconnect"].or_default("false").boolean(),
                   .accounts = read_accounts_of_user(item["accounts"])};
    if (!is_valid_user_name(user.name)) item["name"].fail(kNameRule);
    for (const Setting& role : one_or_more(item["roles"])) {
      *role.choice<bool*>(
          {{"trader", &user.trader}, {"risk_admin", &user.risk_admin}, {"drop_copy", &user.drop_copy}}) = true;
    }
    if (user.drop_copy && (user.trader || user.risk_admin))
      item["roles"].fail("cannot join drop_copy with another role");
    if (!config_.directory.add(user)) item["name"].fail("is listed twice");

    const auto verifier = native::Verifier::parse(item["verifier"].text());
    if (!verifier) item["verifier"].fail(fmt::format("must be what `oms-gateway passwd {}` prints", user.name));
    config_.verifiers.push_back(*verifier);
    limits_.users.push_back(read_limits(item["risk"], {Limit::MessageRate}));
  }

  TradingConfig config_;
  oms::LimitTable limits_;
  std::map<std::string, Setting> defaults_;  // by prefix
  std::map<Product, std::uint16_t> products_;
};

}  // namespace

Market read_market(const Setting& setting) {
  return setting.or_default("futures").choice<Market>({{"futures", Market::Futures}, {"options", Market::Options}});
}

bool is_valid_user_name(std::string_view name) {
  const std::string allowed = std::string(OrderNumber::kDigits) + "._-@";
  return !name.empty() && name.size() <= 32 && name.find_first_not_of(allowed) == std::string_view::npos;
}

TradingConfig read_trading_config(const Setting& root) { return TradingReader(root).take(); }

}  // namespace ordergate::gateway
