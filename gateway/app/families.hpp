// The metrics as Prometheus names them; docs/operations.md lists them. Any thread may read them: it asks nothing of the
// gateway's own.
#pragma once

#include <prometheus/metric_family.h>

#include "gateway/config/config.hpp"

namespace ordergate::gateway {

class Cluster;
class Gateway;

// There is no gateway while a day is being recovered or begun, nor on a standby.
std::vector<prometheus::MetricFamily> read_families(const std::string& version, Gateway* gateway,
                                                    const Cluster* cluster = nullptr);

}  // namespace ordergate::gateway
