// Finds in a log's own records the shape of a State that can hold all of it. A past day can then be rebuilt whatever
// today's configuration says, which may have dropped that day's instruments, accounts, users or lines.
#pragma once

#include "core/journal/format.hpp"
#include "gateway/state/shape.hpp"

namespace ordergate::gateway {

class LogSurvey {
 public:
  void note(const journal::Record& record);

  // It refers to this survey. The log has neither multipliers nor FIX's configuration, so a State of this shape has the
  // right orders, positions and halts, but no meaningful order values and no FIX tables.
  StateShape shape() const;

 private:
  void note_pair(AccountId account, std::string_view symbol);
  StateShape::Line& line_at(LineIndex index);

  oms::Directory directory_;
  std::vector<StateShape::Line> lines_;
  std::size_t orders_ = 0;
  std::size_t changes_ = 0;
  std::size_t positions_ = 0;
};

}  // namespace ordergate::gateway
