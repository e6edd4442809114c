#include "gateway/state/carried_reference.hpp"

#include <set>

#include "gateway/state/reference_entries.hpp"

namespace ordergate::gateway {
namespace {

// Subjects of the closing day that the new day needs, and doesn't list.
struct Dropped {
  template <class Index>
  bool is_listed(std::optional<Index> found_today) const {
    return found_today && today[*found_today].listed;
  }

  void keep(const oms::LimitPlace& needed) {
    const auto [account, instrument, user] = needed;
    if (account != oms::kAnyAccount && !is_listed(today.find_account(closing[account].id))) accounts.insert(account);
    if (instrument != oms::kAnyInstrument && !is_listed(today.find_instrument(closing[instrument].symbol.view()))) {
      instruments.insert(instrument);
    }
    if (user != oms::kNobody && !is_listed(today.find_user(closing[user].name))) users.insert(user);
  }

  const oms::Directory& closing;
  const oms::Directory& today;
  std::set<oms::AccountIndex> accounts;
  std::set<oms::InstrumentIndex> instruments;
  std::set<oms::UserIndex> users;
};

}  // namespace

journal::Batch entries_for_new_day(const State& closing, const ReferenceData& today, WallTime now,
                                   const TradingCalendar& calendar, std::string_view by) {
  const oms::Directory& directory = closing.directory();
  Dropped dropped{directory, today.directory};
  // Release 0.1.0 logged only the names of instruments and accounts, which is too little to follow an order with.
  if (closing.has_logged_reference()) {
    for (const oms::Holding& holding : closing.exposure().holdings().slots()) {
      if (holding.at_stake()) dropped.keep({holding.account, holding.instrument});
    }
    const auto orders = closing.book().orders().slots();
    closing.book().open_orders().for_each([&](std::uint32_t index) { dropped.keep({.user = orders[index].user}); });
  }
  const auto keep_unless_expired = [&](const oms::LimitPlace& place) {
    if (!has_expired(closing.reference(), place.instrument, now, calendar)) dropped.keep(place);
  };
  for (const Stops::Stop& stop : closing.stops().in_force()) {
    keep_unless_expired({stop.target.account, stop.target.instrument, stop.target.user});
  }
  for (const oms::Overrides::Entry& entry : closing.overrides().slots()) keep_unless_expired(entry.place);

  journal::Batch entries = changes_between({}, today, by).entries;
  for (const oms::InstrumentIndex instrument : dropped.instruments)
    add_dropped(entries, closing.reference(), instrument);
  for (const oms::UserIndex user : dropped.users) add_dropped(entries, directory[user]);
  for (const oms::AccountIndex account : dropped.accounts) {
    add_dropped(entries, directory[account]);
    for (const oms::User& user : directory.users()) {
      if (user.all_accounts || !user.has(account) || !dropped.is_listed(today.directory.find_user(user.name))) continue;
      entries.add(journal::RightEntry{directory[account].id, 1}, user.name);
    }
  }
  return entries;
}

}  // namespace ordergate::gateway
