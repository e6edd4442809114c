// The formats of the back office's rows, their filters' errors, and logs of release 0.1.0.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "analyser/figures/row_printer.hpp"
#include "tests/analyser/books/books_day.hpp"

namespace ordergate::test {
namespace {

using figures::Column;
using figures::RowPrinter;
using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

std::vector<nlohmann::json> json_lines(const Finished& finished) {
  EXPECT_EQ(finished.status, 0) << finished.errors;
  std::vector<nlohmann::json> rows;
  for (const std::string_view line : split(trimmed(finished.output), '\n')) {
    if (!line.empty()) rows.push_back(nlohmann::json::parse(line));
  }
  return rows;
}

TEST(Fills, Csv_HasEveryColumn_AndTimesInTheZone) {
  const TempDir logs;
  BooksDay(logs.path()).add({.side = Side::Sell, .lots = 3, .price = "-12.5", .client_order_id = "x:1"}).save();
  EXPECT_THAT(
      analyse({"fills", logs.path(), "--format", "csv", "--zone", "Asia/Taipei"}).output,
      StartsWith("trade_date,session,time,exchange_time,account,user,symbol,side,qty,price,leg,combination,"
                 "combination_price,position_effect,ordno,inisno,clordid,usrdef,sub_account,line,line_seq,"
                 "report_number,uniq_id,cursor\n"
                 "2027-01-04,day,2027-01-04T09:00:01.000050+08:00,2027-01-04T09:00:01.002000+08:00,10,demo,TXFA7,"
                 "sell,3,-12.5,,,,O,A0000,1,x:1,,,279/50,1,1,101,20270104-0000000001-0-"));
}

TEST(Fills, UsersText_StaysTextInASpreadsheet_AndIsExactInJson) {
  const TempDir logs;
  BooksDay day(logs.path());
  const std::array ids{"=1+1", " @x", "-2", R"(a,"b"\)", "a;b"};
  for (const char* id : ids) day.add({.client_order_id = id});
  day.save();
  for (const char* command : {"fills", "orders"}) {
    EXPECT_THAT(analyse({command, logs.path(), "--format", "csv"}).output,
                AllOf(HasSubstr(",'=1+1,"), HasSubstr(",' @x,"), HasSubstr(",'-2,"), HasSubstr(R"(,"a,""b""\",)"),
                      HasSubstr(R"(,"a;b",)")));
    const auto rows = json_lines(analyse({command, logs.path(), "--format", "json"}));
    ASSERT_EQ(rows.size(), ids.size());
    for (std::size_t i = 0; i < ids.size(); ++i) EXPECT_EQ(rows[i]["clordid"], ids.at(i));
    EXPECT_EQ(rows[0]["price"], "23000");
    EXPECT_EQ(rows[0]["usrdef"], nullptr);
  }
}

TEST(Fills, Filters_Combine_AndTimesAreReadInTheZone) {
  const TempDir logs;
  BooksDay(logs.path())
      .add({.lots = 1})
      .add({.lots = 2, .account = 11})
      .add({.lots = 3, .account = 12, .symbol = "MXFA7"})
      .save();
  const auto lots = [&](std::vector<std::string> filters) {
    filters.insert(filters.begin(), {"fills", logs.path(), "--format", "json"});
    std::string text;
    for (const auto& row : json_lines(analyse(filters))) text += row["qty"].dump();
    return text;
  };
  EXPECT_EQ(lots({"--account", "10,0000012"}), "13");
  EXPECT_EQ(lots({"--account", "11", "--account", "12", "--symbol", "TXFA7"}), "2");
  EXPECT_EQ(lots({"--from", "09:00:02", "--to", "09:00:03", "--zone", "+08:00"}), "2");
  EXPECT_EQ(lots({"--from", "01:00:02Z", "--zone", "America/New_York"}), "23");
  EXPECT_EQ(lots({"--user", "demo", "--trade-date", "..2027-01-04"}), "123");
  EXPECT_EQ(lots({"--trade-date", "2027-01-05"}), "");
}

TEST(Books, WrongInput_IsRefusedWithItsCause) {
  const TempDir logs;
  BooksDay(logs.path()).add({}).save();
  write_file(logs / "notes.txt", "no log");
  BooksDay(logs / "other").save();
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{"--account", "ten"}, "'ten' is not an account"},
      {{"--trade-date", "04/01/2027"}, "'04/01/2027' is not a trade date"},
      {{"--trade-date", "2027-01-05..2027-01-04"}, "end before they begin"},
      {{"--trade-date", "2026-12-01"}, "no log reaches back to 2026-12-01"},
      {{"--from", "noon"}, "'noon' is not a time"},
      {{"--from", "2027-01-05", "--to", "2027-01-04"}, "is after"},
      {{"--zone", "Taipei"}, "there is no time zone 'Taipei'"},
      {{logs / "notes.txt"}, "is not an Ordergate log"},
      {{logs / "other"}, "are both logs of 2027-01-04"},
  };
  for (auto [arguments, cause] : cases) {
    arguments.insert(arguments.begin(), {"orders", logs.path()});
    const Finished refusal = analyse(arguments);
    EXPECT_EQ(refusal.status, 2) << cause;
    EXPECT_EQ(refusal.output, "");
    EXPECT_THAT(refusal.errors, HasSubstr(cause));
  }
}

TEST(Books, DamagedLog_GivesTheRowsBeforeTheDamage_AndAnError) {
  const TempDir logs;
  BooksDay day(logs.path());
  const std::size_t after_first = day.add({}).log.bytes().size();
  std::string bytes = day.add({}).add({}).log.bytes();
  bytes[after_first + 20] = '?';
  write_file(day.path, bytes);
  const Finished fills = analyse({"fills", logs.path(), "--format", "json"});
  EXPECT_EQ(fills.status, 2);
  EXPECT_EQ(count_of("\n", fills.output), 1U);
  EXPECT_THAT(fills.errors, HasSubstr("is damaged at offset " + std::to_string(after_first)));
}

TEST(Books, LogThatIsMissingFromTheSpan_IsNoted) {
  const TempDir logs;
  BooksDay(logs.path(), 20270104, 20270103).add({}).save();
  BooksDay(logs.path(), 20270106, 20270105).add({.trade_date = 20270106}).save();
  EXPECT_THAT(
      analyse({"fills", logs.path(), "--trade-date", "2027-01-04..2027-01-06"}).errors,
      AllOf(HasSubstr("the log of 2027-01-03 is not among those named"), HasSubstr("follows the log of 2027-01-05")));
}

TEST(Books, TimeBeforeTheLogsThatAreLeft_IsNoted_AndHasNoPositions) {
  const TempDir logs;
  BooksDay(logs.path(), 20270104, 20270103).add({}).save();
  EXPECT_THAT(analyse({"fills", logs.path(), "--from", "2027-01-03"}).errors,
              HasSubstr("the log of 2027-01-03 is not among"));
  for (const char* filter : {"--to", "--trade-date"}) {
    const Finished refusal = analyse({"positions", logs.path(), filter, "2027-01-03"});
    EXPECT_EQ(refusal.status, 2);
    EXPECT_THAT(refusal.errors, HasSubstr("need the log of 2027-01-03"));
  }
}

// The positions are those that the release's own console showed, in tables.txt.
TEST(Books, LogOfTheFirstRelease_HasEmptyCellsForWhatItLacks) {
  const std::string day = source_dir() / "tests/compatibility/0.1.0/stopped";
  const auto fills = json_lines(analyse({"fills", day, "--format", "json"}));
  ASSERT_FALSE(fills.empty());
  for (const auto& fill : fills) {
    for (const char* lacking : {"trade_date", "exchange_time", "report_number", "uniq_id"})
      EXPECT_EQ(fill[lacking], nullptr);
    for (const char* known : {"time", "account", "user", "symbol", "side", "price", "line", "line_seq"})
      EXPECT_NE(fill[known], nullptr);
  }
  const auto positions = json_lines(analyse({"positions", day, "--format", "json"}));
  ASSERT_EQ(positions.size(), 6U);
  for (const auto& row : positions) {
    const std::string line =
        row["account"].dump() + "\t" + row["symbol"].get<std::string>() + '\t' + row["position"].dump() + '\t';
    EXPECT_THAT(read_file(day + "/tables.txt"), HasSubstr('\n' + line));
  }
  EXPECT_FALSE(json_lines(analyse({"orders", day, "--format", "json"})).empty());
  EXPECT_THAT(analyse({"audit", day}).output, AllOf(HasSubstr("set the limits: "), HasSubstr("the gateway stopped")));
}

TEST(Zone, ShowsAndReadsTheTimesOfTheLatencyCommands) {
  Day day;
  const std::string log = day.add({.t1 = 1s}).add({.t1 = 3s}).save();
  EXPECT_THAT(analyse({"dump", log, "--zone", "Asia/Taipei"}).output,
              StartsWith("2027-01-04T09:00:00.000000+08:00 start"));
  EXPECT_THAT(analyse({"explain", log, "--zone", "Asia/Taipei", "--from", "09:00:02"}).output,
              AllOf(HasSubstr("T1 (Asia/Taipei)"), HasSubstr(" 09:00:03.000000 "), HasSubstr("of 1 request,")));
  ASSERT_EQ(analyse({"report", log, "--zone", "-05:00", "-o", day.folder / "page.html"}).status, 0);
  EXPECT_THAT(read_file(day.folder / "page.html"), HasSubstr("from 2027-01-03 20:00:01 -05:00"));
}

TEST(RowPrinter, Table_LinesUp_AndWidensForALateCell) {
  static constexpr std::array kColumns{Column{"n", Column::Kind::Integer}, Column{"word", Column::Kind::Text},
                                       Column{"text", Column::Kind::Text}};
  std::string text;
  RowPrinter printer(RowPrinter::Format::Table, {}, [&](std::string_view lines) {
    EXPECT_THAT(lines, EndsWith("\n"));
    text += lines;
  });
  printer.begin(kColumns);
  for (int i = 0; i < 20'000; ++i) printer.add({i % 100, {}, std::string_view("x")});
  const std::string wide(200'000, 'w');
  printer.add({7, wide, std::string_view("\x1b")});
  printer.add({7, {}, {}});
  printer.flush();
  EXPECT_THAT(text, StartsWith(" n  word  text\n 0  -     x\n"));
  EXPECT_TRUE(
      text.ends_with("99  -     x\n 7  " + wide + "  \\x1b\n 7  -" + std::string(wide.size() + 1, ' ') + "-\n"));
}

}  // namespace
}  // namespace ordergate::test
