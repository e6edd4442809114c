// The logon of a native client: a challenge and its proof.
#include <fmt/core.h>

#include "gateway/receive/logon_gate.hpp"

namespace ordergate::gateway {

void LogonGate::on_native_input(Pending& pending) {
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
        on_native_input(*waiting);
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

}  // namespace ordergate::gateway
