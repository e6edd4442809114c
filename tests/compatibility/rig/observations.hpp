// What a user can see of a running site, as text without the parts that change from run to run. pin-release saves these
// from the release's programs, and the tests take them again from today's.
#pragma once

#include "tests/compatibility/rig/site.hpp"
#include "tests/e2e/rig/raw_client.hpp"
#include "tests/e2e/rig/raw_fix.hpp"

namespace ordergate::test {

// The tab-separated tables that these commands give, with an empty line between two.
std::string tables(const Site& site, const std::vector<std::string>& commands);
inline const std::vector<std::string> kDayCommands{"positions", "orders", "limits", "order A0001", "order A0009"};
inline const std::vector<std::string> kNextDayCommands{"positions", "limits"};

// The part of `status` that names the halts.
std::string halts(const Site& site);

// A frame of the client protocol as a line: its type, then its fields and its text in hex, with commas between.
std::string frame_line(const RawClient::Message& frame);
RawClient::Message frame_from(std::string_view line);

// The frames that the day's first session gets when it resumes after its second report, from Welcome to CaughtUp.
std::string resumed_session(const Site& site, const std::string& day);

// The MsgSeqNum that the session DEMO would have used next on that day.
std::uint32_t next_fix_seq(const Site& site, const std::string& day);
// Logs the session on with the number that is next for it, and returns the gateway's Logon.
std::string log_on(RawFix& fix, const std::string& password, std::uint32_t next_seq);
// The Logon, and then the answer to a ResendRequest for the whole day: a message a line, with blanks between fields.
std::string resent_messages(RawFix& fix, const std::string& password, std::uint32_t next_seq);

// What the console printed, without the rates and round trips.
std::string without_timings(std::string_view output);

// Each metric's type, and each series as its name and labels with blanks between.
std::string metric_names(const Site& site);

// The gateway's `--check` of the release's configuration, with or without its overrides.txt.
std::string checked_configuration(const Site& site, bool with_overrides);

// What the example strategy prints when one lot is offered at its second price.
std::string strategy_output(const Site& site, const std::filesystem::path& strategy);

}  // namespace ordergate::test
