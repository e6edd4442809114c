// A time zone, and times as people read and type them in it.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/base/time.hpp"

namespace ordergate {

// "2027-01-04T09:02:03.456789+08:00", or with a Z for an offset of zero.
std::string iso_time(WallTime time, std::chrono::seconds utc_offset = {});

class Zone {
 public:
  Zone();  // UTC
  // "Asia/Taipei", "UTC", "+08:00", or "local" for the host's. Throws for any other name.
  explicit Zone(const std::string& name);

  const std::string& name() const noexcept { return name_; }
  std::chrono::seconds offset_at(WallTime time) const noexcept;
  std::string iso_time(WallTime time) const { return ordergate::iso_time(time, offset_at(time)); }

  // With strptime's fields, %E*S for seconds with a fraction, and %Ez for an offset, which overrides the zone.
  std::optional<std::chrono::sys_time<std::chrono::microseconds>> parse(const std::string& format,
                                                                        const std::string& text) const;

 private:
  struct Rules;

  std::string name_;
  std::shared_ptr<const Rules> rules_;
};

}  // namespace ordergate
