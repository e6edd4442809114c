#include <gmock/gmock.h>

#include "tests/exchange-sim/example.hpp"

namespace ordergate::sim {
namespace {

using namespace std::chrono_literals;
using std::chrono::January;
using std::chrono::sys_days;
using testing::ElementsAre;

constexpr std::string_view kCall = "TXO23000A7";  // its prices have one decimal

Instrument find_instrument(const Config& config, std::string_view symbol) {
  const auto found = std::ranges::find(config.instruments, symbol, &Instrument::symbol);
  if (found == config.instruments.end()) throw std::runtime_error(std::string(symbol) + " is not listed");
  return *found;
}

// As in "TXFA7 2027-01-20".
Texts last_days(const Config& config, std::string_view prefix) {
  Texts texts;
  for (const Instrument& instrument : config.instruments) {
    if (!instrument.symbol.starts_with(prefix)) continue;
    texts.push_back(instrument.symbol + ' ' + date_text(instrument.last_day.value()));
  }
  return texts;
}

tmp::Request for_symbol(std::string_view symbol, tmp::Request request) {
  request.symbol = tmp::text_symbol(symbol);
  return request;
}

tmp::Request immediate(PriceType type, tmp::Request request) {
  request.pri_type = tmp::to_wire(type);
  request.time_in_force = tmp::to_wire(TimeInForce::Ioc);
  request.price = 0;
  return request;
}

int status_of(Broker& broker, const tmp::Request& request) {
  broker.ask(request);
  return tmp::decode_header(broker.frames.at(0)).value().status_code;
}

// The example at 09:00, with a line of each market logged on.
struct SimProducts : testing::Test {
  SimProducts() {
    options.logon.system_type = 10;
    futures.log_on();
    options.log_on();
  }

  Rig rig{taifex_example({"clock_offset_ms=3600000"})};
  Broker futures{rig, 50};
  Broker options{rig, 60};
};

TEST_F(SimProducts, OptionPrice_MustBeOnTheTickOfItsStep) {
  std::uint32_t number = 0;
  for (const std::int32_t price : {101, 505, 5010, 10050}) {
    EXPECT_EQ(status_of(options, for_symbol(kCall, buy(number++, 1, price))), 29) << price;
  }
  for (const std::int32_t price : {1, 99, 100, 105, 495, 500, 510, 4990, 5000, 5050, 9950, 10000, 10100}) {
    EXPECT_EQ(status_of(options, for_symbol(kCall, buy(number++, 1, price))), 0) << price;
  }
}

TEST_F(SimProducts, Reprice_FollowsTheLadderToo) {
  options.ask(for_symbol(kCall, buy(0, 1, 99)));
  EXPECT_EQ(status_of(options, as(tmp::ExecType::Reprice, for_symbol(kCall, buy(0, 0, 101)))), 29);
  EXPECT_EQ(status_of(options, as(tmp::ExecType::Reprice, for_symbol(kCall, buy(0, 0, 105)))), 0);
}

TEST_F(SimProducts, StockFuture_HasItsOwnLadder) {
  EXPECT_EQ(status_of(futures, for_symbol("CDFA7", buy(0, 1, 99900))), 0);
  EXPECT_EQ(status_of(futures, for_symbol("CDFA7", buy(1, 1, 100100))), 29);
  EXPECT_EQ(status_of(futures, for_symbol("CDFA7", buy(2, 1, 100500))), 0);
}

TEST_F(SimProducts, ProtectedMarket_CountsItsTicksAcrossSteps) {
  options.ask(for_symbol(kCall, buy(0, 1, 97)));
  options.ask(for_symbol(kCall, immediate(PriceType::ProtectedMarket, buy(1))));
  EXPECT_EQ(options.got().price, 135);  // three ticks of 0.1 and seven of 0.5

  options.ask(for_symbol(kCall, sell(2, 1, 520)));
  options.ask(for_symbol(kCall, immediate(PriceType::ProtectedMarket, sell(3))));
  EXPECT_EQ(options.got().price, 460);  // two ticks of 1 and eight of 0.5
}

TEST_F(SimProducts, ProtectedMarket_StopsAtTheDailyLimit) {
  options.ask(for_symbol(kCall, sell(0, 1, 3)));
  options.ask(for_symbol(kCall, immediate(PriceType::ProtectedMarket, sell(1))));
  EXPECT_EQ(options.got().price, 1);
}

TEST_F(SimProducts, OrderOverTheProductsLargest_IsRejected) {
  EXPECT_EQ(futures.ask(buy(0, 100)), Texts{"A0000 0 100>100"});
  EXPECT_EQ(futures.ask(buy(1, 101)), Texts{"A0001 0 rejected #22"});
  EXPECT_EQ(status_of(futures, for_symbol("CDFA7", buy(2, 499, 100000))), 0);
  EXPECT_EQ(status_of(futures, for_symbol("CDFA7", buy(3, 500, 100000))), 22);
  EXPECT_EQ(status_of(options, for_symbol(kCall, buy(0, 200, 100))), 0);
  EXPECT_EQ(status_of(options, for_symbol(kCall, buy(1, 201, 100))), 22);
}

TEST_F(SimProducts, MarketOrder_HasALowerCap_AlsoByReprice) {
  EXPECT_EQ(status_of(futures, immediate(PriceType::Market, buy(0, 10))), 53);
  EXPECT_EQ(status_of(futures, immediate(PriceType::Market, buy(1, 11))), 22);
  futures.ask(buy(2, 11));
  EXPECT_EQ(status_of(futures, as(tmp::ExecType::Reprice, immediate(PriceType::Market, buy(2, 0)))), 22);
  EXPECT_EQ(status_of(futures, immediate(PriceType::ProtectedMarket, buy(3, 11))), 53);
}

TEST(SimTerms, EachComesFromTheInstrumentOrTheLongestPrefixThatHasIt) {
  const Config config =
      Rig::config_with({"products={T: {largest_order: 7, multiplier: 3, decimals: 2}, "
                        "TXF: {multiplier: 200, ticks: [{tick: 5}], group: TAIEX, margin: 1}}"});
  const Instrument future = find_instrument(config, "TXFA7");
  EXPECT_EQ(future.largest_order, 7);
  EXPECT_EQ(future.largest_market_order, 7);
  EXPECT_EQ(future.multiplier, 200);
  EXPECT_EQ(future.decimals, 0);
  EXPECT_EQ(future.ticks.tick_at(23000), 1);
  EXPECT_EQ(find_instrument(config, "MXFA7").largest_order, 65535);
}

TEST(SimTerms, EmptyProduct_HidesShorterPrefixes) {
  const Config config = Rig::config_with({"products={T: {hours: {day: 08:30-13:45}}, TXF: {}}"});
  EXPECT_FALSE(find_instrument(config, "TXFA7").hours.sessions.day.has_value());
}

TEST(SimContracts, NearestMonths_EndOnTheirThirdWednesday) {
  EXPECT_THAT(last_days(taifex_example(), "TXF"),
              ElementsAre("TXFA7 2027-01-20", "TXFB7 2027-02-17", "TXFC7 2027-03-17"));
  EXPECT_THAT(last_days(taifex_example({}, sys_days(std::chrono::December / 1 / 2029)), "CDF"),
              ElementsAre("CDFL9 2029-12-19", "CDFA0 2030-01-16"));
}

TEST(SimContracts, NearestMonth_ChangesAtMidnightAfterItsLastDay) {
  const WallTime midnight_in_taipei = sys_days(January / 20 / 2027) + 16h;
  EXPECT_EQ(last_days(taifex_example({}, midnight_in_taipei - 1s), "TXF").at(0), "TXFA7 2027-01-20");
  EXPECT_EQ(last_days(taifex_example({}, midnight_in_taipei), "TXF").at(0), "TXFB7 2027-02-17");
  EXPECT_EQ(last_days(taifex_example({"clock_offset_ms=-1"}, midnight_in_taipei), "TXF").at(0), "TXFA7 2027-01-20");
}

TEST(SimContracts, Holiday_PutsOffTheLastDay) {
  const Config config = taifex_example({"trading_day.closed=[saturday, sunday, 2027-01-20, 2027-01-21, 2027-01-22]"});
  EXPECT_EQ(last_days(config, "TXF").at(0), "TXFA7 2027-01-25");
}

TEST(SimContracts, Options_HaveACallAndAPutAtEachStrike) {
  const Config config = taifex_example(
      {"contracts.TXO={months: 1, reference_price: 9960, limit_percent: 10, strikes: {step: 100, each_side: 1}}"});
  EXPECT_THAT(last_days(config, "TXO"),
              ElementsAre("TXO09900A7 2027-01-20", "TXO09900M7 2027-01-20", "TXO10000A7 2027-01-20",
                          "TXO10000M7 2027-01-20", "TXO10100A7 2027-01-20", "TXO10100M7 2027-01-20"));
}

TEST(SimContracts, ReferencePricesAndLimits_AreOnTick) {
  const Config config = taifex_example();
  ASSERT_EQ(config.instruments.size(), 175U);
  for (const Instrument& contract : config.instruments) {
    for (const std::int32_t price : {contract.limit_down, contract.reference_price, contract.limit_up}) {
      EXPECT_TRUE(contract.ticks.on_tick(price)) << contract.symbol << ' ' << price;
      EXPECT_TRUE(price > 0 && price >= contract.limit_down && price <= contract.limit_up) << contract.symbol;
    }
  }
  EXPECT_EQ(find_instrument(config, "TXFA7").limit_down, 20700);
  EXPECT_EQ(find_instrument(config, "TXFA7").limit_up, 25300);
  EXPECT_GT(find_instrument(config, "TXO21000A7").reference_price, 20000);  // it is 2,000 points in the money
  EXPECT_LT(find_instrument(config, "TXO21000M7").reference_price, 1000);
}

TEST(SimContracts, InstrumentWithTheSameSymbol_TakesAContractsPlace) {
  const Config config = taifex_example({"instruments.TXFA7={limit_down: 1, limit_up: 9, pseq: 2}"});
  EXPECT_EQ(config.instruments.size(), 175U);
  EXPECT_EQ(find_instrument(config, "TXFA7").limit_up, 9);
  EXPECT_EQ(find_instrument(config, "TXFB7").pseq, 1);
  EXPECT_EQ(find_instrument(config, "TXFC7").pseq, 3);
}

TEST(SimAlwaysOpen, TradesOnASundayNight_ButNotAfterTheLastDay) {
  Rig rig(taifex_example({"always_open=true"}));
  const auto status_now = [&](std::string_view symbol) {
    Broker broker(rig);
    broker.log_on();
    return status_of(broker, for_symbol(symbol, buy(0)));
  };
  rig.pass_to(10, 3h);
  EXPECT_EQ(status_now("TXFA7"), 0);
  rig.pass_to(20, 13h + 30min);
  EXPECT_EQ(status_now("TXFA7"), 1);
  rig.pass_to(21, 20h);
  EXPECT_EQ(status_now("TXFB7"), 0);
}

TEST(SimTerms, Mistake_IsNamedByFileLineAndKey) {
  const auto ladder = [](const std::string& steps) { return "products: {A: {decimals: 1, ticks: " + steps + "}}"; };
  const std::string products = "products: {TX: {decimals: 0, tick: 5}, TXO: {market: options}}, ";
  const std::string terms = "months: 1, limit_percent: 10, reference_price: ";
  const std::string instrument = "instruments: {TXFA7: {limit_up: 20, ";
  const std::vector<std::pair<std::string, std::string>> cases{
      {ladder("[]"), "products.A.ticks must list at least one step"},
      {ladder("[{tick: 0}]"), "products.A.ticks.0.tick must be above zero"},
      {ladder("[{tick: 0.05}]"), "products.A.ticks.0.tick is 0.05, which does not fit"},
      {ladder("[{tick: 1}, {tick: 2}]"), "products.A.ticks.0.below is missing"},
      {ladder("[{below: 10, tick: 1}]"), "products.A.ticks.0.below must be left out"},
      {ladder("[{below: 9, tick: 1}, {tick: 2}]"), "products.A.ticks.0.below must be a multiple"},
      {ladder("[{below: 9, tick: 1}, {below: 9, tick: 1}, {tick: 1}]"), "products.A.ticks.1.below must be above"},
      {ladder("[{tick: 1}], tick: 1"), "products.A.ticks can't be given together with tick"},
      {"products: {A: {largest_order: 0}}", "products.A.largest_order is"},
      {"products: {A: {tik: 1}}", "products.A.tik is not a known key"},
      {"contracts: {TXF: {" + terms + "100}}", "contracts.TXF needs decimals"},
      {"products: {TXF: {decimals: 0}}, contracts: {TXF: {" + terms + "100}}", "contracts.TXF needs tick or ticks"},
      {products + "contracts: {TX: {" + terms + "100}}", "contracts.TX must be named by three"},
      {products + "contracts: {TXF: {" + terms + "0}}", "contracts.TXF.reference_price must be above zero"},
      {products + "contracts: {TXF: {" + terms + "101}}",
       "contracts.TXF.reference_price must be a multiple of the tick, 5"},
      {products + "contracts: {TXF: {" + terms + "2100000000}}", "contracts.TXF.reference_price gives a limit beyond"},
      {products + "contracts: {TXF: {months: 13, reference_price: 5}}", "contracts.TXF.months is"},
      {products + "contracts: {TXF: {" + terms + "5, strikes: {step: 1}}}", "contracts.TXF.strikes is only for"},
      {products + "contracts: {TXO: {" + terms + "5}}", "contracts.TXO.strikes is missing"},
      {products + "contracts: {TXO: {" + terms + "100, strikes: {step: 50, each_side: 2}}}",
       "contracts.TXO.strikes gives strikes from 0 to 200"},
      {products + instrument + "limit_down: 5, reference_price: 25}}", "instruments.TXFA7.reference_price must lie"},
      {products + instrument + "limit_down: -5}}, product_files: x",
       "instruments.TXFA7 does not fit the product files"},
      {"instruments: {}", "instruments must name 1 to 65535"},
  };
  for (const auto& [keys, error] : cases) {
    const Setting root = Setting::parse("{lines: [{fcm_id: 1, session_id: 1, password: 1}],\n" + keys + "}", "x.yaml");
    EXPECT_THAT([&] { Config::read(root); },
                testing::ThrowsMessage<std::runtime_error>(testing::StartsWith("x.yaml:2: " + error)));
  }
}

}  // namespace
}  // namespace ordergate::sim
