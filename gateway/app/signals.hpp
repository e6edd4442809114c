// The signals that a gateway takes, and the sending of the one that `oms-gateway go-alone` stands for.
// Owned by the main thread.
#pragma once

#include <csignal>

#include "gateway/config/config.hpp"

namespace ordergate::gateway {

enum class Signal : std::uint8_t { Stop, GoAlone };

class Signals {
 public:
  // Blocks them in this thread and in all that it starts from now on, so that only await() sees them.
  Signals();

  // Sleeps for `span`, which is less than a second, unless a signal comes first.
  std::optional<Signal> await(Nanos span) const noexcept;

 private:
  sigset_t taken_{};
};

// Tells the running gateway of this configuration that the other node of its pair is dead.
void tell_to_go_alone(const ConfigSource& source);

}  // namespace ordergate::gateway
