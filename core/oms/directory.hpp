// The instruments, accounts, users and position groups of a day. An index keeps its meaning all day: what the
// configuration drops stays here as no longer listed. A Directory that is in use never changes, so any thread may read
// it; a reload makes a new one.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/order_terms.hpp"
#include "core/base/place_index.hpp"

namespace ordergate::oms {

enum class InstrumentIndex : std::uint16_t {};
enum class AccountIndex : std::uint32_t {};
enum class UserIndex : std::uint16_t {};
enum class GroupIndex : std::uint32_t {};
// The gateway itself, or a user whom the configuration no longer has.
inline constexpr UserIndex kNobody{UINT16_MAX};
inline constexpr InstrumentIndex kAnyInstrument{UINT16_MAX};
inline constexpr AccountIndex kAnyAccount{UINT32_MAX};

using ProductCode = FixedText<3>;

struct Instrument {
  static constexpr std::int64_t kMaxMultiplier = 1'000'000;

  Symbol symbol;
  Market market = Market::Futures;
  int decimals = 0;
  std::int64_t multiplier = 1;
  bool listed = true;

  ProductCode product() const noexcept { return {{symbol.bytes[0], symbol.bytes[1], symbol.bytes[2]}}; }
};

struct Account {
  AccountId id{};
  char flag = '1';           // IvacFlag
  std::uint16_t fcm_id = 0;  // of its branch; zero takes the line's
  bool restricted = false;
  bool listed = true;
};

struct User {
  std::string name;
  bool trader = false;
  bool risk_admin = false;
  bool drop_copy = false;
  bool cancel_on_disconnect = false;
  bool listed = true;
  std::uint32_t password_mark = 0;  // changes with the password, and tells nothing of it
  bool all_accounts = false;
  std::vector<bool> accounts;  // by AccountIndex, up to the last one that is the user's

  bool has(AccountIndex account) const noexcept {
    return all_accounts || (raw(account) < accounts.size() && accounts[raw(account)]);
  }
  void set_right(AccountIndex account, bool granted) {
    if (raw(account) >= accounts.size()) accounts.resize(std::size_t{raw(account)} + 1);
    accounts[raw(account)] = granted;
  }
};

class Directory {
 public:
  // Each is false if the name is taken.
  bool add(const Instrument& instrument);
  bool add(const Account& account);
  bool add(const User& user);
  // Adds the group if it is new.
  GroupIndex group_named(std::string_view name);

  // These also find what is no longer listed.
  std::optional<InstrumentIndex> find_instrument(std::string_view symbol) const noexcept;
  std::optional<InstrumentIndex> find_instrument(const Symbol& symbol) const noexcept;
  std::optional<AccountIndex> find_account(AccountId id) const noexcept;
  std::optional<UserIndex> find_user(std::string_view name) const noexcept;

  const Instrument& operator[](InstrumentIndex index) const noexcept { return instruments_[raw(index)]; }
  const Account& operator[](AccountIndex index) const noexcept { return accounts_[raw(index)]; }
  const User& operator[](UserIndex index) const noexcept { return users_[raw(index)]; }
  // Anything but the name may be changed.
  Instrument& edit(InstrumentIndex index) noexcept { return instruments_[raw(index)]; }
  Account& edit(AccountIndex index) noexcept { return accounts_[raw(index)]; }
  User& edit(UserIndex index) noexcept { return users_[raw(index)]; }

  std::string_view name_of(UserIndex index) const noexcept {
    return index == kNobody ? std::string_view("-") : users_[raw(index)].name;
  }
  std::string_view name_of(GroupIndex index) const noexcept { return groups_[raw(index)]; }

  const std::vector<Instrument>& instruments() const noexcept { return instruments_; }
  const std::vector<Account>& accounts() const noexcept { return accounts_; }
  const std::vector<User>& users() const noexcept { return users_; }

 private:
  std::vector<Instrument> instruments_;
  std::vector<Account> accounts_;
  std::vector<User> users_;
  std::vector<std::string> groups_;
  PlaceIndex instrument_index_;
  PlaceIndex account_index_;
  PlaceIndex user_index_;
  PlaceIndex group_index_;
};

}  // namespace ordergate::oms
