// `reconcile`, with clearing files as they are really saved.
#include <gmock/gmock.h>

#include "tests/analyser/books/books_day.hpp"

namespace ordergate::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;
using Flags = std::vector<std::string>;

const std::string kHeader = "trade_date,ordno,account,symbol,side,qty,price\n";
const std::string kFirst = "2027-01-04,A0000,10,TXFA7,B,3,23000\n";
const std::string kSecond = "2027-01-04,A0001,11,TXO23000A7,S,1200,109.5\n";

class Reconcile : public testing::Test {
 protected:
  Reconcile() {
    day.add({.lots = 3})
        .add({.side = Side::Sell, .lots = 1200, .price = "109.5", .account = 11, .symbol = "TXO23000A7"})
        .save();
  }

  Finished against(const std::string& content, Flags flags = {}) {
    write_file(folder / "clearing.csv", content);
    flags.insert(flags.begin(), {"reconcile", logs.path(), folder / "clearing.csv"});
    return analyse(flags);
  }

  // The rows of its CSV.
  std::string differences(const std::string& content, Flags flags = {}) {
    flags.insert(flags.end(), {"--format", "csv"});
    const Finished finished = against(content, flags);
    EXPECT_EQ(finished.status, 1) << finished.errors;
    return std::string(cut(finished.output, '\n').second);
  }

  TempDir logs;
  TempDir folder;
  BooksDay day{logs.path()};
};

TEST_F(Reconcile, SameTrades_HoweverTheyAreSpelled_Agree) {
  const std::vector<std::pair<std::string, Flags>> files{
      {kHeader + kSecond + kFirst, {}},
      {kHeader + "2027-01-04,A0000,10,TXFA7,B,1,23000\n2027-01-04,A0000,10,TXFA7,B,2,23000.00\n" + kSecond, {}},
      {"\xEF\xBB\xBF"
       "Trades of the day\r\n\r\nTRADE DATE;OrdNo;Account;Symbol;Side;QTY;Price;Fee\r\n"
       "2027/1/4;a0000;0000010;txfa7;Buy;3;23.000;1\r\n;;;;;;;\r\n20270104;A0001;11;TXO23000A7;SELL;1.200;109,5;2\r\n",
       {"--decimal-mark", ","}},
      {"日期\t帳號\t商品\t買賣\t口數\t成交價\n116/01/"
       "04\t10\tTXFA7\t買\t3\t23,000\n1160104\t11\tTXO23000A7\t賣\t1,200\t109.5\n",
       {"--columns", "trade_date=日期,account=帳號,symbol=商品", "--columns", "side=買賣,qty=口數,price=成交價",
        "--decimal-mark", "."}},
      {kHeader + "04/01/2027,A0000,10,TXFA7,1,3,23000\n4/1/2027,A0001,11,TXO23000A7,2,1200,109.5\n",
       {"--date-format", "%d/%m/%Y"}},
      {kHeader + "4-Jan-2027,A0000,10,TXFA7,B,3.0,23000\n2027-01-04 00:00:00,A0001,11,TXO23000A7,S,1200,109.5", {}},
      {"Contract,account,side,Lots,price,qty\nTXFA7,10,B,3,23000,9\nTXO23000A7,11,S,1200,109.5,9\n",
       {"--columns", "symbol=Contract,qty=Lots"}},
      {"account;symbol;side;qty;price\n10.0;TXFA7;B;3;23,000.00\n11;TXO23000A7;S;1200;109,5\n", {}},
      {analyse({"fills", logs.path(), "--format", "csv"}).output, {}},
  };
  for (const auto& [content, flags] : files) {
    const Finished finished = against(content, flags);
    EXPECT_EQ(finished.status, 0) << content << finished.output << finished.errors;
    EXPECT_THAT(finished.output, StartsWith("the records agree: 2 fills of 1,203 lots in the log"));
  }
}

TEST_F(Reconcile, EachKindOfDifference_IsNamed) {
  EXPECT_EQ(differences(kHeader + kSecond),
            "missing,2027-01-04,A0000,10,TXFA7,buy,3,23000,,\"in the log, but not in the file\"\n");
  EXPECT_EQ(differences(kHeader + kFirst + kSecond + "2027-01-04,B0000,12,MXFA7,S,1,5\n"),
            "extra,2027-01-04,B0000,12,MXFA7,sell,1,5,4,\"in the file, but not in the log\"\n");
  const std::vector<std::pair<std::string, std::string>> changed{
      {kFirst + kFirst, "qty 6 in the file, 3 in the log"},
      {"2027-01-04,A0000,10,TXFA7,B,3,23001\n", "price 23001 in the file, 23000 in the log"},
      {"2027-01-04,A0000,12,TXFA7,S,2,23000\n",
       "account 12 in the file, 10 in the log; side sell in the file, buy in the log; qty 2 in the file, 3 in the log"},
      {"2027-01-05,A0000,10,TXFA7,B,3,23000\n", "trade_date 2027-01-05 in the file, 2027-01-04 in the log"},
      {"2027-01-04,A0009,10,TXFA7,B,3,23000\n", "ordno A0009 in the file, A0000 in the log"},
  };
  for (const auto& [rows, text] : changed) {
    EXPECT_EQ(differences((kHeader + kSecond).append(rows)),
              "different,2027-01-04,A0000,10,TXFA7,buy,3,23000,3,\"" + text + "\"\n");
  }
  EXPECT_THAT(against("TradeDate,account,symbol,side,qty,price,FCM,Exec Type\n").output,
              HasSubstr("dates were not compared"));
  EXPECT_THAT(differences("account,symbol,side,qty,price\n10,TXFA7,S,3,23000\n11,TXO23000A7,S,1200,109.5\n"),
              StartsWith("different,2027-01-04,A0000,10,TXFA7,buy,3,23000,2,\"side sell in"));
}

TEST_F(Reconcile, FileThatIsEmptyOrOfAnEarlierDay_DoesNotPass) {
  EXPECT_EQ(count_of("missing,", differences(kHeader)), 2U);
  BooksDay(logs.path(), 20270105, 20270104).add({.trade_date = 20270105}).save();
  EXPECT_THAT(differences(kHeader + kFirst + kSecond), StartsWith("missing,2027-01-05,"));
  EXPECT_EQ(against(kHeader + kFirst + kSecond, {"--trade-date", "2027-01-04"}).status, 0);
}

TEST_F(Reconcile, TonightsFills_OtherAccounts_AndOtherBrokersLines_AreLeftOutAndCounted) {
  day.add({.trade_date = 20270105}).save();
  const Finished finished = against(
      "time,trade_date,market,session,line,fcm,ordno,account,symbol,side,price,qty,role\n"
      "x,2027-01-04,futures,day,50,279,A0000,10,TXFA7,B,23000,3,resting\n"
      "x,2027-01-04,futures,day,50,280,A0000,10,TXFA7,S,23000,3,incoming\n",
      {"--account", "10"});
  EXPECT_EQ(finished.status, 0);
  EXPECT_THAT(finished.output,
              AllOf(HasSubstr("left out of the file: 1 row "), HasSubstr("left out of the log: 1 fill ")));
}

TEST_F(Reconcile, FileThatWouldNeedAGuess_IsRefusedWithItsLineAndCause) {
  const std::vector<std::tuple<std::string, Flags, std::string>> files{
      {kHeader + "04/01/2027,A0000,10,TXFA7,B,3,23000\n",
       {},
       "csv:2: trade_date '04/01/2027' is not a date with its year first"},
      {kHeader + "04/01/27,A0000,10,TXFA7,B,3,23000\n", {"--date-format", "%d/%m/%Y"}, "doesn't fit --date-format"},
      {kHeader + "2027-01-04,A0000,10,TXFA7,B,3,\"23,000\"\n",
       {},
       "csv:2: price '23,000' has a comma; give --decimal-mark"},
      {kHeader + kSecond, {"--decimal-mark", ","}, "price '109.5' has a comma or a point out of place"},
      {kHeader + kFirst + "2027-01-04,A0001,11,TXFA7,X,1,1\n", {}, "csv:3: side 'X' is not a side"},
      {kHeader + "2027-01-04,A0000,10,TXFA7,S,-3,23000\n", {}, "qty '-3' is not a whole number of lots above zero"},
      {kHeader + "2027-01-04,A0000,,TXFA7,B,3,23000\n", {}, "'account' is empty"},
      {kHeader + kFirst + "Total,,,,,3,\n", {}, "the row is a total"},
      {kHeader + kFirst + "2027-01-04,A00", {}, "it may be cut off"},
      {"symbol,account,side,Lots,price\n",
       {},
       "there is no column 'qty'; name the file's own, as in --columns qty=HEADING"},
      {"Contract,Lots\n", {}, "name its columns"},
      {kHeader, {"--columns", "ordno=Ticket"}, "there is no column 'Ticket'"},
      {kHeader + kFirst, {"--trade-date", "2028-01-04"}, "neither the logs nor the file have a trade of 2028-01-04"},
      {kHeader, {"--trade-date", "2028-01-04"}, "check the date"},
      {kHeader, {"--symbol", "TXFA7/B7"}, "name those: TXFA7,TXFB7"},
      {kHeader, {"--columns", "lots=qty"}, "--columns takes FIELD=HEADING"},
      {"time,line,seq,exec_type,ordno,ordid,account,symbol,side,price,qty,status,filled,result,fcm\n",
       {},
       "name its trades file"},
  };
  for (const auto& [content, flags, cause] : files) {
    const Finished refusal = against(content, flags);
    EXPECT_EQ(refusal.status, 2) << cause;
    EXPECT_THAT(refusal.errors, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace ordergate::test
