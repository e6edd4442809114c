// The Registry on a real etcd. A thread of its own makes the requests, so that the cluster thread never waits for one.
#pragma once

#include <memory>

#include "gateway/cluster/registry.hpp"
#include "gateway/config/config.hpp"

namespace ordergate::gateway {

// The doorbell rings when an answer is there. The thread takes its priority and CPUs from the caller.
std::unique_ptr<Registry> make_etcd_registry(const ClusterConfig& config, Doorbell& doorbell);

}  // namespace ordergate::gateway
