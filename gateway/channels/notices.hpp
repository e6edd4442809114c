// What the core tells the operator. The core formats no text, so app/notice_text.cpp has the words.
#pragma once

#include <variant>

#include "core/oms/directory.hpp"
#include "gateway/channels/ids.hpp"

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
};

struct ReportsMissed {
  LineIndex line = 0;
  std::uint32_t received_seq = 0;
  std::uint32_t last_seq = 0;
};

// The exchange has started its report numbers afresh. Unless the line is stopped, its open orders are expired.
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

using Notice = std::variant<Trading, LineUp, LineDown, LogonRestarted, LogonRefused, ReportsMissed, ExchangeReset,
                            OrderAdopted, CannotAdopt, OrderReinstated, ReportMisfit, ClientSlowed>;

}  // namespace ordergate::gateway::notice
