// What the core tells the operator. The core formats no text, so app/notice_text.cpp has the words.
#pragma once

#include <variant>

#include "core/oms/directory.hpp"
#include "gateway/channels/ids.hpp"
#include "gateway/channels/locks.hpp"

namespace ordergate::gateway::notice {

// The gateway has begun to take orders.
struct Trading {};

struct LineUp {
  LineIndex line = 0;
  std::uint32_t last_seq = 0;
  std::uint16_t flow_limit = 0;
};

// It will be dialled again.
struct LineDown {
  enum class Why : std::uint8_t { ConnectionEnded, OutOfTurn, Silent, LogonTimeout, QueriesTimeout, LogFull };

  LineIndex line = 0;
  Why why{};
};

// The exchange has asked for the logon again on a connection that was logged on.
struct LogonRestarted {
  LineIndex line = 0;
  std::uint32_t status = 0;
};

struct LogonRefused {
  LineIndex line = 0;
  std::uint32_t status = 0;
  bool stops_line = false;
  std::chrono::seconds retry_after{};
};

// The exchange that answered is not the line's. No logon was spent.
struct WrongSystem {
  LineIndex line = 0;
  std::uint32_t system_type = 0;
};

// It is outside its system's hours.
struct LineClosed {
  LineIndex line = 0;
  WallTime next_opening;
};

// It waits for an operator.
struct LineStopped {
  LineIndex line = 0;
  journal::LineHold hold{};
  std::optional<LockCause> brink;
};

struct LockNear {
  LineIndex line = 0;
  LockCause cause{};
  std::uint16_t count = 0;
  std::uint16_t lock = 0;
};

struct ReportsMissed {
  LineIndex line = 0;
  std::uint32_t received_seq = 0;
  std::uint32_t last_seq = 0;
};

// The exchange has started its report numbers afresh, as it does every day.
struct NewRun {
  LineIndex line = 0;
  std::uint32_t open_orders = 0;
};

// The order was open when its line was last up to date, and the exchange can no longer say what became of it.
struct FateUnknown {
  LineIndex line = 0;
  OrderNumber order_number;
  AccountId account{};
  Qty open;
};

// The account is halted for such an order.
struct AccountInDoubt {
  AccountId account{};
};

// The line's run ended between a power cut and its replay. Trading is halted.
struct RunLost {
  LineIndex line = 0;
};

// The exchange has started its report numbers afresh in mid-day. Unless the line is stopped, its open orders are
// expired.
struct ExchangeReset {
  LineIndex line = 0;
  std::uint32_t their_last_seq = 0;
  std::uint32_t our_last_seq = 0;
  bool stops_line = false;
};

struct OrderAdopted {
  LineIndex line = 0;
  OrderNumber order_number;
};

// Trading is halted.
struct CannotAdopt {
  LineIndex line = 0;
  OrderNumber order_number;  // empty if the report's is not a valid one
};

// The exchange has an order that the gateway had called never arrived or expired.
struct OrderReinstated {
  LineIndex line = 0;
  OrderNumber order_number;
  AccountId account{};
};

// A report that can't be true of its order. If it tells of a trade, the account is halted.
struct ReportMisfit {
  LineIndex line = 0;
  OrderNumber order_number;
  std::uint32_t seq = 0;
  AccountId account{};
  Qty traded;
};

struct ClientSlowed {
  oms::UserIndex user{};
  SessionId session{};
};

using Notice = std::variant<Trading, LineUp, LineDown, LogonRestarted, LogonRefused, WrongSystem, LineClosed,
                            LineStopped, LockNear, ReportsMissed, NewRun, FateUnknown, AccountInDoubt, RunLost,
                            ExchangeReset, OrderAdopted, CannotAdopt, OrderReinstated, ReportMisfit, ClientSlowed>;

}  // namespace ordergate::gateway::notice
