// Accepts connections, and keeps each while its protocol's Handshake runs. Their number is bounded, yet no user is ever
// locked out: a newcomer displaces the oldest of the largest crowd, which is those of one protocol and host that have
// come equally far. Owned by the receive thread.
#pragma once

#include "gateway/net/client_protocol.hpp"
#include "gateway/net/tls_handshake.hpp"

namespace ordergate::gateway {

class LogonGate {
 public:
  static constexpr std::size_t kMaxPending = 256;

  explicit LogonGate(const ReceiveContext& context) : context_(context) {}

  void listen(Descriptor listener, Transport transport, ClientProtocol& protocol);
  void admit(Accepted accepted, Transport transport, ClientProtocol& protocol);
  void on_tick(Stamp now);

 private:
  struct Pending {
    const ClientProtocol* protocol;  // null during a TLS handshake
    std::shared_ptr<Handshake> handshake;
  };

  void greet(std::unique_ptr<Connection> connection, ClientProtocol& protocol);
  void displace_one();
  void forget_finished(Stamp now);

  ReceiveContext context_;
  CheckQueue<TlsHandshake> tls_checks_{context_.background};
  std::deque<Watch> listeners_;
  std::deque<Pending> pending_;  // oldest first
  ConnectionId last_id_{};
};

}  // namespace ordergate::gateway
