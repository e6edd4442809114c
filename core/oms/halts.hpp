// Who may not trade, and whose orders are to be cancelled. A mass cancel covers the orders that existed when it was
// asked for, and stands until they are gone, whatever happens to the lines meanwhile. Owned by the core thread.
#pragma once

#include "core/oms/directory.hpp"

namespace ordergate::oms {

// Of one scope: everything, a user or an account.
struct HaltStatus {
  bool halted = false;
  std::uint32_t cancel_below = 0;  // its orders with a lower index in the Book are to be cancelled
};

struct Halts {
  explicit Halts(const Directory& directory) : users(directory.users().size()), accounts(directory.accounts().size()) {}

  bool halted(UserIndex user, AccountIndex account) const noexcept {
    return everything.halted || accounts[raw(account)].halted || users[raw(user)].halted;
  }

  bool wants_cancelled(std::uint32_t order, UserIndex user, AccountIndex account) const noexcept {
    return order < everything.cancel_below || order < accounts[raw(account)].cancel_below ||
           (user != kNobody && order < users[raw(user)].cancel_below);
  }

  HaltStatus everything;
  std::vector<HaltStatus> users;
  std::vector<HaltStatus> accounts;
};

}  // namespace ordergate::oms
