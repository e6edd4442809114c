// Gives each outgoing FIX message its MsgSeqNum and its record, also while its session is logged out. The receive
// thread then puts it into text. Owned by the core thread.
#pragma once

#include "gateway/engine/context.hpp"

namespace ordergate::gateway {

// A configured FIX session, with its present connection.
struct FixPeer {
  const FixSessionConfig* config;  // in the reference data that is in force
  const FixSessionState& state;
  FixIndex index = 0;
  ConnectionId connection{};  // zero while it is logged out
  SessionId session{};        // of that connection
};

class FixSender {
 public:
  explicit FixSender(EngineContext& context);

  std::span<FixPeer> peers() noexcept { return peers_; }
  // A peer never moves.
  void follow_reference() noexcept;

  void send(const FixPeer& peer, const fix::Report& report, const fix::ReportDetail& detail) noexcept;
  // `next_in` is the client's next MsgSeqNum. A Logout ends the connection.
  void send(FixPeer& peer, const fix::Notice& notice, std::uint32_t next_in) noexcept;

 private:
  EngineContext& context_;
  std::vector<FixPeer> peers_;
  EchoStore echoes_{context_.outbox.capacity()};
};

}  // namespace ordergate::gateway
