// Limits as people read them, in the console and in the log.
#pragma once

#include "core/oms/limits.hpp"

namespace ordergate::gateway {

std::string limit_text(const oms::LimitSet& set, oms::Limit limit);

// The texts of the Limits records for a table: who set it, and then "key=value" for each limit that is set.
std::vector<std::string> describe_limits(const oms::LimitTable& table, const oms::Directory& directory,
                                         std::string_view who);

}  // namespace ordergate::gateway
