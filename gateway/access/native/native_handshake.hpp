// The logon of a native client. Owned by the receive thread.
#pragma once

#include "gateway/access/native/native_clients.hpp"
#include "gateway/net/scram_handshake.hpp"

namespace ordergate::gateway {

class NativeHandshake final : public ScramHandshake {
 public:
  NativeHandshake(std::unique_ptr<Connection> connection, const ReceiveContext& context, NativeClients& clients);

 private:
  void on_input() override;
  void on_logon(const native::Frame& frame);
  void send_challenge(const std::string& challenge) override;
  void on_proved(oms::UserIndex user, const std::string& server_final) override;

  NativeClients& clients_;
  native::Logon logon_;
};

}  // namespace ordergate::gateway
