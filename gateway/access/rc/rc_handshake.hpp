// The logon of an Rc client: the greeting, the hello, and SCRAM, whose hashing the service thread does.
// Owned by the receive thread.
#pragma once

#include "gateway/access/rc/rc_clients.hpp"

namespace ordergate::gateway {

class RcHandshake final : public Handshake {
 public:
  RcHandshake(std::unique_ptr<Connection> connection, const ReceiveContext& context, RcClients& clients)
      : Handshake(std::move(connection), context), clients_(clients) {}

  // Instead of the handshake, for a client that logged on before the roll.
  void go_on_with(RcLogon logon);

 private:
  enum class Stage : std::uint8_t { AwaitGreeting, AwaitHello, AwaitLogon, AwaitProof, Hashing };

  void on_input() override;
  bool has_begun_check() const noexcept override { return stage_ > Stage::AwaitLogon; }
  void send_refusal() override;
  bool take_greeting();
  bool take_frame();
  void on_logon(rc::ItemReader items);
  void on_challenge(const std::string& challenge);
  void on_proof(rc::ItemReader items);
  void on_verdict(const std::optional<std::string>& server_final);
  void send_result(std::int64_t result, std::string_view message);
  void decline(const std::string& reason);

  RcClients& clients_;
  Stage stage_ = Stage::AwaitGreeting;
  bool checksums_ = true;
  SharedRoster challenged_by_;
  std::shared_ptr<native::ScramServer> scram_;  // the service thread's while Hashing
};

}  // namespace ordergate::gateway
