// The real programs on the three hosts that on_hosts.sh makes. Each host has a member of etcd, and the first two have
// a gateway. The simulator and the test itself are on the router.
#pragma once

#include <array>
#include <optional>

#include "tests/e2e/rig/rig.hpp"

namespace ordergate::test {

class Hosts {
 public:
  static constexpr std::size_t kWitness = 2;

  // Starts etcd and the simulator.
  explicit Hosts(std::size_t order_capacity);

  void start_etcd(std::size_t host);
  void start_gateway(std::size_t host);
  void lose_disk(std::size_t host) const;
  // Drops the packets that match an nftables rule, until mend_network().
  static void drop(const std::string& match);
  static void mend_network();

  static std::string ip_of(std::size_t host) { return "10.9." + std::to_string(host + 1) + ".2"; }
  static std::string client_addresses() { return ip_of(0) + ":6601," + ip_of(1) + ":6601"; }
  // As its metrics name it; empty if it doesn't answer.
  static std::string state_of(std::size_t host);
  // The host of etcd's leader, if a member says that it is.
  static std::optional<std::size_t> etcd_leader();

  Rig rig;
  std::array<std::unique_ptr<Process>, 3> etcd;
  std::array<std::unique_ptr<Process>, 2> gateways;

 private:
  std::size_t order_capacity_;
};

}  // namespace ordergate::test
