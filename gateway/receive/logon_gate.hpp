// Accepts connections and takes each through its logon, whose hashing the service thread does. No user is ever locked
// out: a newcomer displaces the oldest connection that has proved nothing. Owned by the receive thread.
#pragma once

#include <map>

#include "gateway/fix/fix_clients.hpp"
#include "gateway/fix/fix_logon.hpp"
#include "gateway/receive/clients.hpp"

namespace ordergate::gateway {

class LogonGate {
 public:
  static constexpr std::size_t kMaxPending = 256;

  LogonGate(const ReceiveContext& context, Clients& clients, FixClients& fix_clients);

  void listen(Descriptor listener, Dialect dialect);
  void admit(Accepted accepted, Dialect dialect);
  void on_tick(Stamp now);

 private:
  enum class Stage : std::uint8_t { AwaitLogon, AwaitProof, AwaitCheck, Checking, Refusing };

  struct Pending {
    std::unique_ptr<Connection> connection;
    Stage stage = Stage::AwaitLogon;
    Stamp deadline;
    native::Logon logon;
    std::shared_ptr<native::ScramServer> scram;  // the service thread's while Checking
    std::shared_ptr<const FixClaim> claim;
  };

  void on_acceptable(Watch& listener, Dialect dialect);
  void on_native_input(Pending& pending);
  void on_logon(Pending& pending, const native::Frame& frame);
  void on_proof(Pending& pending, std::string proof);
  void on_verdict(Pending& pending, const std::optional<std::string>& server_final);
  void on_fix_input(Pending& pending);
  void check_next_claim();
  void on_fix_verdict(Pending& pending, bool right_password);
  void refuse_after_delay(Pending& pending, std::string_view problem);
  void refuse(Pending& pending, const std::string& reason, bool final = true);
  // Null if it has gone or closed meanwhile.
  Pending* find_open(ConnectionId id);

  ReceiveContext context_;
  Clients& clients_;
  FixClients& fix_clients_;
  bool checking_claim_ = false;
  std::deque<Watch> listeners_;
  std::string decoy_secret_;
  std::map<ConnectionId, Pending> pending_;
  ConnectionId last_id_{};
};

}  // namespace ordergate::gateway
