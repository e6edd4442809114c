// Tells a flood of logons from the few that it would keep out. Logons that look alike are a crowd.
#pragma once

#include <functional>
#include <map>
#include <ranges>

namespace ordergate::gateway {

// Returns a function that gives the size of a member's crowd. `crowd_of` gives the same value for all of one crowd.
template <class Members, class CrowdOf>
auto crowd_sizes(const Members& members, CrowdOf crowd_of) {
  using Member = std::ranges::range_value_t<Members>;
  std::map<std::invoke_result_t<CrowdOf, const Member&>, std::size_t> sizes;
  for (const Member& member : members) ++sizes[crowd_of(member)];
  return [sizes = std::move(sizes), crowd_of](const Member& member) { return sizes.at(crowd_of(member)); };
}

}  // namespace ordergate::gateway
