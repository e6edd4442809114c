#include "gateway/engine/line_supervisor.hpp"

namespace ordergate::gateway {

using journal::LineHold;

LineSupervisor::LineSupervisor(EngineContext& context, const VenueLines& lines, const Parts& parts)
    : context_(context), parts_(parts) {
  for (VenueLine* line : lines) {
    assert(line->index() == lines_.size());
    lines_.push_back({*line, LineRecovery(context, *line, {parts.requests, parts.outcomes, parts.run_end})});
    lines_.back().recovery.begin(Pass::MarkInDoubt);  // for what the previous run left in flight
    review(lines_.back());
  }
}

bool LineSupervisor::is_connected(const Supervised& each) noexcept {
  const LinePhase phase = each.line.phase;
  return phase == LinePhase::LoggingOn || phase == LinePhase::Settling || phase == LinePhase::Up;
}

void LineSupervisor::review(Supervised& each) noexcept {
  parts_.dial_policy.publish_counts(each.line);
  if (day_ended_ || is_connected(each)) return;
  each.review_at = parts_.dial_policy.review(each.line);
  // Trading doesn't wait for a line that will not be dialled soon.
  if (parts_.dial_policy.dial_from(each.line) > context_.clock.latest() + std::chrono::seconds(1)) each.tried = true;
  const bool is_idle = each.tried && !each.ending_run && each.recovery.pass() == Pass::None;
  if (!is_idle || each.given_up || !parts_.run_end.has_waited_enough_for(each.line.index())) return;
  each.given_up = true;
  end_run(each, RunEnd::Kind::Presumed);
}

void LineSupervisor::end_run(Supervised& each, RunEnd::Kind kind) noexcept {
  each.ending_run = kind;
  each.recovery.begin_run_end(kind);
}

bool LineSupervisor::on_connected(LineIndex index) noexcept {
  Supervised& each = lines_[index];
  if (is_connected(each) || day_ended_ || each.ending_run) return false;
  if (context_.clock.read() < parts_.dial_policy.dial_from(each.line)) return false;
  if (!context_.room.in_log(LogUse::Change)) return false;
  each.line.phase = LinePhase::LoggingOn;
  each.review_at = kNever;
  return true;
}

void LineSupervisor::on_not_connected(LineIndex index, bool refused) noexcept {
  Supervised& each = lines_[index];
  each.tried = true;
  if (refused || is_connected(each) || day_ended_) return;
  parts_.standings.on_loss(each.line, {});
  review(each);
}

[[gnu::noinline]] void LineSupervisor::on_logged_on(LineIndex index) noexcept {
  Supervised& each = lines_[index];
  assert(each.line.phase == LinePhase::LoggingOn);
  each.line.phase = LinePhase::Settling;
  each.replayed = true;
  each.accepts_new_run = each.given_up = false;
  if (each.recovery.pass() == Pass::None) each.recovery.begin(Pass::Resolve);
}

void LineSupervisor::on_lost(LineIndex index, const LineLoss& loss) noexcept {
  Supervised& each = lines_[index];
  VenueLine& line = each.line;
  if (line.phase == LinePhase::Settling || line.phase == LinePhase::Up) each.recovery.begin(Pass::MarkInDoubt);
  const bool was_up = line.phase == LinePhase::Up;
  parts_.standings.on_loss(line, loss);
  if (loss.keeps_connection && !parts_.standings.at_brink(line)) {
    line.phase = LinePhase::LoggingOn;
  } else {
    line.close();
    line.phase = LinePhase::Down;
    each.tried = true;
  }
  review(each);
  if (was_up && line.phase != LinePhase::Closed) context_.meters.lines[index].losses.add(1);
}

[[gnu::noinline]] void LineSupervisor::drop(LineIndex index, notice::LineDown::Why why, const LineLoss& loss) noexcept {
  Supervised& each = lines_[index];
  // An exchange that is not running may take each connection and close it, all night long.
  const bool turned_away = loss.by == LineLoss::By::Exchange && !each.line.spent_logon();
  on_lost(index, loss);
  if (each.line.phase != LinePhase::Down || (turned_away && std::exchange(each.told_turned_away, true))) return;
  context_.outbox.notify(notice::LineDown{index, why});
}

void LineSupervisor::on_new_run(LineIndex index, std::uint32_t their_last_seq, std::uint32_t our_last_seq) noexcept {
  Supervised& each = lines_[index];
  const RunEnd::Kind kind =
      each.accepts_new_run || our_last_seq == 0 ? RunEnd::Kind::Normal : parts_.run_end.kind_now(index);
  const bool stops = kind == RunEnd::Kind::Stopping;
  if (kind == RunEnd::Kind::Normal) {
    context_.outbox.notify(notice::NewRun{index, context_.state.book().open_on(index)});
  } else {
    context_.outbox.notify(notice::ExchangeReset{index, their_last_seq, our_last_seq, stops});
  }
  parts_.standings.on_new_run_seen(each.line, stops ? LineHold::Reset : LineHold::None);
  const bool was_tried = each.tried;
  on_lost(index, {.by = LineLoss::By::Exchange});
  each.tried = was_tried || stops;  // the redial comes at once, and is still its first attempt
  end_run(each, kind);
}

void LineSupervisor::on_no_reports(LineIndex index) noexcept {
  Supervised& each = lines_[index];
  if (!parts_.run_end.may_have_passed(index)) return;
  const bool lost_tail = parts_.standings.of(each.line).has(journal::LineStanding::kLostTail);
  if (lost_tail || context_.state.book().open_on(index) != 0) return on_new_run(index, 0, 0);
  if (context_.room.in_log(LogUse::Change)) reset(each);
}

bool LineSupervisor::can_take_report(LineIndex index) noexcept {
  if (context_.room.in_log(LogUse::Report)) return true;
  drop(index, notice::LineDown::Why::LogFull);
  return false;
}

void LineSupervisor::on_report(const VenueReport& report) noexcept {
  if (parts_.executions.on(report)) lines_[report.line].recovery.on_query_answered(report.refusal);
}

bool LineSupervisor::stop_line(LineIndex index, std::string_view by) noexcept {
  if (!context_.room.for_step()) return false;
  parts_.standings.set_hold(lines_[index].line, LineHold::Operator, by);
  on_lost(index);
  return true;
}

bool LineSupervisor::start_line(LineIndex index, std::string_view by) noexcept {
  if (!context_.room.for_step()) return false;
  Supervised& each = lines_[index];
  if (parts_.standings.of(each.line).hold == LineHold::Reset) each.accepts_new_run = true;
  parts_.standings.on_start(each.line, by);
  review(each);
  return true;
}

bool LineSupervisor::set_password(LineIndex index, std::uint32_t password, std::string_view by) noexcept {
  if (!context_.room.for_step()) return false;
  Supervised& each = lines_[index];
  each.line.set_password(password);
  if (parts_.standings.of(each.line).hold != LineHold::Credentials) return true;
  parts_.standings.set_hold(each.line, LineHold::None, by);
  review(each);
  return true;
}

std::size_t LineSupervisor::poll() noexcept {
  std::size_t work = 0;
  bool replaying = false;
  const Stamp now = context_.clock.latest();
  for (Supervised& each : lines_) {
    if (!context_.room.for_outputs()) return work;
    if (!each.recovery.on_time(now)) drop(each.line.index(), notice::LineDown::Why::QueriesTimeout);
    if (now >= each.review_at) review(each);
    if (each.recovery.pass() != Pass::None) {
      work += recover(each);
    } else if (each.ending_run) {
      work += finish_run(each, *each.ending_run);
    }
    if (each.line.phase == LinePhase::Settling && each.recovery.is_idle()) come_up(each);
    replaying = replaying || each.line.phase == LinePhase::LoggingOn || !each.tried || each.ending_run;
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
  const std::size_t work = each.recovery.advance(all_replayed_beside(each.line.index()));
  if (pass == Pass::MarkInDoubt && each.recovery.pass() == Pass::None) {
    parts_.mass_cancel.restart();  // its cancels that are now in doubt can be made again on another line
    if (each.line.phase == LinePhase::Settling) each.recovery.begin(Pass::Resolve);
  }
  return work;
}

std::size_t LineSupervisor::finish_run(Supervised& each, RunEnd::Kind kind) noexcept {
  if (!context_.room.for_step()) return 0;
  parts_.run_end.finish(each.line, kind);
  if (RunEnd::resets(kind)) reset(each);
  each.ending_run.reset();
  return 1;
}

void LineSupervisor::reset(Supervised& each) noexcept {
  const bool had_reports = context_.state.last_seq()[each.line.index()] != 0;
  parts_.standings.on_reset(each.line, had_reports || parts_.run_end.has_closed_since_seen(each.line.index()));
  if (had_reports) each.reset_end_offset = context_.journal.end();
  each.accepts_new_run = false;
  each.line.reset_report_numbers();
  parts_.executions.forget_numbers_of(each.line.index());
  review(each);
}

// Whether every line to the same system has told what it carried before this run, or never will.
bool LineSupervisor::all_replayed_beside(LineIndex index) const noexcept {
  const std::vector<LineConfig>& configs = context_.config.lines;
  return std::ranges::all_of(lines_, [&](const Supervised& each) {
    return configs[each.line.index()].system != configs[index].system || each.replayed ||
           each.line.phase == LinePhase::Stopped || each.line.phase == LinePhase::Closed;
  });
}

void LineSupervisor::come_up(Supervised& each) noexcept {
  // If a power cut took the Reset record, the new run's first reports would pass for repeats of the old one's.
  const bool reset_is_safe = context_.journal.synced() >= each.reset_end_offset || context_.journal.failing();
  if (!context_.room.or_put_off(reset_is_safe) || !context_.room.for_step(LogUse::Report)) return;
  VenueLine& line = each.line;
  line.phase = LinePhase::Up;
  each.tried = true;
  each.told_turned_away = false;
  parts_.standings.on_up(line);
  review(each);
  // The system's run may have begun in an earlier log, and it takes no order number twice.
  const LineTable& table = context_.state.lines();
  const journal::LineStanding& ours = table.standing(line.index());
  oms::for_each_route(table.to(table[line.index()].system()), [&](LineIndex other) {
    const journal::LineStanding& theirs = table.standing(other);
    const bool of_an_earlier_run = ours.has(journal::LineStanding::kSawStart) && theirs.seen < ours.run_began;
    if (!of_an_earlier_run) parts_.leases.avoid({theirs.numbers_from, theirs.numbers_to});
  });
  context_.outbox.notify(notice::LineUp{line.index(), context_.state.last_seq()[line.index()], line.flow_limit()});
  parts_.mass_cancel.restart();
  parts_.session_close.restart();
}

// Trading waits until every line that answers has replayed, so that the first order is checked against every fill.
// It also begins if no line is meant to be up, as at a weekend.
void LineSupervisor::start_trading() noexcept {
  const auto is_up = [](const Supervised& each) { return each.line.phase == LinePhase::Up; };
  const auto is_at_rest = [&](const Supervised& each) {
    return each.line.phase == LinePhase::Closed || parts_.standings.of(each.line).hold == LineHold::Operator;
  };
  if (std::ranges::none_of(lines_, is_up) && !std::ranges::all_of(lines_, is_at_rest)) return;
  parts_.router.start();
  parts_.mass_cancel.restart();
  parts_.session_close.restart();
  context_.outbox.notify(notice::Trading{});
}

Stamp LineSupervisor::deadline() const noexcept {
  Stamp deadline = kNever;
  for (const Supervised& each : lines_) deadline = std::min({deadline, each.recovery.deadline(), each.review_at});
  return deadline;
}

bool LineSupervisor::recovering() const noexcept {
  return std::ranges::any_of(
      lines_, [](const Supervised& each) { return each.recovery.pass() != Pass::None || each.ending_run; });
}

void LineSupervisor::end_day() noexcept {
  day_ended_ = true;
  for (Supervised& each : lines_) {
    if (is_connected(each)) on_lost(each.line.index(), {.by = LineLoss::By::Roll});
    each.review_at = kNever;
    context_.meters.lines[each.line.index()].dial_from.set(kNever);
  }
}

}  // namespace ordergate::gateway
