// Durations, counts and times of day as people read them.
#pragma once

#include <cstdint>
#include <string>

#include "core/platform/zone.hpp"

namespace ordergate::figures {

// Microseconds with one decimal and no unit, for a column: "1234.5".
std::string micros(double ns);
inline std::string micros(std::int64_t ns) { return micros(static_cast<double>(ns)); }

// Three significant digits in the unit that suits: "850 ns", "12.3 us", "4 ms", "1.25 s".
std::string duration(double ns);
inline std::string duration(std::int64_t ns) { return duration(static_cast<double>(ns)); }

// "1,234,567".
std::string with_commas(std::uint64_t count);
// "1 request", "2,000 requests".
std::string counted(std::uint64_t count, std::string_view noun);
// Whole from 100 on, and three digits below that: "1,250", "0.333".
std::string rate(double per_second);
// "12.5%".
std::string share(double part, double whole);

// Nanoseconds since 1970 as "2027-01-04T01:02:03.456789Z", or with the zone's offset.
std::string utc(std::int64_t ns);
std::string date_and_time(std::int64_t ns, const Zone& zone);
// The "01:02:03.456789" of that.
std::string time_of_day(std::int64_t ns, const Zone& zone);

}  // namespace ordergate::figures
