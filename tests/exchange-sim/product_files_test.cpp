#include <gmock/gmock.h>

#include <set>

#include "exchange-sim/product_folder.hpp"
#include "exchange-sim/product_records.hpp"
#include "tests/exchange-sim/example.hpp"
#include "tests/support/process.hpp"

namespace ordergate::sim {
namespace {

using namespace std::chrono_literals;
using enum TradingSession;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr Date kMonday(2027, 1, 4);

// Each argument is one field.
template <class... Fields>
std::string record(const Fields&... fields) {
  return (std::string() + ... + fields);
}

std::string blanks(std::size_t count) {
  std::string text(count, ' ');
  return text;
}

// The files of a system that has only these instruments, with the example's products.
ProductRecords records_of(const std::string& instruments, Market market, TradingSession session) {
  const Config config = taifex_example({"contracts={}", "instruments={" + instruments + "}"});
  return product_records(config.instruments, market, session, kMonday);
}

Texts first_words(std::string_view file, std::size_t record_bytes, std::size_t field_bytes) {
  Texts words;
  for (std::size_t at = 0; at < file.size(); at += record_bytes) {
    const std::string_view field = file.substr(at, field_bytes);
    words.emplace_back(field.substr(0, field.find(' ')));
  }
  return words;
}

Texts futures_listed(TradingSession session, Date trade_date) {
  return first_words(product_records(taifex_example().instruments, Market::Futures, session, trade_date).p08, 160, 10);
}

std::set<std::string> names_in(const std::filesystem::path& folder) {
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) names.insert(entry.path().filename());
  return names;
}

std::set<std::string> names_for(const Texts& system_types) {
  std::set<std::string> names;
  for (const std::string& type : system_types) {
    for (const char* code : {"P08.", "P09.", "P11."}) names.insert({code + type, code + type + ".ready"});
  }
  return names;
}

test::Launch launch_example(const std::filesystem::path& folder) {
  return {{test::program("oms-exchange"), "--config", test::source_dir() / "config/taifex/exchange.yaml", "--set",
           "listen=127.0.0.1:0", "--set", "product_files=" + folder.string()}};
}

TEST(SimProductRecords, Future_HasTheseBytes) {
  const ProductRecords files = records_of(
      "CDFB7: {kind: stock, pseq: 321, reference_price: 985, limit_down: 887, limit_up: 1080, last_day: 2027-02-17}",
      Market::Futures, Day);
  EXPECT_EQ(files.p08, record("CDFB7     ", "202702", "000000000", " ", "20000101", "20270217", "000098500", "S", "N",
                              "2", "00321", "01", "20270217", "0", "010", blanks(87)));
  EXPECT_EQ(files.p09, record("CDF ", "CDF" + blanks(27), blanks(6), "S", "00020000000", "N", "1", "0", "2", "N",
                              "20000101", "N", "S", " ", "01", "0", blanks(29)));
  EXPECT_EQ(files.p11, record("CDFB7     ", "01", "01", "000108000", "01", "01", "000088700"));
  EXPECT_EQ(files.p08.size(), 160U);
  EXPECT_EQ(files.p09.size(), 100U);
}

TEST(SimProductRecords, PutAfterHours_HasTheseBytes) {
  const ProductRecords files =
      records_of("TXO22500X7: {reference_price: 49.5, limit_down: 0.1, limit_up: 2340, last_day: 2027-12-15}",
                 Market::Options, AfterHours);
  EXPECT_EQ(files.p08, record("TXO22500X7", "202712", "225000000", "P", "20000101", "20271215", "000000495", "I", "N",
                              "1", "00001", "10", "20271215", "0", "010", blanks(87)));
  EXPECT_EQ(files.p09, record("TXO ", "TXO" + blanks(27), blanks(6), "I", "00000500000", "N", "1", "0", "1", "N",
                              "20000101", "N", "S", " ", "10", "1", blanks(29)));
  EXPECT_EQ(files.p11, record("TXO22500X7", "01", "01", "000023400", "01", "01", "000000001"));
}

TEST(SimProductRecords, InstrumentWithFewTerms_GetsStandIns) {
  const ProductRecords files =
      records_of("XJFL9: {decimals: 2, tick: 0.05, limit_down: 1, limit_up: 2.05}", Market::Futures, Day);
  EXPECT_EQ(files.p08, record("XJFL9     ", "202912", "000000000", " ", "20000101", "20991231", "000000150", "I", "N",
                              "2", "00001", "01", "20991231", "0", "999", blanks(87)));
}

TEST(SimProductRecords, SymbolOverTenBytes_IsLeftOut) {
  const ProductRecords files = records_of(
      "TXF45678901: {limit_down: 1, limit_up: 2}, TXFA7: {limit_down: 1, limit_up: 2}", Market::Futures, Day);
  EXPECT_THAT(first_words(files.p08, 160, 10), ElementsAre("TXFA7"));
}

TEST(SimProductRecords, P09_HasEachProductOnce_AndP11EachContract) {
  const ProductRecords files = product_records(taifex_example().instruments, Market::Futures, Day, kMonday);
  EXPECT_THAT(first_words(files.p09, 100, 4), ElementsAre("TXF", "MXF", "TMF", "CDF"));
  EXPECT_THAT(first_words(files.p08, 160, 10), ElementsAre("TXFA7", "TXFB7", "TXFC7", "MXFA7", "MXFB7", "MXFC7",
                                                           "TMFA7", "TMFB7", "TMFC7", "CDFA7", "CDFB7"));
  EXPECT_EQ(first_words(files.p11, 36, 10), first_words(files.p08, 160, 10));
}

TEST(SimProductRecords, ProductWithDayHoursAlone_IsNotListedAfterHours) {
  EXPECT_THAT(futures_listed(AfterHours, kMonday), testing::AllOf(Contains("TXFA7"), Not(Contains("CDFA7"))));
}

TEST(SimProductRecords, Contract_LeavesAfterItsLastDay) {
  for (const TradingSession session : kSessions) {
    EXPECT_THAT(futures_listed(session, Date(2027, 1, 20)), Contains("TXFA7"));
    EXPECT_THAT(futures_listed(session, Date(2027, 1, 21)), testing::AllOf(Not(Contains("TXFA7")), Contains("TXFB7")));
  }
}

TEST(SimProductFiles, AreDueAtTheStart_AndAsEachRunBegins) {
  Rig rig(taifex_example());
  const auto due = [&](TradingSession session) {
    const auto date = rig.exchange.take_files_due(session);
    return date ? date_text(*date) : "none";
  };
  EXPECT_EQ(due(Day), "2027-01-04");
  EXPECT_EQ(due(AfterHours), "2027-01-05");
  rig.pass_to(4, 14h + 30min - 1s);
  EXPECT_EQ(due(AfterHours), "none");
  rig.pass_to(4, 14h + 30min);
  EXPECT_EQ(due(AfterHours), "2027-01-05");
  EXPECT_EQ(due(Day), "none");
  rig.pass_to(8, 14h + 30min);
  EXPECT_EQ(due(Day), "2027-01-08");
  EXPECT_EQ(due(AfterHours), "2027-01-11");  // Friday night belongs to Monday
  rig.pass_to(9, 12h);
  EXPECT_EQ(due(Day), "none");
}

TEST(SimProductFiles, SystemWithNothingLeft_HasItsFilesRemoved) {
  const test::TempDir folder;
  const Config config = taifex_example();
  EXPECT_TRUE(write_product_files(folder.path(), config.instruments, Day, kMonday));
  EXPECT_EQ(names_in(folder.path()), names_for({"10", "20"}));
  EXPECT_TRUE(write_product_files(folder.path(), config.instruments, Day, Date(2027, 2, 18)));
  EXPECT_EQ(names_in(folder.path()), names_for({"20"}));
  EXPECT_THAT(first_words(test::read_file(folder / "P08.20"), 160, 10), ElementsAre("TXFC7", "MXFC7", "TMFC7"));
  EXPECT_FALSE(write_product_files(folder.path(), config.instruments, Day, Date(2027, 3, 18)));
  EXPECT_EQ(names_in(folder.path()), names_for({}));
}

TEST(SimProductFiles, FailedWrite_LeavesTheOldFilesReady) {
  const test::TempDir folder;
  const Config config = taifex_example();
  write_product_files(folder.path(), config.instruments, Day, kMonday);
  const std::string before = test::read_file(folder / "P11.20");
  std::filesystem::create_directory(folder / "P08.20.tmp");
  EXPECT_THAT([&] { write_product_files(folder.path(), config.instruments, Day, Date(2027, 1, 21)); },
              testing::ThrowsMessage<std::system_error>(HasSubstr("P08.20.tmp")));
  EXPECT_EQ(test::read_file(folder / "P11.20"), before);
  EXPECT_THAT(names_in(folder.path()), testing::IsSupersetOf(names_for({"20"})));
}

TEST(SimProductFiles, Program_HasWrittenThemAllWhenItIsReady) {
  const test::TempDir folder;
  test::Process exchange(launch_example(folder / "new/files"));
  exchange.await("ready on");
  EXPECT_EQ(names_in(folder / "new/files"), names_for({"10", "11", "20", "21"}));
  EXPECT_EQ(exchange.stop(), 0);
}

TEST(SimProductFiles, Program_RewritesThemAtTheRoll_WithoutTheContractThatEnded) {
  const test::TempDir folder;
  // The simulator's clock starts three seconds before the roll that follows the last day.
  const auto today = std::chrono::floor<std::chrono::days>(wall_now());
  const auto offset = std::chrono::ceil<std::chrono::milliseconds>(today + 15h - 3s - wall_now());
  const Date last_day = Date(1970, 1, 1) + today.time_since_epoch().count();
  test::Launch launch = launch_example(folder.path());
  for (const std::string& assignment :
       Texts{"always_open=true", "trading_day={zone: UTC, roll: '15:00'}", "contracts={}",
             "clock_offset_ms=" + std::to_string(offset.count()), "instruments.TXFB7={limit_down: 1, limit_up: 2}",
             "instruments.TXFA7={limit_down: 1, limit_up: 2, last_day: " + date_text(last_day) + "}"}) {
    launch.arguments.insert(launch.arguments.end(), {"--set", assignment});
  }
  test::Process exchange(launch);
  exchange.await("day product files written, for trade date " + date_text(last_day + 1));
  EXPECT_THAT(first_words(test::read_file(folder / "P08.20"), 160, 10), ElementsAre("TXFB7"));
}

TEST(SimProductFiles, FolderThatCannotBeMade_StopsTheStart) {
  const test::TempDir folder;
  test::write_file(folder / "notes.txt", "keep me");
  const test::Finished finished = test::run(launch_example(folder / "notes.txt"));
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.errors, HasSubstr("cannot create the product_files folder " + (folder / "notes.txt").string()));
}

}  // namespace
}  // namespace ordergate::sim
