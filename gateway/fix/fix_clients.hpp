// The FIX connections past their password check: at most one to a session. Owned by the receive thread.
#pragma once

#include "gateway/fix/fix_client.hpp"

namespace ordergate::gateway {

class FixClients {
 public:
  explicit FixClients(const ReceiveContext& context);

  bool is_connected(FixIndex index) const noexcept;
  void add(std::unique_ptr<Connection> connection, FixIndex index);

  void on(const out::FixAdmitted& admitted);
  template <class Output>
  void on(const Output& output) {
    if (FixClient* client = find(output.link)) client->on(output);
  }
  void on_tick(Stamp now);
  std::size_t poll();

  bool has_work() noexcept { return !to_flush_.empty() || (any_held_up() && context_.feeder.takes_request()); }
  bool any_held_up() const noexcept;
  std::size_t count() const noexcept { return connected_.size(); }
  void describe(CommandCall& call) const;

 private:
  FixClient* find(const FixLink& link) const noexcept;
  void retire(FixClient& client);

  ReceiveContext context_;
  std::vector<FixLead> leads_;                   // by index
  std::vector<std::unique_ptr<FixClient>> all_;  // closed ones too, while they linger
  std::vector<FixClient*> connected_;            // in the order of their turns
  std::vector<FixClient*> by_index_;
  std::vector<FixClient*> to_flush_;
};

}  // namespace ordergate::gateway
