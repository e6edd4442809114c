// The records of the log; docs/log-format.md gives their bytes. Each is a struct of fields, which may grow at its end,
// and a text. Stamps belong to the boot that the latest Start names.
#pragma once

#include "core/base/combination.hpp"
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
  Settlement = 20,
  CarriedOrder = 21,
  Rolled = 22,
  Reconciliation = 23,
  ReferenceMark = 24,  // this and the next seven are in reference_records.hpp
  InstrumentEntry = 25,
  AccountEntry = 26,
  UserEntry = 27,
  RightEntry = 28,
  FixSessionEntry = 29,
  LimitsEntry = 30,
  LimitOverride = 31,
  Arrived = 32,
  Departed = 33,
};

// The place of a line in the configuration.
using LineIndex = std::uint8_t;
inline constexpr LineIndex kNoLine = 255;

// The gateway has started. Text: the run's conditions, as "key=value" lines.
struct Start {
  static constexpr auto kType = RecordType::Start;
  static constexpr std::uint32_t kAfterLoss = 1;     // the run before may have lost its last records
  static constexpr std::uint32_t kMarksCommits = 2;  // this run's records count only once a Commit follows them
  static constexpr std::uint32_t kAfterRoll = 4;     // the same process has just closed the previous day's log

  Stamp at;
  WallTime wall;  // the same moment as `at`
  BootId boot{};
  Epoch epoch{};
  std::uint32_t pid = 0;
  std::uint32_t flags = 0;

  // The time of day of a stamp of zero. A log may hold any numbers, so they are bounded to keep sums from overflowing.
  WallTime stamps_begin() const noexcept {
    const auto bounded = [](auto time) { return std::clamp(time.time_since_epoch(), Nanos{}, Nanos::max() / 2); };
    return WallTime(bounded(wall) - bounded(at));
  }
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
  Carried = 7,    // no request, but an order that was open at the roll; a CarriedOrder follows instead of an Event
};

// Every request, refused ones too. Serials rise by one. Text: the symbol.
struct Request {
  static constexpr auto kType = RecordType::Request;
  static constexpr std::uint8_t kWokeCore = 1;   // in the first batch after the core slept
  static constexpr std::uint8_t kThrottled = 2;  // queued because of the flow limit
  static constexpr std::uint8_t kOwnNumber = 4;  // the client chose the order number
  static constexpr std::uint8_t kCoarseT0 = 8;   // T0 is FIX's SendingTime: the client's wall clock, often in whole ms
  static constexpr std::uint8_t kCombination = 16;  // it made an order in two legs, which the symbol names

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
  std::uint16_t reserved_too = 0;
  TradeDate trade_date{};  // of the order that it made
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
  Stamp held;  // when the first of them began to wait for the standby; zero if none had to
};

// The kernel's stamp on what one read returned: when the newest of its bytes reached this host.
struct Arrived {
  static constexpr auto kType = RecordType::Arrived;

  Stamp read;  // the T1 of the requests that it completed, or the T3 of the reports
  Stamp arrived;
};

// The kernel's stamp on one send(): when its last byte was handed to the device.
struct Departed {
  static constexpr auto kType = RecordType::Departed;

  Stamp presend;  // as in its Sent record
  Stamp departed;
};

// How the exchange itself dates and names one of its reports. What the report doesn't have is zero.
struct ExchangeDetails {
  WallTime time;                    // by the exchange's clock
  std::uint32_t report_number = 0;  // RptSeq
  std::uint32_t uniq_id = 0;        // names a request's answer; a fill repeats that of the order or its last reprice
};

// An outcome, which is also a numbered report to clients. A request's T3 is `at` of its answer from the exchange.
// Text: ExchangeDetails, if the outcome is what a report of the exchange itself said.
struct Event {
  static constexpr auto kType = RecordType::Event;
  static constexpr std::uint8_t kFromExchange = 1;  // `at` is when its message was read
  static constexpr std::uint8_t kReplayed = 2;      // and that message came in the replay at logon
  static constexpr std::uint8_t kHasLegs = 4;       // it fills a combination, at `leg_prices`

  Stamp at;
  oms::Outcome outcome;
  ReportNumber number{};
  std::uint32_t line_seq = 0;  // the message's MsgSeqNum
  LineIndex line = kNoLine;
  std::uint8_t flags = 0;
  std::uint16_t reserved = 0;
  TradeDate trade_date{};  // the order's
  std::int64_t reject_limit = 0;
  std::int64_t reject_actual = 0;
  LegPrices leg_prices;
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
  Carried = 6,   // as the previous day's log left it. `line` is its place in that log, and its ids say which it is now
  Standing = 7,  // only its standing has changed
};

// Why a line is not dialled, apart from its counts.
enum class LineHold : std::uint8_t {
  None = 0,
  Operator = 1,     // until `line start`
  Credentials = 2,  // until `line start`, a new password or a restart
  Reset = 3,        // the exchange started afresh in mid-day; until `line start`, a restart or the roll
};

// What is remembered of a line across restarts and rolls. A run is one series of the exchange's report numbers.
struct LineStanding {
  static constexpr std::uint8_t kUp = 1;
  static constexpr std::uint8_t kRolled = 2;  // the run began before this log did
  // It was up to date at `seen`, and since then the exchange has only turned us away.
  static constexpr std::uint8_t kWatched = 4;
  static constexpr std::uint8_t kSawEnd = 8;     // the next that was heard of the exchange was a new run
  static constexpr std::uint8_t kNoGap = 16;     // and that was within seconds
  static constexpr std::uint8_t kLostTail = 32;  // a power cut may have taken records of it, and it has not replayed
  static constexpr std::uint8_t kClosedByRoll = 64;  // it was we who hung up at `seen`
  static constexpr std::uint8_t kSawStart = 128;     // the run before is known to have been over at `run_began`

  WallTime run_began;
  WallTime seen;      // when it last came up, went down or was reset
  WallTime retry_at;  // no logon is tried before
  // The ranks of the order numbers that earlier logs may have used in this run; the second is just past them.
  std::uint32_t numbers_from = 0;
  std::uint32_t numbers_to = 0;
  std::uint16_t refused_logons = 0;
  std::uint16_t flow_excesses = 0;
  std::uint16_t disconnections = 0;
  LineHold hold = LineHold::None;
  std::uint8_t flags = 0;

  bool has(unsigned flag) const noexcept { return (flags & flag) != 0; }
  void set(unsigned flag, bool on) noexcept { flags = static_cast<std::uint8_t>(on ? flags | flag : flags & ~flag); }
};

// Text: who ordered it, if anybody did.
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
  LineStanding standing;  // zero in Configured and Advanced, which leave it as it is
};

enum class Action : std::uint8_t { Halt = 1, Resume = 2, CancelAll = 3, CloseOnly = 4 };
enum class Scope : std::uint8_t {
  Everything = 1,
  User = 2,
  Account = 3,
  Session = 4,
  Instrument = 5,  // a mass cancel of this or of a product may be for one account
  Product = 6,
  Order = 7,
};

// Text: who ordered it, a tab, and the user, symbol or product code that it applies to, if any.
struct Control {
  static constexpr auto kType = RecordType::Control;

  Stamp at;
  AccountId account{};
  Action action{};
  Scope scope{};
  std::uint16_t reserved = 0;
  SessionId session{};
  OrderNumber order_number;
  std::array<std::uint8_t, 7> reserved_too{};
};

// The limits in force, as release 0.1.0 described them. Text: who set them, then a line for each limit.
struct Limits {
  static constexpr auto kType = RecordType::Limits;
  Stamp at;
};

// A contract is past its last day, and this position in it has gone. Text: the symbol.
struct Settlement {
  static constexpr auto kType = RecordType::Settlement;

  Stamp at;
  std::int64_t lots = 0;
  AccountId account{};
  std::uint32_t reserved = 0;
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

// How far the order of the Request before it had come at the roll. Text: `before` and `after`, 2 bytes each, of each
// event that was applied while an earlier one was missing.
struct CarriedOrder {
  static constexpr auto kType = RecordType::CarriedOrder;
  static constexpr std::uint8_t kEndsFilled = 1;
  static constexpr std::uint8_t kLineUnknown = 2;    // a power cut took the record of which line carried it
  static constexpr std::uint8_t kToldCancelled = 4;  // by FIX, ahead of a fill that is still missing

  std::uint64_t filled_value_low = 0;  // millionths times lots, in 128 bits
  std::int64_t filled_value_high = 0;
  std::uint32_t fill_lines = 0;  // a bit for each line on which its fills may come
  Qty open;
  Qty filled;
  Qty explained_to;
  Qty reduced;
  OrderNumber order_number;
  OrderState state{};
  std::uint8_t flags = 0;
  std::array<std::uint8_t, 5> reserved{};
};

// Ends the records that the previous day's log handed over.
struct Rolled {
  static constexpr auto kType = RecordType::Rolled;
  static constexpr std::uint32_t kAfterLoss = 1;  // that log may have lost its last records

  WallTime wall;
  std::uint32_t previous_day = 0;  // yyyymmdd
  std::uint32_t flags = 0;
};

// A risk admin has set a position or, if there is an order number, expires that order in the Event that follows.
// Text: who did it, a tab, the symbol.
struct Reconciliation {
  static constexpr auto kType = RecordType::Reconciliation;

  Stamp at;
  std::int64_t lots = 0;
  std::int64_t lots_before = 0;
  AccountId account{};
  OrderNumber order_number;
  std::array<std::uint8_t, 7> reserved{};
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
