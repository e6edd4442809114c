// The receive thread's duty cycle: sockets to the inbound ring, and the outbound ring to sockets.
// It touches no order state, hashes no password, and waits neither for the disk nor for any one client.
#pragma once

#include "gateway/access/fix/fix_clients.hpp"
#include "gateway/access/native/native_clients.hpp"
#include "gateway/access/rc/kept_client.hpp"
#include "gateway/app/notice_text.hpp"
#include "gateway/config/client_listeners.hpp"
#include "gateway/net/logon_gate.hpp"
#include "gateway/venue/tmp/line_reader.hpp"

namespace ordergate::gateway {

class RcClients;

class Receiver {
 public:
  // What runs on the service thread.
  struct Services {
    Background& background;
    History& history;
    Commands& commands;
    NoticeWriter& notices;
  };

  Receiver(const Config& config, SharedRoster roster, Channels& channels, const Services& services, Host& host);
  ~Receiver();

  // One turn; returns how much work it did.
  std::size_t poll();
  static void spin() noexcept { cpu_relax(); }
  // After a turn without work: sleeps until a socket is ready, the core has news, or the next tick.
  void sleep() { sleep_until(kNever); }
  void sleep_until(Stamp deadline);

  // With core.mode inline: what runs the core, as soon as there is input for it.
  void hand_over_to(std::function<void()> core) { feeder_.hand_over_to(std::move(core)); }

  void use(SharedRoster roster);
  void listen(Descriptor listener, Access access);
  // A client's connection that didn't come through a listener.
  void admit(Accepted accepted, Access access = Access::Native);
  // After the core has stopped: passes on its last reports, and tells each client why the connection ends.
  void shut_down(const std::string& reason);
  // At the roll, before shut_down(): the Rc clients that can stay connected, for the next day's take_over().
  std::vector<KeptRcClient> keep_rc_clients();
  void take_over(std::vector<KeptRcClient> clients);
  void stop_taking_requests() noexcept { feeder_.stop_taking_requests(); }

 private:
  ClientProtocol& protocol_of(Access access) noexcept;
  std::size_t take_outputs();
  void on(const notice::Notice& notice);
  void on(const out::Admitted& admitted);
  std::size_t resume_lines();
  std::size_t poll_clients();
  void on_tick(Stamp now);
  void describe_for_status(CommandCall& call);

  Channels& channels_;
  NoticeWriter& notices_;
  SharedRoster roster_;
  Reactor reactor_;
  Feeder feeder_;
  KernelStamps kernel_stamps_;
  ReceiveContext context_;
  FixClients fix_clients_;
  NativeClients native_clients_;
  std::unique_ptr<RcClients> rc_clients_;  // null without rc.listen
  std::vector<ClientProtocol*> protocols_{&fix_clients_, &native_clients_};
  LogonGate gate_;
  std::deque<LineReader> lines_;
  Stamp next_tick_;
  std::uint32_t turns_ = 0;
  std::size_t first_protocol_ = 0;
};

}  // namespace ordergate::gateway
