// The logged-on clients: which reports go to which, and whose turn it is when the inbound ring has room again.
// Owned by the receive thread.
#pragma once

#include <map>
#include <unordered_map>

#include "gateway/receive/client.hpp"

namespace ordergate::gateway {

class FixClients;

class Clients {
 public:
  // The FIX clients are only listed by `status`.
  Clients(const ReceiveContext& context, const FixClients& fix) : context_(context), fix_(fix), boot_(boot_id()) {}

  // Risk admins have a few places more, or a full gateway could not be halted.
  bool has_room_for(oms::UserIndex user, const native::Logon& logon) const;
  void add(std::unique_ptr<Connection> connection, oms::UserIndex user, const native::Logon& logon,
           std::string server_final);

  void on(const out::Admitted& admitted);
  void on(const out::Report& report);
  void on_tick(Stamp now);
  std::size_t poll();

  // The shared-memory clients' rings. The second is false if there is work after all.
  std::size_t poll_rings();
  bool prepare_to_sleep() noexcept;
  void stay_awake() noexcept;
  bool has_rings() const noexcept { return !with_rings_.empty(); }

  std::size_t logged_on() const noexcept { return by_session_.size(); }
  bool has_work() noexcept { return !to_flush_.empty() || (any_held_up() && context_.feeder.takes_request()); }
  bool any_held_up() const noexcept { return !held_up_.empty(); }
  void close_all(const std::string& reason);

  // For Client.
  void flush_soon(Client& client);
  void hold_up(Client& client) { held_up_.push_back(client.connection().id()); }
  void describe(CommandCall& call) const;

 private:
  Client* of_session(SessionId session) const noexcept;
  Client* resumed_by(oms::UserIndex user, const native::Logon& logon) const noexcept;
  void displace(Client& client);
  void forget_session(const Client& client);
  void retire(Client& client);
  std::string name_of(Client& client) const;

  ReceiveContext context_;
  const FixClients& fix_;
  BootId boot_;
  Epoch epoch_{};
  std::map<ConnectionId, std::shared_ptr<Client>> all_;  // closed ones too, while they linger
  std::unordered_map<SessionId, Client*> by_session_;
  std::vector<Connection*> with_rings_;
  std::size_t followers_ = 0;
  std::vector<Client*> to_flush_;
  std::deque<ConnectionId> held_up_;
};

}  // namespace ordergate::gateway
