// What risk admins, or the gateway itself, have stopped: halts, close-only accounts and standing mass cancels.
// Part of the State, which alone calls the members that change it.
#pragma once

#include "core/oms/halts.hpp"
#include "gateway/state/cancel_marks.hpp"
#include "gateway/state/shape.hpp"
#include "gateway/state/target.hpp"

namespace ordergate::gateway {

class Stops {
 public:
  // A halt, or an account that may only close.
  struct Stop {
    Target target;
    journal::Action action{};
    FixedText<32> by;
  };

  explicit Stops(std::size_t cancel_marks) : marks_(cancel_marks) {}

  const oms::Halts& halts() const noexcept { return halts_; }
  // The target is everything, a user, an account or an instrument.
  const oms::HaltStatus& status(const Target& target) const noexcept;
  // Oldest first.
  std::span<const Stop> in_force() const noexcept { return stops_; }
  std::size_t count(journal::Scope scope) const noexcept { return halt_counts_[raw(scope)]; }
  std::size_t close_only_count() const noexcept { return close_only_count_; }
  const CancelMarks& marks() const noexcept { return marks_; }
  bool has_room_for(const Target& target) const noexcept { return !needs_mark(target) || marks_.room() != 0; }
  bool wants_cancelled(std::uint32_t index, const oms::Order& order, oms::AccountIndex account,
                       const oms::Directory& directory) const noexcept;

  // It allocates, so that nothing else does.
  void make_room(const Room& room);
  // A halt or a mass cancel covers the orders that the Book has now. A resume lifts a halt or, without one, close-only.
  void apply(journal::Action action, const Target& target, std::string_view by, const oms::Book& book) noexcept;
  void clear() noexcept;

 private:
  static bool needs_mark(const Target& target) noexcept;
  void set(const Target& target, journal::Action action, bool on, std::string_view by) noexcept;

  oms::Halts halts_;
  std::vector<Stop> stops_;
  CancelMarks marks_;
  std::array<std::size_t, raw(journal::Scope::Instrument) + 1> halt_counts_{};
  std::size_t close_only_count_ = 0;
};

}  // namespace ordergate::gateway
