// The risk limits and each instrument's trading rules, as configured.
#pragma once

#include <array>
#include <map>

#include "core/base/limit_names.hpp"
#include "core/oms/directory.hpp"
#include "core/oms/tick_ladder.hpp"

namespace ordergate::oms {

inline constexpr std::int64_t kUnlimited = INT64_MAX;
inline constexpr std::int64_t kMaxGroupPosition = 1'000'000'000;

// "unlimited", or the number as it is typed.
std::string limit_text(Limit limit, std::int64_t value);

// The limits that one place in the configuration sets.
struct LimitSet {
  static constexpr std::int64_t kUnset = -1;

  constexpr LimitSet() { values.fill(kUnset); }

  std::int64_t& operator[](Limit limit) noexcept { return values[raw(limit)]; }
  bool has(Limit limit) const noexcept { return values[raw(limit)] != kUnset; }
  bool empty() const noexcept { return *this == LimitSet(); }
  // A limit that is not set is unlimited, and a collar's least width is then zero.
  std::int64_t value(Limit limit) const noexcept {
    if (has(limit)) return values[raw(limit)];
    return limit == Limit::CollarTicks ? 0 : kUnlimited;
  }
  // Takes over those that the other sets.
  void override_with(const LimitSet& other) noexcept;
  bool operator==(const LimitSet&) const = default;

  std::array<std::int64_t, kLimitNames.size()> values{};
};

// The initial margin of one lot.
struct LotMargin {
  std::int64_t if_long = 0;
  std::int64_t if_short = 0;
};

struct InstrumentRules {
  TickLadder ticks;
  Price reference;
  Price limit_down;
  Price limit_up;
  bool restricted = false;
  bool is_put = false;  // so that buying it counts on its group's short side
  bool has_margin = false;
  Qty largest_order{Qty::kMaxLots};
  Qty largest_market_order{Qty::kMaxLots};
  GroupIndex group{};
  std::int64_t weight = Price::kOne;  // of one lot in its group, in millionths
  LotMargin margin;
  LimitSet limits;
};

struct LimitTable {
  LimitSet defaults;
  std::vector<InstrumentRules> instruments;  // by index, as are the next two
  std::vector<LimitSet> accounts;
  std::vector<LimitSet> users;
  std::map<std::pair<AccountIndex, InstrumentIndex>, LimitSet> pairs;
};

}  // namespace ordergate::oms
