// An Rc client stays connected across the roll, although each day has a Gateway of its own. This is what passes from
// the one to the next.
#pragma once

#include "gateway/config/roster.hpp"

namespace ordergate::gateway {

// What a client's handshake has established.
struct RcLogon {
  std::string user;
  native::Verifier verifier;
  bool checksums = true;
};

struct KeptRcClient {
  Accepted link;
  RcLogon logon;
};

}  // namespace ordergate::gateway
