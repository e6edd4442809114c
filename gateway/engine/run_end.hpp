// Deals with a line's open orders once the exchange has started afresh, and so can say no more about them. An order
// simply expires if its line was up to date to the end. Otherwise it may have traded, and its account is halted.
// Owned by the core thread.
#pragma once

#include "gateway/engine/controls.hpp"
#include "gateway/engine/line_standings.hpp"

namespace ordergate::gateway {

class RunEnd {
 public:
  enum class Kind : std::uint8_t {
    Normal,    // after the system's close or our roll, or as the operator has accepted it
    Expiring,  // in mid-day, with exchange.on_reset: expire
    Stopping,  // in mid-day, with exchange.on_reset: stop. We may have dialled the wrong host, so the orders stay open
    Presumed,  // the system has closed and can't be reached. It may come back, so orders of unknown fate stay open
  };

  RunEnd(EngineContext& context, MarketHours& hours, Outcomes& outcomes, Controls& controls, LineStandings& standings)
      : context_(context), hours_(hours), outcomes_(outcomes), controls_(controls), standings_(standings) {}

  Kind kind_now(LineIndex line) const noexcept;
  // For a line that has had no report by either side's count. Whether its run may have ended since we last saw it.
  bool may_have_passed(LineIndex line) const noexcept;

  bool has_closed_since_seen(LineIndex line) const noexcept;
  // For a line that can't be reached. Whether it has had its time to tell what became of its orders.
  bool has_waited_enough_for(LineIndex line) const noexcept;

  // Each is one step. finish() comes after the line's last order.
  void settle(const oms::Order& order, LineIndex line, Kind kind) noexcept;
  void finish(const VenueLine& line, Kind kind) noexcept;

  // Whether the line's report numbers start again.
  static bool resets(Kind kind) noexcept { return kind == Kind::Normal || kind == Kind::Expiring; }
  static RejectCode reason(Kind kind) noexcept {
    return kind == Kind::Expiring ? RejectCode::ExchangeReset : RejectCode::DayEnded;
  }

 private:
  bool knows_fate_of(const oms::Order& order) const noexcept;

  EngineContext& context_;
  MarketHours& hours_;
  Outcomes& outcomes_;
  Controls& controls_;
  LineStandings& standings_;
};

}  // namespace ordergate::gateway
