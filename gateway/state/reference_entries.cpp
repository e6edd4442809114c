#include "gateway/state/reference_entries.hpp"

#include <fmt/core.h>

namespace ordergate::gateway {
namespace {

using journal::kListed;

template <class Kind>
struct Entry {
  bool operator==(const Entry& other) const { return bytes_of(fields) == bytes_of(other.fields) && text == other.text; }

  Kind fields;
  std::string text;
};

template <class... Flags>
std::uint8_t flags_of(const Flags&... flags) {
  return static_cast<std::uint8_t>(((flags.first ? flags.second : 0) | ...));
}

std::int32_t seconds_in(std::chrono::seconds span) { return static_cast<std::int32_t>(span.count()); }

// What is no longer listed is restricted too, so that its orders can't be repriced.
Entry<journal::InstrumentEntry> entry_of(const ReferenceData& reference, oms::InstrumentIndex index, bool listed) {
  using Kind = journal::InstrumentEntry;
  const oms::Instrument& instrument = reference.directory[index];
  const oms::InstrumentRules& rules = reference.limits.instruments[raw(index)];
  const Product& product = reference.product(index);
  Entry<Kind> entry{
      {.reference = rules.reference,
       .limit_down = rules.limit_down,
       .limit_up = rules.limit_up,
       .tick = rules.ticks.top,
       .multiplier = instrument.multiplier,
       .weight = rules.weight,
       .largest_order = rules.largest_order,
       .largest_market_order = rules.largest_market_order,
       .market = instrument.market,
       .decimals = static_cast<std::uint8_t>(instrument.decimals),
       .flags = flags_of(std::pair(listed, kListed), std::pair(rules.restricted || !listed, Kind::kRestricted),
                         std::pair(rules.is_put, Kind::kPut), std::pair(rules.has_margin, Kind::kHasMargin)),
       .last_day = product.last_day ? to_trade_date(*product.last_day) : TradeDate{},
       .last_day_close = seconds_in(product.hours.last_day_close.value_or(std::chrono::seconds{})),
       .margin = rules.margin},
      fmt::format("{}\t{}\t", instrument.symbol.view(), reference.directory.name_of(rules.group))};
  for (std::size_t i = 0; i < product.hours.spans.size(); ++i) {
    const Hours::Span span = product.hours.spans[i].value_or(Hours::Span{});
    entry.fields.opens[i] = seconds_in(span.opens);
    entry.fields.closes[i] = seconds_in(span.closes);
  }
  for (const oms::TickStep& step : rules.ticks.steps()) entry.text += bytes_of(step);
  return entry;
}

Entry<journal::AccountEntry> entry_of(const oms::Account& account, bool listed) {
  return {{account.id, account.fcm_id, account.flag,
           flags_of(std::pair(listed, kListed),
                    std::pair(account.restricted || !listed, journal::AccountEntry::kRestricted))}};
}

// A user who is dropped has no role left, but is still owed the cancels for the end of their connections.
Entry<journal::UserEntry> entry_of(const oms::User& user, bool listed) {
  using Kind = journal::UserEntry;
  const std::uint8_t rights = flags_of(
      std::pair(true, kListed), std::pair(user.trader, Kind::kTrader), std::pair(user.risk_admin, Kind::kRiskAdmin),
      std::pair(user.drop_copy, Kind::kDropCopy), std::pair(user.all_accounts, Kind::kAllAccounts));
  return {{user.password_mark,
           flags_of(std::pair(listed, rights), std::pair(user.cancel_on_disconnect, Kind::kCancelOnDisconnect))},
          user.name};
}

Entry<journal::FixSessionEntry> entry_of(const FixSessionConfig& session, const oms::Directory& directory,
                                         bool listed) {
  return {{session.key, session.account,
           flags_of(std::pair(listed, kListed), std::pair(session.leg_groups, journal::FixSessionEntry::kLegGroups))},
          fmt::format("{}\t{}", session.comp_id, directory.name_of(session.user))};
}

class Comparison {
 public:
  Comparison(const ReferenceData& in_force, const ReferenceData& wanted, std::string_view by)
      : old_(in_force), new_(wanted), by_(by) {}

  // An entry comes after those whose subjects it names.
  ReferenceChanges make() && {
    compare_limits({}, oms::LimitPlace{});
    compare_instruments();
    compare_accounts();
    compare_pairs();
    compare_users();
    compare_fix_sessions();
    return std::move(changes_);
  }

 private:
  // Adds the entry unless it is as before. Returns whether it did.
  template <class Kind>
  bool note(ChangeTally& tally, std::string_view name, const std::optional<Entry<Kind>>& before,
            const Entry<Kind>& now) {
    if (before == now) return false;
    changes_.entries.add(now.fields, now.text);
    const bool was_listed = before && (before->fields.flags & kListed) != 0;
    ((now.fields.flags & kListed) == 0 ? tally.dropped : was_listed ? tally.changed : tally.added).add(name);
    return true;
  }

  // The places are the same one, in the new data and in the old.
  void compare_limits(const oms::LimitPlace& place, const std::optional<oms::LimitPlace>& old_place) {
    const oms::LimitSet set = new_.limits_at(place);
    if (set == (old_place ? old_.limits_at(*old_place) : oms::LimitSet())) return;
    const PlaceName name = PlaceName::of(place, new_.directory);
    journal::LimitsEntry entry{.account = name.account, .is_user = name.is_user};
    std::string text = fmt::format("{}\t{}\t", by_, name.name);
    for (std::size_t i = 0; i < set.values.size(); ++i) {
      if (set.values[i] == oms::LimitSet::kUnset) continue;
      entry.given = static_cast<std::uint16_t>(entry.given | 1U << i);
      text += bytes_of(set.values[i]);
    }
    changes_.entries.add(entry, text);
    if (old_place) changes_.limits.changed.add(name.text());
  }

  void compare_instruments() {
    std::vector<bool> kept(old_.product_of.size());
    for (std::size_t i = 0; i < new_.product_of.size(); ++i) {
      const auto index = static_cast<oms::InstrumentIndex>(i);
      if (!new_.directory[index].listed) continue;
      const std::string_view symbol = new_.directory[index].symbol.view();
      const auto old = old_.directory.find_instrument(symbol);
      if (old) kept[raw(*old)] = true;
      note(changes_.instruments, symbol,
           old ? std::optional(entry_of(old_, *old, old_.directory[*old].listed)) : std::nullopt,
           entry_of(new_, index, true));
      compare_limits({.instrument = index}, old ? std::optional(oms::LimitPlace{.instrument = *old}) : std::nullopt);
    }
    for (std::size_t i = 0; i < kept.size(); ++i) {
      const auto index = static_cast<oms::InstrumentIndex>(i);
      if (kept[i] || !old_.directory[index].listed) continue;
      note(changes_.instruments, old_.directory[index].symbol.view(), {}, entry_of(old_, index, false));
    }
  }

  void compare_accounts() {
    std::vector<bool> kept(old_.directory.accounts().size());
    for (const oms::Account& account : new_.directory.accounts()) {
      const auto index = static_cast<oms::AccountIndex>(old_accounts_.size());
      const auto old = old_accounts_.emplace_back(old_.directory.find_account(account.id));
      if (!account.listed) continue;
      if (old) kept[raw(*old)] = true;
      note(changes_.accounts, std::to_string(raw(account.id)),
           old ? std::optional(entry_of(old_.directory[*old], old_.directory[*old].listed)) : std::nullopt,
           entry_of(account, true));
      compare_limits({index}, old ? std::optional(oms::LimitPlace{*old}) : std::nullopt);
    }
    for (std::size_t i = 0; i < kept.size(); ++i) {
      const oms::Account& account = old_.directory.accounts()[i];
      if (!kept[i] && account.listed)
        note(changes_.accounts, std::to_string(raw(account.id)), {}, entry_of(account, false));
    }
  }

  void compare_pairs() {
    const auto is_listed = [&](const oms::LimitPlace& place) {
      return new_.directory[place.account].listed && new_.directory[place.instrument].listed;
    };
    for (const auto& [pair, set] : new_.limits.pairs) {
      const oms::LimitPlace place{pair.first, pair.second};
      if (is_listed(place)) compare_limits(place, PlaceName::of(place, new_.directory).in(old_.directory));
    }
    for (const auto& [pair, set] : old_.limits.pairs) {
      const oms::LimitPlace old{pair.first, pair.second};
      const auto place = PlaceName::of(old, old_.directory).in(new_.directory);
      if (place && is_listed(*place) && new_.limits_at(*place).empty()) compare_limits(*place, old);
    }
  }

  // The rights to an account that is dropped stay, so that its orders can still be cancelled. Returns whether any
  // changed.
  bool compare_rights(const oms::User& user, const oms::User& before) {
    if (user.accounts.empty() && before.accounts.empty()) return false;
    const auto is_set = [](const std::vector<bool>& rights, std::size_t place) {
      return place < rights.size() && rights[place];
    };
    bool any = false;
    for (std::size_t i = 0; i < old_accounts_.size(); ++i) {
      const bool granted = is_set(user.accounts, i);
      const auto& old = old_accounts_[i];
      if (granted == (old && is_set(before.accounts, raw(*old))) || !new_.directory.accounts()[i].listed) continue;
      changes_.entries.add(journal::RightEntry{new_.directory.accounts()[i].id, granted ? 1U : 0U}, user.name);
      any = true;
    }
    return any;
  }

  void compare_users() {
    const oms::User nobody;
    for (std::size_t i = 0; i < new_.directory.users().size(); ++i) {
      const oms::User& user = new_.directory.users()[i];
      if (!user.listed) continue;
      const auto old = old_.directory.find_user(user.name);
      const oms::User& before = old ? old_.directory[*old] : nobody;
      const bool noted =
          note(changes_.users, user.name, old ? std::optional(entry_of(before, before.listed)) : std::nullopt,
               entry_of(user, true));
      if (compare_rights(user, before) && !noted) changes_.users.changed.add(user.name);
      compare_limits({.user = static_cast<oms::UserIndex>(i)},
                     old ? std::optional(oms::LimitPlace{.user = *old}) : std::nullopt);
    }
    for (const oms::User& user : old_.directory.users()) {
      const auto kept = new_.directory.find_user(user.name);
      if (user.listed && !(kept && new_.directory[*kept].listed))
        note(changes_.users, user.name, {}, entry_of(user, false));
    }
  }

  void compare_fix_sessions() {
    const auto find = [](const ReferenceData& reference, journal::FixKey key) {
      const auto found = std::ranges::find(reference.fix_sessions, key, &FixSessionConfig::key);
      return found == reference.fix_sessions.end() ? nullptr : &*found;
    };
    for (const FixSessionConfig& session : new_.fix_sessions) {
      if (!session.listed) continue;
      const FixSessionConfig* old = find(old_, session.key);
      note(changes_.fix_sessions, session.comp_id,
           old != nullptr ? std::optional(entry_of(*old, old_.directory, old->listed)) : std::nullopt,
           entry_of(session, new_.directory, true));
    }
    for (const FixSessionConfig& session : old_.fix_sessions) {
      const FixSessionConfig* kept = find(new_, session.key);
      if (!session.listed || (kept != nullptr && kept->listed)) continue;
      note(changes_.fix_sessions, session.comp_id, {}, entry_of(session, old_.directory, false));
    }
  }

  const ReferenceData& old_;
  const ReferenceData& new_;
  std::string_view by_;
  std::vector<std::optional<oms::AccountIndex>> old_accounts_;  // by the new index
  ReferenceChanges changes_;
};

}  // namespace

void ChangeTally::Names::add(std::string_view name) {
  if (++count <= kShown) first.append(count == 1 ? "" : ", ").append(name);
}

std::string ReferenceChanges::text() const {
  std::string text;
  for (const ChangeTally* tally : {&instruments, &accounts, &users, &fix_sessions, &limits}) {
    std::string lead = fmt::format("{}{}: ", text.empty() ? "" : "; ", tally->kind);
    for (const auto& [verb, names] :
         {std::pair("added", &tally->added), {"changed", &tally->changed}, {"dropped", &tally->dropped}}) {
      if (names->count == 0) continue;
      text += fmt::format("{}{} {} ({}{})", std::exchange(lead, ", "), names->count, verb, names->first,
                          names->count > ChangeTally::Names::kShown ? ", ..." : "");
    }
  }
  return text.empty() ? "nothing changed" : text;
}

ReferenceChanges changes_between(const ReferenceData& in_force, const ReferenceData& wanted, std::string_view by) {
  return Comparison(in_force, wanted, by).make();
}

void add_dropped(journal::Batch& entries, const ReferenceData& reference, oms::InstrumentIndex instrument) {
  const auto entry = entry_of(reference, instrument, false);
  entries.add(entry.fields, entry.text);
}

void add_dropped(journal::Batch& entries, const oms::Account& account) { entries.add(entry_of(account, false).fields); }

void add_dropped(journal::Batch& entries, const oms::User& user) {
  entries.add(entry_of(user, false).fields, user.name);
}

void add_marked(journal::Batch& batch, const journal::Batch& entries, journal::Basis basis, std::string_view by,
                Stamp at) {
  batch.add(journal::ReferenceMark{at, 0, basis}, by).add(entries).add(journal::ReferenceMark{at, 1, basis}, by);
}

}  // namespace ordergate::gateway
