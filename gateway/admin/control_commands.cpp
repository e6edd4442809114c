// `halt`, `resume`, `cancel all` and `reload`.
#include <fmt/core.h>

#include "gateway/admin/command_context.hpp"
#include "gateway/admin/limit_text.hpp"
#include "gateway/admin/selection.hpp"

namespace ordergate::gateway {
namespace {

using journal::Action;
using journal::Scope;

Target target_of(const CommandContext& context, const CommandCall& call) {
  require_admin(context, call);
  const auto words = call.words();
  if (words.size() == 1) return {};
  if (words.size() == 3 && equal_ignoring_case(words[1], "user")) {
    return {.scope = Scope::User, .user = user_named(words[2], context.directory())};
  }
  if (words.size() == 3 && equal_ignoring_case(words[1], "account")) {
    return {.scope = Scope::Account, .account = account_named(words[2], call.user, context.directory())};
  }
  throw std::runtime_error(fmt::format("usage: {} [user NAME | account NUMBER]", words[0]));
}

std::string name_of(const Target& target, const oms::Directory& directory) {
  if (target.scope == Scope::User) return fmt::format("user {}", directory.name_of(target.user));
  if (target.scope == Scope::Account) return fmt::format("account {}", raw(directory[target.account].id));
  return "everything";
}

// Returns what to add to the answer if cancels can't go out now.
std::string issue_control(CommandContext& context, const CommandCall& call, Action action, const Target& target) {
  const std::string_view who = context.directory().name_of(call.user);
  bool logged = false;
  context.tell_core([&] { logged = context.engine.controls.issue(action, target, who); });
  if (!logged) throw std::runtime_error("the log has no room to record this; only `halt` of everything works now");
  const auto lines = std::span(context.channels.meters.core.lines).first(context.config.lines.size());
  const bool all_up = std::ranges::all_of(lines, [](const LineMeters& line) {
    return line.phase.get() == LinePhase::Up || line.phase.get() == LinePhase::Closed;
  });
  context.log.write(Severity::Warning, fmt::format("{}: {}", who, trimmed(call.text)));
  return all_up ? "" : " (a line is down: orders that no other can reach are cancelled when it is back)";
}

void check_only_limits_differ(const TradingConfig& now, const TradingConfig& read) {
  const auto require_same = [](bool same, std::string_view what) {
    if (!same) throw std::runtime_error(fmt::format("{} changed, which takes a restart", what));
  };
  require_same(now.directory.instruments() == read.directory.instruments(),
               "the list of instruments, or a market, decimals or multiplier,");
  require_same(now.directory.accounts() == read.directory.accounts(), "the list of accounts, or a flag or fcm_id,");
  require_same(now.directory.users() == read.directory.users() && now.verifiers == read.verifiers,
               "the list of users, or a password, role, account or cancel_on_disconnect of one,");
}

std::string put_in_force(CommandContext& context, const Config& read, std::string_view who) {
  check_only_limits_differ(context.config.trading, read.trading);
  const std::vector<std::string> description = describe_limits(*read.trading.limits, context.directory(), who);
  std::shared_ptr<const oms::LimitTable> limits = read.trading.limits;
  bool logged = false;
  context.tell_core([&] { logged = context.engine.controls.set_limits(limits, description); });
  if (!logged) throw std::runtime_error("the log has no room to record the limits");
  context.limits = read.trading.limits;
  std::string done = "limits reloaded from " + read.source.path;
  if (take_line_passwords(context, read, who) != 0) done += "; a line's new password is used from its next logon";
  const TradingConfig& trading = context.config.trading;
  if (trading.products != read.trading.products || trading.product_of != read.trading.product_of ||
      !context.config.calendar.has_the_days_of(read.calendar)) {
    done += "; the changed hours or calendar count from the next roll or restart";
  }
  return done;
}

}  // namespace

Step finished(const std::string& closing) {
  return [closing](Table& /*table*/) { return closing; };
}

void require_admin(const CommandContext& context, const CommandCall& call) {
  if (context.directory()[call.user].risk_admin) return;
  throw std::runtime_error(fmt::format("{} needs the risk_admin role", call.words().front()));
}

std::string describe_halts(CommandContext& context, oms::UserIndex asker) {
  const oms::User& user = context.directory()[asker];
  oms::Halts halts(context.directory());
  context.ask_core([&] { halts = context.state().halts(); });  // the sizes are equal, so it allocates nothing
  std::string text;
  const auto add = [&](const oms::HaltStatus& status, const Target& target) {
    if (status.halted) text += (text.empty() ? "" : ", ") + name_of(target, context.directory());
  };
  add(halts.everything, {});
  for (std::size_t i = 0; i < halts.users.size(); ++i) {
    if (!user.risk_admin && i != raw(asker)) continue;
    add(halts.users[i], {.scope = Scope::User, .user = static_cast<oms::UserIndex>(i)});
  }
  for (std::size_t i = 0; i < halts.accounts.size(); ++i) {
    if (!user.accounts[i]) continue;
    add(halts.accounts[i], {.scope = Scope::Account, .account = static_cast<oms::AccountIndex>(i)});
  }
  return text;
}

Step halt_command(CommandContext& context, const CommandCall& call) {
  const Target target = target_of(context, call);
  const std::string caveat = issue_control(context, call, Action::Halt, target);
  return finished(fmt::format("halted {}: new orders are refused, and open ones are being cancelled{}",
                              name_of(target, context.directory()), caveat));
}

Step resume_command(CommandContext& context, const CommandCall& call) {
  const Target target = target_of(context, call);
  bool was_halted = false;
  context.ask_core([&] { was_halted = context.state().halt_status(target).halted; });
  if (was_halted) issue_control(context, call, Action::Resume, target);
  const std::string name = name_of(target, context.directory());
  const std::string left = describe_halts(context, call.user);
  return finished((was_halted ? "resumed " : "there was no halt of ") + name +
                  (left.empty() ? "" : "; still halted: " + left));
}

Step cancel_command(CommandContext& context, const CommandCall& call) {
  const auto words = call.words();
  if (words.size() != 2 || !equal_ignoring_case(words[1], "all")) {
    throw std::runtime_error("usage: cancel all; to cancel one order, send a TwfChg");
  }
  if (!context.directory()[call.user].trader) throw std::runtime_error("cancel all needs the trader role");
  return finished("your open orders are being cancelled" +
                  issue_control(context, call, Action::CancelAll, {.scope = Scope::User, .user = call.user}));
}

// A large file takes a while to read, so another thread does it: a halt must not wait for that.
Step after_reading_config(CommandContext& context, std::function<std::string()> finish) {
  const auto is_read = [&context] {
    return context.reading.wait_for(std::chrono::milliseconds(1)) == std::future_status::ready;
  };
  if (context.reading.valid() && !is_read()) throw std::runtime_error("another reload is in progress");
  context.reading = std::async(std::launch::async, read_config, context.config.source);
  return [is_read, finish = std::move(finish)](Table& /*table*/) {
    return is_read() ? std::optional(finish()) : std::nullopt;
  };
}

Step reload_command(CommandContext& context, const CommandCall& call) {
  require_admin(context, call);
  if (call.words().size() != 1) throw std::runtime_error("reload takes no arguments");
  return after_reading_config(context, [&context, who = context.directory().name_of(call.user)] {
    try {
      std::string done = put_in_force(context, context.reading.get(), who);
      context.log.write(Severity::Warning, fmt::format("{}: {}", who, done));
      return done;
    } catch (const std::runtime_error& error) {
      const std::string why = fmt::format("nothing was reloaded: {}", error.what());
      context.log.write(Severity::Warning, fmt::format("{}: {}", who, why));
      throw std::runtime_error(why);
    }
  });
}

}  // namespace ordergate::gateway
