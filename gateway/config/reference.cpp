#include "gateway/config/reference.hpp"

#include <fmt/core.h>

namespace ordergate::gateway {
namespace {

void require_room(std::size_t used, std::size_t most, std::string_view what) {
  if (used < most) return;
  throw std::runtime_error(fmt::format("a day can have {} {}, those that it has dropped included", most, what));
}

}  // namespace

oms::InstrumentIndex ReferenceData::put(const oms::Instrument& instrument, oms::InstrumentRules rules,
                                        const Product& product) {
  auto place = product_places_.find(product);
  if (place == product_places_.end()) {
    require_room(products.size(), kMaxIndexes, "products with different hours or last days");
    place = product_places_.emplace(product, static_cast<std::uint16_t>(products.size())).first;
    products.push_back(product);
    instruments_in_.push_back(0);
  }
  ++instruments_version;
  if (const auto known = directory.find_instrument(instrument.symbol.view())) {
    directory.edit(*known) = instrument;
    rules.limits = limits.instruments[raw(*known)].limits;
    limits.instruments[raw(*known)] = std::move(rules);
    count_in(place->second, 1);
    count_in(std::exchange(product_of[raw(*known)], place->second), -1);
    return *known;
  }
  require_room(product_of.size(), kMaxIndexes, "instruments");
  directory.add(instrument);
  limits.instruments.push_back(std::move(rules));
  product_of.push_back(place->second);
  count_in(place->second, 1);
  return static_cast<oms::InstrumentIndex>(product_of.size() - 1);
}

void ReferenceData::count_in(std::uint16_t product_place, int sign) noexcept {
  if (!is_in_use(product_place)) ++products_version;
  instruments_in_[product_place] += sign;
  if (!products[product_place].hours.always_open()) with_hours_ += sign;
  if (products[product_place].last_day) with_last_day_ += sign;
}

oms::AccountIndex ReferenceData::put(const oms::Account& account) {
  if (const auto known = directory.find_account(account.id)) {
    directory.edit(*known) = account;
    return *known;
  }
  directory.add(account);
  limits.accounts.emplace_back();
  return static_cast<oms::AccountIndex>(limits.accounts.size() - 1);
}

oms::UserIndex ReferenceData::put(const oms::User& user) {
  if (const auto known = directory.find_user(user.name)) {
    directory.edit(*known) = user;
    return *known;
  }
  require_room(limits.users.size(), kMaxIndexes, "users");
  directory.add(user);
  limits.users.emplace_back();
  return static_cast<oms::UserIndex>(limits.users.size() - 1);
}

void ReferenceData::put(const FixSessionConfig& session) {
  const auto known = std::ranges::find(fix_sessions, session.key, &FixSessionConfig::key);
  if (known != fix_sessions.end()) {
    *known = session;
    return;
  }
  require_room(fix_sessions.size(), kMaxFixSessions, "FIX sessions");
  fix_sessions.push_back(session);
}

void ReferenceData::put_unknown(std::string_view symbol, Market market) {
  const oms::Instrument instrument{
      .symbol = Symbol::from(symbol).value_or(Symbol{}), .market = market, .listed = false};
  put(instrument, {.ticks = {Price::from_scaled(1, 0)}, .restricted = true, .group = directory.group_named("")},
      {product_code(symbol), market});
}

oms::LimitSet ReferenceData::limits_at(const oms::LimitPlace& place) const noexcept {
  if (place.user != oms::kNobody) return limits.users[raw(place.user)];
  if (place.account == oms::kAnyAccount) {
    return place.instrument == oms::kAnyInstrument ? limits.defaults : limits.instruments[raw(place.instrument)].limits;
  }
  if (place.instrument == oms::kAnyInstrument) return limits.accounts[raw(place.account)];
  const auto pair = limits.pairs.find({place.account, place.instrument});
  return pair == limits.pairs.end() ? oms::LimitSet() : pair->second;
}

void ReferenceData::set_limits(const oms::LimitPlace& place, const oms::LimitSet& set) {
  if (place.user != oms::kNobody) {
    limits.users[raw(place.user)] = set;
  } else if (place.account == oms::kAnyAccount) {
    (place.instrument == oms::kAnyInstrument ? limits.defaults : limits.instruments[raw(place.instrument)].limits) =
        set;
  } else if (place.instrument == oms::kAnyInstrument) {
    limits.accounts[raw(place.account)] = set;
  } else if (set.empty()) {
    limits.pairs.erase({place.account, place.instrument});
  } else {
    limits.pairs[{place.account, place.instrument}] = set;
  }
}

PlaceName PlaceName::of(const oms::LimitPlace& place, const oms::Directory& directory) noexcept {
  if (place.user != oms::kNobody) return {.name = directory.name_of(place.user), .is_user = true};
  return {place.account == oms::kAnyAccount ? AccountId{} : directory[place.account].id,
          place.instrument == oms::kAnyInstrument ? "" : directory[place.instrument].symbol.view()};
}

std::optional<oms::LimitPlace> PlaceName::in(const oms::Directory& directory) const noexcept {
  if (is_user) {
    const auto user = directory.find_user(name);
    return user ? std::optional(oms::LimitPlace{.user = *user}) : std::nullopt;
  }
  const auto its_account = account == AccountId{} ? oms::kAnyAccount : directory.find_account(account);
  const auto its_instrument = name.empty() ? oms::kAnyInstrument : directory.find_instrument(name);
  if (!its_account || !its_instrument) return std::nullopt;
  return oms::LimitPlace{*its_account, *its_instrument};
}

std::string PlaceName::text() const {
  if (account != AccountId{}) return fmt::format("account {}{}{}", raw(account), name.empty() ? "" : " in ", name);
  return name.empty() ? "everything" : fmt::format("{} {}", is_user ? "user" : "symbol", name);
}

}  // namespace ordergate::gateway
