// The core's clock, which also notices when the core stood still, and keeps the evidence on why an order was slow.
// Evidence goes to the log only if a request was near it, so an idle gateway writes nothing. Owned by the core thread.
#pragma once

#include "gateway/engine/bookkeeper.hpp"

namespace ordergate::gateway {

class Pulse {
 public:
  Pulse(Host& host, CoreMeters& meters) : host_(host), meters_(meters), last_(host.now()) {}

  // Reads the clock. No step of the core takes long, so a long gap since the last reading is a stall.
  Stamp tick() noexcept {
    const Stamp before = std::exchange(last_, host_.now());
    if (last_ - before >= kShortestStall) observe(journal::Stall{before, last_, journal::StallKind::Core});
    return last_;
  }

  // Reads the clock after something that may take long: a sleep or a system call.
  Stamp resume() noexcept { return last_ = host_.now(); }

  Stamp latest() const noexcept { return last_; }

  Moment moment() noexcept {
    // Both afresh and in this order, or a stall would put message times ahead by its length.
    if (last_ - anchor_.steady > kAnchorLife) {
      anchor_.wall = host_.wall();
      anchor_.steady = host_.now();
    }
    return {last_, anchor_.wall + (last_ - anchor_.steady)};
  }

  void on_request() noexcept { last_request_ = last_; }
  Stamp last_request() const noexcept { return last_request_; }

  void observe(const Observation& observation) noexcept {
    if (const auto* stall = std::get_if<journal::Stall>(&observation)) {
      meters_.stalls[stall->kind].count.add(1);
      meters_.stalls[stall->kind].time.add(stall->to - stall->from);
    }
    if (recent_.full()) recent_.pop();
    recent_.push(observation);
  }

  void keep_evidence(Bookkeeper& books) noexcept {
    while (!recent_.empty() && std::visit([&](const auto& span) { return settle(span, books); }, recent_[0])) {
      recent_.pop();
    }
  }

 private:
  static constexpr Nanos kShortestStall = std::chrono::microseconds(20);
  static constexpr Nanos kNear = std::chrono::milliseconds(20);
  static constexpr Nanos kAnchorLife = std::chrono::milliseconds(100);

  // False while a request may yet come near it.
  template <class Span>
  bool settle(const Span& span, Bookkeeper& books) const noexcept {
    if (last_request_ < span.from - kNear) return last_ > span.to + kNear;
    if (books.logs_new_orders()) books.note(span);
    return true;
  }

  Host& host_;
  CoreMeters& meters_;
  Stamp last_;
  Stamp last_request_;
  Moment anchor_;
  FixedQueue<Observation> recent_{64};
};

}  // namespace ordergate::gateway
