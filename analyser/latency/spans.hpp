// The spans between a request's marks that have names, and their samples over many requests.
#pragma once

#include <span>

#include "analyser/figures/distribution.hpp"
#include "analyser/input/trace.hpp"

namespace ordergate::analyser {

struct Span {
  std::string_view name;
  Mark from;
  Mark to;
  std::string_view meaning;
  bool is_part = false;  // of T2-T1, under which a table indents it
};

inline constexpr Span kInbound{"T1-T0", Mark::T0, Mark::T1, "client to gateway"};
inline constexpr Span kGateway{"T2-T1", Mark::T1, Mark::T2, "through the gateway"};
inline constexpr Span kOutbound{"T2-T0", Mark::T0, Mark::T2, "client to the wire"};
inline constexpr Span kExchange{"T3-T2", Mark::T2, Mark::T3, "exchange"};
inline constexpr Span kRoundTrip{"T3-T0", Mark::T0, Mark::T3, "client to the answer"};
inline constexpr Span kLate{"T0-planned", Mark::Planned, Mark::T0, "client's delay"};
inline constexpr Span kPlannedOut{"T2-planned", Mark::Planned, Mark::T2, "planned time to the wire"};
inline constexpr Span kPlannedTrip{"T3-planned", Mark::Planned, Mark::T3, "planned time to the answer"};
inline constexpr Span kRing{"ring", Mark::T1, Mark::Dequeued, "wait in the ring", true};
inline constexpr Span kCore{"core", Mark::Dequeued, Mark::Held, "core", true};
inline constexpr Span kStandby{"standby", Mark::Held, Mark::Presend, "wait for the standby", true};
inline constexpr Span kSend{"send", Mark::Presend, Mark::T2, "send()", true};
inline constexpr Span kWire{"wire", Mark::Arrived, Mark::Departed, "wire to wire"};
inline constexpr Span kUnread{"T1-arrived", Mark::Arrived, Mark::T1, "wait in the socket"};

inline constexpr std::array kMainSpans{kInbound, kGateway, kOutbound, kExchange, kPlannedOut, kWire};
inline constexpr std::array kAllSpans{kInbound,  kGateway,   kRing, kCore,       kStandby,     kSend, kOutbound,
                                      kExchange, kRoundTrip, kLate, kPlannedOut, kPlannedTrip, kWire, kUnread};
// End to end, without overlap: stage i begins at mark i.
inline constexpr std::array kStages{kLate, kInbound, kRing, kCore, kStandby, kSend, kExchange};

// In any letter case. Throws, listing the names.
Span span_named(std::string_view name);

inline bool needs_kernel_stamps(const Span& span) { return span.from == Mark::Arrived; }
// The wait for the standby is no span of a log in which no request had one.
inline bool lacks_stage(const Trace& trace, const Span& span) {
  return span.from == Mark::Held && !trace.has_standby_waits();
}

// The clock that a span begins on, if it ends on the gateway's; a span on one clock counts as the gateway's.
inline Clock clock_of(const Origin& origin, const Span& span) {
  return span.from < Mark::T1 && span.to >= Mark::T1 ? origin.clock : Clock::Gateways;
}
inline bool crosses_clocks(const Origin& origin, const Span& span) { return clock_of(origin, span) != Clock::Gateways; }

// Nothing if a stamp is missing.
inline std::optional<std::int64_t> length_of(const Trace& trace, const Row& row, const Span& span) {
  if (lacks_stage(trace, span)) return std::nullopt;
  const auto from = trace.time(row, span.from);
  const auto to = trace.time(row, span.to);
  return from && to ? std::optional(*to - *from) : std::nullopt;
}

// The lengths of a span over the rows in which it has that clock.
figures::Samples samples_of(const Trace& trace, std::span<const RowIndex> rows, const Span& span,
                            Clock clock = Clock::Gateways);

}  // namespace ordergate::analyser
