// The part of reading the `cluster` section that opens no file, for a reload and for the roll.
#pragma once

#include "gateway/config/config.hpp"

namespace ordergate::gateway {

// As read_cluster_config(), but `secret` and `tls` stay empty.
std::optional<ClusterConfig> read_cluster_keys(const Setting& section, const ConfigSource& source);
// Of a pair or a node.
std::string read_cluster_name(const Setting& setting);

}  // namespace ordergate::gateway
