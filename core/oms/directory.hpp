// The instruments, accounts and users of a run. It never changes once trading has begun, so any thread may read it.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/base/order_terms.hpp"

namespace ordergate::oms {

enum class InstrumentIndex : std::uint16_t {};
enum class AccountIndex : std::uint32_t {};
enum class UserIndex : std::uint16_t {};
// The gateway itself, or a user whom the configuration no longer has.
inline constexpr UserIndex kNobody{UINT16_MAX};

struct Instrument {
  static constexpr std::int64_t kMaxMultiplier = 1'000'000;

  Symbol symbol;
  Market market = Market::Futures;
  int decimals = 0;
  std::int64_t multiplier = 1;

  bool operator==(const Instrument&) const = default;
};

struct Account {
  AccountId id{};
  char flag = '1';           // IvacFlag
  std::uint16_t fcm_id = 0;  // of its branch; zero takes the line's

  bool operator==(const Account&) const = default;
};

struct User {
  std::string name;
  bool trader = false;
  bool risk_admin = false;
  bool drop_copy = false;
  bool cancel_on_disconnect = false;
  std::vector<bool> accounts;  // by AccountIndex

  bool has(AccountIndex account) const noexcept { return accounts[raw(account)]; }
  bool operator==(const User&) const = default;
};

class Directory {
 public:
  BrokerId broker;

  // Each is false if the name is taken.
  bool add(const Instrument& instrument);
  bool add(const Account& account);
  bool add(const User& user);

  std::optional<InstrumentIndex> find_instrument(std::string_view symbol) const noexcept;
  std::optional<AccountIndex> find_account(AccountId id) const noexcept;
  std::optional<UserIndex> find_user(std::string_view name) const noexcept;

  const Instrument& operator[](InstrumentIndex index) const noexcept { return instruments_[raw(index)]; }
  const Account& operator[](AccountIndex index) const noexcept { return accounts_[raw(index)]; }
  const User& operator[](UserIndex index) const noexcept { return users_[raw(index)]; }
  std::string_view name_of(UserIndex index) const noexcept {
    return index == kNobody ? std::string_view("-") : users_[raw(index)].name;
  }

  const std::vector<Instrument>& instruments() const noexcept { return instruments_; }
  const std::vector<Account>& accounts() const noexcept { return accounts_; }
  const std::vector<User>& users() const noexcept { return users_; }

 private:
  struct TextHash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  template <class Index>
  using ByName = std::unordered_map<std::string, Index, TextHash, std::equal_to<>>;

  std::vector<Instrument> instruments_;
  std::vector<Account> accounts_;
  std::vector<User> users_;
  ByName<InstrumentIndex> instrument_index_;
  std::unordered_map<AccountId, AccountIndex> account_index_;
  ByName<UserIndex> user_index_;
};

}  // namespace ordergate::oms
