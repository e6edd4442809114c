// What the back office gets from the logs of a real gateway, and what the console and followers get of the same.
#include "analyser/books/audit/audit.hpp"
#include "analyser/books/fills.hpp"
#include "analyser/books/orders.hpp"
#include "analyser/books/positions.hpp"
#include "tests/gateway/simulation/fix_scenario.hpp"
#include "tests/gateway/simulation/live_scenario.hpp"
#include "tests/gateway/simulation/rig/books_audit.hpp"
#include "tests/gateway/simulation/week_scenario.hpp"

namespace ordergate::simulation {
namespace {

using analyser::list_fills;
using analyser::list_happenings;
using analyser::list_orders;
using analyser::list_positions;
using analyser::Query;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

using Columns = std::vector<std::string>;

class BooksOfAWeek : public WeekScenario {
 protected:
  void trade(std::uint16_t lots, TradingSession session, std::string_view symbol = kNextMonth) {
    place(buy(lots), symbol);
    ASSERT_EQ(world().trade_from_outside(Side::Sell, lots, 23000, symbol, session).lots, lots);
    world().settle();
  }

  // 1 lot on Friday by day, 2 that night, 4 on Monday by day, and 8 on Monday night.
  void trade_over_a_weekend() {
    begin();
    for (const auto& [day, time, lots] : {std::tuple{8, 10h, 1}, {9, 2h, 2}, {11, 10h, 4}, {11, 20h, 8}}) {
      go_to(day, time);
      trade(static_cast<std::uint16_t>(lots), time == 10h ? TradingSession::Day : TradingSession::AfterHours);
    }
  }

  std::vector<std::string> list(ListRows* rows, const Query& query, const Columns& columns) {
    return cells_of(rows_of(world(), rows, query), columns);
  }
};

TEST_F(BooksOfAWeek, Monday_BeginsInFridaysLog_AndEndsBeforeMondayNight) {
  trade_over_a_weekend();
  const Columns columns{"trade_date", "session", "qty"};
  EXPECT_THAT(list(list_fills, {.trade_dates = "2027-01-11"}, columns),
              ElementsAre("20270111 after_hours 2", "20270111 day 4"));
  EXPECT_THAT(list(list_fills, {.trade_dates = "20270108"}, columns), ElementsAre("20270108 day 1"));
  EXPECT_THAT(list(list_orders, {.trade_dates = "2027/1/11.."}, {"qty"}), ElementsAre("2", "4", "8"));
  EXPECT_THAT(list(list_fills, {}, {"qty"}), ElementsAre("4", "8")) << "without a date, the latest log";
  EXPECT_THAT(list(list_positions, {.trade_dates = "2027-01-11"}, {"trade_date", "opening", "bought", "position"}),
              ElementsAre("20270111 1 6 7"));
  EXPECT_THAT(list(list_positions, {}, {"trade_date", "opening", "bought", "position"}),
              ElementsAre("20270112 3 12 15"));
}

TEST_F(BooksOfAWeek, TimeOfDay_FallsOnTheDayOnWhichTheTradeDateHasIt) {
  trade_over_a_weekend();
  EXPECT_THAT(list(list_fills, {.from = "09:59", .to = "10:05", .trade_dates = "2027-01-11"}, {"qty"}),
              ElementsAre("4"));
  EXPECT_THAT(list(list_fills, {.from = "23:00", .to = "03:00", .trade_dates = "2027-01-11"}, {"qty"}),
              ElementsAre("2"));
  EXPECT_THAT(list(list_fills, {.from = "2027-01-08 09:00", .to = "11:00"}, {"qty"}), ElementsAre("1"));
  EXPECT_THAT(list(list_fills, {.from = "2027-01-09"}, {"qty"}), ElementsAre("2", "4", "8"));
  EXPECT_THAT(list(list_positions, {.to = "2027-01-10"}, {"position"}), ElementsAre("3"));
  EXPECT_THAT(list(list_positions, {.from = "12:00"}, {"opening", "position"}), ElementsAre("7 15"));
}

TEST_F(BooksOfAWeek, Window_FallsOnTheDayOnWhichAnyOfItHasActivity) {
  begin();
  go_to(4, 15h + 30min);
  trade(1, TradingSession::AfterHours);
  go_to(5, 13h + 30min);
  trade(2, TradingSession::Day);
  EXPECT_THAT(list(list_fills, {.from = "14:00", .to = "16:00", .trade_dates = "2027-01-05"}, {"qty"}),
              ElementsAre("1"));
}

TEST_F(BooksOfAWeek, OrderThatLivesThroughARoll_HasOneRow_WithAllItsFills) {
  begin(Knows::HoursAndLastDay, {.gateway = {"trading_day.roll=10:00"}});
  place(buy(5), kNextMonth);
  world().trade_from_outside(Side::Sell, 1, 23000, kNextMonth);
  world().await_answer(world().trader().ask(client::Change{
      .price = Price::from_scaled(23003, 0), .order_number = last_heard().order_number, .kind = RequestKind::Reprice}));
  go_to(4, 11h);
  world().trade_from_outside(Side::Sell, 2, 23003, kNextMonth);
  world().settle();

  const Columns columns{"state", "price", "open", "filled", "average_price", "line", "uniq_id"};
  EXPECT_THAT(list(list_orders, {.trade_dates = "2027-01-04"}, columns),
              ElementsAre("partly-filled 23003 2 3 23002 279/50 1"));
  EXPECT_THAT(list(list_orders, {.trade_dates = "2027-01-04"}, {"time"}),
              ElementsAre(StartsWith("2027-01-04T09:00:0")));
  EXPECT_THAT(list(list_orders, {}, {"filled", "time", "average_price"}), ElementsAre("3  "))
      << "the latest log alone knows neither when it came nor its first price";
}

TEST_F(BooksOfAWeek, Settlement_IsAnAdjustment) {
  begin();
  trade(3, TradingSession::Day, kSymbol);
  go_to(8, 10h);
  EXPECT_THAT(list(list_positions, {.trade_dates = "2027-01-05.."}, {"opening", "adjusted", "position"}),
              ElementsAre("3 -3 0"));
  EXPECT_THAT(list(list_positions, {.trade_dates = "2027-01-05"}, {"opening", "adjusted", "position"}),
              ElementsAre("3 0 3"));
}

TEST_F(BooksOfAWeek, ExchangeTime_IsByTheExchangesClock) {
  begin(Knows::HoursAndLastDay, {.exchange = {"clock_offset_ms=7000"}});
  go_to(4, 10h);
  trade(1, TradingSession::Day);
  const WallTime ours = world().wall();
  const std::string theirs = iso_time(ours + 7s, 8h);
  EXPECT_THAT(list(list_fills, {}, {"time", "exchange_time", "line", "line_seq", "report_number", "uniq_id"}),
              ElementsAre(iso_time(ours, 8h) + ' ' + theirs + " 279/50 2 2 1"));
  EXPECT_THAT(list(list_orders, {}, {"exchange_time", "report_number"}), ElementsAre(theirs + " 1"));
  EXPECT_EQ(last_heard().time, ours);
  EXPECT_EQ(last_heard().exchange_time, ours + 7s);
  EXPECT_EQ(last_heard().user.view(), "demo");
}

class Books : public LiveScenario {
 protected:
  std::vector<std::string> audit(const Query& query = {}) {
    return cells_of(rows_of(world(), list_happenings, query), {"kind", "text"});
  }
};

TEST_F(Books, Audit_OfOneAccount_HasWhatGovernsIt_AndNothingOfOthers) {
  begin();
  const std::size_t at_start = audit({.accounts = {"11"}}).size();
  command("limit account=11 max_order_qty=2");
  command("limit account=10 max_order_qty=9");
  answer_to(buy(1, 22000));
  answer_to(sell(3));
  answer_to(sell(2));
  command("halt");
  world().settle();
  command("resume");
  command("position 11 TXFA7 -4");

  std::vector<std::string> rows = audit({.accounts = {"11"}});
  rows.erase(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(at_start));
  EXPECT_THAT(rows,
              ElementsAre("limit demo set limits for account 11: max_order_qty is overridden with 2",
                          StartsWith("request demo asked to sell 3 TXFA7 at 23000, ROD"),
                          "rejected the gateway refused to sell 3 TXFA7 at 23000, ROD: Qty 3 is over max_order_qty 2",
                          StartsWith("request demo asked to sell 2 TXFA7"),
                          "accepted the exchange accepted the order; 2 open, 0 filled", "halt demo halted everything",
                          "request the gateway asked to cancel the order",
                          "cancelled cancelled; 2 lots removed; 0 open, 0 filled", "resume demo resumed everything",
                          "position demo set the position to -4, from 0"));
}

TEST_F(Books, Audit_SaysWhatALimitWas_AlsoAcrossARoll) {
  begin();
  reload({"risk.max_order_qty=50"});
  EXPECT_THAT(audit(), Contains("limit demo set default limits: max_order_qty is 50, was 10000"));
  edit({"risk.max_order_qty=40"});
  roll();
  EXPECT_THAT(audit({.trade_dates = "all"}), Contains("limit (roll) set default limits: max_order_qty is 40, was 50"));
}

TEST_F(Books, OpeningPosition_IsAnAdjustmentOnlyWhenItIsEdited) {
  begin({.gateway = {"accounts.0.positions.TXFA7=5"}});
  const Columns columns{"opening", "adjusted", "position"};
  EXPECT_THAT(cells_of(rows_of(world(), list_positions), columns), ElementsAre("5 0 5"));
  edit({"accounts.0.positions.TXFA7=7"});
  roll();
  EXPECT_THAT(cells_of(rows_of(world(), list_positions), columns), ElementsAre("5 2 7"));
  skip_audit();  // the exchange knows of no opening position
}

TEST_F(Books, Fills_OfACombination_HaveARowForEachLeg_InTheLogAndTheConsole) {
  begin();
  place(buy(2, -5), "TXFA7/B7");
  ASSERT_EQ(world().trade_from_outside(Side::Sell, 2, -5, "TXFA7/B7").lots, 2);
  world().settle();
  const Columns columns{"symbol", "side", "qty", "price", "leg", "combination", "combination_price"};
  EXPECT_THAT(cells_of(rows_of(world(), list_fills), columns),
              ElementsAre("TXFA7 sell 2 23000 1 TXFA7/B7 -5", "TXFB7 buy 2 22995 2 TXFA7/B7 -5"));
  EXPECT_THAT(cells_of(rows_of(world(), list_fills, {.symbols = {"txfb7"}}), {"symbol"}), ElementsAre("TXFB7"));
  EXPECT_THAT(cells_of(rows_of(world(), list_orders, {.symbols = {"TXFB7"}}), {"legs", "average_price"}),
              ElementsAre("sell TXFA7 + buy TXFB7 -5"));
  EXPECT_THAT(rows_of(world(), list_fills, {.users = {"nobody"}}), IsEmpty());

  EXPECT_THAT(command("fills"),
              AllOf(HasSubstr("\t10\tdemo\tTXFA7\tsell\t2\t23000\tTXFA7/B7\t"), HasSubstr("2 fills")));
  EXPECT_THAT(command("fills last=1"), AllOf(HasSubstr("\tTXFB7\tbuy\t2\t22995\t"), HasSubstr("1 fill")));
  EXPECT_THAT(command("fills symbol=TXFA7"), AllOf(Not(HasSubstr("\tTXFB7\t")), HasSubstr("1 fill")));
  EXPECT_THAT(command("fills symbol=TXFA7/B7 user=demo account=10"), HasSubstr("2 fills"));
  EXPECT_EQ(command("fills account=11"), "0 fills");
}

TEST_F(Books, ConsoleFills_ShowAUserOnlyItsAccounts) {
  begin();
  go_long(3);
  reload({"users.1=" + user("bob", "roles: [trader], accounts: [11]")});
  Trader& bob = log_on("bob");
  EXPECT_EQ(command_as(bob, "fills"), "0 fills");
  EXPECT_THAT(command_as(bob, "fills account=10"), HasSubstr("not one of your accounts"));
}

using BooksOfFix = FixScenario;

const std::string kLongId = "strategy-alpha-2027:0123456789-0123456789-abcdef";

TEST_F(BooksOfFix, ClOrdId_IsWholeWhereverItIsShown_AndAReplayedFillEqualsALiveOne) {
  begin();
  rest(kLongId, 5);
  world().trade_from_outside(Side::Sell, 1);
  world().settle();
  const client::Report live = world().trader().heard.back().second;
  EXPECT_EQ(live.client_order_id(), kLongId);
  EXPECT_EQ(live.time, world().wall());

  world().trader().wire.cut();
  world().trade_from_outside(Side::Sell, 1);
  for (ExchangeLink& link : world().links) world().from_exchange(link, kAll);
  world().step_receiver();
  world().step_core();
  const WallTime traded = world().wall();
  world().await("the missed fill", [&] { return world().trader().heard.back().second.filled.lots == 2; });
  const client::Report replayed = world().trader().heard.back().second;
  EXPECT_EQ(replayed.client_order_id(), kLongId);
  EXPECT_EQ(replayed.user.view(), "demo");
  EXPECT_EQ(replayed.time, traded);
  EXPECT_EQ(replayed.exchange_time, std::chrono::floor<std::chrono::milliseconds>(traded));

  for (const char* line : {"orders", "order A0000", "fills"})
    EXPECT_THAT(command(line), HasSubstr('\t' + kLongId + '\t')) << line;
  EXPECT_THAT(cells_of(rows_of(world(), list_fills), {"clordid"}), ElementsAre(kLongId, kLongId));
  EXPECT_THAT(cells_of(rows_of(world(), list_orders), {"clordid"}), ElementsAre(kLongId));
}

TEST_F(BooksOfFix, Audit_HasEachRefusalOnce_AlsoThoseThatMadeNoRequest) {
  begin();
  rest("one");
  ASSERT_TRUE(gets(fix_order("one"), {"150=8"}));
  ASSERT_TRUE(gets(fix_order("big", 20'000), {"150=8"}));
  std::vector<std::string> refusals = cells_of(rows_of(world(), list_happenings), {"kind", "user", "text"});
  std::erase_if(refusals, [](const std::string& row) { return !row.starts_with("rejected"); });
  EXPECT_THAT(refusals, ElementsAre(StartsWith("rejected demo FIX session DEMO: the gateway refused ClOrdId one: "),
                                    StartsWith("rejected demo the gateway refused to buy 20000 TXFA7")));
}

}  // namespace
}  // namespace ordergate::simulation
