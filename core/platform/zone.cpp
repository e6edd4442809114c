#include "core/platform/zone.hpp"

#include <cctz/time_zone.h>

#include <stdexcept>

#include "core/base/text.hpp"

namespace ordergate {
namespace {

using std::chrono::seconds;

cctz::time_zone zone_named(const std::string& name) {
  if (equal_ignoring_case(name, "UTC")) return cctz::utc_time_zone();
  if (equal_ignoring_case(name, "local")) return cctz::local_time_zone();
  if (std::chrono::sys_seconds midnight; cctz::parse("%Ez", name, cctz::utc_time_zone(), &midnight)) {
    return cctz::fixed_time_zone(-midnight.time_since_epoch());
  }
  if (cctz::time_zone zone; cctz::load_time_zone(name, &zone)) return zone;
  throw std::runtime_error("there is no time zone '" + escaped(name) + "'; write Asia/Taipei, UTC, +08:00 or local");
}

}  // namespace

std::string iso_time(WallTime time, seconds utc_offset) {
  return cctz::format(utc_offset == seconds{} ? "%Y-%m-%dT%H:%M:%E6SZ" : "%Y-%m-%dT%H:%M:%E6S%Ez", time,
                      cctz::fixed_time_zone(utc_offset));
}

struct Zone::Rules : cctz::time_zone {};

Zone::Zone() : Zone("UTC") {}

Zone::Zone(const std::string& name) : name_(name), rules_(std::make_shared<Rules>(Rules{zone_named(name)})) {}

seconds Zone::offset_at(WallTime time) const noexcept { return seconds(rules_->lookup(time).offset); }

std::optional<std::chrono::sys_time<std::chrono::microseconds>> Zone::parse(const std::string& format,
                                                                            const std::string& text) const {
  std::chrono::sys_time<std::chrono::microseconds> time;
  return cctz::parse(format, text, *rules_, &time) ? std::optional(time) : std::nullopt;
}

}  // namespace ordergate
