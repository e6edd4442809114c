// The logged-on Rc clients: which reports go to which, and whose turn it is when the inbound ring has room again.
// It follows every request and outcome of the day, whoever is connected. Owned by the receive thread.
#pragma once

#include <map>

#include "gateway/access/rc/rc_client.hpp"
#include "gateway/net/client_protocol.hpp"
#include "gateway/net/client_turns.hpp"

namespace ordergate::gateway {

class RcClients final : public ClientProtocol {
 public:
  // Reads the day's log so far, so it must be made before the threads start.
  RcClients(const ReceiveContext& context, History& history);

  std::shared_ptr<Handshake> greet(std::unique_ptr<Connection> connection) override;
  std::size_t poll() override;
  void on_tick(Stamp now) override;
  void on(const out::SlowDown& order) override;
  void on_new_roster(const Roster& before) override;
  bool has_work() noexcept override { return turns_.has_work(); }
  bool any_held_up() const noexcept override { return turns_.any_held_up(); }
  std::size_t logged_on() const noexcept override { return admitted_.size(); }
  void describe(std::vector<SessionView>& sessions) const override;

  bool has_room() const;
  void add(std::unique_ptr<Connection> connection, oms::UserIndex user, RcLogon logon,
           std::optional<std::string> server_final);
  bool has(ConnectionId connection) const noexcept { return all_.contains(connection); }

  void on(const out::Admitted& admitted);
  void on(const out::Taken& taken);
  void on(const out::Report& report);

  // After the threads have stopped. The reactor must not be polled again.
  std::vector<KeptRcClient> keep_for_next_day();
  // The next connection that is greeted is that of a kept client.
  void expect(RcLogon logon) { expected_ = std::move(logon); }
  void close_all(const std::string& reason);

  // For RcClient.
  void flush_soon(RcClient& client) { turns_.flush_soon(client); }
  void hold_up(RcClient& client) { turns_.hold_up(client); }
  WallTime day() const noexcept { return day_; }
  RcMark mark() const noexcept { return {ledger_.steps(), log_end_}; }
  const RcLedger& ledger() const noexcept { return ledger_; }
  RcReporter& reporter() noexcept { return *reporter_; }
  RcHistory& history() noexcept { return *history_; }
  std::string_view from_ip(SessionId session) const noexcept;

 private:
  template <class Tell>
  void deliver(const RcStep& step, Tell tell);
  RcReporter::Request latest_request() const noexcept;
  void refuse_unlogged(const out::Report& report);
  void retire(RcClient& client);
  std::string name_of(RcClient& client) const;

  ReceiveContext context_;
  RcLedger ledger_;
  std::uint64_t log_end_ = 0;
  WallTime day_;
  out::Taken latest_taken_;
  // These two are set once the log has been read. The second is the service thread's.
  std::optional<RcReporter> reporter_;
  std::optional<RcHistory> history_;
  std::optional<RcLogon> expected_;
  std::map<ConnectionId, std::shared_ptr<RcClient>> all_;  // closed ones too, while they linger
  std::vector<RcClient*> admitted_;
  // Kept, since a request may be echoed after its client has gone.
  std::unordered_map<SessionId, std::string> from_ips_;
  ClientTurns<RcClient> turns_{context_.feeder};
};

}  // namespace ordergate::gateway
