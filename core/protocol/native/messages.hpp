// All the messages of the client protocol; docs/client-protocol.md gives their bytes and their order. Here are those of
// the session and of commands, which an application on the client library never sees.
#pragma once

#include "core/protocol/native/orders.hpp"

namespace ordergate::native {

inline constexpr std::uint16_t kVersion = 1;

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
