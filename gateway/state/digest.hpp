// A fingerprint of a whole State. Two states of one shape have the same digest if the same records were applied to
// them, so comparing digests shows whether a state has changed in any way that its log does not tell.
#pragma once

#include "gateway/state/state.hpp"

namespace ordergate::gateway {

// It reads every order of the day, so it is not for a core that is trading.
std::uint64_t digest_of(const State& state);

// Two nodes compare their partial digests only if they have the same version. Raise it with any change to the state's
// meaning or to what is summed.
inline constexpr std::uint32_t kPartialDigestVersion = 1;
// Of the counters, the latest order, and one order and one holding that the part chooses. It is quick enough for the
// core, and doesn't allocate.
std::uint64_t partial_digest_of(const State& state, std::uint64_t part) noexcept;

}  // namespace ordergate::gateway
