// The slowest requests: the stage in which each spent the most time, the cause of that, and the sums over all of them.
#pragma once

#include <iosfwd>

#include "analyser/explain/verdict.hpp"
#include "analyser/figures/table.hpp"
#include "core/platform/zone.hpp"

namespace ordergate::analyser {

// From the first to the last stamp that a request has on the gateway's clock.
inline constexpr Span kEndToEnd{"end to end", Mark::Planned, Mark::T3, "first stamp to last"};

// When a request was in a span; nothing if it lacks the stamps.
std::optional<Period> period_in(const Trace& trace, const Row& row, const Span& span);

// Time by stage. The last is for stretches with a stamp missing inside, such as T2-T1 in f9omstw's data.
using StageTimes = std::array<double, kStages.size() + 1>;
inline constexpr std::array<std::string_view, kStages.size() + 1> kStageNames{
    "before T0", "client to gateway", "ring", "core", "standby", "send()", "exchange", "not split"};

StageTimes stage_times(const Trace& trace, std::span<const RowIndex> rows, const Span& span);

// The `count` longest in the span, the longest first.
std::vector<RowIndex> slowest(const Trace& trace, std::span<const RowIndex> rows, const Span& span, std::size_t count);

// One per cent, and at least one.
constexpr std::size_t tail_size(std::size_t count) { return (count + 99) / 100; }

struct SlowRequest {
  const Row* row = nullptr;
  std::int64_t total = 0;
  std::size_t stage = 0;  // the longest, as a place in kStageNames
  std::int64_t in_stage = 0;
  Verdict verdict;
};

struct CauseSum {
  Cause cause{};
  std::size_t requests = 0;
  double time = 0;     // of those requests, in all their stages
  std::string advice;  // for the run of the slowest of them
};

struct Tail {
  Span span;
  std::size_t measured = 0;    // requests that have the span
  std::size_t unanswered = 0;  // requests without an answer, whose time may still be running
  std::int64_t median = 0;
  std::size_t size = 0;
  std::int64_t threshold = 0;  // the fastest in the tail
  StageTimes stages{};
  std::vector<CauseSum> causes;  // the largest first
  std::vector<SlowRequest> listed;
};

Tail tail_of(const Trace& trace, std::span<const RowIndex> rows, const Span& span, std::size_t listed);

std::string headline_of(const Tail& tail);
figures::Table slowest_table(const Trace& trace, const Tail& tail, const Zone& zone);
void print_tail(std::ostream& out, const Trace& trace, const Tail& tail, const Zone& zone);
// One line.
void print_tail_json(std::ostream& out, const Trace& trace, const Tail& tail, const Zone& zone);

}  // namespace ordergate::analyser
