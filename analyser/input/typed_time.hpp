// The value of --from or --to: a time with its date, or a time of day alone.
#pragma once

#include "core/platform/zone.hpp"

namespace ordergate::analyser {

class TypedTime {
 public:
  // Throws if it is no time. An offset in the text overrides the zone.
  TypedTime(std::string text, Zone zone);

  bool has_date() const { return dated_.has_value(); }
  // A time without a date is taken on the day that brings it nearest to `near`.
  WallTime nearest_to(WallTime near) const;

 private:
  std::optional<WallTime> with_date(std::string text) const;

  std::string text_;
  Zone zone_;
  std::optional<WallTime> dated_;
};

}  // namespace ordergate::analyser
