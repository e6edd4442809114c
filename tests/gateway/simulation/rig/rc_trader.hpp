// An Rc client in the simulation. Its bytes move only in its own settle(), so at other times it doesn't read.
#pragma once

#include "tests/gateway/simulation/rig/world.hpp"
#include "tests/support/rc_peer.hpp"

namespace ordergate::simulation {

inline Setup with_rc(Setup setup) {
  setup.gateway.emplace_back("rc.listen=127.0.0.1:6603");  // never bound
  return setup;
}

class RcTrader : public test::RcPeer {
 public:
  using Reports = std::vector<test::RcReport>;

  // Connects, and logs on as far as that goes without time passing. `piece_bytes` is the most that moves at once.
  explicit RcTrader(World& world, const Options& options = {}, std::size_t piece_bytes = kAll)
      : RcPeer(options), world_(world), piece_bytes_(piece_bytes) {
    world.gateway().receiver().admit({wire.open(), {"127.0.0.1", 1}}, gateway::Access::Rc);
    settle();
  }

  // These three return the reports that came meanwhile.
  Reports settle() {
    const auto before = std::ssize(reports);
    while (step()) continue;
    return {reports.begin() + before, reports.end()};
  }
  Reports subscribe(std::uint64_t first = 1, std::uint64_t filter = 0) {
    post_subscription(first, filter);
    return settle();
  }
  Reports ask(std::string_view request) {
    post(request);
    return settle();
  }

  // Whether any bytes moved.
  bool step() {
    const std::size_t sent = write();
    world_.settle();
    const std::string bytes = wire.read(piece_bytes_);
    receive(bytes);
    return sent != 0 || !bytes.empty();
  }
  std::size_t write() {
    const std::size_t sent = wire.write(std::string_view(unsent).substr(0, piece_bytes_));
    unsent.erase(0, sent);
    return sent;
  }

  Wire wire;

 private:
  World& world_;
  std::size_t piece_bytes_;
};

}  // namespace ordergate::simulation
