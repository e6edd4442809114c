// The session-level messages that the gateway sends, and the two events of a session that it logs without sending
// anything. Each has a type of its own; store() and restore() convert between them and the bytes in the log.
#pragma once

#include <variant>

#include "core/protocol/fix/terms.hpp"

namespace ordergate::fix {

// Nothing is sent: one of the client's messages has only been counted.
struct Counted {};

// Nothing is sent: the client has asked for messages again.
struct ResendWanted {
  std::uint32_t begin_seq = 0;  // at least 1
  std::uint32_t end_seq = 0;    // 0 means up to the latest
  bool by_logon = false;        // it asked with its Logon's NextExpectedMsgSeqNum, not with a ResendRequest
};

struct Logon {
  std::uint32_t heartbeat_s = 0;
  bool resets_sequence = false;
};

struct Heartbeat {
  Id test_req_id;  // empty unless it answers a TestRequest
};

struct TestRequest {
  Id test_req_id;
};

struct ResendRequest {
  std::uint32_t begin_seq = 0;
  std::uint32_t end_seq = 0;  // 0 means up to the latest
};

// A SequenceReset with GapFillFlag.
struct GapFill {
  std::uint32_t new_seq = 0;
};

// A Reject.
struct SessionReject {
  std::uint32_t ref_seq = 0;
  Why why{};
  std::uint32_t tag = 0;  // the one at fault, if any
  FixedText<2> ref_type;
};

// A BusinessMessageReject.
struct BusinessReject {
  std::uint32_t ref_seq = 0;
  Why why{};
  std::uint32_t tag = 0;  // the one at fault, if any
  FixedText<2> ref_type;
  Id ref_id;
};

// The numbers are zero unless the reason's Text names them.
struct Logout {
  Why why{};
  std::uint32_t tag = 0;
  std::uint32_t received_seq = 0;
  std::uint32_t expected_seq = 0;
};

using Notice = std::variant<Counted, ResendWanted, Logon, Heartbeat, TestRequest, ResendRequest, GapFill, SessionReject,
                            BusinessReject, Logout>;
static_assert(std::is_trivially_copyable_v<Notice>, "notices cross the rings between threads");

// Whether it is sent to the client, and so takes a MsgSeqNum.
bool is_message(const Notice& notice) noexcept;
// Whether it is a Logon with ResetSeqNumFlag.
bool resets_sequence(const Notice& notice) noexcept;
// Whether a resend repeats it. A resend replaces the other messages with a gap fill.
bool is_resent(const Notice& notice) noexcept;

// A notice as the log holds it, in format 1.
using StoredNotice = std::array<char, 64>;

StoredNotice store(const Notice& notice) noexcept;
// Accepts any bytes. A MsgType that no notice has gives Counted.
Notice restore(const StoredNotice& stored) noexcept;

}  // namespace ordergate::fix
