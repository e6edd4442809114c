#include "analyser/input/typed_time.hpp"

#include <stdexcept>

#include "analyser/input/trace_builder.hpp"

namespace ordergate::analyser {

using namespace std::chrono_literals;

TypedTime::TypedTime(std::string text, Zone zone) : text_(std::move(text)), zone_(std::move(zone)) {
  dated_ = with_date(text_);
  if (dated_ || with_date("2000-01-01T" + text_)) return;
  throw std::runtime_error("'" + escaped(text_) + "' is not a time; write 01:30:00.25 (" + escaped(zone_.name()) +
                           "), 09:30+08:00 or 2027-01-04T01:30");
}

std::optional<WallTime> TypedTime::with_date(std::string text) const {
  std::ranges::replace(text, ' ', 'T');
  std::ranges::replace(text, '/', '-');
  for (const char* clock : {"T%H:%M:%E*S", "T%H:%M:%E*S%Ez", "T%H:%M", "T%H:%M%Ez", ""}) {
    const auto time = zone_.parse(std::string("%Y-%m-%d") + clock, text);
    if (!time) continue;
    return WallTime(std::clamp<std::chrono::microseconds>(time->time_since_epoch(), -24h, 1us * (kLatestTime / 1000)));
  }
  return std::nullopt;
}

WallTime TypedTime::nearest_to(WallTime near) const {
  if (dated_) return *dated_;
  constexpr std::size_t kDateBytes = std::string_view("2027-01-04T").size();
  std::optional<WallTime> best;
  for (int day = -2; day <= 2; ++day) {
    const auto time = with_date(iso_time(near + day * 24h).substr(0, kDateBytes) + text_);
    if (time && (!best || abs(*time - near) <= abs(*best - near))) best = time;
  }
  return best.value_or(near);
}

}  // namespace ordergate::analyser
