// What the receive thread asks of a client protocol. Owned by the receive thread.
#pragma once

#include "gateway/channels/commands.hpp"
#include "gateway/net/handshake.hpp"

namespace ordergate::gateway {

class ClientProtocol {
 public:
  virtual ~ClientProtocol() = default;

  // For a connection that has just been accepted.
  virtual std::shared_ptr<Handshake> greet(std::unique_ptr<Connection> connection) = 0;

  // Gives the connections that were held up their turn, and sends what is queued. Returns how much work it did.
  virtual std::size_t poll() = 0;
  // About 20 times a second.
  virtual void on_tick(Stamp now) = 0;
  // It may be about another protocol's connection.
  virtual void on(const out::SlowDown& order) = 0;
  // The roster is new. It ends the connections that would not be let in as what they are.
  virtual void on_new_roster(const Roster& before) = 0;

  // Whether poll() has work now.
  virtual bool has_work() noexcept = 0;
  // Whether a connection has input that the inbound ring had no room for.
  virtual bool any_held_up() const noexcept = 0;
  virtual std::size_t logged_on() const noexcept = 0;
  // Adds the logged-on connections, for `status`.
  virtual void describe(std::vector<SessionView>& sessions) const = 0;
};

}  // namespace ordergate::gateway
