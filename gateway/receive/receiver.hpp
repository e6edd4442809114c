// The receive thread's duty cycle: sockets to the inbound ring, and the outbound ring to sockets.
// It touches no order state, hashes no password, and waits neither for the disk nor for any one client.
#pragma once

#include "gateway/receive/line_reader.hpp"
#include "gateway/receive/logon_gate.hpp"

namespace ordergate::gateway {

class Receiver {
 public:
  Receiver(const Config& config, Descriptor listener, Channels& channels, Service& service, Host& host);

  // One turn; returns how much work it did.
  std::size_t poll();
  // After a turn without work: sleeps until a socket is ready, the core has news, or the next tick.
  void sleep() { sleep_until(kNever); }
  void sleep_until(Stamp deadline);

  // With core.mode inline: what runs the core, as soon as there is input for it.
  void hand_over_to(std::function<void()> core) { feeder_.hand_over_to(std::move(core)); }

  // A client's connection that didn't come through the listener.
  void admit(Accepted accepted, Dialect dialect = Dialect::Native) { gate_.admit(std::move(accepted), dialect); }
  void listen(Descriptor listener, Dialect dialect) { gate_.listen(std::move(listener), dialect); }
  // After the core has stopped: passes on its last reports, and tells each client why the connection ends.
  void shut_down(const std::string& reason);
  void stop_taking_requests() noexcept { feeder_.stop_taking_requests(); }

 private:
  std::size_t take_outputs();
  std::size_t resume_lines();
  std::size_t poll_clients();

  Channels& channels_;
  Reactor reactor_;
  Feeder feeder_;
  ReceiveContext context_;
  FixClients fix_clients_;
  Clients clients_;
  LogonGate gate_;
  std::deque<LineReader> lines_;
  Stamp next_tick_;
  std::uint32_t turns_ = 0;
  bool fix_first_ = false;
};

}  // namespace ordergate::gateway
