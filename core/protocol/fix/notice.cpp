#include "core/protocol/fix/notice.hpp"

#include "core/protocol/fix/notice_layout.hpp"
#include "core/protocol/fix/tags.hpp"

namespace ordergate::fix {
namespace {

constexpr std::uint32_t kByLogon = raw(Tag::NextExpectedMsgSeqNum);

NoticeLayout lay_out(const Counted&) noexcept { return {}; }

NoticeLayout lay_out(const ResendWanted& wanted) noexcept {
  return {.first = wanted.begin_seq, .second = wanted.end_seq, .tag = wanted.by_logon ? kByLogon : 0};
}

NoticeLayout lay_out(const Logon& logon) noexcept {
  return {.first = logon.heartbeat_s, .second = logon.resets_sequence ? 1U : 0U, .type = MsgType::Logon};
}

NoticeLayout lay_out(const Heartbeat& heartbeat) noexcept {
  return {.type = MsgType::Heartbeat, .id = heartbeat.test_req_id};
}

NoticeLayout lay_out(const TestRequest& request) noexcept {
  return {.type = MsgType::TestRequest, .id = request.test_req_id};
}

NoticeLayout lay_out(const ResendRequest& request) noexcept {
  return {.first = request.begin_seq, .second = request.end_seq, .type = MsgType::ResendRequest};
}

NoticeLayout lay_out(const GapFill& fill) noexcept { return {.first = fill.new_seq, .type = MsgType::SequenceReset}; }

NoticeLayout lay_out(const SessionReject& reject) noexcept {
  return {.first = reject.ref_seq,
          .tag = reject.tag,
          .type = MsgType::Reject,
          .why = reject.why,
          .ref_type = reject.ref_type};
}

NoticeLayout lay_out(const BusinessReject& reject) noexcept {
  return {.first = reject.ref_seq,
          .tag = reject.tag,
          .type = MsgType::BusinessMessageReject,
          .why = reject.why,
          .ref_type = reject.ref_type,
          .id = reject.ref_id};
}

NoticeLayout lay_out(const Logout& logout) noexcept {
  return {.first = logout.received_seq,
          .second = logout.expected_seq,
          .tag = logout.tag,
          .type = MsgType::Logout,
          .why = logout.why};
}

}  // namespace

bool is_message(const Notice& notice) noexcept {
  return !std::holds_alternative<Counted>(notice) && !std::holds_alternative<ResendWanted>(notice);
}

bool resets_sequence(const Notice& notice) noexcept {
  const auto* logon = std::get_if<Logon>(&notice);
  return logon != nullptr && logon->resets_sequence;
}

bool is_resent(const Notice& notice) noexcept {
  return std::holds_alternative<SessionReject>(notice) || std::holds_alternative<BusinessReject>(notice);
}

StoredNotice store(const Notice& notice) noexcept {
  return std::bit_cast<StoredNotice>(std::visit([](const auto& kind) { return lay_out(kind); }, notice));
}

Notice restore(const StoredNotice& stored) noexcept {
  const auto [first, second, tag, type, why, ref_type, id] = std::bit_cast<NoticeLayout>(stored);
  switch (type) {
    case MsgType::None:
      if (first == 0) return Counted{};
      return ResendWanted{.begin_seq = first, .end_seq = second, .by_logon = tag == kByLogon};
    case MsgType::Logon:
      return Logon{.heartbeat_s = first, .resets_sequence = second != 0};
    case MsgType::Heartbeat:
      return Heartbeat{.test_req_id = id};
    case MsgType::TestRequest:
      return TestRequest{.test_req_id = id};
    case MsgType::ResendRequest:
      return ResendRequest{.begin_seq = first, .end_seq = second};
    case MsgType::SequenceReset:
      return GapFill{.new_seq = first};
    case MsgType::Reject:
      return SessionReject{.ref_seq = first, .why = why, .tag = tag, .ref_type = ref_type};
    case MsgType::BusinessMessageReject:
      return BusinessReject{.ref_seq = first, .why = why, .tag = tag, .ref_type = ref_type, .ref_id = id};
    case MsgType::Logout:
      return Logout{.why = why, .tag = tag, .received_seq = first, .expected_seq = second};
    default:
      return Counted{};
  }
}

}  // namespace ordergate::fix
