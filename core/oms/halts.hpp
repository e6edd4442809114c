// Who may not trade, and whose orders are to be cancelled. A mass cancel covers the orders that existed when it was
// asked for, and stands until they are gone, whatever happens to the lines meanwhile. Owned by the core thread.
#pragma once

#include "core/oms/legs.hpp"

namespace ordergate::oms {

// Of one scope: everything, a user, an account or an instrument.
struct HaltStatus {
  bool halted = false;
  bool close_only = false;         // only of an account
  std::uint32_t cancel_below = 0;  // its orders with a lower index in the Book are to be cancelled
};

struct Halts {
  bool halted(UserIndex user, AccountIndex account, const Legs& legs) const noexcept {
    return everything.halted || accounts[raw(account)].halted || users[raw(user)].halted ||
           legs.any([&](InstrumentIndex leg) { return instruments[raw(leg)].halted; });
  }

  bool wants_cancelled(std::uint32_t order, UserIndex user, AccountIndex account, const Legs& legs) const noexcept {
    return order < everything.cancel_below || order < accounts[raw(account)].cancel_below ||
           legs.any([&](InstrumentIndex leg) { return order < instruments[raw(leg)].cancel_below; }) ||
           (user != kNobody && order < users[raw(user)].cancel_below);
  }

  HaltStatus everything;
  std::vector<HaltStatus> users;  // by index, as are the other two
  std::vector<HaltStatus> accounts;
  std::vector<HaltStatus> instruments;
};

}  // namespace ordergate::oms
