// Which connection each session has now. A restart ends every connection, so this is no part of the State.
// Owned by the core thread.
#pragma once

#include "gateway/engine/context.hpp"

namespace ordergate::gateway {

struct SessionLink {
  ConnectionId connection{};  // zero while it is logged off
  RequestId last_unlogged{};  // its latest request that was refused because the log had no room for it
  bool other_clock = false;   // its stamps are not from the gateway's clock
};

class ClientSessions {
 public:
  SessionLink& operator[](const Session& session) noexcept { return links_[Sessions::slot_of(session.id)]; }

 private:
  std::vector<SessionLink> links_{Sessions::kSlots};
};

}  // namespace ordergate::gateway
