#include "gateway/engine/line_keeper.hpp"

namespace ordergate::gateway {
namespace {

using News = tmp::ClientSession::News;
using Phase = Line::Phase;

constexpr Nanos kQueryPatience = std::chrono::seconds(10);
constexpr Nanos kAskAgainAfter = std::chrono::seconds(2);

// Trying again with the same credentials can't succeed, and three failures lock the line.
bool is_lasting_refusal(std::uint32_t status) noexcept {
  return status == tmp::status::kBadKeyValue || status == tmp::status::kBadSessionFcmId ||
         status == tmp::status::kBadApCode || status == tmp::status::kBadSystemType;
}

}  // namespace

journal::Line line_record(LineIndex index, const LineConfig& config, journal::LineChange change, Stamp at) noexcept {
  return {.at = at,
          .fcm_id = config.credentials.fcm_id,
          .session_id = config.credentials.session_id,
          .line = index,
          .system_type = config.credentials.system_type,
          .change = change};
}

LineKeeper::LineKeeper(const Config& config, const Parts& parts)
    : parts_(parts), expire_on_reset_(config.expire_on_reset), care_(parts.lines.size()) {
  for (Line& line : parts_.lines) begin(line, Walk::Doubt);  // what the previous run left in flight
}

void LineKeeper::on(const in::LineOpened& input) noexcept {
  Descriptor socket(input.socket);
  Line& line = parts_.lines[input.link.line];
  const bool wanted = line.phase == Phase::Down && care_[line.index()].walk != Walk::Expire;
  line.open(std::move(socket), input.link.generation);
  if (!wanted || !parts_.books.logs_changes()) return line.close();
  line.phase = Phase::LoggingOn;
}

void LineKeeper::on(const in::LineClosed& input) noexcept {
  Line& line = parts_.lines[input.link.line];
  care_[line.index()].tried = true;
  if (line.is_current(input.link)) drop(line, Kind::LineLost);
}

void LineKeeper::on(const in::LineWritable& input) noexcept {
  if (Line& line = parts_.lines[input.link.line]; line.is_current(input.link)) line.on_writable();
}

void LineKeeper::on(const in::Link& input) noexcept {
  Line& line = parts_.lines[input.link.line];
  if (line.is_current(input.link)) react(line, line.session().on_link(input.message, parts_.pulse.moment()));
}

void LineKeeper::on(const in::Report& input) noexcept {
  Line& line = parts_.lines[input.link.line];
  if (!line.is_current(input.link)) return;
  if (!parts_.books.logs_reports()) return drop(line, Kind::LineLogFull);  // the replay will bring it again
  if (const News news = line.session().on_report(input.message.header, parts_.pulse.latest()); news != News::None) {
    return react(line, news);
  }
  Care& care = care_[line.index()];
  if (!parts_.reports.on(input) || care.open_queries == 0) return;
  care.give_up_at = --care.open_queries == 0 ? kNever : parts_.pulse.latest() + kQueryPatience;
  const tmp::Header& header = input.message.header;
  if (header.message_type == tmp::MessageType::R03 && header.status_code != tmp::status::kUnknownOrdNo) {
    care.ask_again_at = parts_.pulse.latest() + kAskAgainAfter;
  }
}

void LineKeeper::react(Line& line, News news) noexcept {
  const std::uint32_t detail = line.session().detail();
  switch (news) {
    case News::None:
    case News::Repeat:
      return;
    case News::LoggedOn:
      line.phase = Phase::Settling;
      care_[line.index()].replayed = true;
      if (care_[line.index()].walk == Walk::None) begin(line, Walk::Settle);
      return;
    case News::Restarted:
      // A request that is half written can be neither finished nor taken back.
      if (line.has_unsent_requests()) return drop(line, Kind::LineRestarted, detail);
      parts_.books.tell(out::Notice{.kind = Kind::LineRestarted, .line = line.index(), .first = detail});
      lose_requests(line);
      line.phase = Phase::LoggingOn;
      return;
    case News::Refused:
      drop(line, is_lasting_refusal(detail) ? Kind::LineLockedOut : Kind::LineRefused, detail);
      if (is_lasting_refusal(detail)) line.phase = Phase::Stopped;
      return;
    case News::OutOfTurn:
      return drop(line, Kind::LineOutOfTurn);
    case News::Gap:
      return drop(line, Kind::LineGap, detail, parts_.state.last_seq[line.index()]);
    case News::Behind:
      return on_exchange_behind(line);
    case News::Silent:
      return drop(line, Kind::LineSilent);
    case News::LogonTimeout:
      return drop(line, Kind::LineLogonTimeout);
  }
}

void LineKeeper::on_exchange_behind(Line& line) noexcept {
  drop(line, expire_on_reset_ ? Kind::LineBehindExpiring : Kind::LineBehindStopped, line.session().detail(),
       parts_.state.last_seq[line.index()]);
  if (expire_on_reset_) return begin(line, Walk::Expire);
  line.phase = Phase::Stopped;
}

void LineKeeper::drop(Line& line, Kind why, std::int64_t first, std::int64_t second) noexcept {
  parts_.books.tell(out::Notice{.kind = why, .line = line.index(), .first = first, .second = second});
  line.close();
  lose_requests(line);
  line.phase = Phase::Down;
  care_[line.index()].tried = true;
}

void LineKeeper::lose_requests(Line& line) noexcept {
  if (line.phase != Phase::Settling && line.phase != Phase::Up) return;
  if (line.phase == Phase::Up) {
    note(line, journal::LineChange::Down);
    line.meters().losses.add(1);
  }
  begin(line, Walk::Doubt);
}

void LineKeeper::begin(Line& line, Walk walk) noexcept {
  Care& care = care_[line.index()];
  care = {.walk = walk, .tried = care.tried, .replayed = care.replayed};
}

std::size_t LineKeeper::poll() noexcept {
  std::size_t work = 0;
  bool replaying = false;
  const Stamp now = parts_.pulse.latest();
  for (Line& line : parts_.lines) {
    if (!parts_.books.has_output_room()) return work;
    const Care& care = care_[line.index()];
    if (now >= line.session().deadline()) react(line, line.session().on_time(parts_.pulse.moment()));
    if (now >= care.give_up_at) drop(line, Kind::LineQueriesTimeout);
    if (now >= care.ask_again_at) ask_again(line, now);
    if (care.walk != Walk::None) work += walk_on(line);
    if (line.phase == Phase::Settling && care.walk == Walk::None && care.open_queries == 0) come_up(line);
    replaying = replaying || line.phase == Phase::LoggingOn || !care.tried;
  }
  if (replaying) return work;
  if (const auto held_on = parts_.reports.line_of_oldest_held()) {
    if (!awaits_replay(parts_.lines[*held_on])) return work + parts_.reports.release_held();
    parts_.reports.halt_for_held();
  }
  if (!parts_.router.started() && !parts_.books.put_off_work()) start_trading();
  return work;
}

void LineKeeper::ask_again(Line& line, Stamp now) noexcept {
  Care& care = care_[line.index()];
  if (care.walk == Walk::None && care.open_queries == 0) return begin(line, Walk::Settle);
  care.ask_again_at = now + kAskAgainAfter;
}

// Whether a line to the same system has yet to tell what it carried before this run.
bool LineKeeper::awaits_replay(const Line& beside) const noexcept {
  return std::ranges::any_of(parts_.lines, [&](const Line& line) {
    return line.config().credentials.system_type == beside.config().credentials.system_type &&
           !care_[line.index()].replayed && line.phase != Phase::Stopped;
  });
}

std::size_t LineKeeper::walk_on(Line& line) noexcept {
  Care& care = care_[line.index()];
  oms::Book& book = parts_.state.book;
  if (care.walk == Walk::Expire && !day_ended_ && !parts_.books.can_step()) return 0;  // its end must be logged
  // `next` counts every place for a change and then the orders, so that what is added meanwhile doesn't shift it.
  const std::size_t change_places = book.changes().capacity();
  const bool nothing_to_find = care.walk != Walk::Expire && book.unanswered() == care.open_queries;
  for (std::size_t looked_at = 0; !nothing_to_find; ++care.next) {
    if (care.next == book.changes().slots().size()) care.next = std::max(care.next, change_places);
    if (care.next == change_places + book.orders().size()) break;
    if (looked_at++ == kLookedAtPerTurn) return kLookedAtPerTurn;
    oms::Change* change = care.next < change_places ? &book.changes().slots()[care.next] : nullptr;
    oms::Order& order = change != nullptr ? book.order_of(*change) : book.orders().slots()[care.next - change_places];
    if (!visit(line, care.walk, order, change)) return looked_at - 1;
  }
  end_walk(line);
  return 1;
}

// False if it must be visited again, for want of room or credit.
bool LineKeeper::visit(Line& line, Walk walk, oms::Order& order, oms::Change* change) noexcept {
  const OrderState stage = change != nullptr ? change->stage : order.state;
  const bool at_exchange = stage != OrderState::None && stage != OrderState::Queued && !is_final(stage);
  if (!at_exchange || (change != nullptr ? change->route : order.route) != line.index()) return true;
  if (walk != Walk::Expire && stage != (walk == Walk::Doubt ? OrderState::Sent : OrderState::InDoubt)) return true;
  if (!parts_.books.can_step()) return false;

  const Stamp now = parts_.pulse.tick();
  const auto conclude = [&](const oms::Outcome& outcome) { parts_.books.conclude(order, change, outcome, {now}); };
  const RejectCode why_gone = day_ended_ ? RejectCode::DayEnded : RejectCode::ExchangeReset;
  if (walk == Walk::Doubt) {
    conclude(oms::on_line_lost(order, change));
  } else if (change != nullptr && walk == Walk::Settle && change->kind == RequestKind::Query) {
    // Its answer is never replayed, but all that it could have told has been.
    oms::Outcome status = oms::as_it_stands(order, change, EventKind::Status);
    status.flags = oms::Outcome::kAnswer;
    conclude(status);
  } else if (change != nullptr) {
    // Had it arrived, its answer would have been in the replay.
    conclude(oms::on_refusal(order, change, walk == Walk::Settle ? RejectCode::NeverArrived : why_gone));
  } else if (walk == Walk::Expire) {
    conclude(oms::on_removal(order, EventKind::Expired, why_gone));
  } else {
    return settle(line, order, now);
  }
  return true;
}

bool LineKeeper::settle(Line& line, oms::Order& order, Stamp now) noexcept {
  Care& care = care_[line.index()];
  oms::Book& book = parts_.state.book;
  if (book.orders().index_of(order) < parts_.state.line_unsure_below && awaits_replay(line)) {
    care.ask_again_at = now + kAskAgainAfter;  // a query could overtake it
    return true;
  }
  if (line.ready_at() > now || book.changes().full()) return false;
  parts_.requests.query(order, line);
  if (care.open_queries++ == 0) care.give_up_at = now + kQueryPatience;
  return true;
}

void LineKeeper::end_walk(Line& line) noexcept {
  const Walk ended = std::exchange(care_[line.index()].walk, Walk::None);
  if (ended == Walk::Doubt) parts_.sweeper.restart();
  if (ended == Walk::Doubt && line.phase == Phase::Settling) begin(line, Walk::Settle);
  if (ended == Walk::Expire && !day_ended_) {
    parts_.state.last_seq[line.index()] = 0;
    note(line, journal::LineChange::Reset);
  }
}

void LineKeeper::come_up(Line& line) noexcept {
  line.phase = Phase::Up;
  care_[line.index()].tried = true;
  note(line, journal::LineChange::Up);
  parts_.books.tell(out::Notice{.kind = Kind::LineUp,
                                .line = line.index(),
                                .first = parts_.state.last_seq[line.index()],
                                .second = line.session().flow_limit()});
  parts_.sweeper.restart();
}

// Not before every line that answers has replayed, so that the first order is checked against every fill.
void LineKeeper::start_trading() noexcept {
  if (std::ranges::find(parts_.lines, Phase::Up, &Line::phase) == parts_.lines.end()) return;
  parts_.router.start();
  parts_.sweeper.restart();
  parts_.books.tell(out::Notice{Kind::Trading});
}

void LineKeeper::flush() noexcept {
  for (Line& line : parts_.lines) {
    if (!line.flush()) drop(line, Kind::LineLost);
  }
}

Stamp LineKeeper::deadline() const noexcept {
  Stamp deadline = kNever;
  for (const Line& line : parts_.lines) {
    const Care& care = care_[line.index()];
    deadline = std::min({deadline, line.session().deadline(), care.give_up_at, care.ask_again_at});
  }
  return deadline;
}

void LineKeeper::end_day() noexcept {
  day_ended_ = true;
  for (Line& line : parts_.lines) {
    line.close();
    line.phase = Phase::Stopped;
    begin(line, Walk::Expire);
  }
}

bool LineKeeper::walking() const noexcept {
  return std::ranges::any_of(care_, [](const Care& care) { return care.walk != Walk::None; });
}

void LineKeeper::note(const Line& line, journal::LineChange change) noexcept {
  journal::Line record = line_record(line.index(), line.config(), change, parts_.pulse.latest());
  record.last_seq = parts_.reports.logged_seq(line.index());
  record.flow_limit = line.session().flow_limit();
  parts_.books.note(record);
}

}  // namespace ordergate::gateway
