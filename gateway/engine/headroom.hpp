// Says whether a step of work may begin: only if the log and the outbound ring have room for all that it can produce.
// Work that finds no room waits or is refused, so no record and no report is ever dropped. Owned by the core thread.
#pragma once

#include "gateway/engine/journal.hpp"
#include "gateway/engine/outbox.hpp"

namespace ordergate::gateway {

class Headroom {
 public:
  Headroom(const Journal& journal, std::size_t ring_bytes, Outbox& outbox)
      : journal_(journal), budget_(ring_bytes), outbox_(outbox) {}

  // `more_bytes` is for a step that writes more than StepBounds allows for.
  bool in_log(LogUse use, std::size_t more_bytes = 0) const noexcept {
    return journal_.backlog_bytes() + more_bytes < budget_.limit(use);
  }

  // These two are for work that waits if the answer is no.
  bool for_outputs() noexcept { return or_put_off(outbox_.has_room(StepBounds::kOutputs)); }
  bool for_step(LogUse use = LogUse::Change) noexcept { return for_outputs() && or_put_off(in_log(use)); }

  // For work that waits for something else that wakes nobody.
  bool or_put_off(bool can_go_on) noexcept {
    if (!can_go_on) put_off_ = true;
    return can_go_on;
  }
  // Whether work has been put off in this turn. Nothing wakes the core when room comes back, so it must look again.
  bool put_off_work() const noexcept { return put_off_; }
  void begin_turn() noexcept { put_off_ = false; }

 private:
  const Journal& journal_;
  LogBudget budget_;
  Outbox& outbox_;
  bool put_off_ = false;
};

}  // namespace ordergate::gateway
