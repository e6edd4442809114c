#include "analyser/explain/verdict.hpp"

#include <fmt/core.h>

#include "analyser/figures/units.hpp"

namespace ordergate::analyser {
namespace {

using figures::counted;
using figures::duration;
using journal::StallKind;
using Finding = std::optional<Verdict>;

// The kernel's figures are sampled, so they can't be pinned on a shorter wait than this.
constexpr std::int64_t kShortestSampledNs = 500'000;
// Requests that pass further apart than this are not what keeps a thread of ours busy.
constexpr std::int64_t kSlowestQueueNs = 250'000;
// An exchange that answers at this pace or better is working off a burst, not being slow.
constexpr std::int64_t kBriskExchangeNs = 20'000;
// The core takes no longer than this over one input, unless something holds it up.
constexpr std::int64_t kSlowestInputNs = 10'000;
// With this many inputs in the ring, the receive thread may have been holding back for the core.
constexpr std::uint16_t kCrowdedRing = 256;

// Each rule finds its cause only if the evidence for it covers at least half of the period.
class Inquiry {
 public:
  Inquiry(const Trace& trace, Evidence& evidence, const Row& row, Period period)
      : trace_(trace), evidence_(evidence), row_(row), period_(period) {}

  Verdict before_t0() {
    return first_of({&Inquiry::held_back, &Inquiry::process_stood_still})
        .value_or(Verdict{Cause::ClientLate, "sent " + duration(period_.length()) + " after its planned time"});
  }

  Verdict before_t1() {
    return first_of({&Inquiry::held_back, &Inquiry::process_stood_still, &Inquiry::ring_backed_up,
                     &Inquiry::slow_client, &Inquiry::receive_thread_away, &Inquiry::behind_others_read,
                     &Inquiry::request_left_unread})
        .value_or(Verdict{Cause::Unexplained, "in the client, the network or the receive thread"});
  }

  Verdict in_ring() {
    return first_of({&Inquiry::held_back, &Inquiry::core_stalled, &Inquiry::woken, &Inquiry::behind_a_send,
                     &Inquiry::behind_others_dequeued, &Inquiry::behind_other_inputs})
        .value_or(Verdict{Cause::Unexplained, counted(row_.ahead, "input") + " ahead of it in the ring"});
  }

  Verdict in_core() {
    return first_of({&Inquiry::throttled, &Inquiry::blocked, &Inquiry::core_stalled, &Inquiry::in_a_batch})
        .value_or(Verdict{Cause::Unexplained, row_.disposition == journal::Disposition::Queued
                                                  ? "it waited for a line"
                                                  : "no stall of the core was recorded"});
  }

  // The stage lasts until presend, so it also holds whatever delayed the send after the standby's answer.
  Verdict for_standby() {
    if (row_.blocked) return *blocked();
    return first_of({&Inquiry::core_stalled})
        .value_or(Verdict{Cause::Standby, "held for " + duration(period_.length()) + " until the standby had it"});
  }

  Verdict in_send() {
    return first_of({&Inquiry::core_stalled})
        .value_or(Verdict{Cause::Unexplained, "inside a send() of " + counted(row_.batch, "request")});
  }

  Verdict at_exchange() {
    if (row_.replayed) return {Cause::LineDropped, "answered in the replay after a new logon"};
    if (Finding found = process_stood_still()) return *found;
    if (Finding found = time_to_arrive(Mark::AnswerArrived, Mark::T3) ? std::nullopt : receive_thread_away())
      return *found;
    if (Finding found = queue(Mark::T3, kBriskExchangeNs, "answered")) return *found;
    if (Finding found = lay_unread(Mark::AnswerArrived, "its answer")) return *found;
    const std::size_t others = evidence_.traffic(Mark::T3, period_).count;
    return {Cause::SlowExchange,
            (others == 0 ? "no other answer" : counted(others, "other answer")) + " came meanwhile"};
  }

 private:
  Finding first_of(std::initializer_list<Finding (Inquiry::*)()> rules) {
    for (const auto rule : rules) {
      if (Finding found = (this->*rule)()) return found;
    }
    return std::nullopt;
  }

  Finding stall(StallKind kind, Cause cause, std::string_view what) const {
    const std::int64_t length = evidence_.stalled(kind, period_);
    if (!period_.mostly(length)) return std::nullopt;
    return Verdict{cause, fmt::format("{} for {}", what, duration(length))};
  }

  Finding held_back() {
    if (Finding found = stall(StallKind::LineFull, Cause::SocketFull, "clients were held back")) return found;
    return stall(StallKind::JournalBehind, Cause::DiskBehind, "clients were held back");
  }

  Finding process_stood_still() {
    return stall(StallKind::Process, Cause::Stalled, "the whole process or its host stood still");
  }

  Finding core_stalled() {
    const Evidence::Charges charges = evidence_.charges(period_);
    const bool preempted = period_.mostly(charges.waited_for_cpu);
    const std::string why = preempted                 ? "preempted"
                            : charges.page_faults > 0 ? counted(charges.page_faults, "page fault")
                                                      : "an interrupt or the host";
    if (preempted && period_.length() >= kShortestSampledNs) {
      const std::int64_t waited = std::min(charges.waited_for_cpu, period_.length());
      return Verdict{Cause::Stalled, "preempted: the core waited for its CPU for " + duration(waited)};
    }
    Finding core = stall(StallKind::Core, Cause::Stalled, why + ": the core stood still");
    // The watching thread oversleeps a little on any busy CPU, which says nothing about the core's.
    if (!core && period_.length() < kShortestSampledNs) return std::nullopt;
    const Finding process = process_stood_still();
    return process ? process : core;
  }

  Finding ring_backed_up() { return row_.ahead >= kCrowdedRing ? core_stalled() : std::nullopt; }

  Finding woken() {
    if (!row_.woke_core) return std::nullopt;
    const Evidence::Traffic traffic = evidence_.traffic(Mark::Dequeued, period_);
    if (!period_.mostly(traffic.pause)) return std::nullopt;
    return Verdict{Cause::Woken, "the core took " + duration(traffic.pause) + " to wake"};
  }

  Finding behind_a_send() {
    const Row* const earlier = evidence_.traffic(Mark::Dequeued, period_).before_middle;
    if (earlier == nullptr || !length_of(trace_, *earlier, kSend)) return std::nullopt;
    const Period send{*trace_.time(*earlier, Mark::Presend), *trace_.time(*earlier, Mark::T2)};
    if (!period_.mostly(send.within(period_).length())) return std::nullopt;
    return Verdict{Cause::Queued, fmt::format("behind {}, whose send() took {}",
                                              counted(earlier->batch, "earlier request"), duration(send.length()))};
  }

  Finding queue(Mark mark, std::int64_t slowest_pace_ns, std::string_view verb) {
    const Evidence::Traffic traffic = evidence_.traffic(mark, period_);
    if (traffic.count == 0 || period_.mostly(traffic.pause)) return std::nullopt;
    const std::int64_t pace = period_.length() / static_cast<std::int64_t>(traffic.count);
    if (pace > slowest_pace_ns) return std::nullopt;
    return Verdict{Cause::Queued, fmt::format("behind {}, {} at {} each", counted(traffic.count, "earlier request"),
                                              verb, duration(pace))};
  }

  Finding behind_others_read() { return queue(Mark::T1, kSlowestQueueNs, "read"); }
  Finding behind_others_dequeued() { return queue(Mark::Dequeued, kSlowestQueueNs, "taken"); }

  // Not every input is a request, and the others leave no stamp when they are taken.
  Finding behind_other_inputs() {
    if (!period_.mostly(row_.ahead * kSlowestInputNs / 2)) return std::nullopt;
    return Verdict{Cause::Queued, "behind " + counted(row_.ahead, "input") + " in the ring"};
  }

  Finding throttled() {
    return row_.throttled ? Finding({Cause::FlowLimit, "held until the line's limit let it go"}) : std::nullopt;
  }

  Finding blocked() {
    if (row_.blocked) return Verdict{Cause::SocketFull, "it waited for room in the socket"};
    return stall(StallKind::LineFull, Cause::SocketFull, "the socket was full");
  }

  Finding in_a_batch() {
    if (row_.batch < 2 || !queue(Mark::Dequeued, kSlowestQueueNs, "taken")) return std::nullopt;
    return Verdict{Cause::Queued, "in a batch of " + counted(row_.batch, "request")};
  }

  // How long the message took to reach this host, if that was most of the period. The kernel stamps only the newest
  // bytes of a read, so this can't be told of a message that was read with others.
  std::optional<std::int64_t> time_to_arrive(Mark arrival, Mark read) {
    const auto arrived = trace_.time(row_, arrival);
    const auto read_at = trace_.time(row_, read);
    if (!arrived || !read_at || evidence_.traffic(read, {*read_at, *read_at + 1}).count > 1) return std::nullopt;
    const std::int64_t length = Period{period_.from, *arrived}.within(period_).length();
    return period_.mostly(length) ? std::optional(length) : std::nullopt;
  }

  Finding slow_client() {
    const auto length = time_to_arrive(Mark::Arrived, Mark::T1);
    if (!length) return std::nullopt;
    return Verdict{Cause::SlowClient, "it reached this host " + duration(*length) + " after T0"};
  }

  Finding lay_unread(Mark arrival, std::string_view what) const {
    const auto arrived = trace_.time(row_, arrival);
    const std::int64_t length = arrived ? Period{*arrived, period_.to}.within(period_).length() : 0;
    if (!period_.mostly(length)) return std::nullopt;
    return Verdict{Cause::ReceiveHeldUp, fmt::format("{} lay unread in the socket for {}", what, duration(length))};
  }
  Finding request_left_unread() { return lay_unread(Mark::Arrived, "it"); }

  // The receive thread takes both T1 and T3. One late party may be to blame itself, but when a client's request and
  // the exchange's answer both go unread, it is the thread that they share.
  Finding receive_thread_away() {
    if (period_.mostly(evidence_.stalled(StallKind::LineFull, period_))) return std::nullopt;
    const std::int64_t deaf = std::min(left_unread(kInbound), left_unread(kExchange));
    if (!period_.mostly(deaf)) return std::nullopt;
    return Verdict{Cause::ReceiveHeldUp, "it read neither clients nor the exchange for " + duration(deaf)};
  }

  // How long, around the period's middle, nothing left a span although the next to leave was in it.
  std::int64_t left_unread(const Span& span) {
    const Evidence::Traffic traffic = evidence_.traffic(span.to, period_);
    const Row* const next = traffic.after_middle;
    if (next == nullptr || crosses_clocks(trace_.origin_of(*next), span) || !length_of(trace_, *next, span)) return 0;
    const Period waited{*trace_.time(*next, span.from), *trace_.time(*next, span.to)};
    return std::min(traffic.pause, waited.within(period_).length());
  }

  const Trace& trace_;
  Evidence& evidence_;
  const Row& row_;
  Period period_;
};

}  // namespace

Verdict judge(const Trace& trace, Evidence& evidence, const Row& row, const Span& stage, Period period) {
  constexpr std::array kQuestions{&Inquiry::before_t0,   &Inquiry::before_t1, &Inquiry::in_ring,    &Inquiry::in_core,
                                  &Inquiry::for_standby, &Inquiry::in_send,   &Inquiry::at_exchange};
  if (raw(stage.to) != raw(stage.from) + 1) return {Cause::Unexplained, "the log has no stamps inside this span"};
  Inquiry inquiry(trace, evidence, row, period);
  return (inquiry.*kQuestions[raw(stage.from)])();
}

}  // namespace ordergate::analyser
