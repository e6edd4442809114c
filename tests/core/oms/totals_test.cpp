// Random days, through which the running margins and group positions, and the verdicts that rest on them, must equal
// a plain recomputation from the orders.
#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/gtest.h>

#include "tests/core/oms/desk.hpp"

namespace ordergate::oms {
namespace {

constexpr int kInstruments = 5;
constexpr int kGroups = 3;

// Both ends included.
int between(int low, int high) { return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1)); }

struct Asked {
  AccountIndex account = static_cast<AccountIndex>(between(0, 1));
  InstrumentIndex instrument = static_cast<InstrumentIndex>(between(0, kInstruments - 1));
  Side side = between(0, 1) == 0 ? Side::Buy : Side::Sell;
  std::uint16_t lots = static_cast<std::uint16_t>(between(1, 12));
};

struct Totals {
  std::int64_t margin = 0;
  std::array<std::array<std::int64_t, 2>, kGroups> groups{};  // short, long
  std::int64_t opened = 0;                                    // the worst case on the side of the order asked for
};

class RandomDay : Desk {
 public:
  RandomDay() : Desk(kInstruments) {
    for (int i = 0; i < kInstruments; ++i) change_rules(i);
  }

  void step() {
    const int what = between(0, 19);
    if (what < 6) return order();
    if (what < 13) return end_lots(what < 10);
    if (what < 16) return move_position();
    if (what < 18) return change_rules(between(0, kInstruments - 1));
    if (what == 18) return change_limits();
    exposure.make_room(2, exposure.holdings().capacity() + 1);
  }

  void check_totals(AccountIndex account) const {
    const Totals totals = recount(account);
    RC_ASSERT(static_cast<std::int64_t>(exposure.margin_of(account)) == totals.margin);
    for (std::uint32_t group = 0; group < kGroups; ++group) {
      const GroupUse* use = exposure.group_of(account, GroupIndex{group});
      for (const std::size_t side : {0U, 1U}) {
        RC_ASSERT(static_cast<std::int64_t>(use != nullptr ? use->sides[side] : 0) == totals.groups[group][side]);
      }
    }
  }

  void check_verdict(const Asked& asked) {
    const Reject reject = check(terms_of(asked.side, asked.lots), asked.account, asked.instrument);
    RC_ASSERT(describe(reject) == describe(expected_for(asked)));
  }

 private:
  // An order is taken whatever the limits say, so that accounts also get far over them.
  void order() {
    const Asked asked;
    if (!book.orders().full()) rest(terms_of(asked.side, asked.lots), asked.account, asked.instrument);
  }

  void end_lots(bool by_fill) {
    if (book.orders().size() == 0) return;
    const Order& order = book.orders().slots()[static_cast<std::size_t>(between(1, int(book.orders().size())) - 1)];
    if (!order.open) return;
    const int open = order.open.lots;
    const int lots = between(1, open);
    if (by_fill) return fill(order, lots);
    hear(order, lots == open ? report(EventKind::Cancelled, cancel(order), 0, open, 0)
                             : report(EventKind::Reduced, reduce(order, lots), 0, open, open - lots));
  }

  void move_position() {
    const Asked asked;
    const int lots = between(-20, 20);
    exposure.add_to_position(*exposure.find_or_add(asked.account, asked.instrument), lots);
    moved_[raw(asked.account)][raw(asked.instrument)] += lots;
  }

  void change_rules(int instrument) {
    InstrumentRules& rules = limits.instruments[static_cast<std::size_t>(instrument)];
    rules.group = static_cast<GroupIndex>(between(0, kGroups - 1));
    rules.weight = between(1, 20) * Price::kOne / 20;
    rules.is_put = between(0, 2) == 0;
    rules.has_margin = between(0, 5) != 0;
    rules.margin = rules.has_margin ? LotMargin{between(0, 100), between(0, 100)} : LotMargin{};
    reload();
  }

  void change_limits() {
    limits.defaults[Limit::GroupPosition] = between(0, 3) == 0 ? kUnlimited : between(0, 30);
    limits.defaults[Limit::Margin] = between(0, 3) == 0 ? kUnlimited : between(0, 4000);
    reload(false);
  }

  // With `asked`, as if that order had been taken.
  Totals recount(AccountIndex account, const Asked* asked = nullptr) const {
    Totals totals;
    for (std::uint16_t i = 0; i < kInstruments; ++i) {
      std::int64_t highest = moved_[raw(account)][i];
      std::int64_t lowest = highest;
      const auto count = [&](Side side, int filled, int open) {
        highest += side == Side::Buy ? filled + open : -filled;
        lowest += side == Side::Buy ? filled : -filled - open;
      };
      for (const Order& order : book.orders().slots()) {
        if (exposure.holding_of(order).account != account || raw(order.instrument) != i) continue;
        count(order.terms.side, order.filled.lots, order.open.lots);
      }
      if (asked != nullptr && raw(asked->instrument) == i) {
        count(asked->side, 0, asked->lots);
        totals.opened = asked->side == Side::Buy ? highest : -lowest;
      }
      const std::int64_t bought = std::max<std::int64_t>(highest, 0);
      const std::int64_t sold = std::max<std::int64_t>(-lowest, 0);
      const InstrumentRules& rules = limits.instruments[i];
      totals.margin += std::max(bought * rules.margin.if_long, sold * rules.margin.if_short);
      totals.groups[raw(rules.group)][0] += (rules.is_put ? bought : sold) * rules.weight;
      totals.groups[raw(rules.group)][1] += (rules.is_put ? sold : bought) * rules.weight;
    }
    return totals;
  }

  Reject expected_for(const Asked& asked) const {
    const Totals after = recount(asked.account, &asked);
    if (after.opened <= 0) return {};
    const InstrumentRules& rules = limits.instruments[raw(asked.instrument)];
    const std::int64_t group = after.groups[raw(rules.group)][(asked.side == Side::Buy) == rules.is_put ? 0 : 1];
    const std::int64_t most_lots = limits.defaults.value(Limit::GroupPosition);
    if (most_lots != kUnlimited && group > most_lots * Price::kOne) {
      return {RejectCode::MaxGroupPosition, most_lots * Price::kOne, group};
    }
    const std::int64_t most_margin = limits.defaults.value(Limit::Margin);
    if (most_margin == kUnlimited) return {};
    if (!rules.has_margin) return {RejectCode::NoMargin};
    const bool is_over = after.margin > most_margin && after.margin > recount(asked.account).margin;
    return is_over ? Reject{RejectCode::MaxMargin, most_margin, after.margin} : Reject{};
  }

  std::array<std::array<std::int64_t, kInstruments>, 2> moved_{};  // positions that no fill made
};

// An account's totals are worked out when it first asks, so the steps in between are left unchecked at random.
RC_GTEST_PROP(AnyDay, KeepsMarginsGroupsAndVerdictsEqualToARecount, ()) {
  RandomDay day;
  for (int steps = between(1, 120); steps != 0; --steps) {
    day.step();
    if (between(0, 1) == 0) day.check_verdict(Asked{});
    if (between(0, 2) == 0) day.check_totals(static_cast<AccountIndex>(between(0, 1)));
  }
  day.check_totals(kFirst);
  day.check_totals(kSecond);
}

}  // namespace
}  // namespace ordergate::oms
