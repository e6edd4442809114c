// A fingerprint of a whole State. Two states of one shape have the same digest if the same records were applied to
// them, so comparing digests shows whether a state has changed in any way that its log does not tell.
#pragma once

#include "gateway/state/state.hpp"

namespace ordergate::gateway {

// It reads every order of the day, so it is not for a core that is trading.
std::uint64_t digest_of(const State& state);

}  // namespace ordergate::gateway
