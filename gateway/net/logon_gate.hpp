// Accepts connections, and keeps each while its protocol's Handshake runs. Their number is bounded, yet no user is ever
// locked out: a newcomer displaces the oldest connection that has proved nothing. Owned by the receive thread.
#pragma once

#include "gateway/net/client_protocol.hpp"

namespace ordergate::gateway {

class LogonGate {
 public:
  static constexpr std::size_t kMaxPending = 256;

  explicit LogonGate(const ReceiveContext& context) : context_(context) {}

  void listen(Descriptor listener, Transport transport, ClientProtocol& protocol);
  void admit(Accepted accepted, Transport transport, ClientProtocol& protocol);
  void on_tick(Stamp now);

 private:
  void forget_finished(Stamp now);

  ReceiveContext context_;
  std::deque<Watch> listeners_;
  std::deque<std::shared_ptr<Handshake>> pending_;  // oldest first
  ConnectionId last_id_{};
};

}  // namespace ordergate::gateway
