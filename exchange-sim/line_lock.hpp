// The three counts by which TAIFEX locks a line. Only the exchange's staff can undo a lock, so nothing here does.
#pragma once

#include <string>

#include "exchange-sim/config.hpp"

namespace ordergate::sim {

class LineLock {
 public:
  explicit LineLock(const LockLimits& limits) : limits_(limits) {}

  bool locked() const noexcept { return !cause_.empty(); }
  // As in "3 refused logons".
  const std::string& cause() const noexcept { return cause_; }

  // Each returns true if it has just locked the line.
  bool count_refused_logon() { return count(counts_.logons, limits_.logons, "refused logon"); }
  bool count_flow_excess() { return count(counts_.flow_excesses, limits_.flow_excesses, "flow excess"); }
  bool count_disconnection() { return count(counts_.disconnections, limits_.disconnections, "disconnection"); }

  void clear_refused_logons() noexcept { counts_.logons = 0; }
  void clear_counts() noexcept { counts_ = {}; }

 private:
  bool count(std::uint32_t& counted, std::uint32_t limit, std::string_view what) {
    if (locked() || limit == 0 || ++counted < limit) return false;
    cause_ = std::to_string(limit) + " " + std::string(what);
    if (limit > 1) cause_ += what.ends_with('s') ? "es" : "s";
    return true;
  }

  LockLimits limits_;
  LockLimits counts_;
  std::string cause_;
};

}  // namespace ordergate::sim
