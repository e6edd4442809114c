// The evidence on why an order was slow: stalls, and what the kernel charged to the core thread. It is logged only if a
// request was near it in time, so an idle gateway writes nothing. Owned by the core thread.
#pragma once

#include "core/base/fixed_queue.hpp"
#include "gateway/engine/headroom.hpp"

namespace ordergate::gateway {

class Evidence {
 public:
  Evidence(Journal& journal, const Headroom& room, CoreMeters& meters)
      : journal_(journal), room_(room), meters_(meters) {}

  void on_request(Stamp at) noexcept { last_request_ = at; }
  Stamp last_request() const noexcept { return last_request_; }

  void observe(const Observation& observation) noexcept {
    const auto* stall = std::get_if<journal::Stall>(&observation);
    if (stall != nullptr) {
      meters_.stalls[stall->kind].count.add(1);
      meters_.stalls[stall->kind].time.add(stall->to - stall->from);
    }
    FixedQueue<Observation>& recent =
        stall != nullptr && stall->kind == journal::StallKind::Core ? core_stalls_ : others_;
    if (recent.full()) recent.pop();
    recent.push(observation);
  }

  // Logs the observations that a request was near, and forgets those that none can come near any more.
  void poll(Stamp now) noexcept {
    const auto is_done = [&](const auto& span) { return log_or_forget(span, now); };
    for (FixedQueue<Observation>* recent : {&others_, &core_stalls_}) {
      while (!recent->empty() && std::visit(is_done, (*recent)[0])) recent->pop();
    }
  }

 private:
  static constexpr Nanos kNear = std::chrono::milliseconds(20);

  // False if it is too early to tell.
  template <class Span>
  bool log_or_forget(const Span& span, Stamp now) noexcept {
    if (last_request_ < span.from - kNear) return now > span.to + kNear;
    if (room_.in_log(LogUse::NewOrder)) journal_.write(span);
    return true;
  }

  Journal& journal_;
  const Headroom& room_;
  CoreMeters& meters_;
  Stamp last_request_;
  // A slow core can stall at every order. That must not push out the rarer evidence, such as that of a full line.
  FixedQueue<Observation> core_stalls_{64};
  FixedQueue<Observation> others_{64};
};

}  // namespace ordergate::gateway
