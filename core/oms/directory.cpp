#include "core/oms/directory.hpp"

#include "core/base/keyed_pool.hpp"

namespace ordergate::oms {
namespace {

std::uint32_t hash_of(std::string_view name) noexcept { return scatter(std::hash<std::string_view>()(name)); }

// Each order looks up its symbol, so this takes it in whole words.
std::uint32_t hash_of(const Symbol& symbol) noexcept {
  std::uint64_t hash = 0;
#pragma GCC unroll 5
  for (const std::uint64_t word : std::bit_cast<std::array<std::uint64_t, 5>>(symbol.bytes)) {
    hash = std::rotl((hash ^ word) * 0x9E37'79B9'7F4A'7C15, 32);
  }
  return static_cast<std::uint32_t>(hash);
}

template <class Index>
std::optional<Index> as(std::optional<std::uint32_t> place) noexcept {
  return place ? std::optional(static_cast<Index>(*place)) : std::nullopt;
}

}  // namespace

bool Directory::add(const Instrument& instrument) {
  if (find_instrument(instrument.symbol)) return false;
  instrument_index_.add(hash_of(instrument.symbol));
  instruments_.push_back(instrument);
  return true;
}

bool Directory::add(const Account& account) {
  if (find_account(account.id)) return false;
  account_index_.add(scatter(raw(account.id)));
  accounts_.push_back(account);
  return true;
}

bool Directory::add(const User& user) {
  if (find_user(user.name)) return false;
  user_index_.add(hash_of(user.name));
  users_.push_back(user);
  return true;
}

GroupIndex Directory::group_named(std::string_view name) {
  const auto known = group_index_.find(hash_of(name), [&](std::uint32_t place) { return groups_[place] == name; });
  if (known) return GroupIndex{*known};
  group_index_.add(hash_of(name));
  groups_.emplace_back(name);
  return static_cast<GroupIndex>(groups_.size() - 1);
}

std::optional<InstrumentIndex> Directory::find_instrument(std::string_view symbol) const noexcept {
  const std::optional<Symbol> padded = Symbol::from(symbol);
  return padded ? find_instrument(*padded) : std::nullopt;
}

std::optional<InstrumentIndex> Directory::find_instrument(const Symbol& symbol) const noexcept {
  return as<InstrumentIndex>(instrument_index_.find(
      hash_of(symbol), [&](std::uint32_t place) { return instruments_[place].symbol == symbol; }));
}

std::optional<AccountIndex> Directory::find_account(AccountId id) const noexcept {
  return as<AccountIndex>(
      account_index_.find(scatter(raw(id)), [&](std::uint32_t place) { return accounts_[place].id == id; }));
}

std::optional<UserIndex> Directory::find_user(std::string_view name) const noexcept {
  return as<UserIndex>(
      user_index_.find(hash_of(name), [&](std::uint32_t place) { return users_[place].name == name; }));
}

}  // namespace ordergate::oms
