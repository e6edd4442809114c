// Takes each line from connection to trading and back. A line is up only when it has logged on, has replayed, and its
// LineRecovery has dealt with what was in doubt. This is the engine's port for what comes from a venue.
// Owned by the core thread.
#pragma once

#include "gateway/engine/execution_handler.hpp"
#include "gateway/engine/line_recovery.hpp"

namespace ordergate::gateway {

class LineSupervisor {
 public:
  struct Parts {
    Router& router;
    RequestHandler& requests;
    Outcomes& outcomes;
    ExecutionHandler& executions;
    MassCancel& mass_cancel;
  };

  LineSupervisor(EngineContext& context, const VenueLines& lines, const Parts& parts);

  // False if the connection isn't wanted now, in which case the venue closes it.
  bool on_connected(LineIndex index) noexcept;
  // An attempt to connect has ended, or a connection has that the supervisor knows to be lost.
  void on_attempt_ended(LineIndex index) noexcept { lines_[index].tried = true; }
  // After the reports of the replay.
  void on_logged_on(LineIndex index) noexcept;
  // The exchange asks for the logon again on the same connection.
  void on_logon_restarted(LineIndex index) noexcept;
  // These three close the line. After the first it may connect again.
  void on_lost(LineIndex index) noexcept;
  void on_refused_for_good(LineIndex index) noexcept;
  void on_exchange_reset(LineIndex index, std::uint32_t their_last_seq, std::uint32_t our_last_seq) noexcept;
  // Ask it before a report counts as received. If there is no room to log it, the line is closed, and the next replay
  // brings the report again.
  bool can_take_report(LineIndex index) noexcept;
  void on_report(const VenueReport& report) noexcept;

  // Time-outs, and a stretch of each line's recovery.
  std::size_t poll() noexcept;
  Stamp deadline() const noexcept;
  bool recovering() const noexcept;

  // Stops every line for good, and expires what is open.
  void end_day() noexcept;

 private:
  using Pass = LineRecovery::Pass;

  struct Supervised {
    VenueLine& line;
    LineRecovery recovery;
    bool tried = false;     // its first attempt has ended, one way or the other
    bool replayed = false;  // in this run
  };

  void drop(LineIndex index, notice::LineDown::Why why) noexcept;
  void lose_requests(Supervised& each) noexcept;
  std::size_t recover(Supervised& each) noexcept;
  bool all_replayed_beside(LineIndex index) const noexcept;
  void come_up(Supervised& each) noexcept;
  void start_trading() noexcept;
  void log_change(const VenueLine& line, journal::LineChange change) noexcept;

  EngineContext& context_;
  Parts parts_;
  std::vector<Supervised> lines_;
  bool day_ended_ = false;
};

}  // namespace ordergate::gateway
