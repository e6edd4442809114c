// The order numbers that the gateway assigns, in counting order under its prefix. They are leased in blocks. After a
// power cut the rest of the lease is skipped, since the lost records may have used it. Part of the State.
#pragma once

#include "core/journal/records.hpp"
#include "core/oms/book.hpp"

namespace ordergate::gateway {

// The order numbers whose ranks are from `from` to just below `to`.
struct RankSpan {
  std::uint32_t from = 0;
  std::uint32_t to = 0;

  bool empty() const noexcept { return from >= to; }
  bool contains(std::uint32_t rank) const noexcept { return rank >= from && rank < to; }
  // The least span that holds both.
  RankSpan joined(RankSpan other) const noexcept {
    if (empty()) return other;
    return other.empty() ? *this : RankSpan{std::min(from, other.from), std::max(to, other.to)};
  }
};

class OrderNumbers {
 public:
  OrderNumbers(std::string_view prefix, const oms::Book& book)
      : book_(book),
        first_(rank_of(prefix, OrderNumber::kDigits.front())),
        end_(rank_of(prefix, OrderNumber::kDigits.back()) + 1),
        block_(std::clamp((end_ - first_) / 32, 4U, kMaxBlock)) {}

  // The rank of the next number to assign. No order has it.
  std::uint32_t next_rank() const noexcept { return next_; }
  std::uint32_t leased_to() const noexcept { return leased_to_; }
  std::uint32_t left() const noexcept { return end_ - std::min(next_, end_); }
  bool used_up() const noexcept { return next_ >= end_; }

  // A new lease is due half a block before the present one ends.
  bool wants_lease() const noexcept { return leased_to_ < end_ && leased_to_ < next_ + block_ / 2; }
  // It passes over the numbers below that rank.
  journal::Lease new_lease(std::uint32_t from = 0) const noexcept {
    const std::uint32_t first = std::clamp(from, next_, std::max(next_, end_));
    return {first, std::min(first + block_, end_)};
  }
  // Those that this log has assigned. If it has lost records, they may have used the rest of the lease.
  RankSpan used(bool after_loss) const noexcept { return after_loss ? used_.joined({next_, leased_to_}) : used_; }

  RankSpan under_prefix(RankSpan span) const noexcept { return {std::max(span.from, first_), std::min(span.to, end_)}; }

  // The order is in the Book already.
  void on_order(OrderNumber number, bool chosen_by_client) noexcept {
    const std::uint32_t rank = number.rank();
    if (!is_ours(rank)) return;
    if (chosen_by_client) chosen_to_ = std::max(chosen_to_, rank + 1);
    if (!chosen_by_client) used_ = used_.joined({rank, rank + 1});
    advance_to(chosen_by_client ? next_ : rank + 1);
  }

  void on_lease(const journal::Lease& lease) noexcept {
    const bool is_our_last = lease.first_rank == end_ && lease.end_rank == end_;
    if (!is_ours(lease.first_rank) && !is_our_last) return;  // it was made under another prefix
    advance_to(lease.first_rank);
    leased_to_ = std::min(lease.end_rank, end_);
  }

  void skip_lease() noexcept {
    used_ = used(true);
    advance_to(leased_to_);
  }

  void clear() noexcept {
    next_ = leased_to_ = chosen_to_ = first_;
    used_ = {};
  }

 private:
  static constexpr std::uint32_t kMaxBlock = 262'144;

  static std::uint32_t rank_of(std::string_view prefix, char filler) {
    std::string text(prefix);
    text.resize(OrderNumber::kLength, filler);
    return OrderNumber::parse(text).value().rank();
  }

  bool is_ours(std::uint32_t rank) const noexcept { return rank >= first_ && rank < end_; }

  // It passes over the numbers that clients have chosen for their own orders.
  void advance_to(std::uint32_t rank) noexcept {
    next_ = std::max(next_, rank);
    while (next_ < chosen_to_ && book_.find(OrderNumber::from_rank(next_)) != nullptr) ++next_;
  }

  const oms::Book& book_;
  std::uint32_t first_;
  std::uint32_t end_;
  std::uint32_t block_;
  std::uint32_t next_ = first_;
  std::uint32_t leased_to_ = first_;
  std::uint32_t chosen_to_ = first_;  // no client has chosen a number from this rank on
  RankSpan used_;
};

}  // namespace ordergate::gateway
