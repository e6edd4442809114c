// A refused request is logged like any other, so a client that loops on one could fill the disk. Each user therefore
// has an allowance of refusals. A connection that is refused beyond it is read slowly. Owned by the core thread.
#pragma once

#include "core/oms/risk.hpp"
#include "gateway/engine/client_sessions.hpp"

namespace ordergate::gateway {

class RefusalAllowance {
 public:
  RefusalAllowance(EngineContext& context, const oms::Risk& risk, ClientSessions& sessions)
      : context_(context), risk_(risk), sessions_(sessions), full_at_(context.state.room().users) {}

  // For a refusal, and for any other message that is logged without moving an order.
  void charge(const Session& session) noexcept {
    const Stamp now = context_.clock.latest();
    const std::int64_t rate_limit = std::min(risk_.rate_limit(session.user), kMostAtOnce / kSecondsOfRateLimit);
    const Nanos allowance = std::max(kSecondsOfRateLimit * rate_limit, kFewestAtOnce) * kRefillTime;
    Stamp& full_at = full_at_[raw(session.user)];
    const bool was_used_up = full_at - allowance > now;
    full_at = std::min(std::max(full_at, now) + kRefillTime, now + allowance + kLongestSlowDown);
    if (full_at - allowance <= now) return;
    context_.outbox.put(out::SlowDown{sessions_[session].connection, full_at - allowance});
    if (!was_used_up) context_.outbox.notify(notice::ClientSlowed{session.user, session.id});
  }

 private:
  // The allowance is ten seconds' worth of the user's rate limit, within these bounds.
  static constexpr std::int64_t kSecondsOfRateLimit = 10;
  static constexpr std::int64_t kFewestAtOnce = 10'000;
  static constexpr std::int64_t kMostAtOnce = 1'000'000;
  static constexpr Nanos kRefillTime = std::chrono::milliseconds(20);  // of one refusal
  static constexpr Nanos kLongestSlowDown = std::chrono::seconds(10);  // after the last refusal

  EngineContext& context_;
  const oms::Risk& risk_;
  ClientSessions& sessions_;
  std::vector<Stamp> full_at_;  // by user: when the allowance will have been refilled
};

}  // namespace ordergate::gateway
