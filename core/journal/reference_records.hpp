// The log's records of reference data: instruments, accounts, users, FIX sessions and limits. docs/log-format.md gives
// their bytes. Each entry replaces what its subject had. The entries of one change stand between two marks, perhaps
// among other records, and count together from the second mark on.
#pragma once

#include "core/journal/fix_records.hpp"
#include "core/oms/limits.hpp"

namespace ordergate::journal {

// What the entries of a change are added to.
enum class Basis : std::uint8_t {
  InForce = 0,
  Nothing = 1,  // they begin the log
  Names = 2,    // the log began without entries; what its records have named keeps its place, but is not listed
};

// Text: who made the change.
struct ReferenceMark {
  static constexpr auto kType = RecordType::ReferenceMark;

  Stamp at;
  std::uint8_t ends = 0;  // 0 before the entries, 1 after them
  Basis basis{};
  std::array<std::uint8_t, 6> reserved{};
};

// The first flag of every entry that has a subject of its own.
inline constexpr std::uint8_t kListed = 1;

// Text: the symbol, a tab, the group, a tab, and then `below` and `tick`, 8 bytes each, of each lower step of its
// ladder.
struct InstrumentEntry {
  static constexpr auto kType = RecordType::InstrumentEntry;
  static constexpr std::uint8_t kRestricted = 2;
  static constexpr std::uint8_t kPut = 4;
  static constexpr std::uint8_t kHasMargin = 8;

  Price reference;
  Price limit_down;
  Price limit_up;
  Price tick;
  std::int64_t multiplier = 0;
  std::int64_t weight = 0;  // millionths
  Qty largest_order;
  Qty largest_market_order;
  Market market{};
  std::uint8_t decimals = 0;
  std::uint8_t flags = 0;
  std::uint8_t reserved = 0;
  TradeDate last_day{};
  // Seconds from the midnight before the opening. A session that it doesn't have closes at zero.
  std::array<std::int32_t, 2> opens{};  // by day, after hours
  std::array<std::int32_t, 2> closes{};
  std::int32_t last_day_close = 0;
  oms::LotMargin margin;
};
static_assert(sizeof(InstrumentEntry) == 96);

struct AccountEntry {
  static constexpr auto kType = RecordType::AccountEntry;
  static constexpr std::uint8_t kRestricted = 2;

  AccountId account{};
  std::uint16_t fcm_id = 0;
  char account_flag = 0;
  std::uint8_t flags = 0;
};

// Text: the name.
struct UserEntry {
  static constexpr auto kType = RecordType::UserEntry;
  static constexpr std::uint8_t kTrader = 2;
  static constexpr std::uint8_t kRiskAdmin = 4;
  static constexpr std::uint8_t kDropCopy = 8;
  static constexpr std::uint8_t kCancelOnDisconnect = 16;
  static constexpr std::uint8_t kAllAccounts = 32;

  std::uint32_t password_mark = 0;
  std::uint8_t flags = 0;
  std::array<std::uint8_t, 3> reserved{};
};

// Whether a user has one account. Text: the user.
struct RightEntry {
  static constexpr auto kType = RecordType::RightEntry;

  AccountId account{};
  std::uint32_t granted = 0;
};

// Text: the client's CompID, a tab, the user.
struct FixSessionEntry {
  static constexpr auto kType = RecordType::FixSessionEntry;
  static constexpr std::uint8_t kLegGroups = 2;

  FixKey key{};
  AccountId account{};
  std::uint8_t flags = 0;
  std::array<std::uint8_t, 7> reserved{};
};

// All limits that one place configures. Text: who set them, a tab, the name, a tab, and 8 bytes for each that is set.
struct LimitsEntry {
  static constexpr auto kType = RecordType::LimitsEntry;

  AccountId account{};       // with neither an account nor a name, they are the defaults
  std::uint16_t given = 0;   // a bit for each oms::Limit
  std::uint8_t is_user = 0;  // the name is a user's, not a symbol
  std::uint8_t reserved = 0;

  oms::LimitSet limits_in(std::string_view values) const noexcept {
    oms::LimitSet set;
    for (std::size_t i = 0; i < set.values.size() && values.size() >= sizeof(std::int64_t); ++i) {
      if ((given >> i & 1U) == 0) continue;
      set.values[i] = fields_from<std::int64_t>(values);
      values.remove_prefix(sizeof(std::int64_t));
    }
    return set;
  }
};

// A risk admin has overridden one limit. It counts at once, without marks. Text: who did it, a tab, the name.
struct LimitOverride {
  static constexpr auto kType = RecordType::LimitOverride;

  Stamp at;
  std::int64_t value = 0;  // -1 clears the override
  AccountId account{};     // this and the name are as in a LimitsEntry
  oms::Limit limit{};
  std::uint8_t is_user = 0;
  std::uint16_t reserved = 0;
};

}  // namespace ordergate::journal
