#include "analyser/explain/tail.hpp"

#include "analyser/explain/advice.hpp"

namespace ordergate::analyser {
namespace {

// Calls visit(place in kStageNames, stage, period) for each stretch between two stamps of the span.
template <class Visit>
void for_each_stage(const Trace& trace, const Row& row, const Span& span, Visit visit) {
  const std::optional<Period> whole = period_in(trace, row, span);
  if (!whole || whole->length() <= 0) return;
  std::optional<Mark> from;
  std::int64_t reached = whole->from;
  Mark first = crosses_clocks(trace.origin_of(row), span) ? Mark::T1 : span.from;
  // The kernel's stamps lie within the stages before T1 and before T2, and cut them short.
  if (span.from == Mark::Arrived) first = Mark::T0;
  const Mark last = span.to == Mark::Departed ? Mark::T2 : span.to;
  for (Mark mark = first; mark <= last; mark = Mark(raw(mark) + 1)) {
    const auto time = mark == first && span.from == Mark::Arrived ? whole->from : trace.time(row, mark);
    if (!time) continue;
    // An answer can be read before send() returns; what comes after the end delayed nobody.
    const std::int64_t to = std::clamp(*time, reached, whole->to);
    if (from)
      visit(raw(*from) + 1 == raw(mark) ? raw(*from) : kStages.size(), Span{"", *from, mark}, Period{reached, to});
    from = mark;
    reached = to;
  }
}

SlowRequest examine(const Trace& trace, Evidence& evidence, const Row& row, const Span& span) {
  SlowRequest slow{.row = &row, .total = period_in(trace, row, span)->length(), .stage = kStages.size()};
  Span longest = span;
  Period when;
  for_each_stage(trace, row, span, [&](std::size_t place, const Span& stage, Period period) {
    if (period.length() <= when.length()) return;
    slow.stage = place;
    longest = stage;
    when = period;
  });
  slow.in_stage = when.length();
  slow.verdict = slow.in_stage > 0 ? judge(trace, evidence, row, longest, when)
                                   : Verdict{Cause::Unexplained, "the span is not positive"};
  return slow;
}

}  // namespace

std::optional<Period> period_in(const Trace& trace, const Row& row, const Span& span) {
  if (lacks_stage(trace, span)) return std::nullopt;
  Mark from = span.from;
  Mark to = span.to;
  if (span.name == kEndToEnd.name) {
    if (trace.origin_of(row).clock != Clock::Gateways) from = Mark::T1;
    while (from < to && !trace.time(row, from)) from = Mark(raw(from) + 1);
    while (from < to && !trace.time(row, to)) to = Mark(raw(to) - 1);
  } else if (crosses_clocks(trace.origin_of(row), span)) {
    return std::nullopt;
  }
  const auto begin = trace.time(row, from);
  const auto end = trace.time(row, to);
  return begin && end && from != to ? std::optional(Period{*begin, *end}) : std::nullopt;
}

StageTimes stage_times(const Trace& trace, std::span<const RowIndex> rows, const Span& span) {
  StageTimes times{};
  for (const RowIndex index : rows) {
    for_each_stage(trace, trace.rows[index], span, [&](std::size_t place, const Span&, Period period) {
      times[place] += static_cast<double>(period.length());
    });
  }
  return times;
}

std::vector<RowIndex> slowest(const Trace& trace, std::span<const RowIndex> rows, const Span& span, std::size_t count) {
  using Entry = std::pair<std::int64_t, RowIndex>;
  const auto slower = [](const Entry& a, const Entry& b) { return a.first != b.first ? a.first > b.first : a < b; };
  std::vector<Entry> kept;
  const auto trim = [&] {
    if (kept.size() <= count) return;
    std::ranges::nth_element(kept, kept.begin() + static_cast<std::ptrdiff_t>(count), slower);
    kept.resize(count);
  };
  for (const RowIndex index : rows) {
    if (const auto period = period_in(trace, trace.rows[index], span)) kept.emplace_back(period->length(), index);
    if (kept.size() / 8 > count) trim();
  }
  trim();
  std::ranges::sort(kept, slower);
  std::vector<RowIndex> result(kept.size());
  std::ranges::transform(kept, result.begin(), &Entry::second);
  return result;
}

Tail tail_of(const Trace& trace, std::span<const RowIndex> rows, const Span& span, std::size_t listed) {
  Tail tail{.span = span};
  figures::Samples lengths;
  lengths.reserve(rows.size());
  for (const RowIndex index : rows) {
    const Row& row = trace.rows[index];
    if (const auto period = period_in(trace, row, span)) lengths.push_back(period->length());
    tail.unanswered += row.kind != RequestKind{} && row.answer == EventKind{};
  }
  if (lengths.empty()) return tail;
  tail.measured = lengths.size();
  tail.size = tail_size(tail.measured);
  tail.median = figures::percentile_of(lengths, kP50);
  lengths = figures::Samples();

  const std::vector<RowIndex> worst = slowest(trace, rows, span, std::max(tail.size, listed));
  tail.stages = stage_times(trace, std::span(worst).first(tail.size), span);
  tail.causes.resize(kCauses.size());
  Evidence evidence(trace);
  for (std::size_t rank = 0; rank < worst.size(); ++rank) {
    SlowRequest slow = examine(trace, evidence, trace.rows[worst[rank]], span);
    if (rank < tail.size) {
      CauseSum& sum = tail.causes[raw(slow.verdict.cause)];
      if (sum.requests++ == 0) sum.advice = advice_for(slow.verdict.cause, trace, *slow.row);
      sum.cause = slow.verdict.cause;
      sum.time += static_cast<double>(slow.total);
      tail.threshold = slow.total;
    }
    if (rank < listed) tail.listed.push_back(std::move(slow));
  }
  std::erase_if(tail.causes, [](const CauseSum& sum) { return sum.requests == 0; });
  std::ranges::sort(tail.causes, std::greater(), &CauseSum::time);
  return tail;
}

}  // namespace ordergate::analyser
