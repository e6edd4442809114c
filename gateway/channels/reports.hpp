// What the engine tells clients, in the terms of no protocol. An adapter encodes these as its messages.
#pragma once

#include "core/oms/order.hpp"
#include "gateway/channels/ids.hpp"

namespace ordergate::gateway::out {

// Who may hear of a report, besides the session that asked.
struct Audience {
  SessionId order_session{};
  oms::UserIndex order_user = oms::kNobody;
  std::optional<oms::AccountIndex> account;
  bool carried = false;  // the order is from before the roll, which ended its session
};

// An outcome, joined to its request and its order.
struct Report {
  journal::Event event;
  oms::Origin asker;
  RequestKind kind{};
  OrderTerms terms;  // the order's, or the request's if there is no order
  Symbol symbol;
  Audience audience;
  std::uint64_t log_end = 0;  // just past its record; zero if it has none
  WallTime time;              // event.at, as a time of day
  WallTime exchange_time;     // zero unless the exchange reported it
  FixClOrdId fix_cl_ord_id;   // the asker's; empty unless it came by FIX
};

// A request, as it has just been logged. It is put out only if a protocol that echoes requests is listening.
struct Taken {
  journal::Request request;
  Symbol symbol;
  oms::UserIndex user = oms::kNobody;
  std::uint64_t log_end = 0;  // just past its record
};

// The refusal of a request that the log had no room for.
inline Report unlogged_refusal(const oms::Origin& asker, RequestKind kind) noexcept {
  return {.event = {.outcome = {.reject = RejectCode::LogUnavailable,
                                .kind = EventKind::Rejected,
                                .flags = oms::Outcome::kAnswer}},
          .asker = asker,
          .kind = kind};
}

// The answer to a Logon. A session of zero is a refusal, because the log is full.
struct Admitted {
  ConnectionId connection{};
  Epoch epoch{};
  SessionId session{};
  RequestId last_request{};
  ReportNumber last_report{};
  std::uint64_t replay_to = 0;  // the offset in the log where its missed reports end; zero if it missed none
};

// The connection's user has used up the allowance for refused requests. Read it slowly until then.
struct SlowDown {
  ConnectionId connection{};
  Stamp until;
};

}  // namespace ordergate::gateway::out
