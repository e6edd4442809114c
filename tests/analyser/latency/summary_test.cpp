// The figures, the formats and the filters, through the real program on logs whose answers are known.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <random>

#include "analyser/figures/distribution.hpp"
#include "tests/analyser/day.hpp"

namespace ordergate::test {
namespace {

using namespace journal;
using nlohmann::json;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

json groups_of(const Day& day, std::vector<std::string> flags = {}) {
  flags.insert(flags.begin(), {day.save(), "--format", "json", "--stages"});
  return json::parse(analyse(flags).output)["logs"][0]["groups"];
}

// T2-T1 is 10 us to 1009 us, in no order.
void add_thousand(Day& day) {
  for (int i = 0; i < 1000; ++i) day.add({.t1 = 2ms * i, .send = 7us + 1us * (i * 337 % 1000)});
}

TEST(Distribution, EqualsSorting_AtEverySizeAndWithTies) {
  std::mt19937 random(1);
  for (const std::size_t count : {1U, 2U, 3U, 4U, 5U, 10U, 99U, 100U, 101U, 1000U, 10'001U, 30'000U}) {
    for (const std::int64_t range : {2, 1'000'000}) {
      figures::Samples samples(count);
      std::ranges::generate(samples, [&] { return std::uniform_int_distribution(-range / 2, range)(random); });
      figures::Samples sorted = samples;
      std::ranges::sort(sorted);
      const figures::Distribution d = figures::distribution_of(samples);
      for (std::size_t i = 0; i < kPercentiles.size(); ++i) {
        EXPECT_EQ(d.percentiles[i], sorted[kPercentiles[i].index(count)]) << count;
      }
      EXPECT_EQ(d.min, sorted.front());
      EXPECT_EQ(d.worst,
                figures::Samples(sorted.end() - std::min<std::ptrdiff_t>(3, std::ssize(sorted)), sorted.end()));
    }
  }
}

TEST(Summary, GivesExactFigures_AndMarksThoseWithTooFewSamples) {
  Day day;
  add_thousand(day);
  const json span = groups_of(day)[0]["spans"]["T2-T1"];
  EXPECT_EQ(span["min"], 10'000);
  EXPECT_EQ(span["p50"], 510'000);
  EXPECT_EQ(span["p99"], 1'000'000);
  EXPECT_EQ(span["mean"], 509'500);
  EXPECT_NEAR(span["stddev"].get<double>(), 288'675, 1);
  EXPECT_EQ(span["too_few"], json({"p99.9", "p99.99"}));

  const std::string table = analyse({day.save()}).output;
  EXPECT_THAT(table, HasSubstr("TwfNew g: 1,000 requests, 500 a second\n"));
  EXPECT_THAT(table,
              ContainsRegex(R"(T2-T1 +510.0 +760.0 +910.0 +1000.0 +\(1009.0\) +\(1009.0\) +1007.0 +1008.0 +1009.0)"));
  EXPECT_THAT(table, Not(HasSubstr("planned")));
}

TEST(Summary, Stages_SplitTheSpans_AndPacedRequestsCountFromThePlan) {
  Day day;
  day.add({.late = 500us});
  const json spans = groups_of(day)[0]["spans"];
  for (const auto& [name, micros] : std::map<std::string, int>{{"T1-T0", 10},
                                                               {"ring", 1},
                                                               {"core", 2},
                                                               {"send", 7},
                                                               {"T3-T2", 30},
                                                               {"T2-planned", 520},
                                                               {"T3-planned", 550}}) {
    EXPECT_EQ(spans[name]["p50"], micros * 1000) << name;
  }
}

TEST(Summary, SpansOfAnyLength_StayExact) {
  for (const Nanos length : {Nanos((1 << 30) - 2), Nanos(1 << 30), Nanos(1LL << 31), Nanos(15min + 1ns)}) {
    Day day;
    day.add({.inbound = length, .exchange = length});
    const json spans = groups_of(day)[0]["spans"];
    EXPECT_EQ(spans["T1-T0"]["max"], length.count());
    EXPECT_EQ(spans["T3-T2"]["max"], length.count());
  }
}

TEST(Summary, NegativeAndMissingSpans_AreCountedAndShown) {
  Day day;
  day.add({.exchange = -3us}).add({.t1 = 1ms});
  Request wild = day.request({.t1 = 2ms});
  wild.t0 = Stamp::min();
  wild.planned = Stamp::max();
  day.log.add(wild);
  EXPECT_THAT(analyse({day.save()}).output, ContainsRegex("T3-T2 [^\n]* -3.0 +30.0 +1 missing, 1 negative\n"));
  EXPECT_EQ(groups_of(day)[0]["spans"]["T1-T0"]["missing"], 1);
}

TEST(Summary, CoarseT0_IsMarkedAndKeptApart) {
  Day day;
  day.add({}).add({.t1 = 1ms, .inbound = 700us, .request_flags = Request::kCoarseT0});
  const json group = groups_of(day)[0];
  EXPECT_EQ(group["spans"]["T1-T0"]["max"], 10'000);
  EXPECT_EQ(group["coarse_spans"]["T1-T0"]["max"], 700'000);
  EXPECT_EQ(group["spans"]["T2-T1"]["count"], 2);
  EXPECT_THAT(analyse({day.save()}).output, ContainsRegex("T1-T0~ [^\n]*coarse"));
}

TEST(Summary, OnlyCoarseT0s_CountWhatIsMissingInTheirOwnRow) {
  Day day;
  day.add({.request_flags = Request::kCoarseT0});
  day.log.add(day.request({.t1 = 1ms, .request_flags = Request::kCoarseT0}));
  const std::string table = analyse({day.save()}).output;
  EXPECT_THAT(table, ContainsRegex("T2-T0~ [^\n]*1 missing"));
  EXPECT_THAT(table, Not(HasSubstr("T2-T0 ")));
}

TEST(Summary, ClientOnAnotherClock_IsKeptApart) {
  Day day;
  day.log.add(Session{.session = SessionId{2}, .flags = Session::kOtherClock}, "far\t10.0.0.1:1");
  day.add({}).add({.t1 = 1ms, .inbound = 900s, .session = SessionId{2}});
  const json group = groups_of(day)[0];
  EXPECT_EQ(group["spans"]["T1-T0"]["max"], 10'000);
  EXPECT_EQ(group["other_clock_spans"]["T1-T0"]["max"], 900'000'000'000);
  EXPECT_EQ(group["spans"]["T2-T1"]["count"], 2);
  EXPECT_GT(group["per_second"], 1000);
  EXPECT_THAT(analyse({day.save()}).output, ContainsRegex("T1-T0\\* [^\n]*other clock"));
  EXPECT_THAT(analyse({day.save(), "--format", "classic"}).output, HasSubstr("|Worst=10|\nT2-T1"));
}

TEST(Summary, NoSpanCrossesAReboot_ButASteppedWallClockChangesNone) {
  for (const bool rebooted : {false, true}) {
    Day day;
    day.add({});
    const Request unanswered = day.request({.t1 = 1ms});
    day.log.add(unanswered);
    day.log.add(
        Start{.at = Day::kStart + 1s, .wall = Day::kWall + 2h, .boot = {static_cast<std::uint8_t>(1 + rebooted)}});
    day.finish(unanswered, {.exchange = 2s});
    day.add({.t1 = 3s});
    EXPECT_EQ(groups_of(day)[0]["spans"]["T3-T2"]["max"], rebooted ? 30'000 : 2'000'000'000);
    EXPECT_THAT(analyse({day.save(), "--format", "classic"}).output,
                HasSubstr(rebooted ? "Spend(us)|1000|1000|0\n" : "Spend(us)|3000000|3000000|3000000\n"));
  }
}

TEST(Summary, Filters_ChooseByFormGroupUserAndTime) {
  Day day;
  day.log.add(Session{.session = SessionId{2}}, "other\t127.0.0.1:1");
  day.add({.client_order_id = "a:1"}).add({.t1 = 60s, .client_order_id = "b:1", .session = SessionId{2}});
  day.add({.t1 = 120s, .client_order_id = "no-colon"});
  const auto names = [&](const std::vector<std::string>& flags) {
    std::string found;
    for (const json& group : groups_of(day, flags)) found.append(group["group"].get<std::string>()).append(";");
    return found;
  };
  EXPECT_EQ(names({"--form", "twfnew"}), "a;b;;");
  EXPECT_EQ(names({"--form", "TwfChg"}), "");
  EXPECT_EQ(names({"--group", "a", "--group", "b"}), "a;b;");
  EXPECT_EQ(names({"--user", "other"}), "b;");
  EXPECT_EQ(names({"--from", "01:01", "--to", "01:02:00"}), "b;");
  EXPECT_EQ(names({"--to", "09:00:00.5+08:00"}), "a;");
  EXPECT_EQ(names({"--from", "2027-01-04 01:01:30Z"}), ";");
  EXPECT_THAT(analyse({day.save(), "--group", "z"}).errors, HasSubstr("no request passes the filters"));
  EXPECT_THAT(analyse({day.save(), "--from", "25:00"}).errors, HasSubstr("'25:00' is not a time"));
}

TEST(Csv, HasRawStamps_AndEachOrdersLatestState) {
  Day day;
  day.add({.late = 5us});
  Request cancel = day.request({.t1 = 1ms});
  cancel.kind = RequestKind::Cancel;
  cancel.order = Serial{1};
  cancel.order_number = *OrderNumber::parse("A0000");
  day.log.add(cancel);
  day.finish(cancel, {}, OrderState::Cancelled);
  Request refused = day.request({.t1 = 2ms});
  refused.order = {};
  refused.order_number = {};
  refused.disposition = Disposition::Abandoned;
  day.log.add(refused);
  Request adopted = day.request({});
  adopted.disposition = Disposition::Adopted;
  day.log.add(adopted);

  const std::string csv = analyse({day.save(), "--format", "csv"}).output;
  const auto lines = split(trimmed(csv), '\n');
  ASSERT_EQ(lines.size(), 4U);
  EXPECT_THAT(lines[0], StartsWith("request,group,ordno,state,planned,t0,t1,dequeued,presend,t2,t3,"));
  EXPECT_THAT(lines[1], StartsWith("1,g,A0000,cancelled,999999985000,999999990000,1000000000000,1000000001000,"
                                   "1000000003000,1000000010000,1000000040000,TwfNew,new,demo,sending,accepted,"));
  EXPECT_THAT(lines[2], StartsWith("2,g,A0000,cancelled,,"));
  EXPECT_THAT(lines[3], StartsWith("3,g,,rejected,,1000001990000,1000002000000,1000002001000,,,,TwfNew"));
  for (const std::string_view line : lines) EXPECT_EQ(count_of(",", line), count_of(",", lines[0]));
  EXPECT_THAT(analyse({day.save(), "--format", "classic"}).output,
              HasSubstr("omstw.log.TwfNew.g.txt\nCount=2|Abandoned=1|Rejected=0|Sending=1|Queuing=0\n"));
}

TEST(Names, StayText_InCsvFileNamesAndTerminals) {
  Day day;
  day.log.add(Session{.session = SessionId{2}}, "\x1b[2J\tpeer");
  day.add({.client_order_id = "=SUM(A1,\"x\"):1", .session = SessionId{2}}).add({.client_order_id = "../../x:1"});
  const std::string csv = analyse({day.save(), "--format", "csv"}).output;
  EXPECT_THAT(csv, HasSubstr("1,\"'=SUM(A1,\"\"x\"\")\",A0000"));
  EXPECT_THAT(csv, HasSubstr(",\\x1b[2J,"));
  ASSERT_EQ(analyse({day.save(), "--format", "classic", "--out", day.folder / "out"}).status, 0);
  EXPECT_TRUE(exists(day.folder / "out/omstw.log.TwfNew...%2F..%2Fx.txt"));
}

TEST(Hgrm, RunsFromTheLeastToTheWorst) {
  Day day;
  add_thousand(day);
  const std::string text = analyse({day.save(), "--format", "hgrm"}).output;
  EXPECT_THAT(text, StartsWith("       Value     Percentile TotalCount 1/(1-Percentile)\n\n"
                               "      10.000 0.000000000000          1           1.00\n"));
  EXPECT_THAT(text, HasSubstr("     510.000 0.500000000000        501           2.00\n"));
  EXPECT_THAT(text, HasSubstr("    1009.000 1.000000000000       1000\n#[Mean    =      509.500,"));
}

TEST(Out, FailedRun_KeepsTheEarlierResults) {
  Day day;
  const std::string csv = analyse({day.add({}).save(), "--format", "csv"}).output;
  EXPECT_EQ(analyse({day.save(), "--format", "csv", "--out", day.folder / "out"}).status, 0);
  EXPECT_EQ(analyse({day.folder / "absent", "--format", "csv", "--out", day.folder / "out"}).status, 2);
  EXPECT_EQ(read_file(day.folder / "out/latency.csv"), csv);
  EXPECT_FALSE(exists(day.folder / "out/latency.csv.part"));
}

TEST(Input, LogDir_MeansItsLatestDay) {
  const TempDir logs;
  for (const std::string name : {"20270104", "20270105"}) {
    create_directory(logs / name);
    write_file(logs / name / "omstw.log", Day().add({.client_order_id = name + ":1"}).log.bytes());
  }
  const Finished latest = analyse({logs.path()});
  EXPECT_THAT(latest.output, HasSubstr("TwfNew 20270105"));
  EXPECT_THAT(latest.errors, HasSubstr("latest of 2 trading days"));
  EXPECT_THAT(analyse({logs / "20270104"}).output, HasSubstr("TwfNew 20270104"));
}

TEST(Input, CutOrDamagedLog_IsAnalysedUpToThere_WithANote) {
  Day day;
  std::string bytes = day.add({}).add({.t1 = 1ms}).log.bytes();
  write_file(day.folder / "cut", bytes.substr(0, bytes.size() - 5));
  const Finished cut = analyse({day.folder / "cut"});
  EXPECT_EQ(cut.status, 0);
  EXPECT_THAT(cut.output, HasSubstr("2 requests"));
  EXPECT_THAT(cut.errors, HasSubstr("last whole record"));

  bytes[bytes.rfind("XJFL9")] = '?';
  write_file(day.folder / "damaged", bytes);
  const Finished damaged = analyse({day.folder / "damaged"});
  EXPECT_THAT(damaged.output, HasSubstr("1 request\n"));
  EXPECT_THAT(damaged.errors, HasSubstr("damaged at offset"));
}

TEST(Input, CutOrDamagedStep_IsLeftOutWhole_AndTheNoteSaysWhere) {
  Day day;
  day.log.add(journal::Start{.at = Day::kStart, .wall = Day::kWall, .flags = journal::Start::kMarksCommits}).commit();
  const std::size_t step = day.add({}).log.commit().bytes().size();
  const std::size_t bad = day.add({.t1 = 1ms}).log.bytes().size();
  const Finished cut = analyse({day.save()});
  EXPECT_THAT(cut.output, HasSubstr("1 request\n"));
  EXPECT_THAT(cut.errors, HasSubstr("or step, at offset " + std::to_string(step)));

  std::string bytes = day.add({.t1 = 2ms}).log.commit().bytes();
  bytes[bad] ^= 1;
  write_file(day.folder / "damaged", bytes);
  const Finished damaged = analyse({day.folder / "damaged"});
  EXPECT_THAT(damaged.output, HasSubstr("1 request\n"));
  EXPECT_THAT(damaged.errors, HasSubstr("damaged at offset " + std::to_string(bad) + "; the records from offset " +
                                        std::to_string(step) + " on"));
}

TEST(Input, MistypedCommand_GetsTheListOfCommands) {
  const Finished result = analyse({"explian", Day().save()});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.errors, HasSubstr("explian is neither a file nor a command: explain, "));
}

TEST(Input, WrongFile_GetsOneLine_FromEveryCommand) {
  const TempDir folder;
  write_file(folder / "empty", "");
  write_file(folder / "notes", "listen: 6601\n");
  const std::map<std::string, std::string> causes{{folder / "empty", "is empty"},
                                                  {folder / "notes", "is not an Ordergate log"},
                                                  {program("oms-analyser"), "is not an Ordergate log"},
                                                  {folder / "absent", "No such file"},
                                                  {folder.path(), "holds no yyyymmdd/omstw.log"}};
  for (const auto& [path, cause] : causes) {
    for (const Finished& result : {analyse({path}), analyse({"explain", path}), analyse({"dump", path})}) {
      EXPECT_EQ(result.status, 2);
      EXPECT_THAT(result.errors, testing::AllOf(HasSubstr(path), HasSubstr(cause)));
      EXPECT_EQ(count_of("\n", result.errors), 1U);
    }
  }
}

}  // namespace
}  // namespace ordergate::test
