// The overrides that `limit` has set.
#pragma once

#include "gateway/admin/command_context.hpp"

namespace ordergate::gateway {

// Those that the user may see, sorted by place.
std::vector<oms::Overrides::Entry> overrides_for(const CommandContext& context, const oms::User& asker);

}  // namespace ordergate::gateway
