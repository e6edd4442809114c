// The systems' runs, the products' hours and the simulator's clock. Rig starts on Monday 4 January 2027 at 08:00.
#include <gmock/gmock.h>

#include "tests/exchange-sim/broker.hpp"

namespace ordergate::sim {
namespace {

using namespace std::chrono_literals;
using enum tmp::ExecType;
using enum TradingSession;
using testing::Contains;

constexpr const char* kSystems = "systems={day: 07:30-18:30, after_hours: 14:30-06:30}";
constexpr const char* kHours =
    "products.TXF.hours={day: 08:30-13:45, after_hours: 14:50-05:00, last_day_close: '13:30'}";
constexpr const char* kNightLine = "lines.1.session=after_hours";
constexpr const char* kClosedDays = "trading_day.closed=[saturday, Sunday, 2027-01-11]";
const Texts kRests{"A0000 0 1>1"};

struct DayBroker : Broker {
  explicit DayBroker(Rig& rig) : Broker(rig) { log_on(); }
};

struct NightBroker : Broker {
  explicit NightBroker(Rig& rig) : Broker(rig, 51) {
    logon.system_type = 21;
    log_on();
  }
};

const Order* find_first(const Rig& rig, TradingSession session = Day) {
  return rig.exchange.matcher().find({Market::Futures, 279, buy(0).ord_no, session});
}

bool answers(Rig& rig, std::uint16_t session_id) {
  Broker broker(rig, session_id);
  broker.write(tmp::L10{});
  const bool answered = !broker.read().empty();
  EXPECT_NE(answered, broker.session.finished());
  return answered;
}

// The status for a query about an order that doesn't exist: 5 while TXFA7 is open.
template <class SomeBroker>
int status_at(Rig& rig, int day, Nanos time_of_day) {
  rig.pass_to(day, time_of_day);
  SomeBroker broker(rig);
  broker.ask(as(Query, buy(999)));
  return broker.got().header.status_code;
}

TEST(SimSystems, DayAndAfterHours_HaveTheirOwnBooksAndNumbers_AndSharePositions) {
  Rig rig({kNightLine});
  DayBroker day(rig);
  NightBroker night(rig);
  EXPECT_EQ(day.ask(buy(0)), kRests);
  EXPECT_EQ(night.ask(sell(0)), kRests);
  EXPECT_EQ(night.got().header.msg_seq_num, 1U);
  EXPECT_TRUE(find_first(rig)->buys());
  EXPECT_FALSE(find_first(rig, AfterHours)->buys());
  day.ask(sell(1));
  night.ask(buy(1));
  EXPECT_EQ(rig.exchange.matcher().position(AccountId{10}, "TXFA7"), 2);
}

TEST(SimSystems, EndOfARun_ClosesAndForgetsThatSessionAlone) {
  Rig rig({kSystems, kNightLine});
  rig.pass_to(4, 18h + 29min + 50s);
  DayBroker day(rig);
  NightBroker night(rig);
  day.ask(buy(0, 3));
  day.ask(sell(1));
  night.ask(buy(0));
  EXPECT_EQ(rig.exchange.deadline(rig.now), rig.now.steady + 10s);
  rig.pass(10s);
  EXPECT_TRUE(day.session.finished());
  EXPECT_EQ(find_first(rig), nullptr);
  EXPECT_EQ(night.ask(as(Cancel, buy(0))), Texts{"A0000 4 1>0"});

  rig.pass_to(5, 7h + 30min);
  DayBroker next(rig);
  EXPECT_EQ(next.ask(buy(0)), kRests);
  EXPECT_EQ(next.got().header.msg_seq_num, 1U);
  EXPECT_EQ(rig.exchange.matcher().position(AccountId{10}, "TXFA7"), 1);
}

TEST(SimSystems, OutsideTheirHoursAndOnClosedDays_GiveNoAnswer) {
  Rig rig({kSystems, kNightLine, kClosedDays});
  const auto running_at = [&](int day, Nanos time_of_day) {
    rig.pass_to(day, time_of_day);
    const std::string first = answers(rig, 50) ? "day" : "";
    return first + (answers(rig, 51) ? "night" : "");
  };
  EXPECT_EQ(running_at(4, 14h + 30min - 1ns), "day");
  EXPECT_EQ(running_at(4, 14h + 30min), "daynight");
  EXPECT_EQ(running_at(5, 7h), "");
  EXPECT_EQ(running_at(9, 6h), "night");  // Friday's run ends on Saturday
  EXPECT_EQ(running_at(9, 15h), "");
  EXPECT_EQ(running_at(11, 15h), "");
  EXPECT_EQ(running_at(12, 6h), "");
  EXPECT_EQ(running_at(12, 8h), "day");
}

TEST(SimSystems, SessionWithoutHours_RollsWhileTheOtherRunsOn) {
  Rig rig({"systems.day=07:30-18:30", "trading_day.roll=08:00:10", kNightLine});
  DayBroker day(rig);
  NightBroker night(rig);
  rig.pass(10s);
  EXPECT_TRUE(night.session.finished());
  EXPECT_EQ(day.ask(buy(0)), kRests);
}

TEST(SimSystems, JumpIntoALaterRun_StartsAfresh) {
  Rig rig({kSystems});
  DayBroker(rig).ask(buy(0));
  rig.pass_to(7, 8h);
  Broker broker(rig);
  EXPECT_EQ(broker.log_on(), Texts{});
  EXPECT_EQ(broker.ask(buy(0)), kRests);
}

TEST(SimSystems, ReleasedConfiguration_IsAlwaysOpenAndRollsInTheAfternoon) {
  Rig rig(Config::read(Setting::load(test::source_dir() / "tests/compatibility/0.1.0/exchange.yaml")));
  rig.pass_to(9, 3h);
  EXPECT_EQ(DayBroker(rig).ask(buy(0)), kRests);
  rig.pass_to(9, 14h + 30min - 1ns);
  EXPECT_EQ(find_first(rig)->leaves, Qty{1});
  rig.pass(1ns);
  EXPECT_EQ(find_first(rig), nullptr);
  EXPECT_EQ(rig.exchange.notices().back(), "trading day 20270110 began");
}

TEST(SimHours, BeforeTheOpening_IsANumberedStatus2) {
  Rig rig({kSystems, kHours});
  rig.pass_to(4, 8h + 30min - 1s);
  DayBroker broker(rig);
  EXPECT_EQ(broker.ask(buy(0)), Texts{"A0000 0 rejected #2"});
  EXPECT_EQ(broker.got().header.msg_seq_num, 1U);
  rig.pass(1s);
  EXPECT_EQ(broker.ask(buy(0)), kRests);
}

TEST(SimHours, Close_DropsOrdersSilently_AndRefusesEveryRequestWithoutANumber) {
  Rig rig({kSystems, kHours});
  rig.pass_to(4, 13h + 45min - 1s);
  DayBroker broker(rig);
  broker.ask(buy(0));
  EXPECT_EQ(rig.exchange.deadline(rig.now), rig.now.steady + 1s);
  rig.pass(1s);
  EXPECT_EQ(broker.read(), Texts{});
  EXPECT_EQ(find_first(rig)->leaves, Qty{0});
  for (const auto type : {New, Cancel, Reduce, Reprice, Query}) {
    EXPECT_EQ(broker.ask(as(type, buy(0))), Texts{std::string("A0000 ") + raw(type) + " rejected #1"});
    EXPECT_EQ(broker.got().header.msg_seq_num, 0U);
  }
  auto request = buy(1);
  request.ord_no.chars[0] = '!';
  EXPECT_EQ(broker.ask(request), Texts{"!0001 0 rejected #18"});
  EXPECT_EQ(broker.got().header.msg_seq_num, 2U);
  request = buy(0);
  request.ord_no = buy(2).ord_no;
  request.symbol = tmp::text_symbol("MXFA7");
  EXPECT_EQ(broker.ask(request), Texts{"A0002 0 1>1"});
}

TEST(SimHours, RefusalOnADroppedConnection_IsNotReplayed) {
  Rig rig({kHours, "faults.drop_after=1"});
  rig.pass_to(4, 14h);
  EXPECT_EQ(DayBroker(rig).ask(buy(0)), Texts{});
  EXPECT_EQ(Broker(rig).log_on(), Texts{});
}

TEST(SimHours, AfterHours_CrossMidnight_AndTheNextRunIsNotOpenYet) {
  Rig rig({kSystems, kHours, kNightLine});
  EXPECT_EQ(status_at<NightBroker>(rig, 4, 14h + 40min), 2);
  EXPECT_EQ(status_at<NightBroker>(rig, 5, 4h), 5);
  EXPECT_EQ(status_at<NightBroker>(rig, 5, 5h), 1);
  EXPECT_EQ(status_at<NightBroker>(rig, 5, 14h + 40min), 2);
}

TEST(SimHours, WithoutSystems_FollowTheBusinessDays) {
  Rig rig({kHours, kClosedDays});
  EXPECT_EQ(status_at<DayBroker>(rig, 8, 9h), 5);
  EXPECT_EQ(status_at<DayBroker>(rig, 9, 6h), 1);
  EXPECT_EQ(status_at<DayBroker>(rig, 9, 9h), 2);
}

TEST(SimHours, JumpOverTheCloseIntoTheNextOpening_DropsOrders) {
  Rig rig({kHours, "trading_day.roll=10:00"});
  rig.pass_to(4, 11h);
  DayBroker(rig).ask(buy(0));
  EXPECT_EQ(status_at<DayBroker>(rig, 5, 9h), 5);
  EXPECT_EQ(find_first(rig)->leaves, Qty{0});
}

TEST(SimHours, LongestPrefixWins_AndAnInstrumentsOwnHoursReplaceIt) {
  const std::string products = "products={T: {hours: {day: 07:00-07:59:59}}, TXF: {hours: {day: 07:00-08:00:01}}}";
  Rig longest({products, kNightLine});
  EXPECT_EQ(status_at<DayBroker>(longest, 4, 8h), 5);
  EXPECT_EQ(status_at<NightBroker>(longest, 4, 8h), 2);
  Rig own({products, "instruments.TXFA7.hours.day=09:00-10:00"});
  EXPECT_EQ(status_at<DayBroker>(own, 4, 8h), 2);
}

TEST(SimHours, LastDay_ClosesEarlyAndForGood) {
  Rig rig({kSystems, kHours, kNightLine, "instruments.TXFA7.last_day=2027-01-06"});
  EXPECT_EQ(status_at<DayBroker>(rig, 5, 13h + 40min), 5);
  EXPECT_EQ(status_at<NightBroker>(rig, 6, 4h), 5);
  rig.pass_to(6, 13h + 30min - 1s);
  EXPECT_EQ(DayBroker(rig).ask(buy(0)), kRests);
  EXPECT_EQ(status_at<DayBroker>(rig, 6, 13h + 30min), 1);
  EXPECT_EQ(find_first(rig)->leaves, Qty{0});
  EXPECT_EQ(status_at<NightBroker>(rig, 6, 15h), 1);
  EXPECT_EQ(status_at<DayBroker>(rig, 7, 9h), 1);
}

TEST(SimClock, Offset_MovesTheHoursAndTheMessageTimes) {
  Rig rig({kSystems, "systems.day=05:00-05:30:10", "clock_offset_ms=-95400000"});  // Sunday at 05:30
  DayBroker broker(rig);
  const auto time = tmp::MsgTime::from(rig.now.wall - 26h - 30min);
  EXPECT_EQ(broker.terms.header.msg_time, time);
  EXPECT_EQ(broker.ask(buy(0)), kRests);
  EXPECT_EQ(broker.got().transact_time, time);
  EXPECT_EQ(rig.exchange.deadline(rig.now), rig.now.steady + 10s);
  rig.pass(10s);
  EXPECT_TRUE(broker.session.finished());
}

TEST(SimClock, Warning_IsOnRepliesWithoutAnotherStatus) {
  Rig rig({"clock_warning=true", "clock_offset_ms=2000"});
  DayBroker broker(rig);
  const auto ask = [&](std::uint32_t number, Nanos ahead) {
    auto request = buy(number);
    request.header.msg_time = tmp::MsgTime::from(rig.now.wall + ahead);
    return broker.ask(request).at(0);
  };
  EXPECT_EQ(ask(0, 1500ms), "A0000 0 1>1");
  EXPECT_EQ(ask(1, 1499ms), "A0001 0 1>1 #200");
  EXPECT_EQ(ask(2, 2501ms), "A0002 0 1>1 #200");
  EXPECT_EQ(ask(2, 0ms), "A0002 0 rejected #17");
}

TEST(SimTrades, AfterHours_BelongToTheNextBusinessDay) {
  for (const char* hours : {kHours, "products={}"}) {
    Rig rig({kSystems, hours, kNightLine, kClosedDays});
    const auto date_of_trade = [&](Broker&& broker) {
      broker.ask(buy(0));
      broker.ask(sell(1));
      return date_text(rig.exchange.trades().back().trade_date);
    };
    rig.pass_to(8, 9h);
    EXPECT_EQ(date_of_trade(DayBroker(rig)), "2027-01-08");
    rig.pass_to(9, 1h);
    EXPECT_EQ(date_of_trade(NightBroker(rig)), "2027-01-12");
    rig.pass_to(13, 1h);
    EXPECT_EQ(date_of_trade(NightBroker(rig)), "2027-01-13");
  }
}

TEST(SimTrades, FromOutside_FillsRestingOrdersWhileTheProductIsOpen) {
  Rig rig({kSystems, kHours});
  const auto sell_outside = [&](TradingSession session, std::int32_t price) {
    return rig.exchange.trade_from_outside(session, "TXFA7", Side::Sell, Qty{5}, price, rig.now).lots;
  };
  rig.pass_to(4, 13h + 45min - 1s);
  DayBroker broker(rig);
  broker.ask(buy(0, 3));
  EXPECT_EQ(sell_outside(AfterHours, 23000), 0);
  EXPECT_EQ(sell_outside(Day, 23001), 0);
  EXPECT_EQ(sell_outside(Day, 22990), 3);
  EXPECT_EQ(broker.read(), Texts{"A0000 F 3>0 3@23000"});
  EXPECT_EQ(rig.exchange.ledger().size(), 1U);
  ASSERT_EQ(rig.exchange.trades().size(), 1U);
  EXPECT_TRUE(rig.exchange.trades()[0].resting);
  EXPECT_EQ(rig.exchange.matcher().position(AccountId{10}, "TXFA7"), 3);
  EXPECT_EQ(rig.exchange.matcher().position(AccountId{0}, "TXFA7"), 0);

  EXPECT_EQ(broker.ask(buy(1)), Texts{"A0001 0 1>1"});
  rig.pass(1s);
  EXPECT_EQ(sell_outside(Day, 23000), 0);
  EXPECT_THAT(rig.exchange.notices(), Contains("TXFA7 closed its day session; orders dropped: 1"));
}

}  // namespace
}  // namespace ordergate::sim
