#include "core/protocol/fix/session.hpp"

#include "core/base/fields.hpp"
#include "core/protocol/fix/frame.hpp"
#include "core/protocol/fix/values.hpp"

namespace ordergate::fix {
namespace {

using namespace std::chrono_literals;

constexpr std::uint32_t kMaxHeartbeatSeconds = 3600;
// With a HeartBtInt of 0 a dead connection must still end, or it would keep its user out for good.
constexpr Nanos kPatienceWithoutHeartbeats = 60s;
constexpr unsigned kMostAsksForAGap = 3;
constexpr Id kTestReqId = *Id::from("TEST");

Fault need_number(const Message& message, Tag tag, std::uint32_t& value) noexcept {
  if (!message.has(tag)) return {Why::TagMissing, tag};
  const auto number = to_number(message[tag]);
  value = number.value_or(0);
  return number ? Fault{} : Fault{is_decimal(message[tag]) ? Why::BadValue : Why::BadFormat, tag};
}

Fault check_flag(const Message& message, Tag tag) noexcept {
  const std::string_view text = message[tag];
  return text.empty() || text == "Y" || text == "N" ? Fault{} : Fault{Why::BadFormat, tag};
}

Fault check_logon(const Message& message, std::uint32_t& heartbeat_s) noexcept {
  std::uint32_t encryption = 0;
  if (const Fault fault = need_number(message, Tag::EncryptMethod, encryption)) return fault;
  if (encryption != 0) return {Why::Encrypted, Tag::EncryptMethod};
  if (const Fault fault = need_number(message, Tag::HeartBtInt, heartbeat_s)) return fault;
  if (heartbeat_s > kMaxHeartbeatSeconds) return {Why::BadValue, Tag::HeartBtInt};
  // Such as a TestMessageIndicator of Y: every order here is a real one.
  if (message.unsupported() != Tag{}) return {Why::BadValue, message.unsupported()};
  return check_flag(message, Tag::ResetSeqNumFlag);
}

Logout because(Fault fault) noexcept { return {.why = fault.why, .tag = raw(fault.tag)}; }

}  // namespace

struct Session::Incoming {
  Incoming(std::string_view bytes, Moment at) noexcept
      : frame(bytes),
        message(bytes),
        moment(at),
        seq(to_number(message[Tag::MsgSeqNum])),
        sent(to_time(message[Tag::SendingTime])),
        poss_dup(message.says_yes(Tag::PossDupFlag)),
        first_sent(poss_dup ? to_time(message[Tag::OrigSendingTime]) : sent) {}

  std::string_view frame;
  Message message;
  Moment moment;
  std::optional<std::uint32_t> seq;
  std::optional<WallTime> sent;
  bool poss_dup;
  std::optional<WallTime> first_sent;
};

void Session::take(std::string_view frame, Moment moment) noexcept {
  if (ended_) return;
  const Incoming incoming(frame, moment);
  const Message& message = incoming.message;
  heard_at_ = moment.steady;
  testing_ = false;
  if (message[Tag::BeginString] != kVersion) return log_out({.why = Why::Version});
  if (!incoming.seq) {
    return log_out(because({message.has(Tag::MsgSeqNum) ? Why::BadValue : Why::TagMissing, Tag::MsgSeqNum}));
  }
  if (const Fault fault = check_sender(incoming)) {
    if (logged_on_ && incoming.seq == expected_) ++expected_;
    if (logged_on_) reject(incoming, fault);
    return log_out(because(fault));
  }

  if (!logged_on_ || (message.type() == MsgType::Logon && !incoming.poss_dup)) return on_logon(incoming);
  if (message.type() == MsgType::SequenceReset && !message.says_yes(Tag::GapFillFlag)) {
    Fault fault = check(incoming);  // FIX ignores the MsgSeqNum of a SequenceReset that is no gap fill
    if (!fault) fault = on_sequence_reset(message);
    return reject(incoming, fault);
  }
  if (incoming.seq < expected_) return on_late(incoming);
  incoming.seq > expected_ ? on_early(incoming) : on_its_turn(incoming);
}

// These faults end the session.
Fault Session::check_sender(const Incoming& incoming) const noexcept {
  for (const auto& [tag, right] : {std::pair(Tag::SenderCompId, their_comp_id_), {Tag::TargetCompId, our_comp_id_}}) {
    if (incoming.message.has(tag) && incoming.message[tag] != right) return {Why::CompId, tag};
  }
  if (!incoming.sent) return {};
  const WallTime now = incoming.moment.wall;
  if (incoming.sent < now - kTimeTolerance || incoming.sent > now + kTimeTolerance) {
    return {Why::SendingTime, Tag::SendingTime};
  }
  return incoming.first_sent > incoming.sent ? Fault{Why::OrigSendingTime, Tag::OrigSendingTime} : Fault{};
}

Fault Session::check(const Incoming& incoming) const noexcept {
  const Message& message = incoming.message;
  if (message.fault()) return message.fault();
  for (const Tag tag : {Tag::SenderCompId, Tag::TargetCompId, Tag::SendingTime}) {
    if (!message.has(tag)) return {Why::TagMissing, tag};
  }
  if (!incoming.sent) return {Why::BadFormat, Tag::SendingTime};
  for (const Tag tag : {Tag::PossDupFlag, Tag::PossResend, Tag::GapFillFlag}) {
    if (const Fault fault = check_flag(message, tag)) return fault;
  }
  // Some engines leave OrigSendingTime out of a gap fill, because a gap fill was never sent before.
  if (!incoming.first_sent && message.type() != MsgType::SequenceReset) {
    return {message.has(Tag::OrigSendingTime) ? Why::BadFormat : Why::TagMissing, Tag::OrigSendingTime};
  }
  for (const Tag tag : {Tag::OnBehalfOfCompId, Tag::DeliverToCompId}) {
    if (message.has(tag)) return {Why::ThirdParty, tag};
  }
  return message.has(Tag::SecureData) ? Fault{Why::Encrypted, Tag::SecureData} : Fault{};
}

void Session::on_logon(const Incoming& incoming) noexcept {
  std::uint32_t heartbeat_s = 0;
  Fault fault = check(incoming);
  if (!fault) fault = check_logon(incoming.message, heartbeat_s);
  if (fault) return log_out(because(fault));
  const std::uint32_t seq = incoming.seq.value_or(0);
  const bool resets = incoming.message.says_yes(Tag::ResetSeqNumFlag);
  if (resets && seq != 1) return log_out({.why = Why::ResetNotFromOne});
  if (!resets && logged_on_) return log_out({.why = Why::LoggedOnAlready});
  if (resets) {
    expected_ = 1;
    early_.clear();
    last_early_ = gap_end_ = 0;
  }
  if (seq < expected_) return log_out({.why = Why::SequenceTooLow, .received_seq = seq, .expected_seq = expected_});

  logged_on_ = true;
  heartbeat_ = std::chrono::seconds(heartbeat_s);
  sent_at_ = incoming.moment.steady;
  if (seq == expected_) ++expected_;
  owner_.on_notice(Logon{.heartbeat_s = heartbeat_s, .resets_sequence = resets});
  // A client that gives NextExpectedMsgSeqNum sends no ResendRequest for what it has missed.
  if (const auto next = to_number(incoming.message[Tag::NextExpectedMsgSeqNum]); next > 0U && !resets) {
    owner_.on_notice(ResendWanted{.begin_seq = next.value_or(0), .by_logon = true});
  }
  if (seq > expected_) on_early(incoming);
}

void Session::on_late(const Incoming& incoming) noexcept {
  if (!incoming.poss_dup) {
    return log_out({.why = Why::SequenceTooLow, .received_seq = incoming.seq.value_or(0), .expected_seq = expected_});
  }
  if (const Fault fault = check(incoming); fault.tag == Tag::OrigSendingTime) reject(incoming, fault);
}

void Session::on_early(const Incoming& incoming) noexcept {
  const MsgType type = incoming.message.type();
  if (type == MsgType::Logout) return log_out({});  // the gap stays, and shows at the next logon
  // A ResendRequest is answered at once. Otherwise two sides that each have a gap would wait for one another.
  if (type == MsgType::ResendRequest) {
    const Fault fault = check(incoming);
    reject(incoming, fault ? fault : on_resend_request(incoming.message));
    // We must ask again: the resend replaces our ResendRequest with a gap fill, and the client may not have seen it.
    gap_end_ = 0;
  }
  const std::uint32_t seq = incoming.seq.value_or(0);
  if (seq > last_early_ && early_.room() >= sizeof seq + incoming.frame.size()) {
    last_early_ = seq;
    std::ignore = early_.append(bytes_of(seq)) && early_.append(incoming.frame);
  }
  ask_for_gap(seq, incoming.moment.steady);
}

void Session::ask_for_gap(std::uint32_t before, Stamp now) noexcept {
  const bool was_asked_for = expected_ < gap_end_;
  if (was_asked_for && now - moved_at_ < patience()) return;
  // A session that can't close its gap is ended. It would look healthy while all its messages, even cancels, wait.
  unanswered_asks_ = was_asked_for && expected_ == asked_from_ ? unanswered_asks_ + 1 : 0;
  if (unanswered_asks_ == kMostAsksForAGap) return log_out({.why = Why::GapNotFilled, .expected_seq = expected_});
  asked_from_ = expected_;
  gap_end_ = before;
  moved_at_ = now;
  owner_.on_notice(ResendRequest{.begin_seq = expected_});
}

bool Session::has_due() noexcept {
  while (!ended_ && !early_.empty()) {
    const auto seq = fields_from<std::uint32_t>(early_.view());
    if (seq >= expected_) return seq == expected_;
    early_.consume(sizeof seq + next_frame(early_.view().substr(sizeof seq)).bytes.size());
  }
  return false;
}

void Session::take_due(Moment moment) noexcept {
  const Incoming incoming(next_frame(early_.view().substr(sizeof expected_)).bytes, moment);
  const MsgType type = incoming.message.type();
  const bool acted_on = type == MsgType::Logon || type == MsgType::ResendRequest;
  acted_on ? static_cast<void>(++expected_) : on_its_turn(incoming);
}

void Session::on_its_turn(const Incoming& incoming) noexcept {
  ++expected_;
  moved_at_ = incoming.moment.steady;
  const Fault fault = check(incoming);
  reject(incoming, fault ? fault : act_on(incoming));
}

Fault Session::act_on(const Incoming& incoming) noexcept {
  const Message& message = incoming.message;
  if (is_request(message.type())) return on_request(incoming);
  switch (message.type()) {
    case MsgType::TestRequest: {
      const auto id = Id::from(message[Tag::TestReqId]);
      if (!id || id->empty()) return {id ? Why::TagMissing : Why::BadLabel, Tag::TestReqId};
      owner_.on_notice(Heartbeat{.test_req_id = *id});
      return {};
    }
    case MsgType::ResendRequest:
      return on_resend_request(message);
    case MsgType::SequenceReset:
      return on_sequence_reset(message);
    case MsgType::Logout:
      log_out({});
      return {};
    case MsgType::Heartbeat:
    case MsgType::Logon:  // only a possible duplicate gets here
    case MsgType::Reject:
    case MsgType::BusinessMessageReject:  // rejecting a reject could start an endless exchange
      return {};
    default:
      return {is_defined_type(message[Tag::MsgType]) ? Why::UnsupportedType : Why::InvalidMsgType, Tag::MsgType};
  }
}

Fault Session::on_request(const Incoming& incoming) noexcept {
  Request request{.first_sent = incoming.first_sent.value_or(WallTime{}),
                  .poss_dup = incoming.poss_dup,
                  .poss_resend = incoming.message.says_yes(Tag::PossResend)};
  const Fault fault = decode(incoming.message, request);
  if (!fault) owner_.on_request(request);
  return fault;
}

Fault Session::on_resend_request(const Message& message) noexcept {
  ResendWanted range;
  if (const Fault fault = need_number(message, Tag::BeginSeqNo, range.begin_seq)) return fault;
  if (const Fault fault = need_number(message, Tag::EndSeqNo, range.end_seq)) return fault;
  if (range.begin_seq == 0) return {Why::BadValue, Tag::BeginSeqNo};
  if (range.end_seq != 0 && range.end_seq < range.begin_seq) return {Why::BadValue, Tag::EndSeqNo};
  owner_.on_notice(range);
  return {};
}

Fault Session::on_sequence_reset(const Message& message) noexcept {
  std::uint32_t next = 0;
  if (const Fault fault = need_number(message, Tag::NewSeqNo, next)) return fault;
  if (next < expected_) return {Why::LowersSequence, Tag::NewSeqNo};
  expected_ = next;
  return {};
}

void Session::reject(const Incoming& incoming, Fault fault) noexcept {
  if (!fault) return;
  const Message& message = incoming.message;
  const std::uint32_t seq = incoming.seq.value_or(0);
  const auto type = FixedText<2>::from(message[Tag::MsgType]).value_or(FixedText<2>{});
  if (fault.why < Why::UnsupportedType) {
    return owner_.on_notice(SessionReject{.ref_seq = seq, .why = fault.why, .tag = raw(fault.tag), .ref_type = type});
  }
  const Tag id = message.type() == MsgType::OrderMassStatusRequest ? Tag::MassStatusReqId : Tag::ClOrdId;
  owner_.on_notice(BusinessReject{.ref_seq = seq,
                                  .why = fault.why,
                                  .tag = raw(fault.tag),
                                  .ref_type = type,
                                  .ref_id = Id::from(message[id]).value_or(Id{})});
}

void Session::log_out(const Logout& logout) noexcept {
  ended_ = true;
  owner_.on_notice(logout);
}

// How long the client may be silent: its heartbeat interval, plus a fifth for the time in transit.
Nanos Session::patience() const noexcept {
  return heartbeat_ == Nanos{} ? kPatienceWithoutHeartbeats : heartbeat_ + heartbeat_ / 5;
}

void Session::on_time(Stamp now) noexcept {
  if (!logged_on_ || ended_) return;
  if (now - heard_at_ >= patience()) {
    if (testing_) return log_out({.why = Why::Silent});
    testing_ = true;
    heard_at_ = sent_at_ = now;
    owner_.on_notice(TestRequest{.test_req_id = kTestReqId});
  } else if (heartbeat_ != Nanos{} && now - sent_at_ >= heartbeat_) {
    sent_at_ = now;
    owner_.on_notice(Heartbeat{});
  }
  // A second gap may lie between the messages that are waiting.
  if (!has_due() && !early_.empty()) ask_for_gap(fields_from<std::uint32_t>(early_.view()), now);
}

}  // namespace ordergate::fix
