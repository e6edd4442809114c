// Which seeds a test runs. They are split into shares, so that several processes can run them.
// ORDERGATE_SEED=17 runs that one alone and tells its story; ORDERGATE_SEEDS=5000 runs that many.
#pragma once

#include <cstdlib>
#include <stdexcept>
#include <vector>

#include "core/base/text.hpp"

namespace ordergate::simulation {

inline constexpr std::uint32_t kShares = 8;

inline std::optional<std::uint32_t> from_environment(const char* name) {
  const char* text = std::getenv(name);
  if (text == nullptr) return std::nullopt;
  const auto number = parse_integer<std::uint32_t>(text);
  if (!number) throw std::invalid_argument(std::string(name) + " must be a whole number");
  return number;
}

inline bool tells_story() { return from_environment("ORDERGATE_SEED").has_value(); }

inline std::vector<std::uint32_t> seeds_of(std::uint32_t share, std::uint32_t usual_count) {
  const auto only = from_environment("ORDERGATE_SEED");
  if (only) return *only % kShares == share ? std::vector{*only} : std::vector<std::uint32_t>();
  std::vector<std::uint32_t> seeds;
  for (std::uint32_t seed = share; seed < from_environment("ORDERGATE_SEEDS").value_or(usual_count); seed += kShares) {
    seeds.push_back(seed);
  }
  return seeds;
}

}  // namespace ordergate::simulation
