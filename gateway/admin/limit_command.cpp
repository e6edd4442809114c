#include "gateway/admin/limit_command.hpp"

#include <fmt/format.h>

#include "gateway/admin/selection.hpp"
#include "gateway/config/limit_config.hpp"

namespace ordergate::gateway {
namespace {

using oms::Limit;
using oms::LimitPlace;

constexpr std::size_t kRowsPerPage = 64;

Step list_overrides(CommandContext& context, const CommandCall& call) {
  return [&context, entries = overrides_for(context, context.directory()[call.user]), next = std::size_t{0},
          listed = 0](Table& table) mutable -> std::optional<std::string> {
    for (const std::size_t stop = std::min(entries.size(), next + kRowsPerPage); next < stop; ++next) {
      const oms::Overrides::Entry& entry = entries[next];
      for (std::size_t i = 0; i < oms::kLimitNames.size(); ++i) {
        if (!entry.limits.has(static_cast<Limit>(i))) continue;
        if (listed++ == 0) table.row({"place", "limit", "value", "by"});
        table.row({PlaceName::of(entry.place, context.directory()).text(), oms::kLimitNames[i],
                   oms::limit_text(static_cast<Limit>(i), entry.limits.value(static_cast<Limit>(i))), entry.by.view()});
      }
    }
    if (next < entries.size()) return std::nullopt;
    return fmt::format("{} override{}", listed, listed == 1 ? "" : "s");
  };
}

LimitLevel level_of(const LimitPlace& place) {
  if (place.user != oms::kNobody) return LimitLevel::User;
  if (place.instrument != oms::kAnyInstrument) return LimitLevel::Instrument;
  return place.account != oms::kAnyAccount ? LimitLevel::Account : LimitLevel::Defaults;
}

// Takes the word that sets a limit out of the call, and leaves those that name the place.
std::pair<Limit, std::int64_t> take_setting(CommandCall& call) {
  std::optional<std::pair<Limit, std::int64_t>> setting;
  std::string rest;
  for (const std::string_view word : call.words()) {
    const auto [key, text] = cut(word, '=');
    const auto* name =
        std::ranges::find_if(oms::kLimitNames, [typed = key](auto each) { return equal_ignoring_case(each, typed); });
    if (name == oms::kLimitNames.end()) {
      rest.append(word) += ' ';
      continue;
    }
    if (setting) throw std::runtime_error("limit sets one limit at a time");
    const auto limit = static_cast<Limit>(name - oms::kLimitNames.begin());
    const auto value = equal_ignoring_case(text, "clear") ? oms::LimitSet::kUnset : parse_limit(limit, text);
    if (!value)
      throw std::runtime_error(
          fmt::format("{} is '{}', but {}; `clear` ends an override", *name, text, rule_for(limit)));
    setting = {limit, *value};
  }
  if (!setting) {
    throw std::runtime_error(fmt::format(
        "usage: limit [account=NUMBER] [symbol=SYMBOL] [user=NAME] LIMIT=VALUE, or LIMIT=clear; the limits are: {}",
        fmt::join(oms::kLimitNames, " ")));
  }
  call.text = rest;
  return *setting;
}

}  // namespace

// Only this thread changes them, so their number holds between the two questions.
std::vector<oms::Overrides::Entry> overrides_for(const CommandContext& context, const oms::User& asker) {
  std::size_t count = 0;
  context.ask_core([&] { count = context.state().overrides().slots().size(); });
  std::vector<oms::Overrides::Entry> entries(count);
  context.ask_core([&] { std::ranges::copy(context.state().overrides().slots(), entries.begin()); });
  std::erase_if(entries, [&](const oms::Overrides::Entry& each) {
    const auto [account, instrument, user] = each.place;
    const bool is_anothers =
        (account != oms::kAnyAccount && !asker.has(account)) ||
        (user != oms::kNobody && !asker.risk_admin && context.directory()[user].name != asker.name);
    return each.limits.empty() || is_anothers;
  });
  std::ranges::sort(entries, {}, &oms::Overrides::Entry::place);
  return entries;
}

Step limit_command(CommandContext& context, const CommandCall& call) {
  if (call.words().size() == 1) return list_overrides(context, call);
  require_admin(context, call);
  CommandCall filters = call;
  const auto setting = take_setting(filters);
  const Limit limit = setting.first;
  const std::int64_t value = setting.second;
  const Selection selection(filters, context.directory(), {"account", "symbol", "user"});
  if (selection.user && (selection.account || selection.instrument))
    throw std::runtime_error("a user's limit takes no account or symbol");
  const LimitPlace place{selection.account.value_or(oms::kAnyAccount),
                         selection.instrument.value_or(oms::kAnyInstrument), selection.user.value_or(oms::kNobody)};
  const std::string where = PlaceName::of(place, context.directory()).text();
  const std::string_view name = oms::kLimitNames[raw(limit)];
  if (!may_be_set(limit, level_of(place))) throw std::runtime_error(fmt::format("{} can't be set for {}", name, where));

  const std::string_view who = context.directory().name_of(call.user);
  const bool clears = value == oms::LimitSet::kUnset;
  const char* problem = nullptr;
  oms::LimitSet before;
  oms::LimitSet after;
  context.tell_core([&] {
    const oms::Overrides& overrides = context.state().overrides();
    before = overrides.in_force(context.state().reference().limits, place);
    if (clears && (overrides.find(place) == nullptr || !overrides.find(place)->limits.has(limit))) {
      problem = "there is no such override; `limit` lists them";
    } else if (!overrides.has_room_for(place)) {
      problem = "there is no room for more overrides; move some into the configuration, `reload`, and clear them";
    } else if (!context.engine.reference.override_limit(place, limit, value, who)) {
      problem = kNoRoomInLog;
    }
    after = overrides.in_force(context.state().reference().limits, place);
  });
  if (problem != nullptr) throw std::runtime_error(problem);
  const std::string done = fmt::format(
      "{} of {} is now {}, {}; it was {}", name, where, oms::limit_text(limit, after.value(limit)),
      clears ? "with the override cleared" : "until it is cleared", oms::limit_text(limit, before.value(limit)));
  context.log.write(Severity::Warning, fmt::format("{}: {}", who, done));
  return finished(done);
}

}  // namespace ordergate::gateway
