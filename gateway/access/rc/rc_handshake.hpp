// The logon of an Rc client: the greeting, the hello, and then SCRAM. Owned by the receive thread.
#pragma once

#include "gateway/access/rc/rc_clients.hpp"
#include "gateway/net/scram_handshake.hpp"

namespace ordergate::gateway {

class RcHandshake final : public ScramHandshake {
 public:
  RcHandshake(std::unique_ptr<Connection> connection, const ReceiveContext& context, RcClients& clients)
      : ScramHandshake(std::move(connection), context), clients_(clients) {}

  // Instead of the handshake, for a client that logged on before the roll.
  void go_on_with(RcLogon logon);

 private:
  enum class Stage : std::uint8_t { AwaitGreeting, AwaitHello, Scram };

  void on_input() override;
  void send_refusal() override;
  bool take_greeting();
  bool take_frame();
  void on_logon(rc::ItemReader items);
  void send_challenge(const std::string& challenge) override;
  void on_proved(oms::UserIndex user, const std::string& server_final) override;
  void send_result(std::int64_t result, std::string_view message);
  void decline(const std::string& reason);

  RcClients& clients_;
  Stage stage_ = Stage::AwaitGreeting;
  bool checksums_ = true;
};

}  // namespace ordergate::gateway
