// The part of a logon that is SCRAM: a challenge and its proof, whose hashing the service thread does. The protocol
// carries the four messages. Owned by the receive thread.
#pragma once

#include "core/protocol/native/scram.hpp"
#include "gateway/net/handshake.hpp"

namespace ordergate::gateway {

class ScramHandshake : public Handshake {
 public:
  using Handshake::Handshake;

 protected:
  enum class Step : std::uint8_t { AwaitFirstMessage, AwaitProof, Hashing };

  Step step() const noexcept { return step_; }
  // False if it is malformed. Otherwise send_challenge() follows.
  bool take_first_message(std::string_view message);
  // on_proved() follows, or else a refusal.
  void take_proof(std::string_view proof);

 private:
  virtual void send_challenge(const std::string& challenge) = 0;
  virtual void on_proved(oms::UserIndex user, const std::string& server_final) = 0;

  bool has_begun_check() const noexcept final { return step_ != Step::AwaitFirstMessage; }
  void on_verdict(const std::optional<std::string>& server_final);

  Step step_ = Step::AwaitFirstMessage;
  SharedRoster challenged_by_;
  std::shared_ptr<native::ScramServer> scram_;  // the service thread's while Hashing
};

}  // namespace ordergate::gateway
