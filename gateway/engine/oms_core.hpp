// The core thread's duty cycle: take a batch of inputs, make one send() a line, then show the results.
// It allocates nothing, takes no lock, formats no text, and never waits for a disk or a socket.
#pragma once

#include "gateway/engine/line_keeper.hpp"
#include "gateway/engine/warmer.hpp"
#include "gateway/fix/fix_desk.hpp"

namespace ordergate::gateway {

class OmsCore {
 public:
  OmsCore(const Config& config, DayState& state, journal::Ring& log, journal::Recorder& recorder, Channels& channels,
          Host& host);

  // One turn; returns how much work it did.
  std::size_t poll() noexcept;
  // After a turn without work: sleeps until there is an input, a task or a deadline.
  void sleep() noexcept;
  // After a turn without work: when the next one is due, unless the doorbell rings first. Zero is at once.
  Stamp next_turn() noexcept;
  // Before a sleep that isn't sleep(), so that the gap is not taken for a stall.
  void note_sleep() noexcept { slept_ = true; }

  // The rest is for tasks that other threads send through Channels::core.
  DayState& state() noexcept { return state_; }
  const Lines& lines() const noexcept { return lines_; }
  std::uint64_t log_end() const noexcept { return books_.log_end(); }
  void control(journal::Action action, const Target& target, std::string_view by) noexcept;
  // False, with nothing changed, if the log has no room for the description. Leaves the old table in `limits`.
  bool set_limits(std::shared_ptr<const oms::LimitTable>& limits, std::span<const std::string> description) noexcept;
  void end_day() noexcept { keeper_.end_day(); }
  void log_out_fix_sessions(fix::Why why) noexcept;
  // Nothing is waiting, in flight or being walked over.
  bool at_rest() noexcept;
  std::size_t log_backlog_bytes() const noexcept { return books_.log_backlog_bytes(); }

  // Any thread.
  bool log_failing() const noexcept { return recorder_.failing(); }

 private:
  std::size_t take_inputs() noexcept;
  void take(const in::Logon& input) noexcept;
  void take(const in::Logoff& input) noexcept;
  bool waits_for_disk() noexcept;
  void fetch_for_next_order() noexcept;
  void keep_lease() noexcept;
  void signal_congestion() noexcept;
  void show_results(bool made_room) noexcept;
  void publish_gauges() noexcept;

  const Config& config_;
  DayState& state_;
  journal::Recorder& recorder_;
  Channels& channels_;
  CoreMeters& meters_;
  Pulse pulse_;
  Bookkeeper books_;
  Lines lines_;
  Router router_;
  RequestDesk requests_;
  Sweeper sweeper_;
  ReportDesk reports_;
  LineKeeper keeper_;
  std::unique_ptr<FixDesk> fix_;
  std::unique_ptr<Warmer> warmer_;

  std::uint64_t lease_end_offset_ = 0;  // of the lease that isn't synced yet
  Stamp disk_wait_since_;
  bool gave_up_on_disk_ = false;
  Stamp congested_since_;
  bool slept_ = false;
};

}  // namespace ordergate::gateway
