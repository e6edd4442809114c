#include "gateway/receive/logon_gate.hpp"

#include <fmt/core.h>

namespace ordergate::gateway {
namespace {

constexpr Nanos kRefusalDelay = std::chrono::milliseconds(500);
constexpr std::string_view kWrongPassword = "wrong user or password";

}  // namespace

LogonGate::LogonGate(const ReceiveContext& context, Clients& clients, FixClients& fix_clients)
    : context_(context),
      clients_(clients),
      fix_clients_(fix_clients),
      decoy_secret_(context.config.trading.verifiers.front().server_key) {}

void LogonGate::listen(Descriptor listener, Dialect dialect) {
  const auto handler = [this, index = listeners_.size(), dialect] { on_acceptable(listeners_[index], dialect); };
  listeners_.emplace_back(context_.reactor, std::move(listener), handler).await_readable();
}

// One at a time, so that a flood of connections takes turns with the sessions that trade.
void LogonGate::on_acceptable(Watch& listener, Dialect dialect) {
  try {
    if (auto accepted = accept_from(listener.descriptor())) admit(std::move(*accepted), dialect);
    listener.await_readable();
  } catch (const std::runtime_error& error) {
    context_.service.log_repetitive(Severity::Error, error.what());  // the next tick tries again
  }
}

void LogonGate::admit(Accepted accepted, Dialect dialect) {
  if (pending_.size() >= kMaxPending) {
    auto victim = std::ranges::find_if(pending_, [](const auto& each) {
      return each.second.stage == Stage::AwaitLogon || each.second.stage == Stage::AwaitCheck ||
             each.second.stage == Stage::Refusing || !each.second.connection->is_open();
    });
    if (victim == pending_.end()) victim = pending_.begin();
    refuse(victim->second, fmt::format("{} connections are waiting to log on, and this was the oldest", kMaxPending),
           false);
    pending_.erase(victim);
  }
  last_id_ = after(last_id_);
  auto connection = std::make_unique<Connection>(last_id_, std::move(accepted), dialect, context_);
  Pending& pending = pending_[last_id_];
  pending.connection = std::move(connection);
  pending.deadline = context_.host.now() + context_.config.clients.logon_timeout;
  pending.connection->on_input = [this, &pending, dialect] {
    dialect == Dialect::Fix ? on_fix_input(pending) : on_native_input(pending);
  };
  pending.connection->on_change = [] {};
  pending.connection->read_more();
}

void LogonGate::on_tick(Stamp now) {
  for (Watch& listener : listeners_) listener.await_readable();
  std::erase_if(pending_, [&](const auto& each) { return each.second.connection->is_gone(now); });
  for (auto& [id, pending] : pending_) {
    if (now < pending.deadline) continue;
    if (pending.stage == Stage::Refusing) {
      if (pending.claim) {
        pending.connection->send_frames(
            pending.claim->refusal(pending.claim->why, context_.config, context_.host.wall()));
      }
      pending.connection->close(std::string(kWrongPassword), true);
    }
    refuse(pending, "no logon within clients.logon_timeout_ms", false);
  }
}

void LogonGate::refuse_after_delay(Pending& pending, std::string_view problem) {
  context_.service.log_repetitive(Severity::Warning, fmt::format("client {}: {}", pending.connection->peer(), problem));
  pending.stage = Stage::Refusing;
  pending.deadline = context_.host.now() + kRefusalDelay;
}

void LogonGate::refuse(Pending& pending, const std::string& reason, bool final) {
  if (!pending.connection->is_open()) return;
  context_.service.log_repetitive(Severity::Warning, fmt::format("client {}: {}", pending.connection->peer(), reason));
  pending.connection->close(reason, final);
}

LogonGate::Pending* LogonGate::find_open(ConnectionId id) {
  const auto found = pending_.find(id);
  return found != pending_.end() && found->second.connection->is_open() ? &found->second : nullptr;
}

}  // namespace ordergate::gateway
