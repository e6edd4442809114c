#include "gateway/engine/dial_policy.hpp"

namespace ordergate::gateway {
namespace {

using namespace std::chrono_literals;
using Standing = journal::LineStanding;

// After a restart. An exchange that still holds our old connection refuses the logon, and counts that against us.
constexpr Nanos kOldSocketCloses = 150ms;
constexpr Nanos kLongestWait = 5min;  // bounds a wait across a step of the wall clock
constexpr Nanos kReviewEvery = 1s;

// The other node's own line is kept free for that node, if we have another to its system.
bool is_kept_free(const Config& config, const LineConfig& line) noexcept {
  const auto is_others = [&](const LineConfig& each) {
    return !each.node.empty() && config.cluster && each.node != config.cluster->node;
  };
  return is_others(line) && std::ranges::any_of(config.lines, [&](const LineConfig& each) {
           return each.system == line.system && !is_others(each);
         });
}

bool has_unanswered_change(const oms::Book& book, LineIndex line) noexcept {
  bool has = false;
  book.pending_changes().for_each([&](std::uint32_t index) {
    const oms::Change& change = book.changes().slots()[index];
    has = has || (change.stage != OrderState::Queued && change.route == line);
  });
  return has;
}

}  // namespace

Stamp DialPolicy::review(VenueLine& line) noexcept {
  const Standing& standing = standings_.of(line);
  const LinePhase before = line.phase;
  const Moment now = context_.clock.moment();
  const Stamp again_at = hours_.any() ? now.steady + kReviewEvery : kNever;
  const std::optional<LockCause> brink = standings_.at_brink(line);
  if (brink || standing.hold != journal::LineHold::None) {
    line.phase = LinePhase::Stopped;
    meters_of(line).dial_from.set(kNever);
    if (before != line.phase) context_.outbox.notify(notice::LineStopped{line.index(), standing.hold, brink});
    return again_at;
  }

  const MarketHours::SystemHours hours = hours_.of(context_.config.lines[line.index()].system);
  // What the line may still have to tell is lost when its run ends, so it is then dialled at any hour.
  const bool has_news = context_.state.book().open_on(line.index()) != 0 || standing.has(Standing::kLostTail);
  if (!has_news && is_kept_free(context_.config, context_.config.lines[line.index()]) &&
      !has_unanswered_change(context_.state.book(), line.index())) {
    line.phase = LinePhase::Closed;
    meters_of(line).dial_from.set(kNever);
    return kNever;
  }
  line.phase = hours.open || (has_news && !standing.has(Standing::kWatched)) ? LinePhase::Down : LinePhase::Closed;
  if (line.phase == LinePhase::Closed && !told_closed_[line.index()]) {
    context_.outbox.notify(notice::LineClosed{line.index(), hours.next_opening});
  }
  told_closed_[line.index()] = line.phase == LinePhase::Closed;

  Stamp from = standing.seen != WallTime{} || context_.state.last_seq()[line.index()] != 0 ? started_ + kOldSocketCloses
                                                                                           : Stamp{};
  if (const Nanos wait = standing.retry_at - now.wall; wait > Nanos{} && wait < kLongestWait) from = now.steady + wait;
  meters_of(line).dial_from.set(hours.near || has_news ? from : kNever);
  return again_at;
}

void DialPolicy::publish_counts(const VenueLine& line) noexcept {
  for (const LockCause cause : kLockCauses) {
    Published<std::uint16_t>& published = meters_of(line).lock_counts[raw(cause)];
    const std::uint16_t count = count_of(standings_.of(line), cause);
    const std::uint16_t lock = lock_count(context_.config.locks, cause);
    if (count > published.get() && lock != 0 && 3 * count >= lock) {
      context_.outbox.notify(notice::LockNear{line.index(), cause, count, lock});
    }
    published.set(count);
  }
}

}  // namespace ordergate::gateway
