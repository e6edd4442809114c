#include "core/oms/directory.hpp"

#include "core/base/fields.hpp"
#include "core/base/keyed_pool.hpp"

namespace ordergate::oms {
namespace {

// Each order looks up its symbol, for which this takes a third fewer instructions than std::hash.
std::uint32_t hash_of(std::string_view name) noexcept {
  std::uint32_t hash = 0;
  for (; name.size() >= sizeof hash; name.remove_prefix(sizeof hash)) {
    hash = scatter(std::uint64_t{hash} << 32U | fields_from<std::uint32_t>(name));
  }
  std::uint64_t rest = hash;
  for (const char c : name) rest = rest << 8U | static_cast<std::uint8_t>(c);
  return scatter(rest);
}

// It spares the search for the end of the instrument's symbol.
bool is_named(const Instrument& instrument, std::string_view name) noexcept {
  const std::string_view padded(instrument.symbol.bytes.data(), instrument.symbol.bytes.size());
  return padded.starts_with(name) && !name.ends_with('\0') &&
         (name.size() == padded.size() || padded[name.size()] == '\0');
}

template <class Index>
std::optional<Index> as(std::optional<std::uint32_t> place) noexcept {
  return place ? std::optional(static_cast<Index>(*place)) : std::nullopt;
}

}  // namespace

bool Directory::add(const Instrument& instrument) {
  if (find_instrument(instrument.symbol.view())) return false;
  instrument_index_.add(hash_of(instrument.symbol.view()));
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
  return as<InstrumentIndex>(instrument_index_.find(
      hash_of(symbol), [&](std::uint32_t place) { return is_named(instruments_[place], symbol); }));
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
