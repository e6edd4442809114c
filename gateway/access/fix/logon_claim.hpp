// What the first message of a FIX connection claims. Until its password has been checked, nothing of the session that
// it names may change, so a refusal has no MsgSeqNum of the session's.
#pragma once

#include "core/protocol/fix/message.hpp"
#include "gateway/config/roster.hpp"

namespace ordergate::gateway {

struct LogonClaim {
  LogonClaim(std::string_view frame, const Config& config, SharedRoster roster_now);

  // Slow on purpose.
  bool has_right_password() const;
  // Whether a reload since the claim has left its session and its password as they were.
  bool stands_in(const Roster& later) const;
  // A Logout, or nothing. An engine counts any Logout, and would then miss the session's next real message; so only
  // one that resets its numbers at every logon is told why.
  std::string refusal(fix::Why reason, const Config& config, WallTime now) const;

  SharedRoster roster;
  std::optional<FixIndex> session;  // set if only the password is left to check
  std::string problem;              // otherwise, for the operator
  fix::Why why = fix::Why::Credentials;
  std::string password;
  FixedText<32> comp_id;
  bool resets = false;
};

}  // namespace ordergate::gateway
