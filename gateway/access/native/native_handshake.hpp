// The logon of a native client: a challenge and its proof, whose hashing the service thread does.
// Owned by the receive thread.
#pragma once

#include "gateway/access/native/native_clients.hpp"

namespace ordergate::gateway {

class NativeHandshake final : public Handshake {
 public:
  NativeHandshake(std::unique_ptr<Connection> connection, const ReceiveContext& context, NativeClients& clients);

 private:
  enum class Stage : std::uint8_t { AwaitLogon, AwaitProof, Hashing };

  void on_input() override;
  bool has_begun_check() const noexcept override { return stage_ != Stage::AwaitLogon; }
  void on_logon(const native::Frame& frame);
  void on_challenge(const std::string& challenge);
  void on_proof(std::string proof);
  void on_verdict(const std::optional<std::string>& server_final);

  NativeClients& clients_;
  Stage stage_ = Stage::AwaitLogon;
  native::Logon logon_;
  SharedRoster challenged_by_;
  std::shared_ptr<native::ScramServer> scram_;  // the service thread's while Hashing
};

}  // namespace ordergate::gateway
