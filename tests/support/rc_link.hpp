// An RcPeer on a TCP connection, for the real gateway. It is logged on and subscribed to the whole day once it is made.
#pragma once

#include <poll.h>

#include <functional>

#include "core/platform/socket.hpp"
#include "tests/support/process.hpp"
#include "tests/support/rc_peer.hpp"

namespace ordergate::test {

class RcLink : public RcPeer {
 public:
  explicit RcLink(const std::string& address)
      : RcPeer({}), socket_(connect_to(Address::parse(address).value(), Process::kPatience)) {
    await([&] { return configurations != 0; });
    subscribe();
  }

  void subscribe() {
    post_subscription(1, 0);
    await([&] { return caught_up_to.has_value(); });
  }

  void flush() {
    if (!unsent.empty()) unsent.erase(0, send_some(socket_.get(), unsent).value_or(0));
  }

  // Whether anything came.
  bool poll(Nanos patience) {
    using namespace std::chrono_literals;
    flush();
    pollfd wanted{.fd = socket_.get(), .events = POLLIN};
    const timespec limit{patience / 1s, (patience % 1s).count()};
    if (::ppoll(&wanted, 1, &limit, nullptr) != 1) return false;
    const auto count = receive_some(socket_.get(), space_);
    if (!count) throw std::runtime_error("the Rc connection has ended: " + logout.value_or("no reason"));
    receive({space_.data(), *count});
    return true;
  }

  void await(const std::function<bool()>& holds) {
    while (!holds()) {
      if (!poll(Process::kPatience)) throw std::runtime_error("the Rc client waited in vain");
    }
  }

 private:
  Descriptor socket_;
  std::array<char, 16384> space_{};
};

}  // namespace ordergate::test
