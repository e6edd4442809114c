#include "gateway/receive/logon_gate.hpp"

#include <fmt/core.h>

#include "core/protocol/fix/frame.hpp"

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
    dialect == Dialect::Fix ? on_fix_input(pending) : on_input(pending);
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

void LogonGate::on_input(Pending& pending) {
  Connection& connection = *pending.connection;
  const native::Frame frame = connection.next_frame();
  if (frame.status == native::Frame::Status::Incomplete) return connection.read_more();
  if (frame.status == native::Frame::Status::Malformed) return refuse(pending, "malformed frame: not this protocol");
  if (pending.stage == Stage::AwaitLogon && frame.type == native::MessageType::Logon) {
    on_logon(pending, frame);
  } else if (pending.stage == Stage::AwaitProof && frame.type == native::MessageType::Proof) {
    on_proof(pending, std::string(frame.text));
  } else {
    return refuse(pending, fmt::format("message type {} before the logon is complete", raw(frame.type)));
  }
  connection.consume(frame.size_bytes);
}

void LogonGate::on_logon(Pending& pending, const native::Frame& frame) {
  if (const auto version = fields_from<std::uint16_t>(frame.fields); version != native::kVersion) {
    return refuse(pending, fmt::format("protocol version {}; this gateway speaks {}", version, native::kVersion));
  }
  const auto logon = frame.as<native::Logon>();
  auto scram = native::ScramServer::begin(frame.text);
  if (!logon || !scram) return refuse(pending, "malformed Logon");
  pending.logon = *logon;
  pending.scram = std::make_shared<native::ScramServer>(std::move(*scram));
  pending.stage = Stage::Checking;
  context_.service.run(
      [scram = pending.scram, &trading = context_.config.trading, secret = decoy_secret_] {
        const auto user = trading.directory.find_user(scram->user());
        const native::Verifier decoy = native::Verifier::decoy(scram->user(), secret);
        return scram->first_message(user ? trading.verifiers[raw(*user)] : decoy);
      },
      [this, id = pending.connection->id()](const std::string& challenge) {
        Pending* waiting = find_open(id);
        if (waiting == nullptr) return;
        waiting->stage = Stage::AwaitProof;
        waiting->connection->send(native::Challenge{}, challenge);
        waiting->connection->flush();
        on_input(*waiting);
      });
}

void LogonGate::on_proof(Pending& pending, std::string proof) {
  pending.stage = Stage::Checking;
  context_.service.run([scram = pending.scram, proof = std::move(proof)] { return scram->final_message(proof); },
                       [this, id = pending.connection->id()](const std::optional<std::string>& server_final) {
                         if (Pending* waiting = find_open(id)) on_verdict(*waiting, server_final);
                       });
}

void LogonGate::on_verdict(Pending& pending, const std::optional<std::string>& server_final) {
  const auto user = context_.config.trading.directory.find_user(pending.scram->user());
  if (!server_final || !user) {
    // A name that is no user's may be a password typed in the wrong place, so it isn't logged.
    return refuse_after_delay(pending, user ? "wrong password for user " + pending.scram->user() : "unknown user");
  }
  if (!clients_.has_room_for(*user, pending.logon)) {
    const std::size_t most = context_.config.clients.max_connections;
    return refuse(pending, fmt::format("clients.max_connections is {}, and all are in use", most), false);
  }
  const ConnectionId id = pending.connection->id();
  clients_.add(std::move(pending.connection), *user, pending.logon, *server_final);
  pending_.erase(id);
}

void LogonGate::on_fix_input(Pending& pending) {
  const fix::Frame frame = fix::next_frame(pending.connection->input());
  if (frame.status == fix::Frame::Status::Incomplete) return pending.connection->read_more();
  if (frame.status == fix::Frame::Status::Garbled) {
    return refuse(pending, "its first message is not FIX, or has a wrong BodyLength or CheckSum");
  }
  pending.claim = std::make_shared<FixClaim>(frame.bytes, context_.config);
  if (!pending.claim->session) return refuse_after_delay(pending, pending.claim->problem);
  pending.stage = Stage::AwaitCheck;
  check_next_claim();
}

// Here the gateway does the slow hashing. One at a time, so that a flood of logons never stands in front of a halt.
void LogonGate::check_next_claim() {
  if (checking_claim_) return;
  const auto next = std::ranges::find_if(pending_, [](const auto& each) {
    return each.second.stage == Stage::AwaitCheck && each.second.connection->is_open();
  });
  if (next == pending_.end()) return;
  checking_claim_ = true;
  next->second.stage = Stage::Checking;
  context_.service.run(
      [claim = next->second.claim, &config = context_.config] { return claim->has_right_password(config); },
      [this, id = next->first](bool right_password) {
        checking_claim_ = false;
        if (Pending* waiting = find_open(id)) on_fix_verdict(*waiting, right_password);
        check_next_claim();
      });
}

void LogonGate::on_fix_verdict(Pending& pending, bool right_password) {
  const FixIndex index = pending.claim->session.value_or(0);
  const std::string name(pending.claim->comp_id.view());
  if (!right_password) return refuse_after_delay(pending, "wrong password for FIX session " + name);
  if (fix_clients_.is_connected(index)) {
    pending.connection->send_frames(
        pending.claim->refusal(fix::Why::LoggedOnAlready, context_.config, context_.host.wall()));
    return refuse(pending, "FIX session " + name + " is logged on already");
  }
  const ConnectionId id = pending.connection->id();
  fix_clients_.add(std::move(pending.connection), index);
  pending_.erase(id);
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
