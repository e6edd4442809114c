#include "gateway/admin/cluster_commands.hpp"

#include <fmt/core.h>

namespace ordergate::gateway {
namespace {

using namespace std::chrono_literals;
using journal::Action;

constexpr std::string_view kByFirm = "(firm)";
constexpr Nanos kPatienceForView = 2s;

Cluster& cluster_for(const CommandContext& context, const CommandCall& call) {
  require_admin(context, call);
  if (context.channels.cluster != nullptr) return *context.channels.cluster;
  throw std::runtime_error(
      fmt::format("{} is for a pair of gateways, and there is no `cluster` section", trimmed(call.text)));
}

// On a thread of its own, so that an etcd that doesn't answer holds up no other command.
std::shared_future<void> write_firm_halt(Cluster& cluster, const std::optional<std::string>& by) {
  return std::async(std::launch::async, [&cluster, by] { cluster.set_firm_halt(by); });
}

bool is_ready(const std::shared_future<void>& writing) { return writing.wait_for(1ms) == std::future_status::ready; }

}  // namespace

// It only checks. AdminCommands begins the handover when this answer leaves.
Step handover_command(CommandContext& context, const CommandCall& call) {
  Cluster& cluster = cluster_for(context, call);
  if (call.words().size() != 1) throw std::runtime_error("handover takes no arguments");
  const ClusterView view = cluster.view();
  if (view.state != NodeState::Paired) throw std::runtime_error("no standby is in sync; see `status`");
  if (!view.reaches_etcd) throw std::runtime_error("etcd can't be reached, so the standby couldn't take over");
  context.log.write(Severity::Warning, fmt::format("{}: handover", context.directory().name_of(call.user)));
  return finished("the standby takes over now; this node then follows it");
}

std::optional<std::string> firm_halted_by(const CommandContext& context) {
  if (context.channels.cluster == nullptr) return std::nullopt;
  const ClusterView view = context.channels.cluster->view();
  return view.firm ? view.firm->halted_by : std::nullopt;
}

// This pair is halted first, and by the operator, so that it stays halted even if etcd is never told.
Step halt_firm(CommandContext& context, const CommandCall& call) {
  Cluster& cluster = cluster_for(context, call);
  const std::string who(context.directory().name_of(call.user));
  const std::string caveat = issue_control(context, call, Action::Halt, {});
  return [caveat, writing = write_firm_halt(cluster, who)](Table& /*table*/) -> std::optional<std::string> {
    if (!is_ready(writing)) return std::nullopt;
    try {
      writing.get();
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(fmt::format("only this pair is halted; `halt` each of the others: {}", error.what()));
    }
    return "halted the firm: every pair that reaches etcd refuses new orders, and cancels its open ones" + caveat;
  };
}

Step resume_firm(CommandContext& context, const CommandCall& call) {
  return [&context, call, writing = write_firm_halt(cluster_for(context, call), std::nullopt),
          deadline = kNever](Table& /*table*/) mutable -> std::optional<std::string> {
    if (!is_ready(writing)) return std::nullopt;
    writing.get();
    // Until this node has read the change back, it would halt again.
    deadline = std::min(deadline, context.host.now() + kPatienceForView);
    if (firm_halted_by(context)) {
      if (context.host.now() > deadline) throw std::runtime_error("the firm is still halted; see `status`");
      context.host.pause();
      return std::nullopt;
    }
    bool logged = true;
    context.tell_core([&] {
      if (!context.state().halts().everything.halted) return;
      logged = context.engine.controls.issue(Action::Resume, {}, context.directory().name_of(call.user));
    });
    confirm_control(context, call, logged);
    return "resumed the firm; another pair that was also halted by itself stays so";
  };
}

void FirmHalt::poll() {
  if (context_.channels.cluster == nullptr) return;
  const ClusterView view = context_.channels.cluster->view();
  if (!view.firm) return;
  const std::optional<std::string>& by = view.firm->halted_by;
  const bool is_halted = context_.channels.meters.core.halts[journal::Scope::Everything].get() != 0;
  if (by ? is_halted : !may_be_ours_) {
    may_be_ours_ = by.has_value();
    return;
  }
  bool has_acted = false;
  context_.tell_core([&] {
    const bool is_ours = std::ranges::any_of(context_.state().stops().in_force(), [](const Stops::Stop& stop) {
      return stop.target.scope == journal::Scope::Everything && stop.by.view() == kByFirm;
    });
    has_acted = (by || is_ours) && context_.engine.controls.issue(by ? Action::Halt : Action::Resume, {}, kByFirm);
    may_be_ours_ = by || (is_ours && !has_acted);
  });
  if (has_acted) context_.log.write(Severity::Warning, by ? *by + " has halted the firm" : "the firm's halt is over");
}

std::string add_cluster(Table& table, const CommandContext& context) {
  if (context.channels.cluster == nullptr) return {};
  const ClusterView view = context.channels.cluster->view();
  const ClusterConfig& config = context.config.cluster.value();
  table.next_table();
  table.row({"node", "pair", "state", "term", "mode", "standby_lag_bytes", "state_checks", "etcd"});
  table.row({config.node, config.name, kNodeStateNames[raw(view.state)], std::to_string(view.term),
             config.is_async ? "async" : "sync", std::to_string(view.lag_bytes),
             fmt::format("{} passed, {} failed", view.checks_passed, view.checks_failed),
             view.reaches_etcd ? "reached" : "lost"});
  if (view.firm) {
    table.next_table();
    table.row({"pair", "term", "primary", "alive", "standby"});
    for (const auto& [name, roles, revision, is_leased] : view.firm->pairs) {
      table.row({name, std::to_string(roles.term), roles.primary, is_leased ? "yes" : "no",
                 roles.standby.empty() ? "-" : roles.standby});
    }
  }
  std::string text = view.state == NodeState::Paired ? "; the standby is in sync" : "; NO STANDBY IS IN SYNC";
  if (!view.reaches_etcd) text += "; ETCD CANNOT BE REACHED";
  if (view.firm && view.firm->halted_by) text += "; the firm is halted by " + escaped(*view.firm->halted_by);
  return text;
}

}  // namespace ordergate::gateway
