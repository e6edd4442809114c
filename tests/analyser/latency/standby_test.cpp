// The wait for the standby, as a stage in each of the analyser's outputs.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/analyser/day.hpp"

namespace ordergate::test {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::vector<std::string> last_column(const Day& day) {
  const std::string csv = analyse({day.save(), "--format", "csv"}).output;
  std::vector<std::string> cells;
  for (const std::string_view line : split(trimmed(csv), '\n')) cells.emplace_back(split(line, ',').back());
  return cells;
}

std::string report_of(const Day& day) {
  const std::string page = day.folder / "report.html";
  analyse({"report", day.save(), "-o", page});
  return read_file(page);
}

TEST(StandbyWait, IsTakenOutOfTheCore_SoThatStagesAddUp) {
  Day day;
  day.add({.standby = 400us});
  const std::string table = analyse({day.save(), "--stages"}).output;
  EXPECT_THAT(table, ContainsRegex("T2-T1 +1 +410\\.0"));
  EXPECT_THAT(table, ContainsRegex("core +1 +2\\.0"));
  EXPECT_THAT(table, ContainsRegex("standby +1 +400\\.0"));

  const json explained = json::parse(analyse({"explain", day.save(), "--format", "json"}).output);
  EXPECT_EQ(explained["tail"]["stages"]["core"], 2'000);
  EXPECT_EQ(explained["tail"]["stages"]["standby"], 400'000);
  EXPECT_EQ(explained["tail"]["stages"]["not split"], 0);
  EXPECT_EQ(explained["slowest"][0]["cause"], "standby");
  EXPECT_THAT(explained["tail"]["causes"][0]["advice"].get<std::string>(), HasSubstr("between the two nodes"));

  EXPECT_THAT(analyse({"dump", day.save()}).output, HasSubstr(" held=1000000003000\n"));
  EXPECT_THAT(report_of(day), HasSubstr("<i></i>standby"));
}

TEST(StandbyWait, BeginsNoEarlierThanTheRequestWasTakenOrDispatched) {
  Day day;
  std::string serials;
  for (const Nanos t1 : {0us, 20us, 30us}) {
    journal::Request request = day.request({.t1 = t1});
    if (t1 == 30us) request.disposition = journal::Disposition::Queued;
    day.log.add(request, "XJFL9");
    serials += bytes_of(request.serial);
  }
  day.log.add(journal::Dispatch{.at = Day::kStart + 60us, .serial = Serial{3}});
  day.log.add(journal::Sent{.presend = Day::kStart + 90us, .t2 = Day::kStart + 95us, .held = Day::kStart + 5us},
              serials);
  day.add({.t1 = 1s});
  EXPECT_THAT(last_column(day), ElementsAre("held", "1000000005000", "1000000021000", "1000000060000", ""));
  EXPECT_THAT(analyse({day.save(), "--stages"}).output, ContainsRegex("standby +4 +0\\.0"));
}

TEST(StandbyWait, LogWithoutOne_HasNoSuchStage) {
  Day day;
  const std::string log = day.add({}).save();
  for (const std::vector<std::string>& arguments : {std::vector<std::string>{log, "--stages"},
                                                    {log, "--stages", "--format", "json"},
                                                    {log, "--stages", "--format", "brief"},
                                                    {"compare", log, log, "--stages"},
                                                    {"explain", log, "--format", "json"}}) {
    const std::string output = analyse(arguments).output;
    EXPECT_THAT(output, HasSubstr("ring"));
    EXPECT_THAT(output, Not(HasSubstr("standby")));
  }
  EXPECT_THAT(analyse({"dump", log}).output, Not(HasSubstr("held")));
  EXPECT_THAT(report_of(day), Not(HasSubstr("standby")));
  EXPECT_THAT(analyse({log, "--span", "standby"}).errors, HasSubstr("no request that waited for a standby"));
}

}  // namespace
}  // namespace ordergate::test
