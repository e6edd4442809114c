#include "core/protocol/tmp/product_files.hpp"

#include <gtest/gtest.h>

namespace ordergate::tmp {
namespace {

using namespace std::chrono;

// These records are written from the layouts. None comes from a real file.
// clang-format off
const std::string kFuture = "TXFA7     " "202701" "000000000" " " "20261022" "20270120" "002250000" "I" "Y" "2" "00017"
                            "01" "20270120" "0" "010" + std::string(87, ' ');
const std::string kOption = "CDO01025M7" "202701" "001025000" "P" "20261119" "20270120" "000000000" "S" "N" "3" "04321"
                            "12" "20270121" "1" "000" + std::string(87, ' ');
const std::string kProduct = "TXF " "\xBB\x4F\xAB\xFC" "                          " "      " "I" "00002000000" "N" "1"
                             "0" "2" "Y" "19980721" "Y" "S" " " "01" "0" + std::string(29, ' ');
const std::string kOneLevel = "TXFA7     " "01" "01" "002475000" "01" "01" "002025000";
const std::string kThreeLevels = "UDFC7     " "03" "01" "000042800" "03" "000048000" "02" "000045200"
                                              "03" "01" "000037200" "03" "000032000" "02" "000034800";
// clang-format on

std::string changed(std::string record, std::size_t offset, std::string_view bytes) {
  return record.replace(offset, bytes.size(), bytes);
}

std::string refusal_of(const auto& parse, const std::string& bytes) {
  try {
    parse(bytes, "F");
    return "accepted";
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

TEST(ProductFiles, P08_GivesEveryField) {
  const auto contracts = parse_p08(kFuture + kOption, "P08.20");
  ASSERT_EQ(contracts.size(), 2U);
  const ListedContract& future = contracts[0];
  EXPECT_EQ(future.symbol, "TXFA7");
  EXPECT_EQ(future.kind, "TXF");
  EXPECT_EQ(future.put_or_call, ' ');
  EXPECT_EQ(future.decimals, 2);
  EXPECT_EQ(future.reference_price, 2'250'000);
  EXPECT_EQ(future.largest_market_order, 10);
  const ListedContract& option = contracts[1];
  EXPECT_EQ(option.symbol, "CDO01025M7");
  EXPECT_EQ(option.strike, 1'025'000);
  EXPECT_EQ(option.strike_decimals, 4);
  EXPECT_EQ(option.put_or_call, 'P');
  EXPECT_EQ(option.first_day, sys_days(November / 19 / 2026));
  EXPECT_EQ(option.last_day, sys_days(January / 20 / 2027));
  EXPECT_EQ(option.pseq, 4321);
  EXPECT_EQ(option.flow_group, 12);
}

TEST(ProductFiles, P09_GivesEveryField) {
  const auto products = parse_p09(kProduct + changed(changed(kProduct, 0, "RHF"), 52, "P804"), "P09.20");
  ASSERT_EQ(products.size(), 2U);
  EXPECT_EQ(products[0].code, "TXF");
  EXPECT_EQ(products[0].multiplier_e4, 2'000'000);
  EXPECT_EQ(products[1].state, 'P');
  EXPECT_EQ(products[1].currency, '8');
  EXPECT_EQ(products[1].decimals, 4);
}

TEST(ProductFiles, P11_GivesTheWidestLevel) {
  const auto limits = parse_p11(kOneLevel + kThreeLevels + "MXFA7     0000", "P11.20");
  ASSERT_EQ(limits.size(), 3U);
  EXPECT_EQ(limits[0].symbol, "TXFA7");
  EXPECT_EQ(std::pair(limits[0].upper, limits[0].lower), std::pair(2'475'000L, 2'025'000L));
  EXPECT_EQ(std::pair(limits[1].upper, limits[1].lower), std::pair(48'000L, 32'000L));
  EXPECT_EQ(std::pair(limits[2].upper, limits[2].lower), std::pair(0L, 0L));
}

TEST(ProductFiles, LineEndsAfterRecords_AreAccepted) {
  EXPECT_EQ(parse_p08(kFuture + "\n" + kOption + "\n", "F").size(), 2U);
  EXPECT_EQ(parse_p09(kProduct + "\r\n", "F").size(), 1U);
  EXPECT_EQ(parse_p11(kOneLevel + "\r\n" + kThreeLevels, "F").size(), 2U);
}

TEST(ProductFiles, CutAnywhereInARecord_IsRefused) {
  const auto expect_refused = [](const auto& parse, const std::string& first, const std::string& second) {
    EXPECT_EQ(refusal_of(parse, ""), "F is empty");
    for (std::size_t size = 1; size < second.size(); ++size) {
      EXPECT_TRUE(refusal_of(parse, first + second.substr(0, size)).starts_with("F: record 2: the file is cut off in"))
          << size;
    }
  };
  expect_refused(parse_p08, kFuture, kOption);
  expect_refused(parse_p09, kProduct, changed(kProduct, 0, "MXF"));
  expect_refused(parse_p11, kOneLevel, kThreeLevels);
}

TEST(ProductFiles, MisalignedRecord_IsRefused) {
  EXPECT_TRUE(refusal_of(parse_p08, kFuture + " " + kOption).starts_with("F: record 2: the symbol is ' CDO01025M'"));
  EXPECT_EQ(refusal_of(parse_p08, kFuture.substr(0, 159) + kOption),
            "F: record 2: the delivery month is '027010', but must be a month, as yyyymm");
  EXPECT_EQ(refusal_of(parse_p08, kFuture.substr(0, 73) + "\n" + kOption),
            "F: record 1: the line ends early, in the filler");
}

TEST(ProductFiles, BadField_IsNamed) {
  const auto p08 = [](std::size_t offset, std::string_view bytes) {
    return refusal_of(parse_p08, kFuture + changed(kOption, offset, bytes));
  };
  EXPECT_EQ(p08(25, " "), "F: record 2: the call or put flag is ' ', but must be C or P, because there is a strike");
  EXPECT_EQ(p08(34, "20270230"), "F: record 2: the last day is '20270230', but must be a date, as yyyymmdd");
  EXPECT_EQ(p08(34, "20260120"), "F: record 2: the last day is '20260120', but must be on or after the first day");
  EXPECT_EQ(p08(42, "-"), "F: record 2: the reference price is '-00000000', but must be 9 digits");
  EXPECT_EQ(p08(53, "\x1b"), R"(F: record 2: the decimal locator is '\x1b', but must be a digit)");
  EXPECT_EQ(refusal_of(parse_p09, changed(kProduct, 52, "X")),
            "F: record 1: the state is 'X', but must be one of the characters 'NPU'");
  EXPECT_EQ(refusal_of(parse_p11, changed(kOneLevel, 27, "9")),
            "F: record 1: the lower limit is above the upper limit");
}

TEST(ProductFiles, Duplicate_IsRefused) {
  EXPECT_EQ(refusal_of(parse_p08, kFuture + kOption + kFuture),
            "F: record 3: TXFA7 is listed twice; the first is record 1");
  EXPECT_EQ(refusal_of(parse_p08, kFuture + changed(kOption, 54, "00017")),
            "F: record 2: the Pseq is '00017', but must be different from every other record's");
  EXPECT_EQ(refusal_of(parse_p09, kProduct + kProduct), "F: record 2: TXF is listed twice; the first is record 1");
  EXPECT_EQ(refusal_of(parse_p11, kOneLevel + kOneLevel), "F: record 2: TXFA7 is listed twice; the first is record 1");
  EXPECT_EQ(refusal_of(parse_p11, changed(kThreeLevels, 23, "01")),
            "F: record 1: the level of an upper limit is '01', but must be different from the levels before it");
}

}  // namespace
}  // namespace ordergate::tmp
