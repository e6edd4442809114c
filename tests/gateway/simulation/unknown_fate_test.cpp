// Orders that the exchange can no longer tell of, and how a risk admin reconciles them.
#include "tests/gateway/simulation/week_scenario.hpp"

namespace ordergate::simulation {
namespace {

using testing::HasSubstr;

class UnknownFate : public WeekScenario {
 protected:
  void rest_and_fill_unseen(const std::function<void()>& go_blind) {
    place(buy(10));
    go_blind();
    ASSERT_EQ(world().trade_from_outside(Side::Sell, 10).lots, 10);
  }

  void start_at(int day, Nanos time) {
    world().pass_until(january(day, time));
    world().start();
    world().pass(5s);
  }
};

TEST_F(UnknownFate, KilledAcrossTheRoll_WhileTheRunGoesOn_RecoversTheFill) {
  begin(Knows::Hours, {.gateway = {"trading_day.roll=14:30"}});
  rest_and_fill_unseen([&] { world().kill(); });
  start_at(4, 17h);
  EXPECT_EQ(position(), 10);
  EXPECT_FALSE(is_halted(kBuyer));
}

TEST_F(UnknownFate, KilledOrStoppedUntilTheNextRun_NamesTheOrderAndHaltsItsAccountAlone) {
  for (const bool killed : {true, false}) {
    for (const Knows knows : {Knows::Nothing, Knows::Hours}) {
      begin(knows, {.gateway = {"exchange.on_reset=expire"}});
      rest_and_fill_unseen([&] { killed ? world().kill() : world().stop(); });
      start_at(5, 9h);
      EXPECT_THAT(world().operator_log(), HasSubstr("order A0000 of account 10 had 10 lot(s) open"));
      EXPECT_THAT(command("orders state=unknown"), HasSubstr("A0000"));
      EXPECT_EQ(place(buy()).reject, RejectCode::Halted);
      EXPECT_EQ(place(sell(1, 23'010)).event, EventKind::Accepted);
    }
  }
}

TEST_F(UnknownFate, Reconciled_TheCorrectionIsLoggedWithItsAuthor_AndOutlastsAKillAndARoll) {
  begin();
  rest_and_fill_unseen([&] { world().kill(); });
  start_at(5, 9h);
  EXPECT_EQ(command("position 10 TXFA7 10"), "the position of account 10 in TXFA7 is now 10; it was 0");
  EXPECT_EQ(command("expire A0000"), "order A0000 is over already");
  command("resume account 10");
  std::string author;
  world().read_log([&](const journal::Record& record) {
    if (record.type == journal::RecordType::Reconciliation) author = record.text;
  });
  EXPECT_EQ(author, "demo\tTXFA7");
  world().kill();
  start_at(6, 9h);
  EXPECT_EQ(position(), 10);
  EXPECT_EQ(place(buy()).event, EventKind::Accepted);
}

TEST_F(UnknownFate, LineOutPastItsSystemsClose_HaltsTheAccountThatNight_UntilTheOrderIsExpired) {
  begin();
  rest_and_fill_unseen([&] {
    world().unreachable[kFuturesByDay] = true;
    world().cut_lines();
  });
  go_to(4, 16h + 40min);
  EXPECT_FALSE(is_halted(kBuyer)) << "the line may yet come back";
  go_to(4, 16h + 46min);
  EXPECT_TRUE(is_halted(kBuyer));
  EXPECT_TRUE(order("A0000")->open) << "only the exchange or a risk admin ends it";

  EXPECT_THAT(command("expire A0000"), HasSubstr("is expired here"));
  EXPECT_EQ(last_heard().reject, RejectCode::ExpiredByAdmin);
  command("position account=10 lots=10 symbol=TXFA7");
  command("resume account 10");
  go_to(4, 20h);
  world().unreachable[kFuturesByDay] = false;
  go_to(5, 9h);
  EXPECT_EQ(place(buy()).event, EventKind::Accepted);
}

TEST_F(UnknownFate, OutageUntilTheNextRun_IsNotTakenForANormalEnd) {
  begin(Knows::Nothing);
  rest_and_fill_unseen([&] {
    world().unreachable[kFuturesByDay] = true;
    world().cut_lines();
  });
  go_to(5, 6h);
  world().unreachable[kFuturesByDay] = false;
  go_to(5, 9h);
  EXPECT_TRUE(is_halted(kBuyer));
  EXPECT_EQ(last_heard().reject, RejectCode::FateUnknown);
}

TEST_F(UnknownFate, FrozenUntilTheNextRun_DoesNotTakeItsDroppedLineForANormalEnd) {
  begin(Knows::Hours);
  rest_and_fill_unseen([&] {
    world().move_clock(31s);
    for (ExchangeLink& link : world().links) world().from_exchange(link, kAll);  // a heartbeat, which waits unread
    world().move_clock(6s);
  });
  world().move_clock(january(5, 9h) - world().true_time());
  world().pass_until(january(5, 9h + 1min));
  EXPECT_TRUE(is_halted(kBuyer));
}

TEST_F(UnknownFate, PowerCutThatTookTheOrder_AndNoReplayBeforeTheNextRun_HaltsEverything) {
  begin(Knows::Nothing, {.gateway = {"journal.sync_ms=60000"}});
  rest_and_fill_unseen([&] { world().cut_power(); });
  start_at(5, 9h);
  EXPECT_EQ(order("A0000"), nullptr);
  EXPECT_TRUE(halted());
}

TEST_F(UnknownFate, FirstOrderOfARunWithoutItsAck_IsNotCalledNeverArrivedInTheNextRun) {
  for (const std::string roll : {"07:00", "14:30"}) {  // with the second, both runs fall in one log
    begin(Knows::Nothing, {.gateway = {"trading_day.roll=" + roll}});
    go_to(4, 15h);
    world().death = World::Death::AfterSend;
    world().trader().ask(buy(10), kLateCloser);
    world().settle();
    ASSERT_EQ(world().trade_from_outside(Side::Sell, 10, 23000, kLateCloser).lots, 10);
    start_at(5, 9h);
    EXPECT_TRUE(is_halted(kBuyer)) << roll;
  }
}

TEST_F(UnknownFate, ResetInMidDayUnseen_HaltsButKeepsTheOrderOpen_UntilTheLineIsStarted) {
  begin(Knows::Nothing, {.exchange = {"systems={after_hours: '14:30-06:30'}", "trading_day.roll=10:00"}});
  rest_and_fill_unseen([&] { world().kill(); });
  start_at(4, 11h);
  EXPECT_TRUE(is_in(kFuturesByDay, "stopped"));
  EXPECT_TRUE(is_halted(kBuyer));
  EXPECT_TRUE(order("A0000")->open);
  command("line start 279/50/futures-day");
  world().pass(2s);
  EXPECT_TRUE(is_in(kFuturesByDay, "up"));
  EXPECT_TRUE(order("A0000")->fate_unknown);
}

TEST_F(UnknownFate, Commands_RefuseWhatIsWrong_AndChangeNothing) {
  begin();
  place(buy());
  for (const auto& [line, answer] : std::vector<std::pair<std::string, std::string>>{
           {"position", "usage"},
           {"position 10 TXFA7", "usage"},
           {"position 10 TXFA7 qty=3", "usage"},
           {"position 12 TXFA7 3", "not one of your accounts"},
           {"position 10 TXFC7 3", "not among the instruments"},
           {"position 10 TXFA7 1.5", "not a number of lots"},
           {"position 10 TXFA7 -9223372036854775808", "not a number of lots"},
           {"expire", "one order number"},
           {"expire A0009", "no order A0009"},
           {"expire A0000", "may be alive"},
           {"line stop 279/50", "the lines are: 279/50/futures-day 279/50/futures-after-hours"},
           {"line pause 279/50/futures-day", "usage"}}) {
    EXPECT_THAT(command(line), HasSubstr(answer)) << line;
  }
  EXPECT_TRUE(logged<journal::Reconciliation>().empty());
}

}  // namespace
}  // namespace ordergate::simulation
