// Applies the exchange's reports to their orders, and adopts the orders that only a report tells of.
// Owned by the core thread.
#pragma once

#include "core/oms/life_cycle.hpp"
#include "gateway/engine/sweeper.hpp"

namespace ordergate::gateway {

class ReportDesk {
 public:
  ReportDesk(const Config& config, DayState& state, Bookkeeper& books, Sweeper& sweeper, journal::Recorder& recorder)
      : lines_(config.lines),
        state_(state),
        books_(books),
        sweeper_(sweeper),
        recorder_(recorder),
        first_held_(lines_.size()) {}

  // True if it answered a query that the gateway itself made on this line.
  bool on(const in::Report& input) noexcept;

  // Reports on changes to unknown orders are held, as another line's replay may yet reveal the order.
  std::optional<LineIndex> line_of_oldest_held() const noexcept;
  // When no such replay can come any more: an order that is still unknown halts trading.
  std::size_t release_held() noexcept;
  // When it may be long in coming: halts trading, and goes on holding them.
  void halt_for_held() noexcept;
  // Where the line's replay has to begin if the gateway is killed now. Held reports aren't in the log.
  std::uint32_t logged_seq(LineIndex line) const noexcept;

 private:
  bool apply(oms::Order& order, const in::Report& input) noexcept;
  void settle_by_refused_query(oms::Order& order, const oms::Execution& report, Stamp at) noexcept;
  oms::Change* change_answered_by(const oms::Order& order, const oms::Execution& report, LineIndex line) noexcept;
  void hold(const in::Report& input) noexcept;
  oms::Order* adopt(const in::Report& input) noexcept;
  void give_up_on(const in::Report& input) noexcept;

  const std::vector<LineConfig>& lines_;
  DayState& state_;
  Bookkeeper& books_;
  Sweeper& sweeper_;
  journal::Recorder& recorder_;
  FixedQueue<in::Report> held_{8192};
  std::vector<std::uint32_t> first_held_;  // by line: a MsgSeqNum, or zero
  bool halted_for_held_ = false;
};

}  // namespace ordergate::gateway
