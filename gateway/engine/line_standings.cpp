#include "gateway/engine/line_standings.hpp"

namespace ordergate::gateway {

using journal::LineChange;
using journal::LineHold;

std::optional<LockCause> LineStandings::at_brink(const VenueLine& line) const noexcept {
  for (const LockCause cause : kLockCauses) {
    // The exchange may count a few that we don't, so a twentieth is kept in hand.
    const int lock = lock_count(context_.config.locks, cause);
    if (lock != 0 && count_of(of(line), cause) >= lock - std::max(lock / 20, 1)) return cause;
  }
  return std::nullopt;
}

void LineStandings::on_up(const VenueLine& line) noexcept {
  Standing standing = of(line);
  standing.flags =
      static_cast<std::uint8_t>((standing.flags & (Standing::kRolled | Standing::kSawStart)) | Standing::kUp);
  standing.seen = now();
  if (standing.run_began == WallTime{}) standing.run_began = standing.seen;
  standing.refused_logons = 0;
  standing.retry_at = {};
  write(line, LineChange::Up, standing);
  context_.journal.sync_soon();  // after a power cut, this record says that orders may be missing from the log
}

void LineStandings::on_loss(const VenueLine& line, const LineLoss& loss) noexcept {
  const auto count = [](std::uint16_t& counter, bool happened) {
    if (happened && counter != UINT16_MAX) ++counter;
  };
  Standing standing = of(line);
  const bool was_up = standing.has(Standing::kUp);
  count(standing.disconnections, line.spent_logon() && !loss.keeps_connection);
  count(standing.flow_excesses, loss.flow_exceeded);
  count(standing.refused_logons, loss.logon_refused);
  if (loss.retry_after != Nanos{}) standing.retry_at = now() + loss.retry_after;
  if (loss.hold != LineHold::None) standing.hold = loss.hold;

  const bool orderly = loss.by != LineLoss::By::Fault;
  if (was_up) {
    standing.seen = now();
    standing.set(Standing::kUp, false);
    standing.set(Standing::kWatched, orderly && !line.may_have_been_dropped());
    standing.set(Standing::kClosedByRoll, loss.by == LineLoss::By::Roll);
    return write(line, LineChange::Down, standing);  // LogBudget reserves room for this
  }
  // The run may be going on without us.
  if (line.spent_logon() || (!orderly && !standing.has(Standing::kSawEnd))) {
    standing.set(Standing::kWatched | Standing::kSawEnd | Standing::kNoGap, false);
  }
  write_if_changed(line, standing);
}

void LineStandings::on_new_run_seen(const VenueLine& line, LineHold hold) noexcept {
  Standing standing = of(line);
  if (standing.has(Standing::kWatched) && !standing.has(Standing::kSawEnd)) {
    standing.set(Standing::kSawEnd, true);
    standing.set(Standing::kNoGap, now() - standing.seen < kNoGap);
  }
  standing.hold = hold;
  write_if_changed(line, standing);
}

void LineStandings::on_reset(const VenueLine& line, bool certain) noexcept {
  Standing standing{.run_began = now(), .seen = now(), .hold = of(line).hold};
  standing.set(Standing::kRolled, of(line).has(Standing::kRolled) && !certain);  // the real end may be yet to come
  standing.set(Standing::kSawStart, certain);
  write(line, LineChange::Reset, standing);
  context_.journal.sync_soon();
}

void LineStandings::on_loss_reported(const VenueLine& line) noexcept {
  Standing standing = of(line);
  standing.set(Standing::kLostTail, false);
  write(line, LineChange::Standing, standing);
}

void LineStandings::set_hold(const VenueLine& line, LineHold hold, std::string_view by) noexcept {
  Standing standing = of(line);
  standing.hold = hold;
  write(line, LineChange::Standing, standing, by);
  context_.journal.sync_soon();
}

void LineStandings::on_start(const VenueLine& line, std::string_view by) noexcept {
  Standing standing = of(line);
  standing.hold = LineHold::None;
  standing.retry_at = {};
  standing.refused_logons = standing.flow_excesses = standing.disconnections = 0;
  write(line, LineChange::Standing, standing, by);
}

void LineStandings::write_if_changed(const VenueLine& line, const Standing& standing) noexcept {
  if (bytes_of(standing) == bytes_of(of(line)) || !context_.room.in_log(LogUse::Report)) return;
  write(line, LineChange::Standing, standing);
  context_.journal.sync_soon();
}

void LineStandings::write(const VenueLine& line, LineChange change, const Standing& standing,
                          std::string_view by) noexcept {
  journal::Line record = line_record(context_.config, line.index(), change, context_.clock.latest());
  record.last_seq = change == LineChange::Reset ? 0 : context_.state.last_seq()[line.index()];
  record.flow_limit = line.flow_limit();
  record.standing = standing;
  context_.journal.write(record, by);
}

}  // namespace ordergate::gateway
