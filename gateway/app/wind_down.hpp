// Brings a running Gateway to rest, so that nothing needs to be in doubt after its threads have stopped.
// For the main thread.
#pragma once

#include "gateway/app/gateway.hpp"

namespace ordergate::gateway {

class WindDown {
 public:
  WindDown(Gateway& gateway, Host& host) : gateway_(gateway), host_(host) {}

  // Takes no more requests, and lets the answers come that are on their way.
  void finish_requests();
  void end_day();
  // For a standby that is about to dial the same lines. True if the exchange has closed each connection.
  bool free_lines();
  void log_out_fix_sessions(fix::Why why);

 private:
  // A node of a pair that has lost its role can release nothing, so it would wait in vain.
  bool may_wait() const;
  void come_to_rest();
  // Asks the core until it says yes, or the time is up.
  bool await(const std::function<bool(OmsCore&)>& holds, Nanos patience);

  Gateway& gateway_;
  Host& host_;
};

}  // namespace ordergate::gateway
