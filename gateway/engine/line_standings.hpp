// Keeps each line's standing in the log: how near it is to a lock, why it may not be dialled, and whether we saw its
// run end. A restart and the roll then know all that this run knew. Owned by the core thread.
#pragma once

#include "gateway/engine/context.hpp"
#include "gateway/engine/venue_line.hpp"

namespace ordergate::gateway {

// How a connection, or an attempt at one, has ended.
struct LineLoss {
  enum class By : std::uint8_t {
    Fault,     // or by our own decision
    Exchange,  // it hung up, restarted the logon, or refused the connection
    Roll,
  };

  By by = By::Fault;
  bool keeps_connection = false;  // only the logon is repeated
  bool flow_exceeded = false;
  bool logon_refused = false;
  Nanos retry_after{};
  journal::LineHold hold = journal::LineHold::None;
};

class LineStandings {
 public:
  using Standing = journal::LineStanding;

  explicit LineStandings(EngineContext& context) : context_(context) {}

  const Standing& of(const VenueLine& line) const noexcept { return context_.state.lines().standing(line.index()); }
  // The count that one more mishap, or a few, would take to the exchange's lock.
  std::optional<LockCause> at_brink(const VenueLine& line) const noexcept;

  // There must be room for a record, except for the two marked: they do without if the line wasn't up.
  void on_up(const VenueLine& line) noexcept;
  void on_loss(const VenueLine& line, const LineLoss& loss) noexcept;  // before the line is closed; needs no room
  void on_new_run_seen(const VenueLine& line, journal::LineHold hold) noexcept;  // needs no room
  // It is `certain` if reports, or a close of the system, show that this is another run than before.
  void on_reset(const VenueLine& line, bool certain) noexcept;
  // Trading has been halted for what a power cut may have taken, which is done only once.
  void on_loss_reported(const VenueLine& line) noexcept;
  void set_hold(const VenueLine& line, journal::LineHold hold, std::string_view by) noexcept;
  // Lifts any hold, and starts the counts again.
  void on_start(const VenueLine& line, std::string_view by) noexcept;

 private:
  void write(const VenueLine& line, journal::LineChange change, const Standing& standing,
             std::string_view by = {}) noexcept;
  void write_if_changed(const VenueLine& line, const Standing& standing) noexcept;
  WallTime now() noexcept { return context_.clock.moment().wall; }

  EngineContext& context_;
};

// So short a time without the exchange counts as none: it is what a redial or the roll takes.
inline constexpr Nanos kNoGap = std::chrono::seconds(10);

}  // namespace ordergate::gateway
