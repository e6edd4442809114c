// The logged-on native clients: which reports go to which, and whose turn it is when the inbound ring has room again.
// Owned by the receive thread.
#pragma once

#include <map>
#include <unordered_map>

#include "gateway/access/native/native_client.hpp"
#include "gateway/net/client_protocol.hpp"
#include "gateway/net/client_turns.hpp"

namespace ordergate::gateway {

class NativeClients final : public ClientProtocol {
 public:
  // `describe_for_status` adds what only the receive thread knows to that command.
  NativeClients(const ReceiveContext& context, History& history, Commands& commands,
                std::function<void(CommandCall&)> describe_for_status)
      : context_(context),
        history_(history),
        commands_(commands),
        describe_for_status_(std::move(describe_for_status)),
        boot_(boot_id()) {}

  std::shared_ptr<Handshake> greet(std::unique_ptr<Connection> connection) override;
  std::size_t poll() override;
  void on_tick(Stamp now) override;
  void on(const out::SlowDown& order) override;
  void on_new_roster(const Roster& before) override;
  bool has_work() noexcept override { return turns_.has_work(); }
  bool any_held_up() const noexcept override { return turns_.any_held_up(); }
  std::size_t logged_on() const noexcept override { return by_session_.size(); }
  void describe(std::vector<SessionView>& sessions) const override;

  // Risk admins have a few places more, or a full gateway could not be halted.
  bool has_room_for(oms::UserIndex user, const native::Logon& logon) const;
  void add(std::unique_ptr<Connection> connection, oms::UserIndex user, const native::Logon& logon,
           std::string server_final);

  void on(const out::Admitted& admitted);
  void on(const out::Report& report);

  // The shared-memory clients' rings. prepare_to_sleep() is false if there is work after all.
  std::size_t poll_rings();
  bool prepare_to_sleep() noexcept;
  void stay_awake() noexcept;
  bool has_rings() const noexcept { return !with_rings_.empty(); }

  void close_all(const std::string& reason);

  // For NativeClient.
  void flush_soon(NativeClient& client) { turns_.flush_soon(client); }
  void hold_up(NativeClient& client) { turns_.hold_up(client); }
  History& history() const noexcept { return history_; }
  Answer answer(CommandCall call) const;

 private:
  NativeClient* of_session(SessionId session) const noexcept;
  NativeClient* resumed_by(oms::UserIndex user, const native::Logon& logon) const noexcept;
  void displace(NativeClient& client);
  void forget_session(const NativeClient& client);
  void retire(NativeClient& client);
  std::string name_of(NativeClient& client) const;

  ReceiveContext context_;
  History& history_;
  Commands& commands_;
  std::function<void(CommandCall&)> describe_for_status_;
  BootId boot_;
  Epoch epoch_{};
  std::map<ConnectionId, std::shared_ptr<NativeClient>> all_;  // closed ones too, while they linger
  std::unordered_map<SessionId, NativeClient*> by_session_;
  std::vector<Connection*> with_rings_;
  std::size_t followers_ = 0;
  ClientTurns<NativeClient> turns_{context_.feeder};
};

}  // namespace ordergate::gateway
