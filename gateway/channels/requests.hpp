// What clients ask of the engine, in the terms of no protocol. An adapter decodes its messages into these. It checks
// nothing but their form, so every field is suspect.
#pragma once

#include "core/oms/validation.hpp"
#include "gateway/channels/ids.hpp"

namespace ordergate::gateway::in {

struct RequestHeader {
  Stamp planned;
  Stamp t0;
  Stamp t1;
  Tags tags;
  SessionId session{};
  RequestId id{};
  std::uint16_t ahead = 0;   // inputs that were waiting in the ring when this one was put in
  OrderNumber order_number;  // may be empty
  BrokerId broker;           // may be empty
  Market market = Market::Unstated;
  bool wall_clock_t0 = false;  // t0 is a time of day that the client gave, put on our clock
};

struct NewOrder {
  RequestHeader header;
  OrderTerms terms;
  Symbol symbol;
  SubAccount sub_account;
  std::uint32_t valid_ms = 0;  // shortens the time that it may wait for a line; zero doesn't
};

// It names its order by number, by serial, or by both.
struct Change {
  RequestHeader header;
  oms::Amendment amendment;
  Serial order{};
  TradingSession session = TradingSession::Unstated;
};

// The password has been checked. To resume a session, it gives the epoch, the session and the last report received.
struct Logon {
  ConnectionId connection{};
  oms::UserIndex user{};
  bool other_clock = false;  // its stamps are not from the gateway's clock
  Epoch epoch{};
  SessionId session{};
  ReportNumber last_report{};
  FixedText<64> peer;
};

struct Logoff {
  ConnectionId connection{};
  SessionId session{};
};

}  // namespace ordergate::gateway::in
