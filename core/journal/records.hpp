// The records of the log; docs/log-format.md gives their bytes. Each is a struct of fields, which may grow at its end,
// and a text. Stamps belong to the boot that the latest Start names.
#pragma once

#include "core/base/fields.hpp"
#include "core/base/time.hpp"
#include "core/oms/outcome.hpp"

namespace ordergate::journal {

enum class RecordType : std::uint8_t {
  Start = 1,
  Stop = 2,
  Session = 3,
  Request = 4,
  Dispatch = 5,
  Sent = 6,
  Event = 7,
  Line = 8,
  Control = 9,
  Limits = 10,
  Position = 11,
  Lease = 12,
  Unlogged = 13,
  Stall = 14,
  Usage = 15,
  FixRequest = 16,  // these three are in fix_records.hpp
  FixReport = 17,
  FixNotice = 18,
  Commit = 19,
  PriceLimits = 20,
};

// The place of a line in the configuration.
using LineIndex = std::uint8_t;
inline constexpr LineIndex kNoLine = 255;

// The gateway has started. Text: the run's conditions, as "key=value" lines.
struct Start {
  static constexpr auto kType = RecordType::Start;
  static constexpr std::uint32_t kAfterLoss = 1;     // the run before may have lost its last records
  static constexpr std::uint32_t kMarksCommits = 2;  // this run's records count only once a Commit follows them

  Stamp at;
  WallTime wall;  // the same moment as `at`
  BootId boot{};
  Epoch epoch{};
  std::uint32_t pid = 0;
  std::uint32_t flags = 0;
};

// The records since the previous Commit, or from the run's Start on, are whole steps of the core's work.
struct Commit {
  static constexpr auto kType = RecordType::Commit;
};

// It has stopped cleanly, with every record on disk.
struct Stop {
  static constexpr auto kType = RecordType::Stop;
  Stamp at;
};

// A client has logged on or resumed. Text: the user, a tab, the peer's address.
struct Session {
  static constexpr auto kType = RecordType::Session;
  static constexpr std::uint32_t kOtherClock = 1;  // its `planned` and T0 are not from the gateway's clock

  Stamp at;
  SessionId session{};
  std::uint32_t flags = 0;
};

// What first became of a request. All but Sending are followed by an Event.
enum class Disposition : std::uint8_t {
  Sending = 1,
  Queued = 2,
  Rejected = 3,   // by the gateway
  Abandoned = 4,  // wrong in itself, so refused before it touched an order
  Local = 5,      // done without the exchange: the cancel of a queued order
  Adopted = 6,    // no request, but an order that the exchange's replay revealed; it has no stamps
};

// Every request, refused ones too. Serials rise by one. Text: the symbol.
struct Request {
  static constexpr auto kType = RecordType::Request;
  static constexpr std::uint8_t kWokeCore = 1;   // in the first batch after the core slept
  static constexpr std::uint8_t kThrottled = 2;  // queued because of the flow limit
  static constexpr std::uint8_t kOwnNumber = 4;  // the client chose the order number
  static constexpr std::uint8_t kCoarseT0 = 8;   // T0 is FIX's SendingTime: the client's wall clock, often in whole ms

  Stamp planned;
  Stamp t0;
  Stamp t1;
  Stamp dequeued;
  OrderTerms terms;  // of a change: the order's, but a reprice's new price, and in qty the lots that a reduce removes
  Tags tags;
  Serial serial{};
  Serial order{};       // its own serial if it made an order; zero if it made or found none
  SessionId session{};  // zero if the gateway made the request: it then has no planned, T0 or T1
  RequestId id{};
  std::int32_t asked_qty = 0;  // a change's Qty as the client gave it
  OrderNumber order_number;
  RequestKind kind{};  // New is the form TwfNew; all else is TwfChg
  Disposition disposition{};
  LineIndex line = kNoLine;
  std::uint16_t ahead = 0;  // inputs that were waiting in the ring when this one was put in
  std::uint8_t flags = 0;
  std::uint8_t reserved = 0;
  SubAccount sub_account;
  std::array<std::uint8_t, 6> reserved_too{};
};

// A queued request is about to be written to a line.
struct Dispatch {
  static constexpr auto kType = RecordType::Dispatch;

  Stamp at;
  Serial serial{};
  OrderNumber order_number;
  LineIndex line = kNoLine;
  std::array<std::uint8_t, 6> reserved{};
};

// One send() took the last byte of these requests. Text: their serials, 4 bytes each.
struct Sent {
  static constexpr auto kType = RecordType::Sent;
  static constexpr std::uint8_t kWasBlocked = 1;  // they had waited for room in the socket

  // Its text is the requests' serials.
  static constexpr std::size_t count_in(std::string_view text) noexcept { return text.size() / sizeof(Serial); }
  static Serial serial_in(std::string_view text, std::size_t place) noexcept {
    return fields_from<Serial>(text.substr(place * sizeof(Serial)));
  }

  Stamp presend;
  Stamp t2;
  std::uint32_t batch = 0;  // requests that the call completed; a long list spans several records
  LineIndex line = kNoLine;
  std::uint8_t flags = 0;
  std::uint16_t reserved = 0;
};

// An outcome, which is also a numbered report to clients. A request's T3 is `at` of its answer from the exchange.
struct Event {
  static constexpr auto kType = RecordType::Event;
  static constexpr std::uint8_t kFromExchange = 1;  // `at` is when its message was read
  static constexpr std::uint8_t kReplayed = 2;      // and that message came in the replay at logon

  Stamp at;
  oms::Outcome outcome;
  ReportNumber number{};
  std::uint32_t line_seq = 0;  // the message's MsgSeqNum
  LineIndex line = kNoLine;
  std::uint8_t flags = 0;
  std::array<std::uint8_t, 6> reserved{};
  std::int64_t reject_limit = 0;
  std::int64_t reject_actual = 0;
};

inline Reject reject_of(const Event& event) noexcept {
  const RejectCode code = event.outcome.reject;
  return {code, event.reject_limit, code == RejectCode::Exchange ? event.outcome.exchange_status : event.reject_actual};
}

enum class LineChange : std::uint8_t {
  Configured = 1,
  Up = 2,
  Down = 3,
  Reset = 4,     // the exchange has started its report numbers afresh
  Advanced = 5,  // reports have been dealt with whose numbers no Event carries
};

struct Line {
  static constexpr auto kType = RecordType::Line;

  Stamp at;
  std::uint32_t last_seq = 0;  // of the last numbered message received
  std::uint16_t fcm_id = 0;
  std::uint16_t session_id = 0;
  std::uint16_t flow_limit = 0;  // messages a second; 0 is unlimited
  LineIndex line = kNoLine;
  std::uint8_t system_type = 0;
  LineChange change{};
  std::array<std::uint8_t, 3> reserved{};
};

enum class Action : std::uint8_t { Halt = 1, Resume = 2, CancelAll = 3 };
enum class Scope : std::uint8_t { Everything = 1, User = 2, Account = 3, Session = 4 };

// Text: who ordered it, a tab, and the user that it applies to, if any.
struct Control {
  static constexpr auto kType = RecordType::Control;

  Stamp at;
  AccountId account{};
  Action action{};
  Scope scope{};
  std::uint16_t reserved = 0;
  SessionId session{};
  std::uint32_t reserved_too = 0;
};

// Limits in force from here on, over as many records as they take. Text: who set them, then a line for each limit.
struct Limits {
  static constexpr auto kType = RecordType::Limits;
  Stamp at;
};

// An instrument's daily price limits from here on, at which orders without a price are valued. Text: the symbol.
struct PriceLimits {
  static constexpr auto kType = RecordType::PriceLimits;

  Stamp at;
  Price down;
  Price up;
};

// An account's position at the start of the day. Text: the symbol.
struct Position {
  static constexpr auto kType = RecordType::Position;
  static constexpr std::uint32_t kConfigured = 1;  // the configuration had an opening position for it

  std::int64_t lots = 0;
  AccountId account{};
  std::uint32_t flags = 0;
  std::int64_t configured_lots = 0;
};

// Once this record is synced, the gateway may assign order numbers below this one, and from `first` on.
struct Lease {
  static constexpr auto kType = RecordType::Lease;

  std::uint32_t first_rank = 0;
  std::uint32_t end_rank = 0;
};

// These requests of a session were refused while the log was unavailable, and have no records of their own.
struct Unlogged {
  static constexpr auto kType = RecordType::Unlogged;

  SessionId session{};
  RequestId first{};
  RequestId last{};
  ReportNumber after{};  // the latest report when this was written
};

enum class StallKind : std::uint8_t {
  Core = 1,           // the core was awake, yet this long passed between two of its turns outside send()
  Process = 2,        // the watching thread overslept by this span: the whole process or the host stood still
  LineFull = 3,       // clients were not read, because the exchange's socket was full
  JournalBehind = 4,  // clients were not read, because the disk lagged
};

struct Stall {
  static constexpr auto kType = RecordType::Stall;

  Stamp from;
  Stamp to;
  StallKind kind{};
  std::array<std::uint8_t, 7> reserved{};
};

// What the kernel charged to the core thread between two samples. Spans in which it charged nothing have no record.
struct Usage {
  static constexpr auto kType = RecordType::Usage;

  Stamp from;
  Stamp to;
  Nanos waited_for_cpu{};
  std::uint32_t preemptions = 0;
  std::uint32_t page_faults = 0;
};

}  // namespace ordergate::journal
