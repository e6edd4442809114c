// f9omstw's files as input, and its own published results as the right answers.
#include <gmock/gmock.h>

#include "tests/analyser/day.hpp"

namespace ordergate::test {
namespace {

using testing::HasSubstr;

constexpr std::string_view kRows =
    "1|20270104010000.000100|20270104010000.000150|20270104010000.000160|50|10\n"
    "3|20270104010000.000200|20270104010000.000230|20270104010000.000251|30|21|100|80|91\n"
    "5|20270104010000.000300|20270104010000.000340|20270104010000.000345|40|5|100|110|94\n";

std::string from(std::string_view start, const std::string& text) { return text.substr(text.find(start)); }

std::string replaced(std::string_view text, char what, std::string_view with) {
  std::string result;
  for (const char c : text) result += c == what ? with : std::string_view(&c, 1);
  return result;
}

Finished classic(std::string_view content) {
  const TempDir folder;
  write_file(folder / "saved.txt", content);
  return analyse({folder / "saved.txt", "--format", "classic"});
}

TEST(F9Table, AsPeopleSaveIt_GivesTheSameSummary) {
  const std::string rows(kRows);
  const std::string expected = from("Count", classic(rows).output);
  EXPECT_THAT(expected, HasSubstr("Spend(us)|200|190|185\nAvg(us)|66.666|63.333|61.666\n"));
  EXPECT_THAT(expected, HasSubstr("T2-T1|50%=10|75%=21|90%=21|99%=21|99.9%=21|99.99%=21|Worst=5|10|21|\n"));
  for (const std::string& variant :
       {"\xEF\xBB\xBF" + rows, replaced(rows, '\n', "\r\n"), replaced(rows, '\n', "\n\n||||||||\n"),
        replaced(rows, '|', " | "), rows.substr(0, rows.size() - 1),
        "Monday's run\n2027\nCount=9\nReqSNO|T0|T1|T2\n" + rows + "Spend(us)|1|2|3\nT2-T1|50%=999\n"}) {
    EXPECT_EQ(from("Count", classic(variant).output), expected) << variant;
  }
}

TEST(F9Table, WrongTime_IsRefusedWithItsLine_ButACutLastRowIsNoted) {
  const std::string cut = std::string(kRows) + "7|20270104010000.000400|202701";
  EXPECT_THAT(classic(cut).errors, HasSubstr("last whole line"));
  EXPECT_THAT(classic(cut).output, HasSubstr("Count=3|"));
  EXPECT_THAT(classic(cut + "\n").errors, HasSubstr("saved.txt:4: T0, T1 and T2 must be times"));
}

TEST(F9Log, CountsEachFirstState_AndSkipsRawBytes) {
  const std::string log = replaced(
      "===== OMS start @ 20270104010000.000000 =====\n"
      "TwfOrd|U1H ReqSt|C5 OrdNo|Ts UpdateTime\n"
      "TwfNew|Ts CrTime|C12 UserId|C16 UsrDef|C16 ClOrdId\n"
      "1|TwfNew|20270104010000.000150|u|1799024400000100|g:1\n"
      "|14|x\n9|TwfNew|x\n"
      "2|TwfOrd|30|A0000|20270104010000.000160|1\n"
      "3|TwfNew|20270104010000.000250|u||g:2|E:101\n"
      "4|TwfNew|20270104010000.000350|u||g:3\n"
      "5|TwfOrd|e1||20270104010000.000355|4\n"
      "6|TwfNew|20270104010000.000450|u||g:4\n"
      "7|TwfOrd|20||20270104010000.000457|6\n",
      '|', "\x01");
  const std::string output = classic(log).output;
  EXPECT_EQ(count_of("Count=4|Abandoned=1|Rejected=1|Sending=1|Queuing=1\n", output), 2U) << output;
  EXPECT_THAT(output, HasSubstr("|Worst=50|\nT2-T1|50%=7|"));
}

TEST(F9Log, WholeForms_HaveNoGapsOrTotals_AndNewOrdersComeFirst) {
  const TempDir folder;
  write_file(folder / "omstw.log", replaced("===== OMS start @ 20270104010000.000000 =====\n"
                                            "TwfOrd|U1H ReqSt|C5 OrdNo|Ts UpdateTime\n"
                                            "TwfNew|Ts CrTime|C12 UserId|C16 UsrDef|C16 ClOrdId\n"
                                            "TwfChg|Ts CrTime|C12 UserId|C16 UsrDef|C16 ClOrdId\n"
                                            "1|TwfNew|20270104010000.000150|u|1799024400000100|g:1\n"
                                            "2|TwfOrd|30|A0000|20270104010000.000160|1\n"
                                            "3|TwfNew|20270104010000.000230|u|1799024400000200|g:2\n"
                                            "4|TwfOrd|30|A0001|20270104010000.000251|3\n"
                                            "5|TwfChg|20270104010000.000340|u|1799024400000300|d:1\n"
                                            "6|TwfOrd|30|A0000|20270104010000.000345|5\n",
                                            '|', "\x01"));
  const std::string output = analyse({folder / "omstw.log", "--format", "classic", "--out", folder / "out"}).output;
  const std::string head = "omstw.log.TwfNew.txt\nCount=2|Abandoned=0|Rejected=0|Sending=2|Queuing=0\n";
  const std::string summary =
      "T1-T0|50%=50|75%=50|90%=50|99%=50|99.9%=50|99.99%=50|Worst=30|50|\n"
      "T2-T1|50%=21|75%=21|90%=21|99%=21|99.9%=21|99.99%=21|Worst=10|21|\n";
  EXPECT_THAT(output, testing::StartsWith(head + summary + "\nomstw.log.TwfNew.g.txt\n"));
  EXPECT_EQ(count_of("Spend(us)", output), 2U);
  EXPECT_EQ(read_file(folder / "out/omstw.log.TwfNew.txt"),
            head +
                "ReqSNO|T0|T1|T2|(T1-T0)|(T2-T1)\n"
                "1|20270104010000.000100|20270104010000.000150|20270104010000.000160|50|10\n"
                "3|20270104010000.000200|20270104010000.000230|20270104010000.000251|30|21\n" +
                summary);
  EXPECT_EQ(analyse({folder / "out/omstw.log.TwfNew.txt", "--format", "classic"}).output, head + summary + '\n');
}

TEST(Classic, ShowsAWallClockT0_OnlyIfItIsFromUsrDef) {
  Day day;
  day.add({.inbound = 700us, .request_flags = journal::Request::kCoarseT0});
  journal::Request by_rc = day.request({.t1 = 1ms, .inbound = 42us, .request_flags = journal::Request::kCoarseT0});
  by_rc.tags.user_data.assign("1799024400000958");
  day.log.add(by_rc);
  EXPECT_THAT(analyse({day.save(), "--format", "classic"}).output, HasSubstr("|Worst=42|\nT2-T1"));
}

TEST(F9Reference, EveryTablesSummary_IsReproduced) {
  const auto data = reference_data("f9omstw");
  if (!data) GTEST_SKIP() << "needs third-party files in ORDERGATE_REFERENCE_DATA; see docs/development.md";
  int tables = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(*data)) {
    if (!entry.path().filename().string().starts_with("omstw.log.")) continue;
    const std::string output = analyse({entry.path(), "--format", "classic"}).output;
    EXPECT_EQ(from("Spend", output), from("Spend", read_file(entry.path())) + '\n') << entry.path();
    ++tables;
  }
  EXPECT_GT(tables, 0);
}

TEST(F9Reference, ItsLog_GivesItsTablesByteForByte) {
  const auto data = reference_data("f9omstw/small-log");
  if (!data) GTEST_SKIP() << "needs third-party files in ORDERGATE_REFERENCE_DATA; see docs/development.md";
  const TempDir out;
  ASSERT_EQ(analyse({*data / "omstw.log", "--format", "classic", "--out", out.path()}).status, 0);
  for (const std::string group : {"TwfNew.g1", "TwfNew.g2", "TwfNew.g3", "TwfChg.d1", "TwfChg.d2"}) {
    const std::string name = "omstw.log." + group + ".txt";
    EXPECT_EQ(read_file(out / name), read_file(*data / name));
  }
}

}  // namespace
}  // namespace ordergate::test
