#include "gateway/access/fix/logon_claim.hpp"

#include <fmt/core.h>

#include "core/protocol/fix/encode.hpp"
#include "core/protocol/fix/frame.hpp"

namespace ordergate::gateway {

using fix::Tag;

LogonClaim::LogonClaim(std::string_view frame, const Config& config, SharedRoster roster_now)
    : roster(std::move(roster_now)) {
  const fix::Message message(frame);
  const auto shown = [&](Tag tag) { return escaped(message[tag].substr(0, 40)); };
  if (message.type() != fix::MsgType::Logon) {
    problem = fmt::format("its first message has MsgType '{}', and is no Logon", shown(Tag::MsgType));
    return;
  }
  password = message[Tag::Password];
  comp_id = FixedText<32>::from(message[Tag::SenderCompId]).value_or(FixedText<32>{});
  resets = message.says_yes(Tag::ResetSeqNumFlag);

  const std::vector<FixSessionConfig>& sessions = roster->reference->fix_sessions;
  const auto named = std::ranges::find(sessions, comp_id.view(), &FixSessionConfig::comp_id);
  if (message[Tag::BeginString] != fix::kVersion) {
    why = fix::Why::Version;
    problem = fmt::format("BeginString is '{}', but must be {}", shown(Tag::BeginString), fix::kVersion);
  } else if (message[Tag::TargetCompId] != config.fix.comp_id) {
    problem = fmt::format("TargetCompID is '{}', but fix.comp_id is {}", shown(Tag::TargetCompId), config.fix.comp_id);
  } else if (named == sessions.end() || !named->listed) {
    problem = fmt::format("SenderCompID '{}' is not among fix.sessions", shown(Tag::SenderCompId));
  } else if (message.has(Tag::Username) && message[Tag::Username] != roster->directory().name_of(named->user)) {
    problem = fmt::format("Username (553) is not the user of session {}", named->comp_id);
  } else if (password.empty()) {
    problem = fmt::format("the Logon of session {} has no Password (554)", named->comp_id);
  } else {
    session = static_cast<FixIndex>(named - sessions.begin());
  }
}

bool LogonClaim::has_right_password() const {
  if (!session) return false;
  const native::Verifier* verifier =
      roster->verifier_of(roster->directory().name_of(roster->reference->fix_sessions[*session].user));
  return verifier != nullptr && verifier->accepts(password);
}

bool LogonClaim::stands_in(const Roster& later) const {
  // A reload that fails at its last step takes back the sessions that it has added.
  if (!session || *session >= later.reference->fix_sessions.size()) return false;
  const FixSessionConfig& now = later.reference->fix_sessions[*session];
  return now.listed && now.user == roster->reference->fix_sessions[*session].user &&
         later.agrees_with(*roster, later.directory().name_of(now.user));
}

std::string LogonClaim::refusal(fix::Why reason, const Config& config, WallTime now) const {
  if (!resets || comp_id.empty()) return {};
  fix::Space space;
  return std::string(
      fix::encode(space, {config.fix.comp_id, comp_id.view(), 1, now}, fix::Notice(fix::Logout{reason})));
}

}  // namespace ordergate::gateway
