// Takes each line from connection to trading and back. A line is up only when it has logged on, has replayed, and its
// LineRecovery has dealt with what was in doubt. This is the engine's port for what comes from a venue.
// Owned by the core thread.
#pragma once

#include "gateway/engine/dial_policy.hpp"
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
    SessionClose& session_close;
    OrderNumberLeases& leases;
    LineStandings& standings;
    DialPolicy& dial_policy;
    RunEnd& run_end;
  };

  LineSupervisor(EngineContext& context, const VenueLines& lines, const Parts& parts);

  // False if the connection isn't wanted now, in which case the venue closes it.
  bool on_connected(LineIndex index) noexcept;
  // An attempt to connect has failed. It is `refused` if the exchange's host answered that nobody is listening.
  void on_not_connected(LineIndex index, bool refused) noexcept;
  // After the reports of the replay.
  void on_logged_on(LineIndex index) noexcept;
  // It closes the line, unless the loss keeps the connection.
  void on_lost(LineIndex index, const LineLoss& loss = {}) noexcept;
  // The same, and tells the operator unless the line is rightly closed.
  void drop(LineIndex index, notice::LineDown::Why why, const LineLoss& loss = {}) noexcept;
  // The exchange's report numbers are behind ours. It closes the line.
  void on_new_run(LineIndex index, std::uint32_t their_last_seq, std::uint32_t our_last_seq) noexcept;
  // Before a logon, when neither side has a report of the line. It may close the line.
  void on_no_reports(LineIndex index) noexcept;

  // Ask it before a report counts as received. If there is no room to log it, the line is closed, and the next replay
  // brings the report again.
  bool can_take_report(LineIndex index) noexcept;
  void on_report(const VenueReport& report) noexcept;

  // The operator's. Each is false, with nothing changed, if the log has no room.
  bool stop_line(LineIndex index, std::string_view by) noexcept;
  bool start_line(LineIndex index, std::string_view by) noexcept;
  bool set_password(LineIndex index, std::uint32_t password, std::string_view by) noexcept;

  // Time-outs, and a stretch of each line's recovery.
  std::size_t poll() noexcept;
  Stamp deadline() const noexcept;
  bool recovering() const noexcept;
  // Closes every line for the roll. Orders stay open, and the next day's log takes them over.
  void end_day() noexcept;

 private:
  using Pass = LineRecovery::Pass;

  struct Supervised {
    VenueLine& line;
    LineRecovery recovery;
    Stamp review_at;                         // by the DialPolicy, while it has no connection
    std::optional<RunEnd::Kind> ending_run;  // until the last step of that
    std::uint64_t reset_end_offset = 0;      // of its latest Reset record
    bool tried = false;                      // its first attempt has ended, one way or the other
    bool replayed = false;                   // in this run of the gateway
    bool accepts_new_run = false;            // the operator has started it after a reset in mid-day
    bool given_up = false;                   // its run has been presumed to be over, and it has not logged on since
    bool told_turned_away = false;
  };

  static bool is_connected(const Supervised& each) noexcept;
  void review(Supervised& each) noexcept;
  void end_run(Supervised& each, RunEnd::Kind kind) noexcept;
  std::size_t recover(Supervised& each) noexcept;
  std::size_t finish_run(Supervised& each, RunEnd::Kind kind) noexcept;
  void reset(Supervised& each) noexcept;
  bool all_replayed_beside(LineIndex index) const noexcept;
  void come_up(Supervised& each) noexcept;
  void start_trading() noexcept;

  EngineContext& context_;
  Parts parts_;
  std::vector<Supervised> lines_;
  bool day_ended_ = false;
};

}  // namespace ordergate::gateway
