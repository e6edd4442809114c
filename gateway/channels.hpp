// Everything that passes between the gateway's threads.
#pragma once

#include <variant>

#include "core/journal/fix_records.hpp"
#include "core/oms/directory.hpp"
#include "core/platform/mapping.hpp"
#include "core/protocol/fix/request.hpp"
#include "core/protocol/native/messages.hpp"
#include "core/protocol/tmp/client_session.hpp"
#include "gateway/mailbox.hpp"
#include "gateway/metrics/meters.hpp"

namespace ordergate::gateway {

using journal::LineIndex;

// Counts a run's client connections from 1.
enum class ConnectionId : std::uint64_t {};

// One connection of a line. What belongs to an earlier generation is dropped.
struct LineLink {
  LineIndex line = 0;
  std::uint32_t generation = 0;
};

// The place of a FIX session in the configuration.
using FixIndex = std::uint8_t;

// One connection of a FIX session.
struct FixLink {
  ConnectionId connection{};
  FixIndex index = 0;
};

// From the receive thread to the core, in one total order.
namespace in {

struct Arrival {
  Stamp t1;
  SessionId session{};
  std::uint16_t ahead = 0;
};

struct NewOrder {
  Arrival arrival;
  native::NewOrder message;
  Symbol symbol;
};

struct Change {
  Arrival arrival;
  native::Change message;
};

// The password has been checked.
struct Logon {
  ConnectionId connection{};
  oms::UserIndex user{};
  bool other_clock = false;
  native::Logon message;
  FixedText<64> peer;
};

struct Logoff {
  ConnectionId connection{};
  SessionId session{};
};

// The core owns `socket`, a dup() of the receive thread's, so neither can find its number reused by the other.
struct LineOpened {
  LineLink link;
  int socket = -1;
};

// Also when an attempt to connect fails.
struct LineClosed {
  LineLink link;
};

struct LineWritable {
  LineLink link;
};

struct Link {
  LineLink link;
  tmp::LinkMessage message;
};

struct Report {
  LineLink link;
  Stamp t3;
  bool replayed = false;
  tmp::Report message;
};

// The password has been checked. It ends with a Logoff.
struct FixLogon {
  FixLink link;
  bool other_clock = false;
  FixedText<64> peer;
};

// In both, `next_in` is the client's next MsgSeqNum.
struct FixRequest {
  FixLink link;
  Stamp t1;
  std::uint32_t next_in = 0;
  std::uint16_t ahead = 0;
  bool coarse_t0 = false;
  fix::Request request;
};

// To be numbered, logged and handed back.
struct FixNotice {
  FixLink link;
  std::uint32_t next_in = 0;
  fix::Notice notice;
};

}  // namespace in

using Input = std::variant<in::NewOrder, in::Change, in::Report, in::Link, in::Logon, in::Logoff, in::LineOpened,
                           in::LineClosed, in::LineWritable, in::FixLogon, in::FixRequest, in::FixNotice>;

// From the core to the receive thread. Nothing is shown before its records are committed.
namespace out {

// Who may hear of a report, besides the session that asked.
struct Audience {
  SessionId order_session{};
  oms::UserIndex order_user = oms::kNobody;
  std::optional<oms::AccountIndex> account;
};

struct Report {
  native::Report message;
  Audience audience;
  std::uint64_t log_end = 0;  // just past its record
  Symbol symbol;
};

// A logon's result. A session of zero is a refusal, because the log is full.
struct Admitted {
  ConnectionId connection{};
  native::Welcome welcome;
  std::uint64_t replay_to = 0;  // the offset in the log where its missed reports end; zero if it missed none
};

// A session of zero is a refusal, or later the end of the connection, because the log is full.
struct FixAdmitted {
  FixLink link;
  SessionId session{};
  std::uint32_t next_in = 0;
  std::uint32_t next_out = 0;
};

template <class Record>
struct FixMessage {
  FixLink link;
  std::uint64_t log_end = 0;  // just past its record
  Record record;
};
using FixReport = FixMessage<journal::FixReport>;
using FixNotice = FixMessage<journal::FixNotice>;

struct AwaitWritable {
  LineLink link;
};

// For the operator; the receive thread acts on some. notices.cpp has the words, and says what the numbers are.
struct Notice {
  enum class Kind : std::uint8_t {
    Trading,
    LineUp,
    LineLost,
    LineRestarted,
    LineRefused,
    LineLockedOut,
    LineOutOfTurn,
    LineGap,
    LineSilent,
    LineLogonTimeout,
    LineQueriesTimeout,
    LineBehindStopped,
    LineBehindExpiring,
    LineLogFull,
    Adopted,
    CannotAdopt,
    Contradiction,
  };

  Kind kind{};
  LineIndex line = 0;
  OrderNumber order_number;
  std::int64_t first = 0;
  std::int64_t second = 0;
};

}  // namespace out

using Output = std::variant<out::Report, out::Admitted, out::AwaitWritable, out::Notice, out::FixAdmitted,
                            out::FixReport, out::FixNotice>;

// From the main thread's watch to the core, which alone appends to the log.
using Observation = std::variant<journal::Stall, journal::Usage>;

struct Channels {
  static constexpr std::size_t kRingSlots = 16384;
  // Requests may fill this much of the inbound ring. The rest is for the exchange, so its reports always get through.
  static constexpr std::size_t kRequestSlots = kRingSlots / 2;

  explicit Channels(bool core_inline) : core(core_inline ? receive_doorbell : core_doorbell) {}

  Doorbell core_doorbell;
  Doorbell receive_doorbell{Doorbell::Kind::EventFd};
  Doorbell service_doorbell;
  SpscRing<Input> inbound{kRingSlots, huge_page_memory()};
  SpscRing<Output> outbound{kRingSlots, huge_page_memory()};
  SpscRing<Observation> observations{64};
  Mailbox core;
  Mailbox receive{receive_doorbell};
  Mailbox service{service_doorbell};
  Meters meters;

  // The core's: the exchange isn't taking what we send, so take no more requests.
  alignas(kNoFalseSharing) std::atomic<bool> congested{false};
  // The receive thread's: it has input that didn't fit, so wake it when there may be room.
  alignas(kNoFalseSharing) std::atomic<bool> receiver_held_up{false};
};

}  // namespace ordergate::gateway
