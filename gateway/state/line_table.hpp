// What the log knows of each line: how far its reports have come, and its standing. Part of the State.
#pragma once

#include "core/oms/order.hpp"
#include "gateway/state/shape.hpp"

namespace ordergate::gateway {

static_assert(kMaxLines == oms::kMaxRoutes);

// Whether such a record shows that the line has carried traffic today, which the log knows by the line's place. Any
// other line may move or go, as one must whose logon was refused for a typing mistake.
constexpr bool holds_place(journal::LineChange change) noexcept {
  using enum journal::LineChange;
  return change == Up || change == Down || change == Advanced;
}

class LineTable {
 public:
  explicit LineTable(std::vector<StateShape::Line> lines);

  // By line: the number of the exchange's last report that is accounted for. A replay begins after it.
  std::span<const std::uint32_t> last_seq() const noexcept { return last_seq_; }
  const journal::LineStanding& standing(LineIndex line) const noexcept { return standings_[line]; }
  const StateShape::Line& operator[](LineIndex line) const noexcept { return lines_[line]; }
  oms::Routes to(ExchangeSystem system) const noexcept;
  // Today's place of the line that had this one in the previous day's log. Throws if there is none.
  LineIndex now_at(LineIndex earlier) const;

  void on_report(LineIndex line, std::uint32_t seq) { last_seq_.at(line) = std::max(last_seq_.at(line), seq); }
  // Throws if the configuration has another line in that place.
  void on(const journal::Line& record);
  void on(const journal::Start& start) noexcept;
  void on_loss() noexcept;
  void clear() noexcept;

 private:
  void apply_by_ids(const journal::Line& record);

  std::vector<StateShape::Line> lines_;
  std::vector<std::uint32_t> last_seq_;
  std::vector<journal::LineStanding> standings_;
  std::array<StateShape::Line, kMaxLines> earlier_{};  // the previous day's lines, by their places then
};

}  // namespace ordergate::gateway
