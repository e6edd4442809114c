// The log's day and the exchange's run end at different times. Nothing is lost or counted twice between them.
#include "tests/gateway/simulation/week_scenario.hpp"

namespace ordergate::simulation {
namespace {

using testing::HasSubstr;

class Roll : public WeekScenario {
 protected:
  // With the shipped products, which are always open. The gateway rolls at 10:00.
  void begin_always_open(const std::string& exchange_rolls, simulation::Setup setup = {}) {
    setup.gateway.insert(setup.gateway.end(),
                         {"trading_day.roll=10:00", "exchange.on_reset=stop", "clients.heartbeat_ms=3600000"});
    setup.exchange.push_back("trading_day.roll=" + exchange_rolls);
    Scenario::begin(setup);
  }

  void TearDown() override { EXPECT_EQ(position(), world().exchange.matcher().position(kBuyer, kSymbol)); }
};

TEST_F(Roll, ExchangeEndsItsRunAtAnyOtherTime_EachFillCountsOnce_AndNoAccountIsHalted) {
  for (const std::string time : {"09:30", "09:59:59", "10:00", "10:00:01", "13:00"}) {
    SCOPED_TRACE(time);
    begin_always_open(time);
    place(buy(10));
    world().trade_from_outside(Side::Sell, 7);
    go_to(4, 14h);
    EXPECT_EQ(position(), 7);
    EXPECT_EQ(command("orders state=open"), "0 orders");
    EXPECT_EQ(place(buy()).event, EventKind::Accepted);
  }
}

TEST_F(Roll, LiveOrder_KeepsItsOwnerLotsAndLabel_AndItsNumberIsNotUsedAgain) {
  begin_always_open("13:00", {.gateway = {"risk.max_position=12"}});
  place(buy(1));
  const Asked& resting = ask(buy(10, 22'999));
  world().await_answer(resting);
  world().trade_from_outside(Side::Sell, 4, 22'999);
  go_to(4, 11h);
  EXPECT_THAT(command("orders"),
              HasSubstr("A0001\t1\tpartly-filled\t10\tdemo\tTXFA7\tbuy\t22999\tROD\t10\t7\t3\t0\t0\ta1\t"));
  EXPECT_EQ(place(buy(2)).reject, RejectCode::MaxPosition);
  EXPECT_EQ(place(sell(1, 23'010)).order_number.view(), "A0002");

  world().trade_from_outside(Side::Sell, 2, 22'999);
  world().settle();
  EXPECT_EQ(std::pair(last_heard().event, last_heard().filled.lots), std::pair(EventKind::Fill, std::uint16_t{5}));
  world().kill();
  restart();
  EXPECT_EQ(answer_to(resting.change(RequestKind::Cancel)).removed_qty.lots, 5);
}

TEST_F(Roll, CarriedOrderThatExpires_IsReportedToItsUser_AndFreesItsNumber) {
  begin_always_open("13:00");
  client::NewOrder numbered = buy();
  numbered.order_number = OrderNumber::parse("Z0001").value();
  place(numbered);
  go_to(4, 11h);
  EXPECT_EQ(place(numbered).reject, RejectCode::DuplicateOrderNumber);
  go_to(4, 13h + 5s);
  EXPECT_EQ(std::pair(last_heard().event, last_heard().reject), std::pair(EventKind::Expired, RejectCode::DayEnded));
  EXPECT_EQ(place(numbered).event, EventKind::Accepted);
  world().trade_from_outside(Side::Sell, 1);
  world().kill();
  restart();
  EXPECT_EQ(order("Z0001")->state, OrderState::Filled);
}

TEST_F(Roll, FixOrder_KeepsItsLatestClOrdIdAndItsAveragePrice) {
  begin_always_open("13:00", with_fix({}));
  FixTrader& yesterday = world().add_fix_trader("DEMO");
  world().connect(yesterday);
  ASSERT_TRUE(gets(yesterday, fix_order("a", 10) + "|453=1|448=ann|452=11", {"150=0"}));
  world().trade_from_outside(Side::Sell, 2);
  ASSERT_TRUE(gets(yesterday, "G|11=b|41=a|38=8", {"150=5"}));
  yesterday.wire.cut();
  go_to(4, 11h);

  FixTrader& today = world().add_fix_trader("DEMO");
  world().connect(today);
  EXPECT_TRUE(gets(today, "G|11=c|41=b|44=23004", {"150=5|37=A0000|38=8|14=2|151=6"}));
  today.news.clear();
  world().trade_from_outside(Side::Sell, 2);
  world().settle();
  EXPECT_TRUE(test::say(today.news, {"150=F|11=c|14=4|151=4|6=23002|75=20270104|448=ann"}));
}

TEST_F(Roll, MassCancelThatCouldNotGoOut_GoesOnAfterIt_AndSparesTheOthers) {
  begin_always_open("13:00");
  place(sell(1, 23'010));
  place(buy());
  world().unreachable = {true};
  world().cut_lines();
  command("halt account 10");
  command("resume account 10");
  go_to(4, 11h);
  world().unreachable = {false};
  world().pass(5s);
  EXPECT_TRUE(order("A0000")->open);
  EXPECT_EQ(order("A0001")->state, OrderState::Cancelled);
}

TEST_F(Roll, RunThatSpansSeveralLogs_NeverGetsANumberTwice_AndLinesMayMove) {
  begin_always_open("08:00", {.lines = 2});
  for (int day = 0; day < 2; ++day) {
    for (int i = 0; i < 3; ++i) place(buy(2));
    world().trade_from_outside(Side::Sell, 3);
    world().stop();
    std::swap(world().config.lines[0], world().config.lines[1]);
    world().wall_error += 24h;
    restart();
    EXPECT_EQ(position(), world().exchange.matcher().position(kBuyer, kSymbol));
  }
  EXPECT_EQ(place(buy()).event, EventKind::Accepted);
  EXPECT_EQ(rejected_by_exchange(), 0U);
}

TEST_F(Roll, PrefixThatWasChangedInTheDay_StillHasItsNumbers) {
  begin_always_open("13:00", {.gateway = {"order_numbers.prefix=B"}});
  place(buy());
  world().stop();
  world().config.order_number_prefix = "A";
  restart();
  EXPECT_EQ(place(buy()).order_number.view(), "A0000");
  go_to(4, 11h);
  EXPECT_EQ(place(buy()).order_number.view(), "A0001");
}

TEST_F(Roll, StoppedLine_KeepsNoNumbersFromTheOthersNewRun) {
  begin_always_open("10:00", {.lines = 2});
  for (int i = 0; i < 4; ++i) place(i % 2 == 0 ? buy() : sell());
  command("line stop 279/51");
  go_to(4, 14h);
  EXPECT_EQ(place(buy()).order_number.view(), "A0000");
}

TEST_F(Roll, MovedBetweenTwoRuns_LosesAndRepeatsNothing) {
  begin_always_open("08:00");
  go_to(4, 15h);
  std::int64_t bought = 0;
  for (const std::string roll : {"14:30", "07:00", "16:00", "14:30"}) {
    place(buy(3));
    world().stop();
    bought += world().trade_from_outside(Side::Sell, 2).lots;
    world().config.calendar = TradingCalendar(Setting::parse("roll: '" + roll + "'", "trading_day"));
    restart();
    EXPECT_EQ(position(), bought) << roll;
    EXPECT_GT(world().gateway().day_end(), world().wall());
  }
  EXPECT_EQ(bought, 8);
  EXPECT_THAT(command("positions"), HasSubstr("10\tTXFA7\t8\t4\t"));
}

TEST_F(Roll, OpenOrderWhoseSymbolIsNoLongerConfigured_IsStillFollowed) {
  begin_always_open("13:00");
  place(buy(), "MXFA7");
  world().kill();
  world().pass_until(january(4, 11h));
  world().config.trading =
      gateway::read_config({test::source_dir() / "config/gateway.yaml", {"instruments.2.symbol=MXFB7"}}).trading;
  restart();
  EXPECT_FALSE(is_halted(kBuyer));
  EXPECT_THAT(world().operator_log(), HasSubstr("such as that of account 10 in MXFA7"));
  EXPECT_EQ(command("cancel A0000"), "cancelled 1 order");
}

}  // namespace
}  // namespace ordergate::simulation
