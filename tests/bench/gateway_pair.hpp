// A primary and its standby on loopback, with an etcd of their own. The primary is the Rig's gateway.
// Until it takes over, the standby runs on CPU 0 and sleeps when it is idle.
#pragma once

#include "tests/bench/block.hpp"
#include "tests/support/etcd_server.hpp"

namespace ordergate::bench {

class GatewayPair {
 public:
  // Prints that the case is skipped, if there is no etcd.
  static bool can_run(std::string_view case_name);

  // Returns once the standby is in sync. `sets` are for both nodes, and `mode` is cluster.mode.
  GatewayPair(test::Rig& rig, const test::Sets& sets, const std::string& mode);
  ~GatewayPair();

  // For a client: the primary's, then the standby's.
  std::string addresses() const { return rig_.address() + ',' + standby_address_; }
  test::Process& standby() { return *standby_; }
  // Throws if the primary has gone on alone at any time, since it is then as fast as a single gateway.
  void require_standby_never_lost() const;

 private:
  test::Rig& rig_;
  test::EtcdServer etcd_;
  std::string standby_address_ = "127.0.0.1:" + std::to_string(test::free_port());
  std::unique_ptr<test::Process> standby_;
};

}  // namespace ordergate::bench
