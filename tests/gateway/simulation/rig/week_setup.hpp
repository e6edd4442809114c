// TAIFEX's week for the simulation: four systems whose lines share one SessionId, and products with their real hours.
// Thursday the 7th is a holiday, and Wednesday the 6th is TXFA7's last day.
#pragma once

#include "tests/gateway/simulation/rig/world.hpp"

namespace ordergate::simulation {

inline constexpr std::string_view kNextMonth = "TXFB7";
inline constexpr std::string_view kLateCloser = "XJFL9";  // until 16:15 by day, and from 17:15 after hours
inline constexpr std::string_view kOption = "TXO23000A7";
// With kOption they make every kind of option combination.
inline constexpr auto kMoreOptions =
    std::to_array<std::string_view>({"TXO23000M7", "TXO23100A7", "TXO22900M7", "TXO23000B7"});

enum WeekLine : std::uint8_t { kFuturesByDay, kFuturesAfterHours, kOptionsByDay, kOptionsAfterHours, kSecondByDay };

// How much of the week the gateway's configuration knows. The exchange always follows all of it.
enum class Knows : std::uint8_t { Nothing, Hours, HoursAndLastDay };

// The overrides in `more` come last. With five lines, the futures have a second one by day.
Setup week_setup(Knows knows = Knows::HoursAndLastDay, const Setup& more = {});
// Lists kMoreOptions, with the prices of the week's other instruments. It is for week_setup()'s `more`.
Setup with_more_options(Setup more);

}  // namespace ordergate::simulation
