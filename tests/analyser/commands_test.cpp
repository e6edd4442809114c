// compare, dump, CSV states and report, through the real program.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include <fstream>
#include <random>

#include "analyser/figures/plots.hpp"
#include "tests/analyser/day.hpp"

namespace ordergate::test {
namespace {

using namespace journal;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Compare : public testing::Test {
 protected:
  Compare() {
    for (int i = 0; i < 10; ++i) {
      fast_.add({.t1 = 1ms * i});
      slow_.add({.t1 = 1ms * i, .send = 22us});
    }
  }

  Finished fail_if(const std::string& condition) {
    return analyse({"compare", "--fail-if", condition, fast_.save(), slow_.save()});
  }

  Day fast_;  // T2-T1 is 10 us
  Day slow_;  // 25 us
};

TEST_F(Compare, ShowsBothAndTheRatio) {
  EXPECT_THAT(analyse({"compare", fast_.save(), slow_.save()}).output, ContainsRegex("T2-T1 +10.0 +25.0 +2.50x"));
  EXPECT_THAT(analyse({"compare", fast_.save(), Day().add({.client_order_id = "h:1"}).save()}).output,
              HasSubstr("all requests (no group is in both logs): 10 requests in A, 1 in B"));
}

TEST_F(Compare, FailIf_JudgesTheSecondLog) {
  for (const char* met :
       {"T2-T1:p99>20us", "t2-t1 : P99.9 >= 25 \u00b5s", "send:mean>0.02ms", "T2-T1:max>2.4x", "ring:min<1s"}) {
    const Finished result = fail_if(met);
    EXPECT_EQ(result.status, 1) << met << result.errors;
    EXPECT_THAT(result.output, HasSubstr("FAILED"));
  }
  for (const char* unmet : {"T2-T1:p99>25us", "T2-T1:p50>2.5x", "T1-T0:max>10000ns"}) {
    EXPECT_EQ(fail_if(unmet).status, 0) << unmet;
  }
}

TEST_F(Compare, ConditionThatCannotBeJudged_IsAnErrorNotAPass) {
  for (const char* wrong : {"T2-planned:p99>1us", "T2-T1:p99", "T2-T1:p99>20", "T9-T1:p99>1us", "T2-T1:p101>1us",
                            "T2-T1:p99>nanus", "T2-T1:p99>2O us", ""}) {
    const Finished result = fail_if(wrong);
    EXPECT_EQ(result.status, 2) << wrong;
    EXPECT_EQ(count_of("\n", result.errors), 1U) << result.errors;
  }
  EXPECT_EQ(analyse({"compare", fast_.save(), Day().save(), "--fail-if", "T2-T1:p99>1s"}).status, 2);
  EXPECT_EQ(analyse({"compare", fast_.save()}).status, 2);
  fast_.add({.client_order_id = "gone:1"});
  EXPECT_THAT(fail_if("T2-T1:p99>1s").output, HasSubstr("not judged: T2-T1:p99>1s: TwfNew gone has no samples in B"));
}

TEST(Dump, GivesALineForEveryRecord_AsTextOrJson) {
  Day day;
  day.add({.t1 = 1500us, .client_order_id = "a \"b\":1"});
  day.log.add(Dispatch{}).add(Line{.change = LineChange::Up}).add(Control{.action = Action::Halt}, "boss\t");
  day.log.add(Limits{}, "boss\na=1\nb=2\n").add(Position{.lots = -4}, "XJFL9").add(Lease{}).add(Unlogged{});
  day.log.add(Stall{}).add(Usage{}).add(Stop{});
  const std::string text = analyse({"dump", day.save()}).output;
  EXPECT_EQ(count_of("\n", text), 15U);
  EXPECT_THAT(text, Not(HasSubstr("unknown")));
  EXPECT_THAT(text, HasSubstr("2027-01-04T01:00:00.001500Z request request=1 kind=new ordno=A0000 "));
  EXPECT_THAT(text, HasSubstr(R"( clordid="a \"b\":1" )"));

  const std::string lines = analyse({"dump", day.save(), "--format", "json"}).output;
  std::vector<nlohmann::json> records;
  for (const std::string_view line : split(trimmed(lines), '\n')) records.push_back(nlohmann::json::parse(line));
  ASSERT_EQ(records.size(), 15U);
  EXPECT_EQ(records[0]["core.wait"], "busy");
  EXPECT_EQ(records[2]["t1"], 1'000'001'500'000);
  EXPECT_EQ(records[3]["requests"], nlohmann::json::array({1}));
}

TEST(Dump, Order_HasItsRecordsAndNoOthers) {
  Day day;
  Request queued = day.request({});
  queued.order_number = *OrderNumber::parse("A0007");
  day.log.add(queued);
  day.add({.t1 = 1ms});
  day.log.add(Dispatch{.serial = queued.serial, .order_number = queued.order_number});
  day.finish(queued, {});
  const std::string text = analyse({"dump", day.save(), "--order", "A0007"}).output;
  EXPECT_THAT(text, testing::MatchesRegex("[^ ]+ request request=1 [^\n]+\n[^ ]+ dispatch [^\n]+\n"
                                          "[^ ]+ sent requests=1 [^\n]+\n[^ ]+ event request=1 [^\n]+\n"));
  EXPECT_THAT(analyse({"dump", day.save(), "--order", "B0000"}).errors, HasSubstr("has no order B0000"));
  EXPECT_THAT(analyse({"dump", day.save(), "--order", "A7"}).errors, HasSubstr("five letters or digits"));
}

TEST(Dump, Follow_WaitsForTheRestOfARecord) {
  Day day;
  const std::string bytes = day.add({}).log.bytes();
  const std::size_t cut = bytes.size() - 9;
  write_file(day.folder / "log", bytes.substr(0, cut));
  Process follower({{program("oms-analyser"), "dump", day.folder / "log", "--follow"}});
  follower.await(" sent ");
  std::ofstream(day.folder / "log", std::ios::app) << bytes.substr(cut);
  follower.await(" event ");
  EXPECT_EQ(count_of("\n", follower.output()), 5U);
}

TEST(Csv, ReinstatedOrder_ShowsItsLatestState) {
  Day day;
  for (const bool expires : {false, true}) {
    const Request request = day.request({});
    const auto tell = [&](EventKind kind, OrderState state, std::uint8_t flags, RejectCode reject = {}) {
      day.log.add(Event{.at = Day::kStart + 1s,
                        .outcome = {.request = request.serial,
                                    .order = request.order,
                                    .reject = reject,
                                    .kind = kind,
                                    .state = state,
                                    .flags = flags}});
    };
    const auto expect_state = [&](const std::string& state) {
      EXPECT_THAT(analyse({day.save(), "--format", "csv"}).output,
                  HasSubstr(std::string(request.order_number.view()) + ',' + state + ','));
    };
    day.log.add(request, "XJFL9");
    if (expires) {
      day.finish(request, {});
      tell(EventKind::Expired, OrderState::Cancelled, 0);
    } else {
      tell(EventKind::Rejected, OrderState::Rejected, oms::Outcome::kAnswer, RejectCode::NeverArrived);
    }
    expect_state(expires ? "cancelled" : "rejected");
    tell(EventKind::Accepted, OrderState::Working, oms::Outcome::kReinstated);
    expect_state("working");
    tell(EventKind::Fill, OrderState::Filled, 0);
    expect_state("filled");
  }
  EXPECT_THAT(analyse({day.save()}).output, Not(HasSubstr("rejected")));
}

TEST(Commands, CommitsSettlementsAndAdvancedLines_ChangeNoResult) {
  Day plain;
  Day marked;
  plain.log.add(Start{.at = Day::kStart, .wall = Day::kWall, .boot = {1}});
  marked.log.add(Start{.at = Day::kStart, .wall = Day::kWall, .boot = {1}, .flags = Start::kMarksCommits}).commit();
  for (int i = 0; i < 10; ++i) {
    const Trip trip{.t1 = 1ms * i, .send = 7us * (i + 1)};
    plain.add(trip);
    marked.add(trip).log.commit().add(Settlement{Day::kStart + trip.t1}, "XJFL9");
    marked.log.add(Line{.at = Day::kStart + trip.t1, .change = LineChange::Advanced}).commit();
  }

  const std::string log = plain.folder / "omstw.log";  // one path for both, because the results name it
  const std::string page = plain.folder / "report.html";
  const auto results_of = [&](const Day& day) {
    write_file(log, day.log.bytes());
    std::vector<std::string> results;
    for (const auto& command : std::vector<std::vector<std::string>>{{log},
                                                                     {log, "--format", "csv"},
                                                                     {log, "--format", "json"},
                                                                     {log, "--format", "classic"},
                                                                     {"explain", log},
                                                                     {"compare", log, log},
                                                                     {"dump", log, "--order", "A0003"},
                                                                     {"report", log, "-o", page}}) {
      const Finished result = analyse(command);
      EXPECT_EQ(result.status, 0) << result.errors;
      results.push_back(result.output + result.errors);
    }
    results.push_back(read_file(page));
    return results;
  };
  EXPECT_EQ(results_of(marked), results_of(plain));
}

TEST(Report, PlotsStaySmall_AndKeepTheOutlier) {
  std::mt19937 random(1);
  figures::Series series{"all over the plot"};
  for (std::int64_t i = 0; i < 25'000; ++i) {
    series.samples.push_back(std::llround(std::pow(10, std::uniform_real_distribution<>(3, 9)(random))));
    series.times.push_back(i);
  }
  series.samples[12'345] = 1'230'000'000;
  // About half of the cells are taken, which is the worst case; a page has at most 8 series in 4 such plots.
  const std::string over_time = figures::time_plot({&series, 1});
  EXPECT_LT(over_time.size() * 8 * 4, 2'500'000U);
  EXPECT_THAT(over_time, HasSubstr("1.23 s"));
  EXPECT_THAT(figures::percentile_plot({&series, 1}), HasSubstr("worst of 25,000: 1.23 s"));
}

TEST(Report, NeverOverwritesALog) {
  Day day;
  Day other;
  const std::string log = day.add({}).save();
  EXPECT_EQ(analyse({"report", "-o", log, other.add({}).save()}).status, 2);
  EXPECT_EQ(read_file(log), day.log.bytes());
}

TEST(Report, InChromium_ShowsThePlots_AndNamesAsText) {
  if (run({{"sh", "-c", "command -v chromium"}}).status != 0) GTEST_SKIP() << "needs Debian's package chromium";
  Day first("host=<script>alpha</script>\n");
  Day second;
  for (int i = 0; i < 200; ++i) {
    first.add({.t1 = 1ms * i, .send = 1us * i, .client_order_id = "<img src=x>'&:1"});
    second.add({.t1 = 1ms * i, .core = 9us * i, .request_flags = Request::kThrottled});
  }
  const std::string page = first.folder / "report.html";
  ASSERT_EQ(analyse({"report", first.save(), second.save(), "-o", page}).status, 0);
  std::string html = read_file(page);
  EXPECT_THAT(html, Not(ContainsRegex("href=|url\\(|@import|://")));

  // A probe asks the browser what it laid out. The page's own policy forbids scripts, so that has to be lifted.
  html.replace(html.find("default-src"), 11, "img-src");
  write_file(page, html + R"(<script>
    const drawn = s => [...document.querySelectorAll(s)].filter(e => e.getBoundingClientRect().width > 20).length;
    const seen = [drawn('.p0 .curve'), drawn('.p0 .cloud'), drawn('.p1 .cloud'), document.scripts.length,
                  document.images.length, document.body.innerText.includes("TwfNew <img src=x>'&")];
    document.querySelector('label[for=t1]').click();
    document.title = ['seen', ...seen, drawn('.p0 .cloud'), drawn('.p1 .cloud')].join(' ');
  </script>)");
  Launch browser{{"chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                  "--disable-background-networking", "--disable-component-update", "--disable-sync",
                  "--user-data-dir=" + (first.folder / "profile").string(), "--dump-dom", "file://" + page}};
  if (::geteuid() == 0) browser.arguments.emplace_back("--no-sandbox");
  const std::string dom = run(browser).output;
  EXPECT_THAT(dom.substr(0, 600), HasSubstr("<title>seen 2 2 0 1 0 true 0 2</title>"));
  EXPECT_NE(dom.find("flow limit"), std::string::npos);
}

}  // namespace
}  // namespace ordergate::test
