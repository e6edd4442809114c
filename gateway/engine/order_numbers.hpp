// The order numbers that the gateway assigns, in counting order under its prefix. They are leased in blocks, and a
// block is used only once its lease is on disk: after a power cut, skipping to the lease's end reuses no number.
// Owned by the core thread.
#pragma once

#include "core/journal/records.hpp"
#include "core/oms/book.hpp"

namespace ordergate::gateway {

class OrderNumbers {
 public:
  explicit OrderNumbers(std::string_view prefix) {
    std::string first(prefix);
    first.resize(OrderNumber::kLength, OrderNumber::kDigits.front());
    std::string last(prefix);
    last.resize(OrderNumber::kLength, OrderNumber::kDigits.back());
    first_ = next_ = leased_to_ = usable_to_ = OrderNumber::parse(first).value().rank();
    end_ = OrderNumber::parse(last).value().rank() + 1;
    block_ = std::clamp((end_ - first_) / 32, 4U, kMaxBlock);
  }

  // The next free number, which stays free until note_used(). Nothing if the lease, or the prefix, has run out.
  std::optional<OrderNumber> next(oms::Book& book) noexcept {
    for (; next_ < usable_to_; ++next_) {
      const OrderNumber number = OrderNumber::from_rank(next_);
      if (book.find(number) == nullptr) return number;
    }
    return std::nullopt;
  }

  std::uint32_t left() const noexcept { return end_ - std::min(next_, end_); }
  bool used_up() const noexcept { return next_ >= end_; }
  bool awaits_lease() const noexcept { return next_ >= usable_to_ && !used_up(); }

  void note_used(OrderNumber number) noexcept {
    if (ours(number.rank())) next_ = std::max(next_, number.rank() + 1);
  }

  // Half a block before the present lease ends.
  bool wants_lease() const noexcept { return leased_to_ < end_ && leased_to_ < next_ + block_ / 2; }
  journal::Lease new_lease() const noexcept { return {next_, std::min(next_ + block_, end_)}; }

  void apply(const journal::Lease& lease) noexcept {
    if (!ours(lease.first_rank) && lease.first_rank != end_) return;
    next_ = std::max(next_, lease.first_rank);
    leased_to_ = std::min(lease.end_rank, end_);
  }
  void on_lease_synced() noexcept { usable_to_ = leased_to_; }
  void skip_lease() noexcept { next_ = std::max(next_, leased_to_); }

 private:
  static constexpr std::uint32_t kMaxBlock = 262'144;

  bool ours(std::uint32_t rank) const noexcept { return rank >= first_ && rank < end_; }

  std::uint32_t first_;
  std::uint32_t end_;
  std::uint32_t block_;
  std::uint32_t next_;
  std::uint32_t leased_to_;
  std::uint32_t usable_to_;
};

}  // namespace ordergate::gateway
