// Instruments from the exchange's product files: what each file gives, what counts first, and what is refused.
#include "tests/gateway/config/book_fixture.hpp"

namespace ordergate::gateway {
namespace {

using namespace std::chrono;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string kTxf = "products.TXF={tick: 1, multiplier: 200}";
const std::string kHours = "products.TXF.hours={day: '08:30-13:45', after_hours: '14:50-05:00'}";

class ProductFiles : public BookFixture {
 protected:
  void cut(std::string_view name, std::size_t size) const { std::filesystem::resize_file(dir / name, size); }

  // read_config() stores it, so that a gateway with a log can still start. --check refuses.
  std::string fault() const {
    const TradingConfig stored = read_config(source({kTxf}), now).trading;
    EXPECT_EQ(stored.reference, nullptr);
    EXPECT_EQ(stored.verifiers.size(), 1U);
    EXPECT_THAT([&] { effective_config(source({kTxf})); }, testing::ThrowsMessage<std::runtime_error>(stored.fault));
    return stored.fault;
  }
};

TEST_F(ProductFiles, EachValue_ComesFromItsFile) {
  list(20, {{"TXFA7"}, {"CDFB7", 104'550, 94'100, 115'000, 2, 2027'02'17}},
       p09_record("TXF", 200'0000) + p09_record("CDF", 2000'0000));
  list(10, {{"TXO23000M7", 3835, 1, 26'800, 1, 2027'01'20, 23'000, 'P'}}, p09_record("TXO", 50'0000));
  read({"products={TXF: {tick: 1}, CDF: {tick: 0.5}, TXO: {tick: 0.1}}"});

  EXPECT_THAT(symbols(), ElementsAre("TXFA7", "CDFB7", "TXO23000M7"));
  EXPECT_THAT(trading.warnings, IsEmpty());
  const auto terms = [&](std::string_view symbol) {
    return fmt::format("{} decimals, x{}, {} in {}..{}, until {}", instrument(symbol).decimals,
                       instrument(symbol).multiplier, to_string(rules(symbol).reference),
                       to_string(rules(symbol).limit_down), to_string(rules(symbol).limit_up),
                       raw(to_trade_date(reference().product(index(symbol)).last_day.value())));
  };
  EXPECT_EQ(terms("TXFA7"), "0 decimals, x200, 23000 in 20700..25300, until 20270120");
  EXPECT_EQ(terms("CDFB7"), "2 decimals, x2000, 1045.5 in 941..1150, until 20270217");
  EXPECT_EQ(terms("TXO23000M7"), "1 decimals, x50, 383.5 in 0.1..2680, until 20270120");
  EXPECT_EQ(instrument("CDFB7").market, Market::Futures);
  EXPECT_EQ(instrument("TXO23000M7").market, Market::Options);
  EXPECT_TRUE(rules("TXO23000M7").is_put);
  EXPECT_EQ(rules("TXFA7").largest_market_order.lots, 10);
}

TEST_F(ProductFiles, SuspendedProduct_IsRestricted) {
  list(20, {{"TXFA7"}, {"MXFA7"}}, p09_record("TXF", 200'0000) + p09_record("MXF", 50'0000, 'P'));
  read({kTxf, "products.MXF={tick: 1, restricted: false}"});
  EXPECT_FALSE(rules("TXFA7").restricted);
  EXPECT_TRUE(rules("MXFA7").restricted);
}

TEST_F(ProductFiles, SessionThatIsOpenOrOpensNext_GivesThePrices) {
  list(20, {{"TXFA7", 23'000}});
  list(21, {{"TXFA7", 23'100}});
  const auto reference_at = [&](WallTime time) {
    now = time;
    read({kTxf, kHours});
    return to_string(rules("TXFA7").reference);
  };
  EXPECT_EQ(reference_at(in_taipei(4, 13h + 44min)), "23000");
  EXPECT_EQ(reference_at(in_taipei(4, 13h + 45min)), "23100");
  EXPECT_EQ(reference_at(in_taipei(5, 4h + 59min)), "23100");
  EXPECT_EQ(reference_at(in_taipei(5, 5h)), "23000");
  EXPECT_EQ(reference_at(in_taipei(20, 16h)), "23000") << "a last day has no after-hours session";
}

TEST_F(ProductFiles, ProductWithoutHours_TakesTheDaysPricesWhereThereAreAny) {
  list(20, {{"TXFA7", 23'000}});
  list(21, {{"TXFA7", 23'100}, {"TXFB7", 23'200}});
  now = in_taipei(4, 20h);
  read({kTxf});
  EXPECT_EQ(rules("TXFA7").reference, price("23000"));
  EXPECT_EQ(rules("TXFB7").reference, price("23200"));
}

TEST_F(ProductFiles, OwnKeysCountFirst_ThenTheFiles_ThenTheLongestPrefix) {
  list(20, {{"TXFA7"}, {"TXFB7"}, {"TMFA7"}}, p09_record("TXF", 200'0000));
  read(
      {"products={T: {tick: 5, multiplier: 10, risk: {max_order_qty: 1, max_position: 2}}, "
       "TXF: {tick: 1, multiplier: 7, risk: {max_order_qty: 3}}}",
       "instruments=[{symbol: TXFB7, multiplier: 100, reference_price: 23500, tick: 2, risk: {max_position: 4}}]"});
  const auto terms = [&](std::string_view symbol) {
    const oms::InstrumentRules& its = rules(symbol);
    return fmt::format("x{} tick {} at {} up to {}, qty {} position {}", instrument(symbol).multiplier,
                       to_string(its.ticks.top), to_string(its.reference), to_string(its.limit_up),
                       its.limits.value(oms::Limit::OrderQty), its.limits.value(oms::Limit::Position));
  };
  EXPECT_EQ(terms("TXFB7"), "x100 tick 2 at 23500 up to 25300, qty 3 position 4");
  EXPECT_EQ(terms("TXFA7"), "x200 tick 1 at 23000 up to 25300, qty 3 position 2");
  EXPECT_EQ(terms("TMFA7"), "x10 tick 5 at 23000 up to 25300, qty 1 position 2");
}

TEST_F(ProductFiles, SymbolThatLacksSomething_IsLeftOutAndCounted) {
  list(20, {{"TXFA7"}, {"TXFB7", 0}, {"TXFC7", 23'000, 20'700, 25'300, 7}, {"MXFA7"}, {"MXFB7"}, {"CD1A7"}},
       p09_record("MXF", 50'0000) + p09_record("CD1", 2040'5000));
  read({kTxf, "products.CD1.tick=1"});
  EXPECT_THAT(symbols(), ElementsAre("TXFA7"));
  EXPECT_EQ(trading.left_out, 5U);
  EXPECT_THAT(trading.warnings,
              testing::UnorderedElementsAre(
                  "left out 2 symbol(s) whose product has no tick, such as MXFA7",
                  "left out 1 symbol(s) whose product has no multiplier, such as CD1A7",
                  "left out 1 symbol(s) with more than 6 decimals, such as TXFC7",
                  "left out 1 symbol(s) without a reference price within their limits, such as TXFB7"));
  EXPECT_THAT(refusal(), HasSubstr("products leaves no instrument: left out"));
}

TEST_F(ProductFiles, EntriesForASymbolThatHasLeftTheFiles_AreOnlyWarnedOf) {
  list(20, {{"TXFB7"}});
  read({kTxf, "instruments=[{symbol: TXFA7, reference_price: 23100}, {symbol: TXFL6, restricted: true}]",
        "accounts.0={id: 10, positions: {TXFA7: 3, TXFB7: -2}, instrument_risk: {TXFA7: {max_position: 1}}}"});
  EXPECT_THAT(symbols(), ElementsAre("TXFB7"));
  EXPECT_THAT(trading.warnings, ElementsAre(HasSubstr("left out 2 symbol(s) that are in no P08"),
                                            HasSubstr("in 1 symbol(s) that are not listed, such as TXFA7")));
  EXPECT_THAT(trading.positions, ElementsAre(testing::FieldsAre(AccountId{10}, "TXFB7", -2)));
}

TEST_F(ProductFiles, PrefixThatBeginsNoSymbol_IsWarnedOf) {
  list(20, {{"TXFA7"}});
  read({kTxf, "products.txf.risk.max_position=1"});
  EXPECT_THAT(trading.warnings, ElementsAre("products.txf begins no symbol"));
}

TEST_F(ProductFiles, TypedValueThatContradictsP08_IsAnError) {
  list(20, {{"TXFA7"}});
  EXPECT_EQ(refusal({kTxf, "products.TXF.decimals=0"}), "accepted");
  EXPECT_EQ(refusal({kTxf, "products.TXF.decimals=2"}), "--set: products.TXF.decimals is 2, but P08.20 gives TXFA7 0");
  EXPECT_THAT(refusal({kTxf, csv("instruments", "symbol,decimals\nTXFA7,1\n")}),
              HasSubstr("instruments.csv:2: decimals is 1, but P08.20 gives TXFA7 0"));
  EXPECT_THAT(refusal({kTxf, "products.TXF.market=options"}), HasSubstr("market contradicts P08.20"));
  EXPECT_THAT(refusal({kTxf, "products.TXF.tick=0.5"}), HasSubstr("products.TXF.tick is 0.5, which the exchange"));
}

TEST_F(ProductFiles, CutOffFile_IsRefusedWithItsNameAndRecord) {
  for (const auto& [name, size, text] : {std::tuple("P08.20", 200U, "P08.20: record 2: the file is cut off"),
                                         {"P08.20", 0, "P08.20 is empty"},
                                         {"P09.20", 99, "P09.20: record 1: the file is cut off"},
                                         {"P11.20", 50, "P11.20: record 2: the file is cut off"},
                                         {"P11.20", 36, "P11.20 has no limits for TXFB7, which is record 2 of"}}) {
    list(20, {{"TXFA7"}, {"TXFB7"}}, p09_record("TXF", 200'0000));
    cut(name, size);
    EXPECT_THAT(fault(), HasSubstr(text));
  }
}

TEST_F(ProductFiles, P08ThatEndsBetweenRecords_IsRefusedByDay) {
  list(20, {{"TXFA7"}, {"TXFB7"}});
  cut("P08.20", 160);
  EXPECT_THAT(fault(), AllOf(HasSubstr("P08.20 ends after record 1"), HasSubstr("TXFB7; it may be cut off")));
}

TEST_F(ProductFiles, P08ThatIsIncompleteByNight_OrLacksAnEarlierSymbol_IsTakenWithAWarning) {
  list(20, {{"TXFA7"}, {"TXFB7"}, {"TXFC7"}});
  test::write_file(dir / "P08.20", test::read_file(dir / "P08.20").substr(160));
  list(21, {{"TXFB7"}, {"TXFC7"}});
  cut("P08.21", 160);
  read({kTxf});
  EXPECT_THAT(symbols(), ElementsAre("TXFB7", "TXFC7"));
  EXPECT_THAT(trading.warnings, ElementsAre(HasSubstr("such as TXFA7"), HasSubstr("P08.21 ends after record 1")));
}

TEST_F(ProductFiles, MisalignedFile_IsRefusedAtItsFirstWrongRecord) {
  list(20, {{"TXFA7"}, {"TXFB7"}, {"TXFC7"}});
  test::write_file(dir / "P08.20", test::read_file(dir / "P08.20").erase(100, 1));
  EXPECT_THAT(fault(), HasSubstr("P08.20: record 2: "));
}

TEST_F(ProductFiles, MissingFile_IsRefused_UnlessItIsTheNightsP08) {
  for (const int system : {20, 21}) list(system, {{"TXFA7"}});
  std::filesystem::remove(dir / "P08.21");
  read({kTxf});
  EXPECT_THAT(trading.warnings, ElementsAre(HasSubstr("P08.21 is missing, but P11.21 is there")));

  list(21, {{"TXFA7"}});
  std::filesystem::remove(dir / "P08.20");
  EXPECT_THAT(fault(), HasSubstr("P08.20 is missing, but P11.20 is there"));
  for (const char* name : {"P11.20", "P11.21"}) std::filesystem::remove(dir / name);
  EXPECT_THAT(fault(), AllOf(HasSubstr("cannot read"), HasSubstr("P11.21")));
  std::filesystem::remove(dir / "P08.21");
  EXPECT_THAT(fault(), HasSubstr("holds none of P08.20"));
  EXPECT_THAT(refusal({"product_files=" + (dir / "absent").string()}), HasSubstr("absent, which is not a folder"));
  EXPECT_THAT(refusal({"product_files="}), HasSubstr("product_files is empty"));
}

TEST_F(ProductFiles, SessionsThatDisagreeOnDecimals_AreRefused) {
  list(20, {{"TXFA7"}});
  list(21, {{"TXFA7", 230'000, 207'000, 253'000, 1}});
  EXPECT_EQ(fault(), "P08.20 and P08.21 give TXFA7 different markets or decimals");
}

TEST_F(ProductFiles, FileOverTheSizeLimit_IsRefused) {
  list(20, {{"TXFA7"}});
  cut("P08.20", Setting::kMaxFileBytes + 1);
  EXPECT_THAT(fault(), HasSubstr("P08.20 is larger than the limit of 64 MB"));
}

}  // namespace
}  // namespace ordergate::gateway
