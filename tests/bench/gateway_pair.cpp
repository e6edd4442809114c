#include "tests/bench/gateway_pair.hpp"

#include <fmt/core.h>

#include "core/journal/reader.hpp"
#include "core/journal/ring.hpp"
#include "core/journal/salvage.hpp"

namespace ordergate::bench {

bool GatewayPair::can_run(std::string_view case_name) {
  if (test::EtcdServer::is_installed()) return true;
  fmt::print("\n{}: skipped, as there is no etcd on PATH; install the package etcd-server\n", case_name);
  return false;
}

GatewayPair::GatewayPair(test::Rig& rig, const test::Sets& sets, const std::string& mode) : rig_(rig) {
  const auto sets_of = [&](std::string_view node, test::Sets own) {
    own.insert(own.begin(), sets.begin(), sets.end());
    own.push_back(fmt::format("cluster={{name: bench, node: {}, mode: {}, listen: '127.0.0.1:{}', etcd: '{}'}}", node,
                              mode, test::free_port(), etcd_.url()));
    return own;
  };
  start_gateway(rig, sets_of("a", {}));
  standby_ = std::make_unique<test::Process>(
      gateway_launch(rig, sets_of("b", {"listen=" + standby_address_, "log_dir=" + (rig.dir / "standby").string()})));
  standby_->await("standby: in sync");
  rig.gateway->await("the standby, node b, is in sync");
}

// A node that is killed, or stopped as the standby, leaves its ring in memory for its next start.
GatewayPair::~GatewayPair() {
  standby_.reset();
  rig_.gateway.reset();
  for (const std::filesystem::path& log_dir : {rig_.log_dir(), rig_.dir / "standby"}) {
    for (const std::filesystem::path& log : journal::logs_in(log_dir)) {
      const auto ring = journal::Ring::path_for(journal::kUsualRingDir, journal::Reader(log).header().file_id);
      remove(ring);
      std::filesystem::remove(ring.string() + ".new");
    }
  }
}

void GatewayPair::require_standby_never_lost() const {
  const std::string said = rig_.gateway->output() + rig_.gateway->errors();
  if (said.find("is lost") == std::string::npos) return;
  throw std::runtime_error("the standby was not in sync for the whole block; the primary said:\n" + said);
}

}  // namespace ordergate::bench
