#include "gateway/state/line_table.hpp"

#include <fmt/format.h>

namespace ordergate::gateway {

using journal::LineChange;
using journal::LineHold;
using Standing = journal::LineStanding;

LineTable::LineTable(std::vector<StateShape::Line> lines)
    : lines_(std::move(lines)), last_seq_(lines_.size()), standings_(lines_.size()) {}

oms::Routes LineTable::to(ExchangeSystem system) const noexcept {
  oms::Routes routes = 0;
  for (std::size_t i = 0; i < lines_.size(); ++i) {
    if (lines_[i].system() == system) routes |= oms::bit_of(static_cast<LineIndex>(i));
  }
  return routes;
}

LineIndex LineTable::now_at(LineIndex earlier) const {
  const StateShape::Line& line = earlier_.at(earlier);
  const auto found = std::ranges::find(lines_, line);
  if (found != lines_.end()) return static_cast<LineIndex>(found - lines_.begin());
  throw std::runtime_error(
      fmt::format("today's log has orders that line {}/{} carried before the roll; keep it in exchange.lines until the "
                  "next trading day",
                  line.fcm_id, line.session_id));
}

void LineTable::on(const journal::Line& record) {
  // A line that was only configured holds nothing, so a mistyped one can be corrected.
  if (record.change == LineChange::Configured) return;
  if (record.change == LineChange::Carried) earlier_.at(record.line) = StateShape::Line::of(record);
  if (!holds_place(record.change)) return apply_by_ids(record);
  if (record.line >= lines_.size() || lines_[record.line] != StateShape::Line::of(record)) {
    throw std::runtime_error(
        fmt::format("today's log used line {}/{} as exchange.lines.{}; keep it there until the next trading day, and "
                    "add new lines after it",
                    record.fcm_id, record.session_id, record.line));
  }
  last_seq_[record.line] = record.last_seq;
  if (record.change == LineChange::Advanced) return;
  standings_[record.line] = record.standing;
  if (record.change == LineChange::Up) standings_[record.line].set(Standing::kUp, true);  // release 0.1.0 left it out
}

void LineTable::apply_by_ids(const journal::Line& record) {
  const auto place = static_cast<std::size_t>(std::ranges::find(lines_, StateShape::Line::of(record)) - lines_.begin());
  if (place == lines_.size()) return;
  last_seq_[place] = record.last_seq;
  standings_[place] = record.standing;
}

void LineTable::on(const journal::Start& start) noexcept {
  if ((start.flags & journal::Start::kAfterLoss) != 0) on_loss();
  const bool restarted = (start.flags & journal::Start::kAfterRoll) == 0;
  for (Standing& standing : standings_) {
    if (standing.has(Standing::kUp)) ++standing.disconnections;
    standing.set(Standing::kUp, false);
    // While no gateway ran, nobody saw whether the exchange did.
    if (restarted && !standing.has(Standing::kSawEnd)) standing.set(Standing::kWatched, false);
    if (standing.hold == LineHold::Reset || (restarted && standing.hold == LineHold::Credentials)) {
      standing.hold = LineHold::None;
    }
  }
}

void LineTable::on_loss() noexcept {
  for (Standing& standing : standings_) {
    if (standing.has(Standing::kUp)) standing.set(Standing::kLostTail, true);
  }
}

void LineTable::clear() noexcept {
  std::ranges::fill(last_seq_, 0);
  std::ranges::fill(standings_, Standing{});
}

}  // namespace ordergate::gateway
