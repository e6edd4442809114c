// Begins and resumes clients' sessions, and cancels a session's orders when it disconnects, if its user wants that.
// Owned by the core thread.
#pragma once

#include "gateway/engine/controls.hpp"

namespace ordergate::gateway {

class LogonHandler {
 public:
  LogonHandler(EngineContext& context, ClientSessions& sessions, Controls& controls)
      : context_(context), sessions_(sessions), controls_(controls) {}

  // Answers with out::Admitted.
  void on(const in::Logon& input) noexcept;
  void on(const in::Logoff& input) noexcept;
  // For a protocol that answers a logon by itself, and has asked for room.
  const Session& open(const in::Logon& input) noexcept;

  // Before a stop or the roll, which disconnects everybody. Returns whether any user's orders are cancelled for that.
  bool cancel_before_stop() noexcept;
  // Logs the cancels on disconnection that found no room.
  void poll() noexcept {
    if (!to_cancel_.empty() && context_.room.for_step(LogUse::Control)) cancel_for_disconnected();
  }

 private:
  const Session* resumed_by(const in::Logon& input) const noexcept;
  void cancel_for_disconnected() noexcept;

  EngineContext& context_;
  ClientSessions& sessions_;
  Controls& controls_;
  FixedQueue<SessionId> to_cancel_{Sessions::kSlots};
};

}  // namespace ordergate::gateway
