#include "gateway/engine/line_supervisor.hpp"

namespace ordergate::gateway {

LineSupervisor::LineSupervisor(EngineContext& context, const VenueLines& lines, const Parts& parts)
    : context_(context), parts_(parts) {
  for (VenueLine* line : lines) {
    assert(line->index() == lines_.size());
    lines_.push_back({*line, LineRecovery(context, *line, parts.requests, parts.outcomes)});
    lines_.back().recovery.begin(Pass::MarkInDoubt);  // for what the previous run left in flight
  }
}

bool LineSupervisor::on_connected(LineIndex index) noexcept {
  Supervised& each = lines_[index];
  if (each.line.phase != LinePhase::Down || each.recovery.pass() == Pass::Expire) return false;
  if (!context_.room.in_log(LogUse::Change)) return false;
  each.line.phase = LinePhase::LoggingOn;
  return true;
}

void LineSupervisor::on_logged_on(LineIndex index) noexcept {
  Supervised& each = lines_[index];
  assert(each.line.phase == LinePhase::LoggingOn);
  each.line.phase = LinePhase::Settling;
  each.replayed = true;
  if (each.recovery.pass() == Pass::None) each.recovery.begin(Pass::Resolve);
}

void LineSupervisor::on_logon_restarted(LineIndex index) noexcept {
  lose_requests(lines_[index]);
  lines_[index].line.phase = LinePhase::LoggingOn;
}

void LineSupervisor::on_lost(LineIndex index) noexcept {
  Supervised& each = lines_[index];
  each.line.close();
  lose_requests(each);
  each.line.phase = LinePhase::Down;
  each.tried = true;
}

void LineSupervisor::on_refused_for_good(LineIndex index) noexcept {
  on_lost(index);
  lines_[index].line.phase = LinePhase::Stopped;
}

void LineSupervisor::on_exchange_reset(LineIndex index, std::uint32_t their_last_seq,
                                       std::uint32_t our_last_seq) noexcept {
  const bool expires = context_.config.expire_on_reset;
  context_.outbox.notify(notice::ExchangeReset{index, their_last_seq, our_last_seq, !expires});
  if (!expires) return on_refused_for_good(index);
  on_lost(index);
  lines_[index].recovery.begin(Pass::Expire, RejectCode::ExchangeReset);
}

bool LineSupervisor::can_take_report(LineIndex index) noexcept {
  if (context_.room.in_log(LogUse::Report)) return true;
  drop(index, notice::LineDown::Why::LogFull);
  return false;
}

void LineSupervisor::on_report(const VenueReport& report) noexcept {
  if (parts_.executions.on(report)) lines_[report.line].recovery.on_query_answered(report.refusal);
}

void LineSupervisor::drop(LineIndex index, notice::LineDown::Why why) noexcept {
  context_.outbox.notify(notice::LineDown{index, why});
  on_lost(index);
}

void LineSupervisor::lose_requests(Supervised& each) noexcept {
  const VenueLine& line = each.line;
  if (line.phase != LinePhase::Settling && line.phase != LinePhase::Up) return;
  if (line.phase == LinePhase::Up) {
    log_change(line, journal::LineChange::Down);  // LogBudget reserves room for this
    context_.meters.lines[line.index()].losses.add(1);
  }
  each.recovery.begin(Pass::MarkInDoubt);
}

std::size_t LineSupervisor::poll() noexcept {
  std::size_t work = 0;
  bool replaying = false;
  for (Supervised& each : lines_) {
    if (!context_.room.for_outputs()) return work;
    if (!each.recovery.on_time(context_.clock.latest())) drop(each.line.index(), notice::LineDown::Why::QueriesTimeout);
    if (each.recovery.pass() != Pass::None) work += recover(each);
    if (each.line.phase == LinePhase::Settling && each.recovery.is_idle()) come_up(each);
    replaying = replaying || each.line.phase == LinePhase::LoggingOn || !each.tried;
  }
  if (replaying) return work;
  if (const auto held_on = parts_.executions.line_of_oldest_held()) {
    if (all_replayed_beside(*held_on)) return work + parts_.executions.release_held();
    parts_.executions.halt_for_held();
  }
  if (!parts_.router.started() && !context_.room.put_off_work()) start_trading();
  return work;
}

std::size_t LineSupervisor::recover(Supervised& each) noexcept {
  const Pass pass = each.recovery.pass();
  const bool ends_in_reset = pass == Pass::Expire && !day_ended_;
  if (ends_in_reset && !context_.room.for_step()) return 0;  // there must be room for the Reset record
  const std::size_t work = each.recovery.advance(all_replayed_beside(each.line.index()));
  if (each.recovery.pass() != Pass::None) return work;

  if (pass == Pass::MarkInDoubt) {
    parts_.mass_cancel.restart();  // its cancels that are now in doubt can be made again on another line
    if (each.line.phase == LinePhase::Settling) each.recovery.begin(Pass::Resolve);
  }
  if (ends_in_reset) {
    log_change(each.line, journal::LineChange::Reset);
    each.line.reset_report_numbers();
    parts_.executions.forget_numbers_of(each.line.index());
  }
  return work;
}

// Whether every line to the same system has told what it carried before this run, or never will.
bool LineSupervisor::all_replayed_beside(LineIndex index) const noexcept {
  const std::vector<LineConfig>& configs = context_.config.lines;
  return std::ranges::all_of(lines_, [&](const Supervised& each) {
    return configs[each.line.index()].system != configs[index].system || each.replayed ||
           each.line.phase == LinePhase::Stopped;
  });
}

void LineSupervisor::come_up(Supervised& each) noexcept {
  if (!context_.room.for_step(LogUse::Report)) return;
  VenueLine& line = each.line;
  line.phase = LinePhase::Up;
  each.tried = true;
  log_change(line, journal::LineChange::Up);
  context_.outbox.notify(notice::LineUp{line.index(), context_.state.last_seq()[line.index()], line.flow_limit()});
  parts_.mass_cancel.restart();
}

// Trading waits until every line that answers has replayed, so that the first order is checked against every fill.
void LineSupervisor::start_trading() noexcept {
  if (std::ranges::none_of(lines_, [](const Supervised& each) { return each.line.phase == LinePhase::Up; })) return;
  parts_.router.start();
  parts_.mass_cancel.restart();
  context_.outbox.notify(notice::Trading{});
}

Stamp LineSupervisor::deadline() const noexcept {
  Stamp deadline = kNever;
  for (const Supervised& each : lines_) deadline = std::min(deadline, each.recovery.deadline());
  return deadline;
}

bool LineSupervisor::recovering() const noexcept {
  return std::ranges::any_of(lines_, [](const Supervised& each) { return each.recovery.pass() != Pass::None; });
}

void LineSupervisor::end_day() noexcept {
  day_ended_ = true;
  for (Supervised& each : lines_) {
    each.line.close();
    each.line.phase = LinePhase::Stopped;
    each.recovery.begin(Pass::Expire, RejectCode::DayEnded);
  }
}

void LineSupervisor::log_change(const VenueLine& line, journal::LineChange change) noexcept {
  journal::Line record = line_record(context_.config, line.index(), change, context_.clock.latest());
  record.last_seq = change == journal::LineChange::Reset ? 0 : context_.state.last_seq()[line.index()];
  record.flow_limit = line.flow_limit();
  context_.journal.write(record);
}

}  // namespace ordergate::gateway
