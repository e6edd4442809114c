// The FIX connections past their password check: at most one to a session. Owned by the receive thread.
#pragma once

#include "gateway/access/fix/fix_client.hpp"
#include "gateway/access/fix/fix_handshake.hpp"
#include "gateway/net/client_protocol.hpp"

namespace ordergate::gateway {

class FixClients final : public ClientProtocol {
 public:
  FixClients(const ReceiveContext& context, History& history);

  std::shared_ptr<Handshake> greet(std::unique_ptr<Connection> connection) override;
  std::size_t poll() override;
  void on_tick(Stamp now) override;
  void on(const out::SlowDown& order) override;
  void on_new_roster(const Roster& before) override;
  bool has_work() noexcept override { return !to_flush_.empty() || next_to_go_on() != connected_.end(); }
  bool any_held_up() const noexcept override;
  std::size_t logged_on() const noexcept override { return connected_.size(); }
  void describe(std::vector<SessionView>& sessions) const override;

  bool is_connected(FixIndex index) const noexcept;
  void add(std::unique_ptr<Connection> connection, FixIndex index);

  void on(const out::FixAdmitted& admitted);
  void on(const out::FixReportInRing& report) { on(report.whole()); }
  template <class Message>
  void on(const out::FixMessage<Message>& output) {
    if (FixClient* client = find(output.link)) client->on(output);
  }

 private:
  FixClient* find(const FixLink& link) const noexcept;
  std::vector<FixClient*>::iterator next_to_go_on() noexcept;
  void retire(FixClient& client);

  ReceiveContext context_;
  History& history_;
  PasswordChecks password_checks_;
  std::optional<RequestEchoes> echoes_;          // only with a listener
  std::vector<StaleSequenceGuard> guards_;       // by index
  std::vector<std::unique_ptr<FixClient>> all_;  // closed ones too, while they linger
  std::vector<FixClient*> connected_;            // in the order of their turns
  std::vector<FixClient*> by_index_;
  std::vector<FixClient*> to_flush_;
};

}  // namespace ordergate::gateway
