#include "gateway/access/fix/stale_sequence_guard.hpp"

#include "core/protocol/fix/values.hpp"

namespace ordergate::gateway {

std::optional<fix::Logout> StaleSequenceGuard::on_logon(const fix::Message& logon,
                                                        const out::FixAdmitted& ours) noexcept {
  using fix::Tag;
  if (logon.says_yes(Tag::ResetSeqNumFlag)) return std::nullopt;
  const std::uint32_t expects = fix::to_number(logon[Tag::NextExpectedMsgSeqNum]).value_or(0);
  const bool expects_too_much = expects > ours.next_out + 1;  // some engines count our Logon in advance
  const auto seq = fix::to_number(logon[Tag::MsgSeqNum]);
  const bool starts_late = ours.next_in == 1 && seq > 1U;
  if (!starts_late || seq < stale_from_) stale_from_.reset();
  if (starts_late && expects_too_much) stale_from_ = seq;
  if (stale_from_) return fix::Logout{fix::Why::YesterdaysNumbers};
  if (!expects_too_much) return std::nullopt;
  return fix::Logout{.why = fix::Why::ExpectsTooMuch, .received_seq = expects, .expected_seq = ours.next_out};
}

// A client with stale numbers logs out with the specification's "MsgSeqNum too low". Only that Text tells it from one
// whose first Logons failed, which also starts above 1 and may also leave before it has filled the gap.
void StaleSequenceGuard::on_last_message(const fix::Message& message, std::uint32_t next_in) noexcept {
  if (next_in != 1 || message.type() != fix::MsgType::Logout) return;
  if (message[fix::Tag::Text].find("too low") == std::string_view::npos) return;
  stale_from_ = fix::to_number(message[fix::Tag::MsgSeqNum]);
}

}  // namespace ordergate::gateway
