// The core thread's duty cycle: hand a batch of inputs to the engine and the adapters, make one send() a line, and then
// publish the results. It allocates nothing, takes no lock, formats no text, and never waits for a disk or a socket.
#pragma once

#include "gateway/app/warmer.hpp"

namespace ordergate::gateway {

class OmsCore {
 public:
  OmsCore(const Config& config, const LogDay& day, Stamp started, State& state, journal::Ring& ring,
          journal::Recorder& recorder, Channels& channels, Host& host);

  // One turn; returns how much work it did.
  std::size_t poll() noexcept;
  // After a turn without work: watches the inbound ring for a moment, which sees an order sooner than whole turns do.
  void spin() noexcept;
  // After a turn without work: sleeps until there is an input, a task or a deadline.
  void sleep() noexcept;
  // After a turn without work: when the next one is due, unless the doorbell rings first. Zero is at once.
  Stamp next_turn() noexcept;
  // Before a sleep that isn't sleep(), so that the gap is not taken for a stall.
  void note_sleep() noexcept { slept_ = true; }

  // The rest is for tasks that other threads send through Channels::core.
  Engine& engine() noexcept { return engine_; }
  const State& state() const noexcept { return context_.state; }
  void log_out_fix_sessions(fix::Why why) noexcept;
  // Whether no request is waiting or unanswered, no line is recovering, and no mass cancel is under way.
  bool at_rest() noexcept;
  // After LineSupervisor::end_day(): whether every request has been answered, or reported as in doubt.
  bool ready_to_roll() const noexcept { return !engine_.supervisor.recovering() && engine_.router.queued() == 0; }
  // Whether no report waits for the standby.
  bool has_published_all() const noexcept {
    return context_.gate == nullptr || channels_.outbound.written() == held_outputs_.free_to();
  }
  // Has the exchange close the lines. False if that can't be done to all.
  bool hang_up_lines() noexcept;
  bool has_no_connection() const noexcept { return std::ranges::none_of(lines_, &TmpLine::is_connected); }

 private:
  std::size_t take_inputs() noexcept;
  template <class MustYield>
  std::size_t take_batch(Inbound::Lane& lane, MustYield must_yield) noexcept;
  std::size_t take_run(Inbound::Lane& lane) noexcept;
  bool take(const Input& input, bool begins_run) noexcept;
  void take_kernel_stamps() noexcept;
  void take_observations() noexcept;
  void fetch_for_next_order() noexcept;
  void signal_congestion() noexcept;
  void publish_results(bool made_room) noexcept;
  bool publish_released() noexcept;
  bool has_released_work() noexcept;
  void publish_gauges() noexcept;

  Channels& channels_;
  EngineContext context_;
  TmpLines lines_;
  Engine engine_;
  TmpVenue venue_;
  std::unique_ptr<FixRequests> fix_;
  std::unique_ptr<Warmer> warmer_;
  HoldBack held_outputs_;
  std::uint64_t state_checks_ = 0;
  Stamp next_state_check_;
  Stamp congested_since_;
  bool slept_ = false;
};

}  // namespace ordergate::gateway
