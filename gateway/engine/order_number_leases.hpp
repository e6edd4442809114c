// Hands out order numbers, but only from a lease that is on disk. A power cut can then never make the gateway use a
// number twice. Owned by the core thread.
#pragma once

#include "gateway/engine/context.hpp"

namespace ordergate::gateway {

class OrderNumberLeases {
 public:
  // The State's latest lease has been synced.
  explicit OrderNumberLeases(EngineContext& context)
      : context_(context), numbers_(context.state.order_numbers()), usable_to_(numbers_.leased_to()) {}

  // The number is taken by logging a request with it.
  std::optional<OrderNumber> next() const noexcept {
    if (!is_usable()) return std::nullopt;
    return OrderNumber::from_rank(numbers_.next_rank());
  }
  bool awaits_sync() const noexcept { return !is_usable() && !numbers_.used_up(); }
  // The exchange has had these numbers from an earlier log, in a run that still goes on.
  void avoid(RankSpan used) noexcept { avoided_ = avoided_.joined(used); }

  // Between steps. Logs a new lease when one is due, and begins to use it once it is synced.
  void poll() noexcept {
    Journal& journal = context_.journal;
    if (usable_to_ != numbers_.leased_to()) {
      if (journal.synced() < lease_end_offset_) return;
      usable_to_ = numbers_.leased_to();
    }
    const bool must_skip = avoided_.contains(numbers_.next_rank()) && !numbers_.used_up();
    if ((!must_skip && !numbers_.wants_lease()) || !context_.room.in_log(LogUse::Report)) return;
    journal.write(numbers_.new_lease(must_skip ? avoided_.to : 0));
    journal.sync_soon();
    journal.commit();
    lease_end_offset_ = journal.end();
  }

 private:
  bool is_usable() const noexcept {
    return numbers_.next_rank() < usable_to_ && !avoided_.contains(numbers_.next_rank());
  }

  EngineContext& context_;
  const OrderNumbers& numbers_;
  std::uint32_t usable_to_;
  RankSpan avoided_;
  std::uint64_t lease_end_offset_ = 0;
};

}  // namespace ordergate::gateway
