// What each account has at stake: its positions, the lots and value of its open orders, its margin and its position in
// each group. The Book keeps these totals in step with the orders, and the risk checks read them.
//
// Margins and groups follow from the instruments' rules, which a reload may change for all holdings at once. So they
// are worked out for an account when it first asks, and are kept in step from then on until the rules change again.
// An account without such limits never pays for them. Owned by the core thread.
#pragma once

#include "core/base/keyed_pool.hpp"
#include "core/oms/holding.hpp"
#include "core/oms/order.hpp"

namespace ordergate::oms {

// The totals of one account.
struct alignas(64) AccountUse {
  Value open_value = 0;
  mutable Value margin = 0;  // see Exposure::margin_of
  std::int32_t open_orders = 0;
  mutable std::uint32_t rules_version = 0;  // by which the margin and the groups were worked out
  mutable std::uint32_t group_ceiling = 0;  // see Exposure::group_ceiling_of

  // Risk's cache of the account's limits.
  mutable std::int32_t max_open_orders = 0;
  mutable std::int64_t max_open_value = 0;
  mutable std::int64_t max_margin = 0;
};
static_assert(sizeof(AccountUse) == 64);

// An account's worst cases in one group, in millionths of a lot. The two sides never offset each other.
struct GroupUse {
  std::array<Value, 2> sides{};  // short, long
  AccountIndex account{};
  GroupIndex group{};
  std::uint32_t next_in_pool = 0;
  std::uint32_t next_of_account = 0;

  // A put that is bought gains when the market falls, so it counts with the futures that are sold.
  static std::size_t side_of(Side side, const InstrumentRules& rules) noexcept {
    return (side == Side::Buy) != rules.is_put ? 1 : 0;
  }
};

class Exposure {
 public:
  explicit Exposure(std::pmr::memory_resource* memory = std::pmr::get_default_resource());

  // It allocates, and never shrinks. Holdings move, but keep their indexes.
  void make_room(std::size_t accounts, std::size_t holdings);
  // Both must outlive their use here, and there must be room for their accounts.
  void use(const Directory& directory, const LimitTable& limits, bool instruments_changed = true) noexcept;
  const LimitTable& limits() const noexcept { return *limits_; }
  // Rises with each use().
  std::uint32_t limits_version() const noexcept { return limits_version_; }

  // Null if the account has had neither an order nor a position in the instrument.
  const Holding* find(AccountIndex account, InstrumentIndex instrument) const noexcept {
    __builtin_prefetch(&use_of(account));  // the checks want it next, and its cache miss can overlap this one
    return holdings_.find(hash_of(account, raw(instrument)), [&](const Holding& each) {
      return each.account == account && each.instrument == instrument;
    });
  }
  // Makes the holding if there is none. Null if there is no room.
  const Holding* find_or_add(AccountIndex account, InstrumentIndex instrument) noexcept;
  // Whether each leg has its holding, or can be given one.
  bool has_room_for(AccountIndex account, const Legs& legs) const noexcept;
  const KeyedPool<Holding>& holdings() const noexcept { return holdings_; }
  const Holding& holding_of(const Order& order) const noexcept { return holdings_.slots()[order.holding]; }
  const AccountUse& use_of(AccountIndex account) const noexcept { return accounts_[raw(account)]; }

  Value margin_of(AccountIndex account) const noexcept { return up_to_date(account).margin; }
  // No side of any group of the account is above this, or else it is above every limit. It spares most orders a
  // look-up.
  std::int64_t group_ceiling_of(AccountIndex account) const noexcept {
    return std::int64_t{up_to_date(account).group_ceiling} << kCeilingShift;
  }
  // Null if the account has no holding in the group.
  const GroupUse* group_of(AccountIndex account, GroupIndex group) const noexcept {
    up_to_date(account);
    return find_group(account, group);
  }

  // Price times multiplier, rounded up. An order without a price counts at the price limit further from zero.
  std::int64_t lot_value(InstrumentIndex instrument, PriceType type, Price price) const noexcept;
  // Of a combination, whose own price says nothing of its size. Each leg counts at its reference price, and the
  // distance from there to the order's price is put on the leg that it makes dearer.
  std::array<std::int64_t, 2> leg_values(const Legs& legs, PriceType type, Price price) const noexcept;
  std::int64_t lot_value(const Legs& legs, PriceType type, Price price) const noexcept {
    if (!legs.is_combination()) return lot_value(legs.first, type, price);
    const auto [first, second] = leg_values(legs, type, price);
    return first + second;
  }

  // An order counts by its open lots and its lot value. Remove it before changing either, and add it again after.
  void add(const Order& order) noexcept { count(order, 1); }
  void remove(const Order& order) noexcept { count(order, -1); }
  void add_fill(const Order& order, Qty lots) noexcept;
  void add_to_position(const Holding& holding, std::int64_t lots) noexcept;
  void clear() noexcept;

 private:
  static constexpr std::uint32_t kNone = UINT32_MAX;
  static constexpr int kCeilingShift = 20;  // so that its unit is about a lot
  static_assert(std::int64_t{UINT32_MAX} << kCeilingShift > kMaxGroupPosition * Price::kOne);

  // Where the lists of one account's holdings and groups begin.
  struct Lists {
    std::uint32_t holding = kNone;
    std::uint32_t group = kNone;
  };

  // Accounts that count upwards get neighbouring buckets.
  static std::uint32_t hash_of(AccountIndex account, std::uint32_t subject) noexcept {
    return subject * 0x9E37'79B1U + raw(account);
  }
  GroupUse* find_group(AccountIndex account, GroupIndex group) const noexcept {
    return groups_.find(hash_of(account, raw(group)),
                        [&](const GroupUse& each) { return each.account == account && each.group == group; });
  }
  const AccountUse& up_to_date(AccountIndex account) const noexcept {
    if (use_of(account).rules_version != rules_version_) [[unlikely]] {
      work_out_totals(account);
    }
    return use_of(account);
  }
  void work_out_totals(AccountIndex account) const noexcept;
  void move_totals(const Holding& holding, const WorstCase& before) const noexcept;
  void move(Holding& holding, std::int64_t& field, std::int64_t lots) noexcept;
  void count(const Order& order, std::int32_t sign) noexcept;
  // Both are for a combination.
  std::array<Holding*, 2> legs_of(const Order& order) noexcept;
  void count_on_legs(const Order& order, std::int64_t lots) noexcept;

  const Directory* directory_ = nullptr;
  const LimitTable* limits_ = nullptr;
  std::uint32_t limits_version_ = 0;
  std::uint32_t rules_version_ = 1;
  KeyedPool<Holding> holdings_;
  std::pmr::vector<AccountUse> accounts_;
  mutable KeyedPool<GroupUse> groups_;  // each is some holding's, so it never fills
  mutable std::vector<Lists> lists_;    // by account
  std::vector<std::uint32_t> next_holding_;
  std::pmr::memory_resource* memory_;
};

}  // namespace ordergate::oms
