// The wire-to-wire span, the brief table, and the plot against load.
#include <gmock/gmock.h>

#include "tests/analyser/day.hpp"

namespace ordergate::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

Day& add_paced(Day& day, const std::string& group, Nanos from, Nanos gap, Nanos send) {
  for (int i = 0; i < 5; ++i)
    day.add({.t1 = from + gap * i, .send = send, .late = 1us, .client_order_id = group + ":1"});
  return day;
}

std::string report_on(const Day& day) {
  EXPECT_EQ(analyse({"report", day.save(), "-o", day.folder / "r.html"}).status, 0);
  return read_file(day.folder / "r.html");
}

TEST(Wire, IsShownOnlyForALogWithKernelStamps) {
  Day day;
  day.add({});
  EXPECT_THAT(analyse({day.save(), "--stages"}).output + report_on(day), Not(HasSubstr("wire to wire")));
  EXPECT_THAT(analyse({day.save()}).output, Not(HasSubstr("wire")));
  day.add({.t1 = 1ms, .unread = 4us});
  EXPECT_THAT(analyse({day.save()}).output, ContainsRegex("\n  wire +\\(?10\\.0.* 1 missing"));
  EXPECT_THAT(analyse({day.save(), "--span", "t1-arrived"}).output, ContainsRegex("T1-arrived +\\(?4\\.0"));
  EXPECT_THAT(analyse({day.save(), "--format", "csv"}).output, HasSubstr("omstw.log,1000000996000,1000001006000,\n"));
  EXPECT_THAT(analyse({"dump", day.save()}).output,
              HasSubstr("departed presend=1000001003000 departed=1000001006000\n"));
  EXPECT_THAT(report_on(day), HasSubstr("wire to wire"));
}

TEST(Brief, HasARowForEachGroup_AndColumnsForEachLog) {
  Day first;
  Day second;
  add_paced(first.add({}).add({.t1 = 1ms}), "s", 1s, 100ms, 7us);
  add_paced(second, "s", 1s, 100ms, 197us);
  const std::string text = analyse({first.save(), second.save(), "--format", "brief"}).output;
  EXPECT_THAT(text,
              ContainsRegex(
                  "T2-T1, us .*\n *TwfNew g +2 +10.0 +10.0 +- +-\n *TwfNew s +one per 100 ms +10.0 +10.0 +200 +200\n"));
  EXPECT_THAT(text, ContainsRegex("T2-T0, us .*\n *TwfNew g +2 +20.0 +20.0 +- +-\n"));
}

TEST(Report, DrawsLatencyAgainstLoad_OnceThereAreSeveralPaces) {
  Day day;
  add_paced(add_paced(day.add({}), "a", 1s, 100ms, 7us), "b", 2s, 100ms, 7us);
  EXPECT_THAT(report_on(day), Not(HasSubstr("offered load")));
  const std::string page = report_on(add_paced(day, "c", 3s, 1ms, 47us));
  EXPECT_THAT(page, ContainsRegex("50% at 10/s: 10[^0-9]"));
  EXPECT_THAT(page, ContainsRegex("99% at 1,000/s: 50[^0-9]"));
}

TEST(Brief, PaceOfTwoClientsInOneGroup_IsThatOfBoth) {
  Day day;
  for (int i = 0; i < 50; ++i) day.add({.t1 = 1ms * i, .late = 1us}).add({.t1 = 1ms * i + 10us, .late = 1us});
  EXPECT_THAT(analyse({day.save(), "--format", "brief"}).output, HasSubstr("one per 500 us"));
}

}  // namespace
}  // namespace ordergate::test
