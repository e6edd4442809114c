// The messages of the client protocol; docs/client-protocol.md gives their bytes and their order.
// Each is a struct of fields, which may grow at its end, and a text that follows the fields in the frame.
#pragma once

#include "core/base/order_number.hpp"
#include "core/base/order_state.hpp"
#include "core/base/order_terms.hpp"
#include "core/base/reject.hpp"
#include "core/base/time.hpp"

namespace ordergate::native {

inline constexpr std::uint16_t kVersion = 1;

enum class MessageType : std::uint16_t {
  Logon = 1,
  Challenge = 2,
  Proof = 3,
  Welcome = 4,
  CaughtUp = 5,
  Logout = 6,
  Heartbeat = 7,
  NewOrder = 10,
  Change = 11,
  Report = 12,
  Command = 20,
  Rows = 21,
  Done = 22,
};

// Text: SCRAM's client-first-message. To resume, give the session, epoch and last report of the earlier connection.
struct Logon {
  static constexpr auto kType = MessageType::Logon;
  static constexpr std::uint16_t kFollow = 1;  // also send the reports of other sessions on the user's accounts

  std::uint16_t version = kVersion;
  std::uint16_t flags = 0;
  SessionId session{};
  Epoch epoch{};
  BootId boot{};
  ReportNumber last_report{};
  std::uint32_t reserved = 0;
};

// Text: server-first-message.
struct Challenge {
  static constexpr auto kType = MessageType::Challenge;
};

// Text: client-final-message.
struct Proof {
  static constexpr auto kType = MessageType::Proof;
};

// Text: server-final-message. The session was resumed if it and the epoch are those of the Logon.
struct Welcome {
  static constexpr auto kType = MessageType::Welcome;

  Epoch epoch{};
  SessionId session{};
  RequestId last_request{};    // the gateway has this request and those before it, and none after it
  ReportNumber last_report{};  // where a new session's reports start from
  std::uint32_t heartbeat_ms = 0;
};

// Ends the reports that were missed. It follows every Welcome.
struct CaughtUp {
  static constexpr auto kType = MessageType::CaughtUp;
};

// The last message of a connection, from either side. Text: the reason.
struct Logout {
  static constexpr auto kType = MessageType::Logout;
  static constexpr std::uint16_t kFinal = 1;  // connecting again would end the same way

  std::uint16_t flags = 0;
};

// Sent by either side after heartbeat_ms without sending.
struct Heartbeat {
  static constexpr auto kType = MessageType::Heartbeat;
  static constexpr int kSilentIntervals = 3;  // end the connection
};

// TwfNew. Text: the symbol.
struct NewOrder {
  static constexpr auto kType = MessageType::NewOrder;

  Stamp planned;
  Stamp t0;
  OrderTerms terms;
  Tags tags;
  RequestId id{};
  std::uint32_t valid_ms = 0;  // reject it if it has waited this long for a line; 0 leaves that to the gateway
  OrderNumber order_number;    // empty: the gateway assigns one
  BrokerId broker;             // empty: the gateway's
  SubAccount sub_account;
  Market market = Market::Unstated;
  std::uint8_t reserved = 0;
};

// TwfChg. It names the order by `order`, by `order_number`, or by both.
struct Change {
  static constexpr auto kType = MessageType::Change;

  Stamp planned;
  Stamp t0;
  Price price;  // Reprice only
  Tags tags;
  RequestId id{};
  Serial order{};
  std::int32_t qty = 0;  // Reduce only. Negative: lots to remove. Positive: the wanted total, fills included
  OrderNumber order_number;
  BrokerId broker;
  RequestKind kind{};
  PriceType price_type{};       // Reprice only; zero is Limit
  TimeInForce time_in_force{};  // Reprice only; zero keeps the order's
  Market market = Market::Unstated;
  TradingSession session = TradingSession::Unstated;
  std::array<std::uint8_t, 3> reserved{};
};

// Something happened to a request or an order. Quantities are the order's, after the event. Text: the symbol.
struct Report {
  static constexpr auto kType = MessageType::Report;
  static constexpr std::uint8_t kAnswer = 1;  // the one final outcome of the request

  ReportNumber number{};  // rising, with gaps; zero for a refusal that could not be logged
  SessionId session{};    // with `id`, who made the request; for a fill, who made the order
  RequestId id{};
  Serial order{};
  Price price;
  Price fill_price;
  std::int64_t reject_limit = 0;
  std::int64_t reject_actual = 0;
  Tags tags;  // the request's; for a fill, the order's
  AccountId account{};
  Qty ordered;
  Qty open;
  Qty filled;
  Qty fill_qty;
  Qty removed_qty;
  RejectCode reject = RejectCode::None;
  std::uint16_t exchange_status = 0;
  OrderNumber order_number;
  RequestKind request_kind{};
  EventKind event{};
  OrderState state{};
  Side side{};
  std::uint8_t flags = 0;
  std::array<std::uint8_t, 4> reserved{};
};

// Text: one line such as "orders state=working". A connection has one Command open at a time, except `halt`.
struct Command {
  static constexpr auto kType = MessageType::Command;
  std::uint32_t id = 0;
};

// Part of the answer to a Command. Text: whole lines of tab-separated cells. The first line of the answer, and
// each line after an empty one, names a table's columns.
struct Rows {
  static constexpr auto kType = MessageType::Rows;
  std::uint32_t id = 0;
};

// The end of the answer to a Command. Text: what was done, or why not.
struct Done {
  static constexpr auto kType = MessageType::Done;
  static constexpr std::uint32_t kFailed = 1;

  std::uint32_t id = 0;
  std::uint32_t flags = 0;
};

}  // namespace ordergate::native
