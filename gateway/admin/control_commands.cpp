// `halt`, `resume` and `close-only`.
#include <fmt/core.h>

#include "gateway/admin/cluster_commands.hpp"
#include "gateway/admin/selection.hpp"

namespace ordergate::gateway {
namespace {

using journal::Action;
using journal::Scope;

Target target_of(const CommandContext& context, const CommandCall& call) {
  require_admin(context, call);
  const auto words = call.words();
  const auto names = [&](std::string_view kind) { return words.size() == 3 && equal_ignoring_case(words[1], kind); };
  if (names("account"))
    return {.scope = Scope::Account, .account = account_named(words[2], call.user, context.directory())};
  if (call.is("close-only"))
    throw std::runtime_error("usage: close-only account NUMBER; `resume account NUMBER` ends it");
  if (names("user")) return {.scope = Scope::User, .user = user_named(words[2], context.directory())};
  if (names("symbol"))
    return {.scope = Scope::Instrument, .instrument = instrument_named(words[2], context.directory())};
  if (words.size() == 1) return {};
  throw std::runtime_error(fmt::format("usage: {} [user NAME | account NUMBER | symbol SYMBOL]", words[0]));
}

bool names_firm(const CommandCall& call) {
  const auto words = call.words();
  return words.size() == 2 && equal_ignoring_case(words[1], "firm");
}

}  // namespace

std::string name_of(const Target& target, const oms::Directory& directory) {
  return PlaceName::of({target.account, target.instrument, target.user}, directory).text();
}

std::string issue_control(CommandContext& context, const CommandCall& call, Action action, const Target& target) {
  bool logged = false;
  context.tell_core(
      [&] { logged = context.engine.controls.issue(action, target, context.directory().name_of(call.user)); });
  return confirm_control(context, call, logged);
}

std::string confirm_control(CommandContext& context, const CommandCall& call, bool logged) {
  if (!logged) throw std::runtime_error("the log has no room to record this; only `halt` of everything works now");
  const auto lines = std::span(context.channels.meters.core.lines).first(context.config.lines.size());
  const bool all_up = std::ranges::all_of(lines, [](const LineMeters& line) {
    return line.phase.get() == LinePhase::Up || line.phase.get() == LinePhase::Closed;
  });
  context.log.write(Severity::Warning,
                    fmt::format("{}: {}", context.directory().name_of(call.user), trimmed(call.text)));
  return all_up ? "" : " (a line is down: orders that no other can reach are cancelled when it is back)";
}

std::vector<Stops::Stop> stops_in_force(const CommandContext& context) {
  std::vector<Stops::Stop> stops;
  for (std::size_t count = 16; count > stops.capacity();) {
    stops.reserve(2 * count);
    context.ask_core([&] {
      const auto all = context.state().stops().in_force();
      count = all.size();
      if (count <= stops.capacity()) stops.assign(all.begin(), all.end());
    });
  }
  return stops;
}

std::vector<Stops::Stop> stops_seen_by(const CommandContext& context, oms::UserIndex asker) {
  const oms::User& user = context.directory()[asker];
  std::vector<Stops::Stop> stops = stops_in_force(context);
  std::erase_if(stops, [&](const Stops::Stop& stop) {
    return (stop.target.scope == Scope::Account && !user.has(stop.target.account)) ||
           (stop.target.scope == Scope::User && !user.risk_admin && stop.target.user != asker);
  });
  std::ranges::sort(stops, {}, [](const Stops::Stop& stop) {
    return std::tuple(stop.target.scope, stop.target.user, stop.target.account, stop.target.instrument);
  });
  return stops;
}

std::string describe_stops(const CommandContext& context, oms::UserIndex asker, Action action) {
  std::string text;
  for (const Stops::Stop& stop : stops_seen_by(context, asker)) {
    if (stop.action == action) text += (text.empty() ? "" : ", ") + name_of(stop.target, context.directory());
  }
  return text;
}

Step halt_command(CommandContext& context, const CommandCall& call) {
  if (names_firm(call)) return halt_firm(context, call);
  const Target target = target_of(context, call);
  const std::string caveat = issue_control(context, call, Action::Halt, target);
  return finished(fmt::format("halted {}: new orders are refused, and open ones are being cancelled{}",
                              name_of(target, context.directory()), caveat));
}

Step close_only_command(CommandContext& context, const CommandCall& call) {
  const Target target = target_of(context, call);
  issue_control(context, call, Action::CloseOnly, target);
  return finished(
      fmt::format("{} may only close positions. Its open orders stay; `cancel all account={}` takes them away",
                  name_of(target, context.directory()), raw(context.directory()[target.account].id)));
}

Step resume_command(CommandContext& context, const CommandCall& call) {
  if (names_firm(call)) return resume_firm(context, call);
  const Target target = target_of(context, call);
  if (const auto by = firm_halted_by(context); by && target.scope == Scope::Everything) {
    throw std::runtime_error(fmt::format("{} has halted the firm; `resume firm` ends that", escaped(*by)));
  }
  oms::HaltStatus was;
  bool logged = false;
  context.tell_core([&] {
    was = context.state().halt_status(target);
    logged = (was.halted || was.close_only) &&
             context.engine.controls.issue(Action::Resume, target, context.directory().name_of(call.user));
  });
  if (was.halted || was.close_only) confirm_control(context, call, logged);
  const std::string left = describe_stops(context, call.user, Action::Halt);
  return finished((logged ? "resumed " : "there was no halt of ") + name_of(target, context.directory()) +
                  (was.halted && was.close_only ? ", which is close-only until it is resumed once more" : "") +
                  (left.empty() ? "" : "; still halted: " + left));
}

}  // namespace ordergate::gateway
