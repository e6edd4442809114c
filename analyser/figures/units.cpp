#include "analyser/figures/units.hpp"

#include <fmt/core.h>

#include <array>
#include <chrono>
#include <cmath>

namespace ordergate::figures {

std::string micros(double ns) { return fmt::format("{:.1f}", ns / 1000); }

std::string duration(double ns) {
  for (const std::string_view unit : std::array{"ns", "us", "ms", "s"}) {
    if (std::abs(ns) < 999.5) return fmt::format("{:.3g} {}", ns, unit);
    ns /= 1000;
  }
  return fmt::format("{:.0f} s", ns * 1000);
}

std::string with_commas(std::uint64_t count) {
  std::string text = std::to_string(count);
  for (std::size_t at = text.size(); at > 3; at -= 3) text.insert(at - 3, 1, ',');
  return text;
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string rate(double per_second) {
  const auto whole = static_cast<std::uint64_t>(std::llround(per_second));
  return whole >= 100 ? with_commas(whole) : fmt::format("{:.3g}", per_second);
}

std::string share(double part, double whole) { return fmt::format("{:.1f}%", whole > 0 ? 100 * part / whole : 0); }

std::string utc(std::int64_t ns) { return iso_time(WallTime(Nanos(ns))); }

std::string date_and_time(std::int64_t ns, const Zone& zone) { return zone.iso_time(WallTime(Nanos(ns))); }

std::string time_of_day(std::int64_t ns, const Zone& zone) { return date_and_time(ns, zone).substr(11, 15); }

}  // namespace ordergate::figures
