// Applies the exchange's reports to their orders, and adopts the orders that only a report tells of. A trade that can't
// be counted halts whatever it concerns. Owned by the core thread.
#pragma once

#include "gateway/engine/controls.hpp"
#include "gateway/engine/session_close.hpp"

namespace ordergate::gateway {

class ExecutionHandler {
 public:
  struct Parts {
    RequestLog& log;
    Outcomes& outcomes;
    MassCancel& mass_cancel;
    Controls& controls;
    MarketHours& hours;
    SessionClose& session_close;
  };

  ExecutionHandler(EngineContext& context, const Parts& parts)
      : context_(context), parts_(parts), held_to_(context.config.lines.size()) {}

  // True if it answered a query that the gateway itself made on this line.
  bool on(const VenueReport& report) noexcept;

  // A report on an order that is unknown and can't be adopted is held, because another line's replay may yet reveal
  // the order.
  std::optional<LineIndex> line_of_oldest_held() const noexcept;
  // For when no such replay can come any more. An order that is still unknown halts trading.
  std::size_t release_held() noexcept;
  // For when the replay may be long in coming. It halts trading, and goes on holding the reports.
  void halt_for_held() noexcept;
  // The exchange has started the line's report numbers afresh.
  void forget_numbers_of(LineIndex line) noexcept { held_to_[line] = 0; }

 private:
  bool take(const VenueReport& report) noexcept;
  bool apply(const oms::Order& order, const VenueReport& report, std::uint32_t seq_to_log) noexcept;
  void take_legs(const oms::Order& order, const VenueReport& report, oms::Outcome& fill, Cause& cause) noexcept;
  const oms::Change* change_answered_by(const oms::Order& order, const VenueReport& report) const noexcept;
  void reinstate(const oms::Order& order, const oms::Outcome& outcome, const Cause& cause) noexcept;
  void on_misfit(const oms::Order& order, const VenueReport& report) noexcept;
  const oms::Order* adopt(const VenueReport& report) noexcept;
  void give_up_on(const VenueReport& report) noexcept;
  void log_progress(LineIndex line, std::uint32_t seq) noexcept;

  EngineContext& context_;
  Parts parts_;
  FixedQueue<VenueReport> held_{8192};
  // By line: the number of the latest report, while one of the line's is held; otherwise zero. Held reports are not in
  // the log, so no later number may be logged meanwhile: a restart has to ask for them again.
  std::vector<std::uint32_t> held_to_;
  bool halted_for_held_ = false;
};

}  // namespace ordergate::gateway
