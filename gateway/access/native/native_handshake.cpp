#include "gateway/access/native/native_handshake.hpp"

#include <fmt/core.h>

namespace ordergate::gateway {

NativeHandshake::NativeHandshake(std::unique_ptr<Connection> connection, const ReceiveContext& context,
                                 NativeClients& clients)
    : Handshake(std::move(connection), context), clients_(clients) {
  this->connection().farewell = append_logout;
}

void NativeHandshake::on_input() {
  const native::Frame frame = next_frame(connection());
  if (frame.status == native::Frame::Status::Incomplete) return connection().read_more();
  if (frame.status == native::Frame::Status::Malformed) return refuse("malformed frame: not this protocol");
  if (stage_ == Stage::AwaitLogon && frame.type == native::MessageType::Logon) {
    on_logon(frame);
  } else if (stage_ == Stage::AwaitProof && frame.type == native::MessageType::Proof) {
    on_proof(std::string(frame.text));
  } else {
    return refuse(fmt::format("message type {} before the logon is complete", raw(frame.type)));
  }
  connection().consume(frame.size_bytes);
}

void NativeHandshake::on_logon(const native::Frame& frame) {
  if (const auto version = fields_from<std::uint16_t>(frame.fields); version != native::kVersion) {
    return refuse(fmt::format("protocol version {}; this gateway speaks {}", version, native::kVersion));
  }
  const auto logon = frame.as<native::Logon>();
  auto scram = native::ScramServer::begin(frame.text);
  if (!logon || !scram) return refuse("malformed Logon");
  logon_ = *logon;
  scram_ = std::make_shared<native::ScramServer>(std::move(*scram));
  stage_ = Stage::Hashing;
  challenged_by_ = context().roster;
  context().background.run(
      [scram = scram_, roster = challenged_by_] {
        // A name that is no user's gets a challenge that looks like a real one.
        const native::Verifier* verifier = roster->verifier_of(scram->user());
        const auto decoy = native::Verifier::decoy(scram->user(), roster->verifiers.begin()->second.server_key);
        return scram->first_message(verifier != nullptr ? *verifier : decoy);
      },
      [this, weak = weak_from_this()](const std::string& challenge) {
        if (!weak.expired() && is_open()) on_challenge(challenge);
      });
}

void NativeHandshake::on_challenge(const std::string& challenge) {
  stage_ = Stage::AwaitProof;
  send_frame(connection(), native::Challenge{}, challenge);
  connection().flush();
  on_input();
}

void NativeHandshake::on_proof(std::string proof) {
  stage_ = Stage::Hashing;
  context().background.run([scram = scram_, proof = std::move(proof)] { return scram->final_message(proof); },
                           [this, weak = weak_from_this()](const std::optional<std::string>& server_final) {
                             if (!weak.expired() && is_open()) on_verdict(server_final);
                           });
}

void NativeHandshake::on_verdict(const std::optional<std::string>& server_final) {
  const Config& config = context().config;
  const Roster& roster = *context().roster;
  const auto user = roster.directory().find_user(scram_->user());
  if (!server_final || !user || !roster.agrees_with(*challenged_by_, scram_->user())) {
    if (user && roster.verifier_of(scram_->user()) == nullptr)
      return refuse_after_delay("revoked user " + scram_->user());
    // A name that is no user's may be a password typed in the wrong place, so it isn't logged.
    return refuse_after_delay(user ? "wrong password for user " + scram_->user() : "unknown user");
  }
  if (!clients_.has_room_for(*user, logon_)) {
    return refuse(fmt::format("clients.max_connections is {}, and all are in use", config.clients.max_connections),
                  false);
  }
  clients_.add(hand_over(), *user, logon_, *server_final);
}

}  // namespace ordergate::gateway
