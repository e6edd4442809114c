// Hours, closed days and last days as people type them, and the sessions that they make.
#include <gmock/gmock.h>

#include "gateway/config/config.hpp"
#include "tests/support/files.hpp"

namespace ordergate::gateway {
namespace {

using namespace std::chrono;
using testing::HasSubstr;

constexpr oms::InstrumentIndex kTxf{1};
constexpr const char* kHours =
    "products.TXF.hours={day: '08:30-13:45', after_hours: '14:50-05:00', last_day_close: '13:30'}";

Config config_with(std::vector<std::string> overrides) {
  return read_config({test::source_dir() / "config/gateway.yaml", std::move(overrides)});
}

std::string refusal_of(std::vector<std::string> overrides) try {
  config_with(std::move(overrides));
  return "";
} catch (const std::runtime_error& error) {
  return error.what();
}

const Product& product_of(const Config& config, oms::InstrumentIndex instrument) {
  return config.trading.reference->product(instrument);
}

constexpr WallTime taipei(int day, Nanos time) { return sys_days(January / day / 2027) + time - 8h; }

TEST(Products, Instrument_TakesEachKeyFromTheLongestPrefixThatHasIt) {
  const Config config =
      config_with({"products={T: {tick: 5, decimals: 0, hours: {day: '09:00-10:00'}}, "
                   "TXF: {multiplier: 200, hours: {day: '8:30:15 - 13:45'}}}",
                   "instruments.1={symbol: TXFA7, reference_price: 10, limit_down: 5, limit_up: 20}"});
  EXPECT_EQ(config.trading.reference->directory[kTxf].multiplier, 200);
  EXPECT_EQ(config.trading.reference->limits.instruments[1].ticks.top, Price::from_scaled(5, 0));
  EXPECT_EQ(product_of(config, kTxf).hours.spans[0], (Hours::Span{8h + 30min + 15s, 13h + 45min}));
  EXPECT_TRUE(product_of(config, oms::InstrumentIndex{2}).hours.always_open());
}

TEST(Products, ClosedDays_MayBeSpeltInSeveralWays) {
  for (const std::string days :
       {"[saturday, sunday, 2027-01-11]", "[SAT, Sun, 2027/1/11]", "[Saturday, sun, 20270111]"}) {
    const Config config = config_with({kHours, "trading_day.closed=" + days});
    const SessionTimes night =
        session_from(product_of(config, kTxf), TradingSession::AfterHours, taipei(9, 4h), config.calendar);
    EXPECT_EQ(std::tuple(night.opens, night.closes, raw(night.trade_date)),
              std::tuple(taipei(8, 14h + 50min), taipei(9, 5h), 2027'01'12U))
        << days;
  }
}

TEST(Products, Session_IncludesItsOpeningAndNotItsClose) {
  const Config config = config_with({kHours, "instruments.1.last_day=2027-01-20"});
  const auto by_day = [&](WallTime time) {
    return session_from(product_of(config, kTxf), TradingSession::Day, time, config.calendar);
  };
  EXPECT_EQ(by_day(taipei(4, 13h + 45min - 1ns)).opens, taipei(4, 8h + 30min));
  EXPECT_EQ(by_day(taipei(4, 13h + 45min)).opens, taipei(5, 8h + 30min));
  EXPECT_EQ(by_day(taipei(20, 9h)).closes, taipei(20, 13h + 30min));
  EXPECT_EQ(by_day(taipei(20, 13h + 30min)).opens, WallTime::max());
  EXPECT_EQ(session_from(product_of(config, kTxf), TradingSession::AfterHours, taipei(20, 6h), config.calendar).opens,
            WallTime::max());
}

TEST(Products, WithoutHours_TheTradeDateStillFollowsTheCalendar) {
  const Config config = config_with({"trading_day.closed=[sat, sun]"});
  const auto date = [&](TradingSession session, WallTime time) {
    return raw(session_from(product_of(config, kTxf), session, time, config.calendar).trade_date);
  };
  EXPECT_EQ(date(TradingSession::Day, taipei(8, 15h)), 2027'01'08U);
  EXPECT_EQ(date(TradingSession::AfterHours, taipei(8, 4h)), 2027'01'08U);
  EXPECT_EQ(date(TradingSession::AfterHours, taipei(8, 15h)), 2027'01'11U);
  EXPECT_EQ(date(TradingSession::AfterHours, taipei(9, 4h)), 2027'01'11U);
}

TEST(Products, DeliveryMonths_RiseAcrossTheDecade_ForPutsAsForCalls) {
  const auto month = [](std::string_view symbol) { return delivery_month(symbol, TradeDate{2029'11'05}); };
  EXPECT_LT(month("TXFK9"), month("TXFL9"));
  EXPECT_LT(month("TXFL9"), month("TXFA0"));
  EXPECT_EQ(month("TXO23000X9"), month("TXO22000L9"));
  EXPECT_EQ(month("7"), month("ODD"));
}

TEST(Products, Mistakes_AreRefusedWithTheirKey) {
  for (const auto& [set, words] : std::vector<std::pair<std::string, std::string>>{
           {"products.TXF.hours.day=8.30-13.45", "products.TXF.hours.day is '8.30-13.45', but must be"},
           {"products.TXF.hours.day=08:30", "two different 24-hour times"},
           {"products.TXF.hours.day=08:30-08:30", "two different 24-hour times"},
           {"products.TXF.hours.night=15:00-05:00", "is not a known key"},
           {"products.TXF.hours.last_day_close=14:00", "within the day session"},
           {"products.ZZZ.hours=08:30-13:45", "must be a section"},
           {"instruments.1.last_day=01/02/2027", "must be a date as 2027-01-20"},
           {"trading_day.closed=[2027-02-30]", "trading_day.closed.0 is '2027-02-30'"},
           {"trading_day.closed=[mon, tue, wed, thu, fri, sat, sun]", "closes every day"},
           {"exchange.lines.0.bind=localhost:49003", "must be a numeric address"},
           {"exchange.lines.0.address=[]", "at least one"},
           {"exchange.locks.logons=1", "at least 2"}}) {
    EXPECT_THAT(refusal_of({kHours, set}), HasSubstr(words)) << set;
  }
}

TEST(Products, RollWithinTradingHours_GetsAWarning) {
  const auto warning = [](std::vector<std::string> overrides) {
    return warning_on_roll(config_with(std::move(overrides))).value_or("none");
  };
  EXPECT_EQ(warning({}), "none");
  EXPECT_EQ(warning({kHours}), "none");
  EXPECT_THAT(warning({"trading_day.roll=14:30"}), HasSubstr("within TAIFEX's trading hours"));
  EXPECT_THAT(warning({kHours, "trading_day.roll=04:00"}), HasSubstr("within the hours of TXF"));
}

}  // namespace
}  // namespace ordergate::gateway
