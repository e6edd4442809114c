#include "gateway/fix/fix_lead.hpp"

#include "core/protocol/fix/values.hpp"

namespace ordergate::gateway {

std::optional<fix::Notice> FixLead::on_logon(const fix::Message& logon, const out::FixAdmitted& ours) noexcept {
  using fix::Tag;
  if (logon.says_yes(Tag::ResetSeqNumFlag)) return std::nullopt;
  const std::uint32_t expects = fix::to_number(logon[Tag::NextExpectedMsgSeqNum]).value_or(0);
  const bool expects_too_much = expects > ours.next_out + 1;  // some engines count our Logon in advance
  const bool starts_late = ours.next_in == 1 && fix::to_number(logon[Tag::MsgSeqNum]) > 1U;
  missed_roll_ = starts_late && (missed_roll_ || expects_too_much);
  if (missed_roll_) return fix::Notice{.type = fix::MsgType::Logout, .why = fix::Why::YesterdaysNumbers};
  if (!expects_too_much) return std::nullopt;
  return fix::Notice{expects, ours.next_out, 0, fix::MsgType::Logout, fix::Why::ExpectsTooMuch};
}

// An engine whose first Logons failed also starts late, but it fills the gap. A Logout with a Text is a protest.
void FixLead::on_last_message(const fix::Message& message, std::uint32_t next_in) noexcept {
  if (next_in == 1 && message.type() == fix::MsgType::Logout && message.has(fix::Tag::Text)) missed_roll_ = true;
}

}  // namespace ordergate::gateway
