#include "core/oms/limits.hpp"

namespace ordergate::oms {

std::string limit_text(Limit limit, std::int64_t value) {
  if (value == kUnlimited) return "unlimited";
  return limit == Limit::Collar ? to_string(Price::from_millionths(value)) : std::to_string(value);
}

void LimitSet::override_with(const LimitSet& other) noexcept {
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (other.values[i] != kUnset) values[i] = other.values[i];
  }
}

}  // namespace ordergate::oms
