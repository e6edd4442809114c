// Which limit may be set where, and how its value is typed: the same in the configuration and at the console.
#pragma once

#include "core/oms/limits.hpp"
#include "core/platform/setting.hpp"

namespace ordergate::gateway {

// What holds for an instrument also holds for one account in one instrument.
enum class LimitLevel : std::uint8_t { Defaults, Account, Instrument, User };

bool may_be_set(oms::Limit limit, LimitLevel level) noexcept;
std::optional<std::int64_t> parse_limit(oms::Limit limit, std::string_view text);
// "must be a whole number from 0 to 1000".
std::string rule_for(oms::Limit limit);

// Throws what is wrong with the section.
oms::LimitSet read_limits(const Setting& section, LimitLevel level);
// The columns of a CSV file whose rows have these keys, and a `risk` section of that level.
std::vector<std::string> columns_with_limits(std::span<const std::string_view> keys, LimitLevel level);

}  // namespace ordergate::gateway
