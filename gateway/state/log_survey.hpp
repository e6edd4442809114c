// Finds in a log's own records the shape of a State that can hold all of it. A past day can then be rebuilt whatever
// today's configuration says, which may have dropped that day's instruments, accounts, users or lines.
#pragma once

#include "core/journal/format.hpp"
#include "gateway/state/shape.hpp"

namespace ordergate::gateway {

class LogSurvey {
 public:
  LogSurvey() = default;
  // For a log of release 0.1.0, the configuration gives the market of the instruments that it has.
  explicit LogSurvey(const Config& config)
      : configured_(config.trading.reference), order_number_prefix_(config.order_number_prefix) {}

  void note(const journal::Record& record);

  // A log of release 0.1.0 has no multipliers, so its State has no meaningful order values.
  StateShape shape() const;

 private:
  struct Place {
    StateShape::Line line;
    bool used = false;  // if not, the next run may have another line there
  };

  void note_account(AccountId account);
  void note_user(std::string_view name);
  void note_pair(AccountId account, std::string_view symbol);
  void note(const journal::Line& line);
  void note(const journal::FixRequest& request);
  Place& place_at(LineIndex index);

  std::shared_ptr<const ReferenceData> configured_;
  std::string order_number_prefix_ = "A";
  ReferenceData names_;  // those that come before the log's own reference data
  bool has_reference_ = false;
  bool has_fix_ = false;
  std::vector<Place> places_;
  std::vector<StateShape::Line> other_lines_;  // those that the log knows by their ids
  std::size_t orders_ = 0;
  std::size_t changes_ = 0;
  std::size_t positions_ = 0;
  std::size_t cl_ord_ids_ = 0;
};

}  // namespace ordergate::gateway
