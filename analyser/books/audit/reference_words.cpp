#include "analyser/books/audit/reference_words.hpp"

#include <fmt/format.h>

#include "analyser/dump/reference_entry.hpp"
#include "analyser/figures/units.hpp"

namespace ordergate::analyser {
namespace {

using namespace journal;

std::string limit_words(const oms::LimitSet& set, oms::Limit limit) {
  return set.has(limit) ? oms::limit_text(limit, set.value(limit)) : "not set";
}

// "max_position is 50, was 100". Empty if they are the same.
std::string difference_words(const oms::LimitSet& before, const oms::LimitSet& now) {
  std::vector<std::string> changes;
  for (std::size_t i = 0; i < now.values.size(); ++i) {
    const auto limit = static_cast<oms::Limit>(i);
    if (before.values[i] == now.values[i]) continue;
    changes.push_back(fmt::format("{} is {}", oms::kLimitNames[i], limit_words(now, limit)));
    if (before.has(limit)) changes.back() += ", was " + limit_words(before, limit);
  }
  return fmt::format("{}", fmt::join(changes, "; "));
}

// "instrument TXFA7 is now: tick 1, ...", with the values that `dump` shows. Its first one names the subject.
template <class Kind>
Happening of_entry(const Record& record, std::string_view subject) {
  const Kind fields = record.as<Kind>();
  const Entry entry = describe(fields, record.text);
  std::vector<std::string> values;
  for (const auto& [key, value] : std::span(entry.fields).subspan(1)) {
    const auto* number = std::get_if<std::int64_t>(&value);
    values.push_back(key + ' ' + (number != nullptr ? std::to_string(*number) : std::get<std::string>(value)));
  }
  return {.kind = entry.type,
          .text = (fields.flags & kListed) == 0
                      ? fmt::format("{} {} is dropped", entry.type, subject)
                      : fmt::format("{} {} is now: {}", entry.type, subject, fmt::join(values, "; ")),
          .governs = true};
}

std::optional<Happening> of_entry(const Record& record) {
  const auto [name, rest] = cut(record.text, '\t');
  std::optional<Happening> happening;
  if (record.type == RecordType::InstrumentEntry) {
    (happening = of_entry<InstrumentEntry>(record, name))->symbol = name;
  } else if (record.type == RecordType::AccountEntry) {
    const AccountId account = record.as<AccountEntry>().account;
    (happening = of_entry<AccountEntry>(record, std::to_string(raw(account))))->account = account;
  } else if (record.type == RecordType::UserEntry) {
    (happening = of_entry<UserEntry>(record, name))->about_user = name;
  } else if (record.type == RecordType::FixSessionEntry) {
    (happening = of_entry<FixSessionEntry>(record, name))->about_user = rest;
  } else if (record.type == RecordType::RightEntry) {
    const auto right = record.as<RightEntry>();
    happening = {.kind = "right",
                 .text = fmt::format("user {} {} account {}", name, right.granted != 0 ? "is given" : "loses",
                                     raw(right.account)),
                 .account = right.account,
                 .about_user = std::string(name),
                 .governs = true};
  }
  return happening;
}

// What a log's opening entries are counted as. Empty for those that aren't.
std::string_view noun_for(RecordType type) {
  if (type == RecordType::InstrumentEntry) return "instrument";
  if (type == RecordType::AccountEntry) return "account";
  return type == RecordType::UserEntry ? "user" : "";
}

// Release 0.1.0 wrote all of its limits as text, at each start and reload.
Happening of_old_limits(std::string_view text, WallTime time) {
  const auto [by, lines] = cut(text, '\n');
  return {.kind = "limit",
          .text = fmt::format("{} set the limits: {}", by, fmt::join(split(trimmed(lines), '\n'), "; ")),
          .time = time,
          .user = std::string(by),
          .governs = true};
}

}  // namespace

Happening ReferenceWords::limit_at(const Place& place, std::string_view by, const std::string& what) {
  std::string where = place.account == AccountId{} ? "" : fmt::format("account {}", raw(place.account));
  if (!place.name.empty()) where += (place.is_user ? "user " : where.empty() ? "" : " in ") + place.name;
  return {.kind = "limit",
          .text = fmt::format("{} {}: {}", by, where.empty() ? "set default limits" : "set limits for " + where, what),
          .account = place.account,
          .user = std::string(by),
          .about_user = place.is_user ? place.name : "",
          .symbol = place.is_user ? "" : place.name,
          .governs = true};
}

void ReferenceWords::tell_of(const DayReader& day, const Record& record, const Tell& tell) {
  if (record.type == RecordType::Start) {
    draft_.reset();
  } else if (record.type == RecordType::ReferenceMark) {
    const auto mark = record.as<ReferenceMark>();
    if (mark.ends == 0) draft_ = {.is_whole = mark.basis != Basis::InForce};
    if (mark.ends != 0 && draft_) finish(record.text, day.time_of(mark.at), tell);
  } else if (record.type == RecordType::LimitOverride) {
    const auto change = record.as<LimitOverride>();
    if (raw(change.limit) >= oms::kLimitNames.size()) return;
    const auto [by, name] = cut(record.text, '\t');
    const std::string_view limit = oms::kLimitNames[raw(change.limit)];
    Happening happening =
        limit_at({change.account, std::string(name), change.is_user != 0}, by,
                 change.value == oms::LimitSet::kUnset
                     ? fmt::format("{} is no longer overridden", limit)
                     : fmt::format("{} is overridden with {}", limit, oms::limit_text(change.limit, change.value)));
    if (!day.has_started()) happening.text.insert(0, "still in force: ");
    happening.time = day.time_of(change.at);
    tell(happening);
  } else if (record.type == RecordType::Limits) {
    tell(of_old_limits(record.text, day.time_of(record.as<journal::Limits>().at)));
  } else if (draft_) {
    add_entry(record);
  }
}

void ReferenceWords::add_entry(const Record& record) {
  if (record.type == RecordType::LimitsEntry) {
    const auto entry = record.as<LimitsEntry>();
    const auto [name, values] = cut(cut(record.text, '\t').second, '\t');
    draft_->limits[{entry.account, std::string(name), entry.is_user != 0}] = entry.limits_in(values);
  } else if (draft_->is_whole) {
    if (const std::string_view noun = noun_for(record.type); !noun.empty()) ++draft_->counts[noun];
  } else if (auto happening = of_entry(record)) {
    draft_->entries.push_back(std::move(*happening));
  }
}

void ReferenceWords::finish(std::string_view by, WallTime time, const Tell& tell) {
  Draft draft = *std::exchange(draft_, {});
  if (draft.is_whole) {
    std::vector<std::string> counts;
    counts.reserve(draft.counts.size());
    for (const auto& [noun, count] : draft.counts) counts.push_back(figures::counted(count, noun));
    draft.entries.push_back(
        {.kind = "reference", .text = fmt::format("the day has {}", fmt::join(counts, ", ")), .governs = true});
    for (const auto& [place, set] : limits_) draft.limits.try_emplace(place);
  }
  for (const auto& [place, set] : draft.limits) {
    const std::string difference = difference_words(std::exchange(limits_[place], set), set);
    if (!difference.empty()) draft.entries.push_back(limit_at(place, by, difference));
  }
  for (Happening& happening : draft.entries) {
    happening.user = by;
    happening.time = time;
    tell(happening);
  }
}

}  // namespace ordergate::analyser
