#include "analyser/dump/reference_entry.hpp"

#include <fmt/core.h>

#include "analyser/dump/field_names.hpp"

namespace ordergate::analyser {
namespace {

using namespace journal;

// "0.1<10,0.5<50,1" is a tick of 0.1 below 10, of 0.5 below 50, and of 1 from there on.
std::string ladder_text(std::string_view steps, Price top) {
  std::string text;
  for (; steps.size() >= sizeof(oms::TickStep); steps.remove_prefix(sizeof(oms::TickStep))) {
    const auto step = fields_from<oms::TickStep>(steps);
    text += fmt::format("{}<{},", to_string(step.tick), to_string(step.below));
  }
  return text + to_string(top);
}

// A time on the day after the opening ends in "+1".
std::string clock_text(std::int32_t seconds) {
  constexpr std::int32_t kDay = 86'400;
  const std::string time = fmt::format("{:02}:{:02}:{:02}", seconds % kDay / 3600, seconds / 60 % 60, seconds % 60);
  return seconds < kDay ? time : fmt::format("{}+{}", time, seconds / kDay);
}

std::string hours_text(const InstrumentEntry& instrument, std::size_t session) {
  if (instrument.closes.at(session) == 0) return {};
  return clock_text(instrument.opens.at(session)) + '-' + clock_text(instrument.closes.at(session));
}

std::string place_text(const LimitsEntry& limits, std::string_view name) {
  if (limits.is_user != 0) return fmt::format("user.{}", name);
  if (limits.account == AccountId{}) return name.empty() ? "risk" : fmt::format("instrument.{}", name);
  return fmt::format("account.{}{}{}", raw(limits.account), name.empty() ? "" : ".", name);
}

}  // namespace

Entry describe(const ReferenceMark& mark, std::string_view by) {
  Entry entry{"reference"};
  entry.text("mark", mark.ends != 0 ? "end" : "begin");
  constexpr std::array<std::string_view, 3> kBases{"in-force", "nothing", "names"};
  const std::size_t basis = raw(mark.basis);
  return entry.text("basis", basis < kBases.size() ? std::string(kBases[basis]) : std::to_string(basis)).text("by", by);
}

Entry describe(const InstrumentEntry& instrument, std::string_view text) {
  const auto [symbol, rest] = cut(text, '\t');
  const auto [group, steps] = cut(rest, '\t');
  Entry entry{"instrument"};
  entry.text("symbol", symbol).text("market", letter(instrument.market)).number("decimals", instrument.decimals);
  entry.number("multiplier", instrument.multiplier).text("tick", ladder_text(steps, instrument.tick));
  entry.text("reference_price", to_string(instrument.reference));
  entry.text("limit_down", to_string(instrument.limit_down)).text("limit_up", to_string(instrument.limit_up));
  entry.number("largest_order", instrument.largest_order.lots);
  entry.number("largest_market_order", instrument.largest_market_order.lots);
  entry.text("group", group).text("weight", to_string(Price::from_millionths(instrument.weight)));
  if ((instrument.flags & InstrumentEntry::kHasMargin) != 0) {
    entry.number("margin_long", instrument.margin.if_long).number("margin_short", instrument.margin.if_short);
  }
  entry.text("day_session", hours_text(instrument, 0)).text("after_hours", hours_text(instrument, 1));
  entry.nonzero("last_day", raw(instrument.last_day));
  if (instrument.last_day_close != 0) entry.text("last_day_close", clock_text(instrument.last_day_close));
  return entry.text("flags", flag_names({"listed", "restricted", "put"}, instrument.flags));
}

Entry describe(const AccountEntry& account, std::string_view) {
  Entry entry{"account"};
  entry.number("account", raw(account.account)).text("account_flag", letter(account.account_flag));
  return entry.nonzero("fcm_id", account.fcm_id).text("flags", flag_names({"listed", "restricted"}, account.flags));
}

// The password's mark is left out, since dumps are passed around.
Entry describe(const UserEntry& user, std::string_view name) {
  const Names flags{"listed", "trader", "risk-admin", "drop-copy", "cancel-on-disconnect", "all-accounts"};
  return Entry{"user"}.text("user", name).text("flags", flag_names(flags, user.flags));
}

Entry describe(const RightEntry& right, std::string_view user) {
  Entry entry{"right"};
  entry.text("action", right.granted != 0 ? "grant" : "revoke");
  return entry.text("user", user).number("account", raw(right.account));
}

Entry describe(const FixSessionEntry& session, std::string_view text) {
  const auto [comp_id, user] = cut(text, '\t');
  Entry entry{"fix-session"};
  entry.number("fix_session", raw(session.key)).text("comp_id", comp_id).text("user", user);
  return entry.nonzero("account", raw(session.account))
      .text("flags", flag_names({"listed", "leg-groups"}, session.flags));
}

Entry describe(const LimitsEntry& limits, std::string_view text) {
  const auto [by, rest] = cut(text, '\t');
  const auto [name, values] = cut(rest, '\t');
  const std::string place = place_text(limits, name);
  const oms::LimitSet set = limits.limits_in(values);
  std::string list;
  for (std::size_t i = 0; i < set.values.size(); ++i) {
    const auto limit = static_cast<oms::Limit>(i);
    if (!set.has(limit)) continue;
    list += fmt::format("{}{}.{}={}", list.empty() ? "" : ";", place, oms::kLimitNames[i],
                        oms::limit_text(limit, set.value(limit)));
  }
  // An entry without limits takes away those that its place had, so the place is still named.
  return Entry{"limits"}.text("by", by).text("limits", list.empty() ? place + "=none" : list);
}

Entry describe(const LimitOverride& change, std::string_view text) {
  const auto [by, name] = cut(text, '\t');
  const std::size_t limit = raw(change.limit);
  Entry entry{"limit-override"};
  entry.nonzero("account", raw(change.account)).text(change.is_user != 0 ? "user" : "symbol", name);
  entry.text("limit", limit < oms::kLimitNames.size() ? std::string(oms::kLimitNames[limit]) : std::to_string(limit));
  entry.text("value", change.value == oms::LimitSet::kUnset ? "clear" : oms::limit_text(change.limit, change.value));
  return entry.text("by", by);
}

}  // namespace ordergate::analyser
