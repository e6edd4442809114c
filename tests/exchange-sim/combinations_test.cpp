// Combination orders, on the contracts of the TAIFEX example. Options have one decimal, so 3830 is 383.0.
#include <gtest/gtest.h>

#include <random>

#include "exchange-sim/leg_prices.hpp"
#include "tests/exchange-sim/example.hpp"

namespace ordergate::sim {
namespace {

using namespace std::chrono_literals;
using namespace std::string_view_literals;
using enum tmp::ExecType;
using Prices = std::array<std::int32_t, 2>;
using Lots = std::array<std::uint16_t, 2>;
using Sides = std::array<std::uint8_t, 2>;

constexpr std::uint8_t kBuy = 1;
constexpr std::uint8_t kSell = 2;
constexpr std::string_view kCalendar = "TXFA7/B7";
constexpr std::string_view kStraddle = "TXO23000A7:M7";

tmp::Request of(std::string_view symbol, tmp::Request request) {
  request.symbol = tmp::text_symbol(symbol);
  return request;
}

tmp::Request with(TimeInForce time_in_force, tmp::Request request, PriceType type = PriceType::Limit) {
  request.time_in_force = tmp::to_wire(time_in_force);
  request.pri_type = tmp::to_wire(type);
  return request;
}

// The example, with some weekly contracts and some odd ones.
Config listed() {
  const std::string limits = "limit_down: 20700, limit_up: 25300";
  const std::string future = "={decimals: 0, tick: 1, " + limits;
  const std::string ends = ", hours: {day: 08:30-13:45}, last_day: ";
  return taifex_example({
      "instruments.MX2A7" + future + ends + "2027-01-13, largest_order: 7}",
      "instruments.MX4A7" + future + "}",
      "instruments.MX5A7={decimals: 1, tick: 1, " + limits + "}",
      "instruments.TX223000A7={market: options, decimals: 1, tick: 0.1, limit_down: 0.1, limit_up: 2500}",
      "instruments.TXFD7={" + limits + ", hours: {day: 10:00-11:00}}",
      "instruments.DECL9" + future + "}",
      "instruments.DECA0" + future + "}",
      "instruments.BIGA7={decimals: 0, tick: 1, limit_down: 1, limit_up: 900000}",
      "instruments.BIGB7={decimals: 0, tick: 1, limit_down: 1, limit_up: 900000}",
  });
}

struct OpenRig : Rig {
  OpenRig() : Rig(listed()) { pass_to(4, 9h); }
};

struct Combinations : testing::Test {
  Combinations() {
    futures.log_on();
    options.logon.system_type = 10;
    options.log_on();
  }

  // An option's symbol has a digit after its product.
  Broker& line_for(std::string_view symbol) { return symbol.size() > 3 && symbol[3] <= '9' ? options : futures; }

  // Of a new order to buy.
  int status_of(std::string_view symbol, std::int32_t price = 100, std::uint16_t qty = 1) {
    Broker& line = line_for(symbol);
    line.ask(of(symbol, buy(++last_number, qty, price)));
    return line.got().header.status_code;
  }

  std::int64_t position(std::uint32_t account, std::string_view symbol) const {
    return rig.exchange.matcher().position(AccountId{account}, symbol);
  }

  OpenRig rig;
  Broker futures{rig};
  Broker options{rig, 60};
  std::uint32_t last_number = 100;
};

struct Kind {
  std::string_view symbol;
  std::array<std::string_view, 2> legs;
  Sides sides_of_buy;
  std::int32_t price;
  Prices leg_px;
};

constexpr std::array<Kind, 12> kKinds{{
    {"TXFA7/B7", {"TXFA7", "TXFB7"}, {kSell, kBuy}, 35, {23000, 23035}},
    {"TXFA7/C7", {"TXFA7", "TXFC7"}, {kSell, kBuy}, 0, {23000, 23000}},
    {"MX2A7/MXFA7", {"MX2A7", "MXFA7"}, {kSell, kBuy}, -12, {23000, 22988}},
    {"MXFA7/MX4A7", {"MXFA7", "MX4A7"}, {kSell, kBuy}, 4600, {20700, 25300}},
    {"DECL9/A0", {"DECL9", "DECA0"}, {kSell, kBuy}, -4600, {25300, 20700}},
    {"TXO23100/23000A7", {"TXO23100A7", "TXO23000A7"}, {kSell, kBuy}, 460, {3370, 3830}},
    {"TXO22900/23000M7", {"TXO22900M7", "TXO23000M7"}, {kSell, kBuy}, 500, {3370, 3870}},
    {"TXO23000A7/B7", {"TXO23000A7", "TXO23000B7"}, {kSell, kBuy}, 1900, {3850, 5750}},
    {"TX223000A7/TXOB7", {"TX223000A7", "TXO23000B7"}, {kSell, kBuy}, 3, {12497, 12500}},
    {"TXO23000A7:M7", {"TXO23000A7", "TXO23000M7"}, {kBuy, kBuy}, 7600, {3830, 3770}},
    {"TXO23100A7:22900M7", {"TXO23100A7", "TXO22900M7"}, {kBuy, kBuy}, 6700, {3370, 3330}},
    {"TXO23000A7-M7", {"TXO23000A7", "TXO23000M7"}, {kSell, kBuy}, -150, {3830, 3680}},
}};

struct EachKind : Combinations, testing::WithParamInterface<std::tuple<std::size_t, Side>> {};

TEST_P(EachKind, Trade_GivesEachSideOneReportAndBooksTheLegs) {
  const Kind& kind = kKinds[std::get<0>(GetParam())];
  const Side incoming = std::get<1>(GetParam());
  const Side resting = incoming == Side::Buy ? Side::Sell : Side::Buy;
  SCOPED_TRACE(kind.symbol);
  Broker& line = line_for(kind.symbol);
  ASSERT_EQ(line.ask(of(kind.symbol, order(0, resting, 5, kind.price))), Texts{"A0000 0 5>5"});
  EXPECT_EQ(line.got().leg_side, Sides{});
  EXPECT_EQ(line.got().leg_qty, Lots{});
  ASSERT_EQ(line.ask(of(kind.symbol, order(1, incoming, 3, kind.price))),
            (Texts{"A0001 6 3>0 3@0", "A0000 F 5>2 3@0"}));

  const auto& trades = rig.exchange.trades();
  ASSERT_EQ(trades.size(), 4U);
  for (std::size_t i = 0; i < 2; ++i) {
    const tmp::Report fill = line.got(i);
    const bool buys = fill.side == kBuy;
    EXPECT_EQ(tmp::symbol_text(fill.symbol), kind.symbol);
    EXPECT_EQ(fill.price, kind.price);
    EXPECT_EQ(fill.px_sub_total, 3 * kind.price);
    EXPECT_EQ(fill.leg_px, kind.leg_px);
    EXPECT_EQ(fill.leg_qty, (Lots{3, 3}));
    for (std::size_t leg = 0; leg < 2; ++leg) {
      const bool buys_leg = buys == (kind.sides_of_buy[leg] == kBuy);
      const TradeRow& row = trades[2 * i + leg];
      EXPECT_EQ(fill.leg_side[leg], buys_leg ? kBuy : kSell);
      EXPECT_EQ(position(fill.ivac_no, kind.legs[leg]), buys_leg ? 3 : -3);
      EXPECT_EQ(row.instrument->symbol, kind.legs[leg]);
      EXPECT_EQ(row.side, buys_leg ? Side::Buy : Side::Sell);
      EXPECT_EQ(row.price, kind.leg_px[leg]);
      EXPECT_EQ(row.qty, Qty{3});
      EXPECT_EQ(row.ord_no, fill.ord_no);
      EXPECT_EQ(row.resting, i == 1);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Combinations, EachKind,
                         testing::Combine(testing::Range(std::size_t{0}, kKinds.size()),
                                          testing::Values(Side::Buy, Side::Sell)));

TEST_F(Combinations, BadSymbol_IsRejected) {
  const auto refuses = [&](std::initializer_list<std::string_view> symbols) {
    for (const std::string_view symbol : symbols) EXPECT_EQ(status_of(symbol), 20) << symbol;
  };
  // Malformed.
  refuses({"/", "TXFA7/", "/B7", "TXFA7/B", "TXFA7/B77", "TXFA7/b7", "TXFA7/B7/C7", "TXFA7 /B7", "TXFA7:B7", "TXFA7-B7",
           "TXFA7/N7", "TXFA7/TXFB7", "TXO23100/A7", "TXO23100A7/23000A7", "TXO23100:23000A7", "TXO23100A7-22900M7"});
  // A leg that is not listed.
  refuses({"TXFA7/E7", "TXFL6/A7", "TXO23050/23000A7", "TXO23000A7/C7", "TXO23000A7:22950M7", "MX1A7/MXFA7"});
  // The wrong order, or the same leg twice.
  refuses({"TXFB7/A7", "TXFA7/A7", "DECA0/L9", "MXFA7/MX2A7", "MX4A7/MXFA7", "TXO23000B7/A7", "TXO23000/23100A7",
           "TXO23000/22900M7", "TXO23000/23000A7", "TXO23000M7:A7", "TXO22900M7:23100A7", "TXO23000M7-A7"});
  // Legs that don't go together.
  refuses({"TXFA7/MXFB7", "MXFA7/MX5A7", "TXO23000A7/N7", "TXO23000A7:N7", "TXO23000A7:B7", "TXO23000A7-N7",
           "TXO23100A7:22900N7", "TXO23000A7:23000M7"});
  EXPECT_EQ(options.ask(of(kCalendar, buy(0, 1, 0))), Texts{"A0000 0 rejected #20"});
  EXPECT_EQ(futures.ask(of(kStraddle, buy(0, 1, 100))), Texts{"A0000 0 rejected #20"});
}

TEST_F(Combinations, LimitsTickAndSize_ComeFromTheLegs) {
  EXPECT_EQ(status_of(kCalendar, -4601), 21);
  EXPECT_EQ(status_of(kCalendar, 4601), 21);
  EXPECT_EQ(status_of(kStraddle, 1), 21);
  EXPECT_EQ(status_of(kStraddle, 2), 0);
  EXPECT_EQ(status_of(kStraddle, 7601), 0);
  EXPECT_EQ(status_of(kStraddle, 2 * 26800), 0);
  EXPECT_EQ(status_of(kStraddle, 2 * 26800 + 1), 21);
  EXPECT_EQ(status_of("CDFA7/B7", -1), 0);
  EXPECT_EQ(status_of("BIGA7/B7", -214'748), 0);
  EXPECT_EQ(status_of("BIGA7/B7", -214'749), 21);
  EXPECT_EQ(status_of("BIGA7/B7", 214'749), 21);
  EXPECT_EQ(status_of("MX2A7/MXFA7", 0, 7), 0);
  EXPECT_EQ(status_of("MX2A7/MXFA7", 0, 8), 22);
}

TEST(CombinationTick, PriceBetweenTheFinestTicks_IsRejected) {
  Rig rig({"instruments.FXFA7={decimals: 1, tick: 0.2, limit_down: 1800, limit_up: 2200}",
           "instruments.FXFB7={decimals: 1, tick: 1, limit_down: 1800, limit_up: 2200}"});
  Broker broker(rig);
  broker.log_on();
  EXPECT_EQ(broker.ask(of("FXFA7/B7", buy(0, 1, -3))), Texts{"A0000 0 rejected #29"});
  EXPECT_EQ(broker.ask(of("FXFA7/B7", buy(0, 1, -2))), Texts{"A0000 0 1>1"});
}

TEST_F(Combinations, ProtectedMarket_IsOnlyForFutures) {
  const auto protect = [](const tmp::Request& request) {
    return with(TimeInForce::Ioc, request, PriceType::ProtectedMarket);
  };
  options.ask(of(kStraddle, buy(0, 1, 7000)));
  EXPECT_EQ(options.ask(protect(of(kStraddle, buy(1, 1, 0)))), Texts{"A0001 0 rejected #25"});
  EXPECT_EQ(options.ask(protect(as(Reprice, of(kStraddle, buy(0, 0, 0))))), Texts{"A0000 M rejected #25"});

  futures.ask(of(kCalendar, buy(0, 1, -15)));
  futures.ask(of(kCalendar, sell(1, 1, -5)));
  EXPECT_EQ(futures.ask(protect(of(kCalendar, buy(2, 1, 0)))), (Texts{"A0002 6 1>0 1@0", "A0001 F 1>0 1@0"}));
  EXPECT_EQ(futures.got().price, -5);
}

TEST_F(Combinations, Book_MatchesByPriceAcrossZero_AndNeverWithOutrightOrders) {
  futures.ask(buy(10, 9, 25300));
  futures.ask(of("TXFB7", sell(11, 9, 20700)));
  futures.ask(of("TXFA7/C7", sell(12, 9, -100)));
  futures.ask(of(kCalendar, sell(0, 1, 1)));
  futures.ask(of(kCalendar, sell(1, 1, 0)));
  futures.ask(of(kCalendar, sell(2, 1, -2)));
  EXPECT_EQ(futures.ask(with(TimeInForce::Fok, of(kCalendar, buy(3, 3, 0)))), Texts{"A0003 6 3>0 #51"});
  EXPECT_EQ(futures.ask(with(TimeInForce::Ioc, of(kCalendar, buy(4, 3, 0)))),
            (Texts{"A0004 6 3>2 1@0", "A0002 F 1>0 1@0", "A0004 F 2>1 1@0", "A0001 F 1>0 1@0", "A0004 F 1>0 #52"}));
  EXPECT_EQ(futures.got(0).leg_px, (Prices{23000, 22998}));
  EXPECT_EQ(futures.got(2).leg_px, (Prices{23000, 23000}));
  EXPECT_EQ(futures.got(4).leg_qty, Lots{});
  futures.ask(with(TimeInForce::Ioc, of(kCalendar, buy(5, 1, 0)), PriceType::Market));
  EXPECT_EQ(futures.got().leg_px, (Prices{23000, 23001}));
}

TEST_F(Combinations, Changes_WorkAsForAnyOrder_AndMustNameTheSameCombination) {
  futures.ask(of(kCalendar, sell(1, 1, 0)));
  futures.ask(of(kCalendar, buy(0, 10, -7)));
  EXPECT_EQ(futures.ask(as(Cancel, of("TXFA7", buy(0)))), Texts{"A0000 4 rejected #62"});
  EXPECT_EQ(futures.ask(as(Cancel, of("TXFA7/C7", buy(0)))), Texts{"A0000 4 rejected #62"});
  EXPECT_EQ(futures.ask(as(Reduce, of(kCalendar, buy(0, 4)))), Texts{"A0000 5 10>6"});
  EXPECT_EQ(futures.ask(as(Reprice, of(kCalendar, buy(0, 0, 23000)))), Texts{"A0000 M rejected #21"});
  EXPECT_EQ(futures.ask(as(Reprice, of(kCalendar, buy(0, 0, 0)))),
            (Texts{"A0000 M 6>6", "A0000 F 6>5 1@0", "A0001 F 1>0 1@0"}));
  EXPECT_EQ(futures.ask(as(Query, of(kCalendar, buy(0)))), Texts{"A0000 I 5>5"});
  EXPECT_EQ(futures.got().cum_qty, 1);
  EXPECT_EQ(futures.ask(as(Cancel, of(kCalendar, buy(0)))), Texts{"A0000 4 5>0"});
  EXPECT_EQ(futures.ask(of(kCalendar, sell(2, 1, 0))), Texts{"A0002 0 1>1"});
}

TEST(CombinationHours, AreThoseInWhichBothLegsAreOpen) {
  Rig rig(listed());
  const auto reconnect_at = [&](Nanos time) {
    rig.pass_to(4, time);
    auto broker = std::make_unique<Broker>(rig);
    broker->log_on();
    return broker;
  };
  EXPECT_EQ(reconnect_at(9h)->ask(of("TXFA7/D7", buy(0, 1, 0))), Texts{"A0000 0 rejected #2"});
  EXPECT_EQ(reconnect_at(10h)->ask(of("TXFA7/D7", buy(0, 1, 0))), Texts{"A0000 0 1>1"});
  EXPECT_EQ(reconnect_at(10h)->ask(of(kCalendar, buy(1, 1, 0))), Texts{"A0001 0 1>1"});
  EXPECT_EQ(reconnect_at(11h)->ask(as(Cancel, of("TXFA7/D7", buy(0)))), Texts{"A0000 4 rejected #1"});

  const auto state_of = [&](std::uint32_t number) {
    return rig.exchange.matcher().find({Market::Futures, 279, buy(number).ord_no})->state;
  };
  EXPECT_EQ(state_of(0), OrderState::Cancelled);
  EXPECT_EQ(state_of(1), OrderState::Working);
  rig.pass_to(4, 14h);
  EXPECT_EQ(state_of(1), OrderState::Cancelled);
}

TEST_F(Combinations, NextRun_StartsWithEmptyBooks) {
  futures.ask(of(kCalendar, buy(0, 1, 0)));
  rig.pass_to(5, 9h);
  Broker tomorrow(rig);
  tomorrow.log_on();
  EXPECT_EQ(tomorrow.ask(of(kCalendar, sell(0, 1, 0))), Texts{"A0000 0 1>1"});
}

TEST_F(Combinations, OutsideOrder_FillsIt_AndR02HasTheLegsAtTheirOffsets) {
  futures.ask(of(kCalendar, buy(0, 3, -1)));
  EXPECT_EQ(rig.exchange.trade_from_outside(TradingSession::Day, kCalendar, Side::Sell, Qty{2}, -9, rig.now), Qty{2});
  ASSERT_EQ(futures.read(), Texts{"A0000 F 3>1 2@0"});
  const std::string fill = futures.frames[0];
  EXPECT_EQ(fill.substr(76, 6), "\0\0\0\0\0\x02"sv);
  EXPECT_EQ(fill.substr(96, 14), "\x02\x01\0\0\x59\xd8\0\0\x59\xd7\0\x02\0\x02"sv);
  EXPECT_EQ(rig.exchange.trades().size(), 2U);
  EXPECT_EQ(position(10, "TXFA7"), -2);
  EXPECT_EQ(position(10, "TXFB7"), 2);
}

TEST(CombinationReports, Replay_RepeatsTheLegs) {
  Rig rig(taifex_example({"always_open=true"}));
  Texts fills;
  {
    Broker broker(rig);
    broker.log_on();
    broker.ask(of(kCalendar, sell(0, 2, -1)));
    broker.ask(of(kCalendar, buy(1, 2, -1)));
    ASSERT_EQ(broker.got().leg_qty, (Lots{2, 2}));
    fills = broker.frames;
  }
  const Texts replayed = Broker(rig).log_on();
  ASSERT_EQ(replayed.size(), 3U);
  EXPECT_EQ(Texts(replayed.begin() + 1, replayed.end()), fills);
}

TEST(CombinationReports, R22_HasBothLegs_AndOnlyTheFirstForASingleProduct) {
  Rig rig(taifex_example({"always_open=true"}));
  Broker brief(rig);
  brief.logon.ap_code = tmp::kApCodeShortReports;
  brief.log_on();
  brief.ask(of(kCalendar, sell(0, 2, -1)));
  brief.ask(of(kCalendar, buy(1, 2, -1)));
  EXPECT_EQ(brief.got().header.message_type, tmp::MessageType::R22);
  EXPECT_EQ(brief.frames.at(0).substr(44, 12), "\0\0\x59\xd8\0\0\x59\xd7\0\x02\0\x02"sv);
  EXPECT_EQ(brief.got(1).leg_px, (Prices{23000, 22999}));
  EXPECT_EQ(brief.got(1).leg_qty, (Lots{2, 2}));
  brief.ask(sell(2, 2));
  brief.ask(buy(3, 2));
  EXPECT_EQ(brief.frames.at(0).substr(44, 12), "\0\0\x59\xd8\0\0\0\0\0\x02\0\0"sv);
}

TEST_F(Combinations, Files_HaveARowForEachRequestAndATradeForEachLeg) {
  options.ask(of("TXO23000A7-M7", sell(0, 1, -150)));
  options.ask(of("TXO23000A7-M7", buy(1, 1, 0)));
  ASSERT_EQ(rig.exchange.ledger().size(), 2U);
  EXPECT_EQ(rig.exchange.ledger()[0].combination->legs[1].instrument->symbol, "TXO23000M7");

  const test::TempDir folder;
  LedgerFile(folder / "ledger.csv").append(rig.exchange.ledger());
  TradesFile(folder / "trades.csv").append(rig.exchange.trades());
  const std::string files = test::read_file(folder / "ledger.csv") + test::read_file(folder / "trades.csv");
  for (const char* row : {",20,TXO23000A7%2DM7,S,-15,1,0,0,accepted,", ",10,TXO23000A7%2DM7,B,0,1,0,1,accepted,",
                          ",A0001,10,TXO23000A7,S,383,1,incoming\n", ",A0001,10,TXO23000M7,B,368,1,incoming\n",
                          ",A0000,20,TXO23000A7,B,383,1,resting\n", ",A0000,20,TXO23000M7,S,368,1,resting\n"}) {
    EXPECT_NE(files.find(row), std::string::npos) << row << files;
  }
}

// Tries every price of the combination against a search of every price of the first leg.
void expect_consistent_legs(CombinationKind kind, const Instrument& first, const Instrument& second) {
  const Combination combination = combine("", kind, {Leg{&first}, Leg{&second}}).value();
  const Instrument& terms = combination.terms;
  const auto allows = [](const Instrument& leg, std::int32_t price) {
    return price > 0 && price >= leg.limit_down && price <= leg.limit_up;
  };
  for (std::int32_t price = terms.limit_down; price <= terms.limit_up; price += terms.ticks.tick_at(0)) {
    const auto other = [&](std::int32_t leg) { return kind == CombinationKind::Straddle ? price - leg : price + leg; };
    const Prices legs = leg_prices(combination, price);
    ASSERT_EQ(legs[1], other(legs[0])) << price;
    ASSERT_TRUE(allows(first, legs[0]) && allows(second, legs[1])) << price;
    const bool on_ticks = first.ticks.on_tick(legs[0]) && second.ticks.on_tick(legs[1]);
    const std::int32_t distance = std::abs(legs[0] - first.reference_price);
    for (std::int32_t leg = first.limit_down; leg <= first.limit_up; leg += first.ticks.tick_at(leg)) {
      if (!allows(first, leg) || !allows(second, other(leg)) || !second.ticks.on_tick(other(leg))) continue;
      ASSERT_TRUE(on_ticks && distance <= std::abs(leg - first.reference_price)) << price << " is better at " << leg;
    }
  }
}

TEST(LegPrices, AtEveryPriceOfTheExample_AddUpWithinLimitsAndOnTicksIfPossible) {
  const Config config = taifex_example();
  const auto contract = [&](std::string_view symbol) -> const Instrument& {
    return *std::ranges::find(config.instruments, symbol, &Instrument::symbol);
  };
  expect_consistent_legs(CombinationKind::Straddle, contract("TXO23000A7"), contract("TXO23000M7"));
  expect_consistent_legs(CombinationKind::Conversion, contract("TXO21000A7"), contract("TXO21000M7"));
  expect_consistent_legs(CombinationKind::FuturesCalendar, contract("CDFA7"), contract("CDFB7"));
}

TEST(LegPrices, WithRandomLaddersAndLimits_AddUpWithinLimitsAndOnTicksIfPossible) {
  std::mt19937 dice(1);
  const auto from = [&](std::uint32_t low, std::uint32_t high) {
    return static_cast<std::int32_t>(low + dice() % (high - low + 1));
  };
  const auto random_leg = [&] {
    Instrument leg{.market = Market::Options};
    leg.ticks = TickLadder({{from(1, 6), 60}, {from(1, 6), 120}, {from(1, 6)}});
    leg.limit_down = static_cast<std::int32_t>(leg.ticks.round_down(from(0, 100) - 20));
    leg.reference_price = static_cast<std::int32_t>(leg.ticks.round_up(leg.limit_down + from(0, 60)));
    leg.limit_up = static_cast<std::int32_t>(leg.ticks.round_up(leg.reference_price + from(40, 100)));
    return leg;
  };
  for (int round = 0; round < 300 && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    const Instrument first = random_leg();
    const Instrument second = random_leg();
    expect_consistent_legs(CombinationKind::Straddle, first, second);
    expect_consistent_legs(CombinationKind::Conversion, first, second);
  }
}

}  // namespace
}  // namespace ordergate::sim
