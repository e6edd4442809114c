// instruments_file and accounts_file, and where a configuration and its files are read from.
#include <sys/stat.h>

#include "gateway/state/reference_entries.hpp"
#include "tests/gateway/config/book_fixture.hpp"
#include "tests/support/process.hpp"

namespace ordergate::gateway {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

class CsvFiles : public BookFixture {
 protected:
  // What a reload from the one configuration to the other would say.
  std::string changes(const Sets& before, const Sets& after) {
    read(before);
    const auto first = trading.reference;
    read(after);
    return changes_between(*first, reference(), "test").text();
  }
};

TEST_F(CsvFiles, Instruments_AreTheSameAsInYaml) {
  const Sets yaml{
      "instruments.4={symbol: CDFA7, decimals: 2, tick: 0.5, multiplier: 2000, reference_price: 1045.5, "
      "limit_down: 941, limit_up: 1150, margin: 13.5%, last_day: 2027-01-20, restricted: true, "
      "risk: {max_order_qty: 7}}",
      "instruments.5={symbol: TXO23000A7, market: options, decimals: 1, ticks: [{below: 10, tick: 0.1}, {tick: 1}], "
      "multiplier: 50, reference_price: 383, limit_down: 0.1, limit_up: 2680, margin: {a: 81000, b: 41000}, "
      "strike: 23000, underlying: TXF}"};
  const std::string table =
      "Symbol,Market,Decimals,Tick,Ticks,Multiplier,Reference Price,limit_down,limit_up,margin,last_day,restricted,"
      "max_order_qty,strike,underlying\n"
      "TXO23000A7,Options,1,,\"[{below: 10, tick: 0.1}, {tick: 1}]\",50,383,0.1,2680,\"{a: 81000, b: 41000}\",,,,"
      "23000,TXF\n"
      "CDFA7,,2,0.50,,2000,1045.5,941,1150,13.50%,2027/1/20,TRUE,7,,\n";
  EXPECT_EQ(changes(yaml, {csv("instruments", table)}), "nothing changed");
  EXPECT_EQ(rules("CDFA7").limits.value(oms::Limit::OrderQty), 7);
  EXPECT_EQ(rules("TXO23000A7").margin.if_short, 19'150 + 81'000);
}

TEST_F(CsvFiles, Accounts_AreTheSameAsInYaml_HoweverASpreadsheetSavesThem) {
  const Sets yaml{
      "accounts.3={id: 20, flag: 2, risk: {max_margin: 2000000}, instrument_risk: {TXFA7: {max_position: 3}}}",
      "accounts.4={id: 21, restricted: true, positions: {TXFA7: -4}}"};
  const std::string table =
      "\xEF\xBB\xBF"
      "Our clients\r\n\r\nID;Name;Flag;Restricted;Max Margin;instrument_risk;positions;Remarks\r\n"
      "0000020;\"Lin; Mei\";2;;2000000;{TXFA7: {max_position: 3}};;new\r\n;;;;;;;\r\n21;Chen;;yes;;;{TXFA7: -4};\r\n";
  EXPECT_EQ(changes(yaml, {csv("accounts", table)}), "nothing changed");
  EXPECT_EQ(reference().limits.accounts.at(3).value(oms::Limit::Margin), 2'000'000);
  EXPECT_THAT(trading.positions, ElementsAre(FieldsAre(AccountId{21}, "TXFA7", -4)));
}

TEST_F(CsvFiles, WrongRow_IsRefusedWithItsLine) {
  for (const auto& [table, text] : {std::pair("id\n20\n10\n", "accounts.csv:3: id is listed twice"),
                                    {"id,max_margin\n20,\"2,000\"\n", "accounts.csv:2: risk.max_margin is '2,000'"},
                                    {"id,max_margn\n20,1\n", "accounts.csv:1: 'max_margn' is not a known column"},
                                    {"id,flag,max_margin\n20,1,5\n21,1", "accounts.csv:3: the file ends after 2"}}) {
    EXPECT_THAT(refusal({csv("accounts", table)}), HasSubstr(text));
  }
  EXPECT_THAT(refusal({csv("instruments", "symbol,decimals\nTXFC7,0\n")}),
              HasSubstr("instruments.csv:2: multiplier is missing"));
}

TEST_F(CsvFiles, RowOfTotals_IsNotTakenForAnInstrument) {
  EXPECT_THAT(refusal({csv("instruments",
                           "symbol,decimals,tick,multiplier,reference_price,limit_down,limit_up\n"
                           "TXFC7,0,1,200,23000,20700,25300\nTotal,0,1,200,23000,20700,25300\n")}),
              HasSubstr("instruments.csv:3: the row is a total"));
}

TEST_F(CsvFiles, MoreThanTheLimits_IsRefused) {
  std::string table = "symbol,reference_price,limit_down,limit_up\n";
  for (std::size_t i = 0; i < ReferenceData::kMaxListed; ++i) table += fmt::format("S{},2,1,3\n", i);
  common = {"products.S={decimals: 0, tick: 1, multiplier: 1}", csv("instruments", table)};
  EXPECT_EQ(refusal({"instruments=[]"}), "accepted");
  EXPECT_THAT(refusal(), HasSubstr("instruments must list 1 to 60000 items, files included"));
  std::filesystem::resize_file(dir / "instruments.csv", Setting::kMaxFileBytes + 1);
  EXPECT_THAT(refusal(), HasSubstr("instruments.csv is larger than the limit of 64 MB"));
}

TEST_F(CsvFiles, RelativePath_StartsFromTheConfigurationsFolder) {
  std::filesystem::copy(test::source_dir() / "config/gateway.yaml", dir / "gateway.yaml");
  csv("accounts", "id\n20\n");
  const TradingConfig found = read_config({dir / "gateway.yaml", {"accounts_file=accounts.csv"}}, now).trading;
  ASSERT_NE(found.reference, nullptr) << found.fault;
  EXPECT_TRUE(found.reference->directory.find_account(AccountId{20}));
}

TEST_F(CsvFiles, TableThatIsAPipe_IsRefusedWithoutWaiting) {
  ASSERT_EQ(::mkfifo((dir / "pipe").c_str(), S_IRUSR), 0);
  EXPECT_THAT(refusal({"accounts_file=" + (dir / "pipe").string()}), HasSubstr("is a pipe or a device"));
}

TEST_F(CsvFiles, ConfigurationThatIsAPipe_IsRead) {
  test::Process check({.arguments = {test::program("oms-gateway"), "--config", "/dev/stdin", "--check", "--set",
                                     csv("accounts", "id\n20\n")},
                       .keep_input_open = true});
  check.type(test::read_file(test::source_dir() / "config/gateway.yaml"));
  check.close_input();
  EXPECT_EQ(check.wait(), 0) << check.errors();
  EXPECT_THAT(check.output(), HasSubstr("symbol: TXFA7"));
}

}  // namespace
}  // namespace ordergate::gateway
