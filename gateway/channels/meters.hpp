// What the threads publish for `status` and for Prometheus. Each value has one writer, and is read without asking it,
// so a thread that is stuck can still be seen. Counts begin at zero with each start and each trading day.
#pragma once

#include "core/base/histogram.hpp"
#include "core/journal/records.hpp"
#include "core/platform/spsc_ring.hpp"
#include "gateway/channels/locks.hpp"

namespace ordergate::gateway {

using Count = Published<std::uint64_t>;

// One for each value of an enumeration. A value that is out of range shares the place of zero.
template <class Enum, std::size_t kSize, class Meter = Count>
class MeterTable {
 public:
  Meter& operator[](Enum key) noexcept { return meters_[place_of(key)]; }
  const Meter& operator[](Enum key) const noexcept { return meters_[place_of(key)]; }

 private:
  static std::size_t place_of(Enum key) noexcept {
    const auto place = static_cast<std::size_t>(key);
    return place < kSize ? place : 0;
  }

  std::array<Meter, kSize> meters_;
};

enum class LinePhase : std::uint8_t {
  Down,
  LoggingOn,  // which includes the replay
  Settling,   // logged on; what was in doubt is being queried
  Up,
  Stopped,  // until an operator acts
  Closed,   // outside its system's hours
};

inline constexpr std::array<std::string_view, 6> kLinePhaseNames{"down", "logging-on", "settling",
                                                                 "up",   "stopped",    "closed"};

struct LineMeters {
  Published<LinePhase> phase;
  Count requests_sent;
  Count losses;
  Count unsent_bytes;
  Published<std::uint16_t> flow_limit;
  Published<Stamp> dial_from;  // the receive thread obeys it
  std::array<Published<std::uint16_t>, kLockCauses.size()> lock_counts;
};

// Written by the receive thread.
struct LineNews {
  Count bulletins;
  Count clock_warnings;
};

struct StallMeters {
  Count count;
  Published<Nanos> time;
};

// Written by the core thread. The warmer has a set of its own, which nobody reads.
struct CoreMeters {
  // The codes from here on are the client library's.
  static constexpr auto kRejectCodes = static_cast<std::size_t>(RejectCode::NotReceived);

  void on_event(const journal::Event& event) noexcept {
    const oms::Outcome& outcome = event.outcome;
    events[outcome.kind].add(1);
    if (outcome.kind == EventKind::Rejected) rejects[outcome.reject].add(1);
    if (outcome.fill_qty) {
      fills.add(1);
      filled_lots.add(static_cast<std::uint64_t>(outcome.fill_qty.lots));
    }
    if (outcome.request != timed_request) return;
    if (event.flags == journal::Event::kFromExchange) t2_to_t3.add(event.at - timed_from);
    timed_request = {};
  }

  // A refusal that has no Request and no Event.
  void on_unlogged_refusal(RequestKind kind, RejectCode code) noexcept {
    requests[kind].add(1);
    events[EventKind::Rejected].add(1);
    rejects[code].add(1);
  }

  // Round trips are timed one at a time, as TCP does it, so that no order has to carry its T2.
  void on_sent(Serial request, Stamp t2) noexcept {
    if (timed_request != Serial{}) return;
    timed_request = request;
    timed_from = t2;
  }

  // As of the end of the latest turn.
  Published<bool> trading;
  Count orders;
  Count order_numbers_left;
  Count unanswered;
  Count queued;
  Count log_end;
  Count warming_orders;

  Serial timed_request{};
  Stamp timed_from;
  MeterTable<RequestKind, 'Z'> requests;
  MeterTable<EventKind, 16> events;
  Count fills;
  Count filled_lots;
  Count reinstated_orders;
  Count orders_of_unknown_fate;
  MeterTable<journal::Scope, 8> halts;
  Count close_only_accounts;
  MeterTable<journal::StallKind, 8, StallMeters> stalls;
  std::array<LineMeters, kMaxLines> lines;
  MeterTable<RejectCode, kRejectCodes> rejects;

  Histogram t0_to_t1;  // only of clients that share our clock
  Histogram t1_to_dequeued;
  Histogram t1_to_t2;
  Histogram presend_to_t2;  // once for each send() that completes a request
  Histogram t2_to_t3;
};

// When a thread last came round its loop. One without work still does so every kPeriod.
struct alignas(kNoFalseSharing) SignOfLife : Published<Stamp> {
  static constexpr Nanos kPeriod = std::chrono::seconds(1);
};

// Written by the service thread.
struct ReferenceMeters {
  Count instruments;  // listed ones
  Count left_out;
  Count stale_files;
  Count dropped_with_stake;  // pairs of account and instrument
  Published<bool> refused;   // the latest files were
};

struct Meters {
  SignOfLife core_turn;
  SignOfLife receive_turn;
  SignOfLife record_turn;
  SignOfLife service_turn;
  // The receive thread's.
  alignas(kNoFalseSharing) Count clients;
  std::array<LineNews, kMaxLines> line_news;
  alignas(kNoFalseSharing) ReferenceMeters reference;
  alignas(kNoFalseSharing) CoreMeters core;
};

}  // namespace ordergate::gateway
