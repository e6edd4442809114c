#include "gateway/net/scram_handshake.hpp"

namespace ordergate::gateway {

bool ScramHandshake::take_first_message(std::string_view message) {
  auto scram = native::ScramServer::begin(message);
  if (!scram) return false;
  scram_ = std::make_shared<native::ScramServer>(std::move(*scram));
  step_ = Step::Hashing;
  challenged_by_ = context().roster;
  context().background.run(
      [scram = scram_, roster = challenged_by_] {
        // A name that is no user's gets a challenge that looks like a real one.
        const native::Verifier* verifier = roster->verifier_of(scram->user());
        const auto decoy = native::Verifier::decoy(scram->user(), roster->verifiers.begin()->second.server_key);
        return scram->first_message(verifier != nullptr ? *verifier : decoy);
      },
      [this, weak = weak_from_this()](const std::string& challenge) {
        if (weak.expired() || !is_open()) return;
        step_ = Step::AwaitProof;
        send_challenge(challenge);
      });
  return true;
}

void ScramHandshake::take_proof(std::string_view proof) {
  step_ = Step::Hashing;
  context().background.run([scram = scram_, proof = std::string(proof)] { return scram->final_message(proof); },
                           [this, weak = weak_from_this()](const std::optional<std::string>& server_final) {
                             if (!weak.expired() && is_open()) on_verdict(server_final);
                           });
}

void ScramHandshake::on_verdict(const std::optional<std::string>& server_final) {
  const Roster& roster = *context().roster;
  const std::string& name = scram_->user();
  const auto user = roster.directory().find_user(name);
  if (server_final && user && roster.agrees_with(*challenged_by_, name)) return on_proved(*user, *server_final);
  if (user && roster.verifier_of(name) == nullptr) return refuse_after_delay("revoked user " + name);
  // A name that is no user's may be a password typed in the wrong place, so it isn't logged.
  refuse_after_delay(user ? "wrong password for user " + name : "unknown user");
}

}  // namespace ordergate::gateway
