// Gives each record of a log its time of day, in ns since 1970 UTC. A record without a time of its own borrows one from
// a neighbour; docs/analyser.md has the rules. The clock must see every record, so that no filter can change a time.
#pragma once

#include <optional>

#include "core/journal/format.hpp"

namespace ordergate::analyser {

class RecordClock {
 public:
  struct Times {
    std::optional<std::int64_t> of_waiting;  // if set, the time of all earlier records that were waiting for one
    std::optional<std::int64_t> of_record;   // empty if this record waits for a later one
  };

  explicit RecordClock(const journal::FileHeader& header);

  // Takes the records in the log's order.
  Times take(const journal::Record& record);
  // The time for records that are still waiting when the log ends.
  std::int64_t latest() const { return latest_; }

 private:
  std::optional<std::int64_t> own_time(const journal::Record& record) const;

  std::optional<std::int64_t> utc_offset_;  // of the latest Start's stamps; empty before the first
  std::int64_t latest_;                     // of the latest record that can lend its time
  bool waiting_ = false;
};

}  // namespace ordergate::analyser
