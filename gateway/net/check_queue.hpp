// Runs a slow step of logons on the service thread, one at a time, so that a flood of them never stands in front of a
// halt there. The oldest of the smallest crowd goes first, so that a flood delays only its own kind.
// Owned by the receive thread.
#pragma once

#include "gateway/net/context.hpp"
#include "gateway/net/crowds.hpp"

namespace ordergate::gateway {

// A Logon is a Handshake with crowd(), begin_check(), which returns the slow work, and on_checked() for its result.
template <class Logon>
class CheckQueue {
 public:
  explicit CheckQueue(Background& background) : background_(background) {}

  void add(Logon& logon) {
    waiting_.push_back(std::static_pointer_cast<Logon>(logon.shared_from_this()));
    check_next();
  }

 private:
  static bool is_gone(const std::weak_ptr<Logon>& logon) { return logon.expired() || !logon.lock()->is_open(); }

  void check_next() {
    std::erase_if(waiting_, is_gone);
    if (checking_ || waiting_.empty()) return;
    const auto crowd_of = [](const std::weak_ptr<Logon>& each) { return each.lock()->crowd(); };
    const auto next = std::ranges::min_element(waiting_, {}, crowd_sizes(waiting_, crowd_of));
    const std::weak_ptr<Logon> chosen = std::move(*next);
    waiting_.erase(next);
    checking_ = true;
    background_.run(chosen.lock()->begin_check(), [this, chosen](auto result) {
      checking_ = false;
      if (!is_gone(chosen)) chosen.lock()->on_checked(result);
      check_next();
    });
  }

  Background& background_;
  std::deque<std::weak_ptr<Logon>> waiting_;
  bool checking_ = false;
};

}  // namespace ordergate::gateway
