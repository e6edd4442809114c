// Keeps out a client whose sequence numbers are ahead of the gateway's, as they are if it missed the roll. Such a
// client refuses our Logon and tries again, until our numbers have caught up with its own; it would then see no gap,
// and never get the reports below them. One for each session, owned by the receive thread.
#pragma once

#include "core/protocol/fix/message.hpp"
#include "gateway/channels/fix_traffic.hpp"

namespace ordergate::gateway {

class StaleSequenceGuard {
 public:
  // The Logout that refuses it, if it is refused.
  std::optional<fix::Logout> on_logon(const fix::Message& logon, const out::FixAdmitted& ours) noexcept;
  // The message that ended a connection, and the client's next MsgSeqNum after it.
  void on_last_message(const fix::Message& message, std::uint32_t next_in) noexcept;

 private:
  // The client's MsgSeqNum when its numbers were found to be stale. A lower one shows that it has started afresh.
  std::optional<std::uint32_t> stale_from_;
};

}  // namespace ordergate::gateway
