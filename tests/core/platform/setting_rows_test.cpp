#include <gtest/gtest.h>

#include <array>

#include "core/platform/setting.hpp"
#include "tests/support/files.hpp"

namespace ordergate {
namespace {

using namespace std::string_literals;

constexpr std::array<std::string_view, 7> kColumns{
    "id", "flag", "positions", "risk", "risk.max_position", "risk.max_qty", "night.max_qty"};

// Reads an account as it would be read from YAML.
std::string describe(const Setting& account) {
  std::string text = std::to_string(account["id"].integer<int>(1, 99)) + " " + account["flag"].or_default("-").text();
  if (account["risk"].present()) text += " " + std::to_string(account["risk"]["max_position"].integer<int>(0, 99));
  for (const auto& [symbol, lots] : account["positions"].entries()) text += " " + symbol + "=" + lots.text();
  return text + "|";
}

// Every row, or the error without the file's folder.
std::string rows_of(const std::string& csv, const std::function<std::string(const Setting&)>& read = describe) {
  const test::TempDir folder;
  test::write_file(folder / "a.csv", csv);
  try {
    std::string rows;
    Setting::for_each_row(folder / "a.csv", kColumns, [&](const Setting& row) { rows += read(row); });
    return rows;
  } catch (const std::runtime_error& error) {
    return std::string(error.what()).substr(folder.path().string().size() + 1);
  }
}

TEST(SettingRows, WaysOfSaving_GiveTheSameRows) {
  for (const char* csv : {
           "id,flag,risk.max_position\n10,A,5\n11,,\n",
           "\xEF\xBB\xBFID;Flag;Max Position\r\n10;A;5\r\n11;;\r\n",
           "flag\tid\tRisk max_position\nA\t10\t5\n\t11\t",
           "sep=|\r\nid|flag|max_position\r\n10|A|5\r\n11\r\n",
           "id,flag,max_position\r10,A,5\r11,,\r",
           " id , \"flag\" ,max_position,\n\n 10 ,\" A \",5\u00A0,\n,,,\n  \n11,,,\n",
           "Accounts \"2027\",,\nAs of,2027-01-20\n\nid,flag,max_position\n10,A,5\n11,,\n",
           "id,name,flag,max_position,Note\n10,\"Lin, \"\"B\"\"\",A,5,\"x\ny\"\n11,,,,\n",
       }) {
    EXPECT_EQ(rows_of(csv), "10 A 5|11 -|") << csv;
  }
  EXPECT_EQ(rows_of("id,flag\n"), "");
}

TEST(SettingRows, Row_KeepsNothingOfTheRowBefore) {
  EXPECT_EQ(rows_of("id,flag,risk,positions\n1,,,\"{A: 1, B: 2}\"\n2,X,{max_position: 3},{C: 4}\n3,,,\n"),
            "1 - A=1 B=2|2 X 3 C=4|3 -|");
}

TEST(SettingRows, EmptyCell_IsNoKey) {
  const auto keys = [](const Setting& row) { return std::to_string(row.with_keys({"id", "risk"}).entries().size()); };
  EXPECT_EQ(rows_of("id,flag,max_position\n1,,2\n2,,\n", keys), "21");
  EXPECT_EQ(rows_of("id,flag\n1,A\n", keys), "a.csv:2: flag is not a known key; the keys here are id, risk");
}

TEST(SettingRows, BadValue_IsRefusedWithItsLineAndColumn) {
  EXPECT_EQ(rows_of("Title\r\nid,max_position,note\r\n1,2,\"a\r\n\r\nb\"\r\n\r\n2,x,\r\n"),
            "a.csv:7: risk.max_position is 'x', but must be a whole number from 0 to 99");
  EXPECT_EQ(rows_of("id,flag\n1,A\n,B\n"), "a.csv:3: id is missing");
  EXPECT_EQ(rows_of("id,risk\n1,{max_position: 1}\n2,{}\n"), "a.csv:3: risk.max_position is missing");
  EXPECT_TRUE(rows_of("id,risk\n1,{a: 1\n").starts_with("a.csv:2: risk is not valid YAML: "));
  EXPECT_EQ(rows_of("id\n1\n", [](const Setting& row) -> std::string { row.fail("is wrong"); }),
            "a.csv:2: the row is wrong");
}

TEST(SettingRows, BadHeader_IsRefused) {
  EXPECT_TRUE(rows_of("id,flg\n").starts_with("a.csv:1: 'flg' is not a known column; the columns are id, flag, "));
  EXPECT_EQ(rows_of("id,max_position,risk.max_position\n"),
            "a.csv:1: the column risk.max_position is given twice, as columns 2 and 3");
  EXPECT_EQ(rows_of("id,max_qty\n"),
            "a.csv:1: the column 'max_qty' could be risk.max_qty or night.max_qty; write its full name");
  EXPECT_EQ(rows_of("id,risk,max_position\n"),
            "a.csv:1: the columns risk and risk.max_position overlap; keep one of them");
  for (const char* csv : {"", "10,A\n", "id|flag\n"}) EXPECT_TRUE(rows_of(csv).starts_with("a.csv has no header: "));
}

TEST(SettingRows, HeaderSortedBelowData_IsRefused) {
  for (const char* csv : {"10,\nid,flag\n", "X,A\nid,flag\nY,B\n"}) {
    EXPECT_TRUE(rows_of(csv).starts_with("a.csv:1: the row looks like data, but is above the header on line 2")) << csv;
  }
}

TEST(SettingRows, RowThatDoesNotFit_IsRefused) {
  EXPECT_TRUE(rows_of("id,max_position\n1,1,000\n").starts_with("a.csv:2: the row has 3 cells, but the header has 2"));
  EXPECT_EQ(rows_of("id,,flag\n1,2,A\n"), "a.csv:2: column 2 has a value, but no name in the header");
  EXPECT_EQ(rows_of("id,flag,risk\n1,A"), "a.csv:2: the file ends after 2 of this row's 3 cells; it may be cut off");
  for (const char* csv : {"id,flag\n1,\"A\n2,B\n", "id,flag\n1,\"A\n2,\"B\"\n"}) {
    EXPECT_EQ(rows_of(csv), "a.csv:2: a quote is opened in this row and not closed");
  }
  EXPECT_TRUE(rows_of("id,flag\n1,A\"B\n").starts_with("a.csv:2: a quote is in the middle of a cell"));
  EXPECT_EQ(rows_of("id\n" + std::string(2'000'000, ',')), "a.csv:2: the row is longer than the limit of 1 MB");
}

TEST(SettingRows, OtherFormat_IsNamed) {
  EXPECT_EQ(rows_of("\xFF\xFEi\0d\0"s), "a.csv is in UTF-16; save it as CSV in UTF-8");
  EXPECT_EQ(rows_of("PK\x03\x04\x14\0"s), "a.csv is a workbook (xlsx, xls or ods); save it as CSV in UTF-8");
}

}  // namespace
}  // namespace ordergate
