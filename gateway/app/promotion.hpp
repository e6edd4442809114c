// Runs cluster.on_promotion, with which an operator moves an address to the host of a new primary.
#pragma once

#include "gateway/channels/operator_log.hpp"
#include "gateway/config/config.hpp"

namespace ordergate::gateway {

// Returns when the program has ended, or has been ended for taking too long. A failure is logged: the node trades
// anyway, on whatever it can reach.
void run_promotion_command(const ClusterConfig& config, const OperatorLog& log);

}  // namespace ordergate::gateway
