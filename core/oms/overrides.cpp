#include "core/oms/overrides.hpp"

namespace ordergate::oms {
namespace {

std::uint32_t hash_of(const LimitPlace& place) noexcept { return scatter(std::bit_cast<std::uint64_t>(place)); }

}  // namespace

const Overrides::Entry* Overrides::find(const LimitPlace& place) const noexcept {
  if (entries_.size() == 0) return nullptr;
  return entries_.find(hash_of(place), [&](const Entry& entry) { return entry.place == place; });
}

void Overrides::set(const LimitPlace& place, Limit limit, std::int64_t value, std::string_view by) noexcept {
  auto* entry = const_cast<Entry*>(find(place));
  if (entry == nullptr && value == LimitSet::kUnset) return;
  if (entry == nullptr) entry = entries_.insert(hash_of(place), {.place = place});
  assert(entry != nullptr);
  entry->limits[limit] = value;
  if (value != LimitSet::kUnset) entry->by.assign(by);
  if (entry->limits.empty()) entries_.erase(hash_of(place), *entry);
  ++version_;
}

void Overrides::clear() noexcept {
  entries_.clear();
  ++version_;
}

LimitSet Overrides::in_force(const LimitTable& table, const LimitPlace& place) const noexcept {
  LimitSet set = table.defaults;
  const auto add_override = [&](const LimitPlace& where) {
    if (const Entry* entry = find(where)) set.override_with(entry->limits);
  };
  add_override({});
  if (place.user != kNobody) {
    set.override_with(table.users[raw(place.user)]);
    add_override({.user = place.user});
  }
  if (place.instrument != kAnyInstrument) {
    set.override_with(table.instruments[raw(place.instrument)].limits);
    add_override({.instrument = place.instrument});
  }
  if (place.account == kAnyAccount) return set;
  set.override_with(table.accounts[raw(place.account)]);
  const auto pair = table.pairs.find({place.account, place.instrument});
  if (pair != table.pairs.end()) set.override_with(pair->second);
  add_override({.account = place.account});
  if (place.instrument != kAnyInstrument) add_override(place);
  return set;
}

}  // namespace ordergate::oms
