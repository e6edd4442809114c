// The core's half of the TMP venue. It runs each line's session, and turns what TMP says into link events and
// VenueReports for the engine. Owned by the core thread.
#pragma once

#include <deque>

#include "gateway/engine/line_supervisor.hpp"
#include "gateway/venue/tmp/tmp_line.hpp"

namespace ordergate::gateway {

// One line for each in the configuration. The engine is built on them, and the TmpVenue on both.
struct TmpLines : std::deque<TmpLine> {
  TmpLines(EngineContext& context, Host& host);
  VenueLines ports();
};

class TmpVenue {
 public:
  TmpVenue(EngineContext& context, TmpLines& lines, LineSupervisor& supervisor)
      : context_(context), lines_(lines), supervisor_(supervisor) {}

  void on(const in::LineOpened& input) noexcept;
  void on(const in::LineClosed& input) noexcept;
  void on(const in::LineWritable& input) noexcept;
  void on(const in::TmpLinkMessage& input) noexcept;
  void on(const in::TmpReport& input) noexcept;

  // Heartbeats and time-outs.
  void poll() noexcept;
  Stamp deadline() const noexcept;
  // One send() for each line that has something to send.
  void flush() noexcept;

 private:
  void react(TmpLine& line, tmp::ClientSession::News news) noexcept;
  void on_restarted(TmpLine& line) noexcept;
  void on_refused(const TmpLine& line, bool spent_logon) noexcept;

  EngineContext& context_;
  TmpLines& lines_;
  LineSupervisor& supervisor_;
};

}  // namespace ordergate::gateway
