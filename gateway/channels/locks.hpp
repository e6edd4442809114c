// The three counts by which the exchange locks a line. Only the exchange can undo such a lock.
#pragma once

#include "core/journal/records.hpp"
#include "gateway/config/config.hpp"

namespace ordergate::gateway {

enum class LockCause : std::uint8_t { Logons, FlowExcesses, Disconnections };

inline constexpr std::array kLockCauses{LockCause::Logons, LockCause::FlowExcesses, LockCause::Disconnections};
inline constexpr std::array<std::string_view, 3> kLockCauseNames{"refused_logons", "flow_excesses", "disconnections"};

constexpr std::uint16_t count_of(const journal::LineStanding& standing, LockCause cause) noexcept {
  return std::array{standing.refused_logons, standing.flow_excesses, standing.disconnections}[raw(cause)];
}

constexpr std::uint16_t lock_count(const LockCounts& locks, LockCause cause) noexcept {
  return std::array{locks.logons, locks.flow_excesses, locks.disconnections}[raw(cause)];
}

}  // namespace ordergate::gateway
