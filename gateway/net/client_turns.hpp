// Which of a protocol's clients wait for room in the inbound ring, and which have output to send. A Client has
// connection(), take_input(), flush() and `bool needs_flush`. Owned by the receive thread.
#pragma once

#include "gateway/net/connection.hpp"

namespace ordergate::gateway {

template <class Client>
class ClientTurns {
 public:
  explicit ClientTurns(Feeder& feeder) : feeder_(feeder) {}

  void hold_up(Client& client) { held_up_.push_back(&client); }
  void flush_soon(Client& client) {
    if (!std::exchange(client.needs_flush, true)) to_flush_.push_back(&client);
  }

  bool has_work() noexcept { return !to_flush_.empty() || next_to_go_on() != held_up_.end(); }
  bool any_held_up() const noexcept { return !held_up_.empty(); }

  // Returns how much work it did. A client whose connection has ended is passed to `on_closed`, maybe more than once.
  template <class OnClosed>
  std::size_t poll(OnClosed on_closed) {
    std::size_t work = 0;
    for (std::size_t turns = held_up_.size(); turns != 0; --turns, ++work) {
      const auto next = next_to_go_on();
      if (next == held_up_.end()) break;
      Client& client = **next;
      held_up_.erase(next);
      client.take_input();
    }
    for (; !to_flush_.empty(); ++work) {
      Client& client = *to_flush_.back();
      to_flush_.pop_back();
      client.flush();
      client.needs_flush = false;
      if (!client.connection().is_open()) on_closed(client);
    }
    return work;
  }

  void forget_gone(Stamp now) {
    std::erase_if(held_up_, [&](Client* client) { return client->connection().is_gone(now); });
  }
  void forget(Client& client) {
    std::erase(held_up_, &client);
    std::erase(to_flush_, &client);
  }

 private:
  typename std::deque<Client*>::iterator next_to_go_on() noexcept {
    if (!feeder_.takes_requests()) return held_up_.end();
    return std::ranges::find_if(held_up_,
                                [&](Client* client) { return feeder_.takes_request(client->connection().share); });
  }

  Feeder& feeder_;
  std::vector<Client*> to_flush_;
  std::deque<Client*> held_up_;  // in the order of their turns
};

}  // namespace ordergate::gateway
