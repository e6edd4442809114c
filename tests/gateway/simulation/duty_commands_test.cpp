// What the person on duty asks: `health`, `products`, `accounts`, `latency`, `whoami`, and pages of orders and fills.
#include "tests/gateway/simulation/live_scenario.hpp"
#include "tests/gateway/simulation/week_scenario.hpp"

namespace ordergate::simulation {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

// For each row of the first table that has all these columns, its cells in them, with blanks between.
std::vector<std::string> cells(std::string_view answer, const std::vector<std::string_view>& columns) {
  std::vector<std::string> rows;
  std::vector<std::size_t> places;
  bool begins_table = true;
  for (const std::string_view line : split(answer.substr(0, answer.rfind('\n')), '\n')) {
    const std::vector<std::string_view> row = split(line, '\t');
    if (std::exchange(begins_table, line.empty())) {
      for (const std::string_view column : columns)
        places.push_back(static_cast<std::size_t>(std::ranges::find(row, column) - row.begin()));
      if (std::ranges::count(places, row.size()) != 0) places.clear();
    } else if (!places.empty()) {
      if (line.empty()) break;
      std::string& text = rows.emplace_back();
      for (const std::size_t place : places) text.append(text.empty() ? "" : " ").append(row.at(place));
    }
  }
  return rows;
}

class Duty : public LiveScenario {
 protected:
  std::vector<std::string> findings() { return cells(command("health"), {"effect", "finding"}); }
  std::string state() { return cells(command("health"), {"state"}).at(0); }
  Trader& bob_of_account_11() {
    reload({"users.1=" + user("bob", "roles: [trader], accounts: [11]")});
    return log_on("bob");
  }
};

TEST_F(Duty, Health_CountsOrdersFillsAndRejects) {
  begin({.gateway = {"capacity.orders=1000"}});
  go_long(3);
  place(buy(20'000));
  place(buy(20'000));
  const std::string answer = command("health");
  EXPECT_THAT(cells(answer, {"state", "orders", "fills", "rejects"}), ElementsAre("trading 3 1 2"));
  EXPECT_THAT(cells(answer, {"time"}), ElementsAre(AllOf(HasSubstr("T09:00:"), EndsWith("+08:00"))));
  EXPECT_THAT(cells(answer, {"reject", "count"}), ElementsAre("max_order_qty 2"));
  EXPECT_THAT(answer, EndsWith("\norders can be sent"));
  EXPECT_THAT(findings(), IsEmpty());
  EXPECT_EQ(command("health now"), "health takes no arguments");
}

TEST_F(Duty, Health_NamesEachHalt_TheWorstFirst) {
  begin({.gateway = {"capacity.orders=1000"}});
  command("close-only account 11");
  command("halt symbol MXFA7");
  EXPECT_EQ(state(), "limited");
  EXPECT_THAT(findings(), ElementsAre("limited halted: symbol MXFA7", "limited close-only: account 11"));
  command("halt");
  EXPECT_THAT(command("health"), EndsWith("\nno order can be sent: everything is halted, by demo"));
  EXPECT_THAT(
      cells(command("health"), {"stop", "scope", "name", "by"}),
      testing::UnorderedElementsAre("halt everything  demo", "close-only account 11 demo", "halt symbol MXFA7 demo"));
  for (const char* line : {"resume", "resume account 11", "resume symbol MXFA7"}) command(line);
  EXPECT_EQ(state(), "trading");
}

TEST_F(Duty, Health_WithoutALine_IsStopped_UntilItIsBack) {
  begin({.gateway = {"capacity.orders=1000"}});
  world().unreachable[0] = true;
  world().cut_lines();
  world().pass(1s);
  EXPECT_THAT(findings(), ElementsAre("stopped no line to futures-day is up", "warning line 279/50 is down"));
  EXPECT_EQ(place(buy()).reject, RejectCode::NoLine);
  world().unreachable[0] = false;
  world().await_trading();
  EXPECT_EQ(state(), "trading");
}

TEST_F(Duty, Health_AfterAStart_IsStoppedWhileAnotherLineIsStillLoggingOn) {
  begin({.gateway = {"capacity.orders=1000", "exchange.lines.1.market=options"},
         .exchange = {"lines.1.market=options"},
         .lines = 2});
  world().kill();
  world().exchange_writes = false;
  world().start();
  world().await("both connections", [&] { return world().links.size() == 2 && world().trader().up(); });
  world().await("the first line", [&] {
    world().exchange_writes = true;
    world().from_exchange(*std::ranges::find(world().links, 0U, &ExchangeLink::line), kAll);
    world().exchange_writes = false;
    return world().line(0).phase.get() == gateway::LinePhase::Up;
  });
  EXPECT_EQ(place(buy()).reject, RejectCode::NoLine);
  EXPECT_THAT(findings(), Contains(StartsWith("stopped the gateway has started, and waits")));
  world().exchange_writes = true;
  world().await_trading();
  EXPECT_EQ(state(), "trading");
}

TEST_F(Duty, Health_TellsOfAnExchangeThatOwesAnswers_ButNotOfAnIdleOne) {
  begin({.gateway = {"capacity.orders=1000"}});
  world().pass(10s);
  world().exchange_reads = false;
  ask(buy());
  world().pass(2s);
  EXPECT_EQ(state(), "trading");
  world().pass(6s);
  EXPECT_THAT(findings(),
              ElementsAre(testing::MatchesRegex("limited the exchange has answered nothing for [5-8] s, with 1 .*")));
  world().exchange_reads = true;
  world().pass(2s);
  EXPECT_EQ(state(), "trading");
}

TEST_F(Duty, Health_TellsOfTheQueue_BeforeAndWhenItIsFull) {
  begin({.gateway = {"capacity.orders=1000", "queue.size=3"}, .exchange = {"faults.flow_limit=5"}});
  for (int i = 0; i < 9 && world().gateway().channels().meters.core.queued.get() < 2; ++i) {
    ask(buy());
    world().settle();
  }
  EXPECT_THAT(findings(), ElementsAre("warning 2 request(s) wait for a line or its flow limit"));
  ask(buy());
  EXPECT_EQ(place(buy()).reject, RejectCode::QueueFull);
  EXPECT_EQ(state(), "limited");
  world().pass(5s);
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Duty, Health_TellsOfADiskThatIsBehind) {
  begin({.gateway = {"capacity.orders=10000"}});
  world().disk_works = false;
  const Asked* last = nullptr;
  for (int i = 0; i < 1000; ++i) last = &ask(buy());
  EXPECT_EQ(world().await_answer(*last).reject, RejectCode::LogUnavailable);
  EXPECT_THAT(findings(), Contains(StartsWith("limited the log's disk is behind")));
  world().disk_works = true;
  world().pass(2s);
  EXPECT_EQ(state(), "trading");
}

TEST_F(Duty, CountedCancel_UnderAFlowLimit_AnswersSoon_AndGoesOn) {
  begin({.exchange = {"faults.flow_limit=2"}});
  for (int i = 0; i < 20; ++i) place(buy());
  const Stamp asked = world().now();
  EXPECT_THAT(command("cancel all account=10"), HasSubstr("still being cancelled"));
  EXPECT_LT(world().now() - asked, 3s);
  world().pass(20s);
  EXPECT_EQ(command("orders state=open"), "0 orders");
}

TEST_F(Duty, Accounts_ThatCanSendNothing_DoNotLookFree) {
  begin({.gateway = {"accounts.1.risk.max_open_orders=0"}});
  EXPECT_THAT(cells(command("accounts account=11"), {"used_percent", "fullest"}), ElementsAre("100.0 max_open_orders"));
  command("halt account 10");
  command("halt");
  EXPECT_THAT(cells(command("accounts"), {"state"}), ElementsAre("halted", "stopped", "stopped"));
}

TEST_F(Duty, Health_WarnsBeforeTheDaysOrdersAreUsedUp) {
  begin({.gateway = {"capacity.orders=1000"}});
  const auto send = [&](int count) {
    for (int i = 0; i < count; ++i) ask(buy());
    world().settle();
  };
  send(800);
  EXPECT_THAT(findings(), IsEmpty());
  send(1);
  EXPECT_THAT(findings(), ElementsAre("warning 801 of the day's 1000 orders are used (capacity.orders)"));
  send(199);
  EXPECT_EQ(state(), "stopped");
  EXPECT_EQ(place(buy()).reject, RejectCode::OrderCapacity);
}

TEST_F(Duty, Trader_IsToldNothingOfOtherAccounts) {
  begin();
  Trader& bob = bob_of_account_11();
  place(buy());
  command("halt account 10");
  EXPECT_THAT(cells(command_as(bob, "whoami"), {"user", "roles"}), ElementsAre("bob trader"));
  EXPECT_THAT(cells(command("whoami"), {"user", "roles"}), ElementsAre("demo trader,risk_admin"));
  EXPECT_THAT(command_as(bob, "health"), AllOf(Not(HasSubstr("account\t10")), EndsWith("\norders can be sent")));
  EXPECT_THAT(cells(command_as(bob, "accounts"), {"account"}), ElementsAre("11"));
  EXPECT_THAT(command_as(bob, "accounts account=10"), HasSubstr("not one of your accounts"));
  EXPECT_THAT(cells(command_as(bob, "latency"), {"ordno"}), IsEmpty());
  EXPECT_THAT(cells(command("latency"), {"ordno"}), ElementsAre("A0000"));
  EXPECT_EQ(command_as(bob, "order inisno=1"), "your accounts have no order inisno=1");
}

TEST_F(Duty, Accounts_AreListedFullestFirst_ByWhicheverLimitIsFullest) {
  begin({.gateway = {"accounts.0.risk.max_position=20", "accounts.1.risk.max_open_orders=2"}});
  go_long(3);
  place(buy(2, 22'000));
  place(of(11, buy(1, 22'000)));
  const std::vector<std::string_view> columns{"account",  "used_percent", "fullest",
                                              "position", "symbol",       "open_orders"};
  EXPECT_THAT(
      cells(command("accounts"), columns),
      ElementsAre("11 50.0 max_open_orders 1 TXFA7 1", "10 25.0 max_position 5 TXFA7 1", "1234567 0.0 - 0 - 0"));
  command("limit account=10 max_position=4");
  command("close-only account 10");
  const std::string first = command("accounts first=1");
  EXPECT_THAT(cells(first, {"account", "state", "used_percent", "max_position"}), ElementsAre("10 close-only 125.0 4"));
  EXPECT_THAT(first, EndsWith("\n3 accounts"));
}

TEST_F(Duty, Accounts_ShowMarginAndGroups_AsTheChecksCountThem) {
  begin(
      {.gateway = {"products={TXF: {margin: 100000}, MXF: {margin: 25000, group: TXF, weight: 0.25}, XJF: {margin: 1}}",
                   "accounts.0.risk={max_margin: 500000, max_group_position: 10}"}});
  go_long(2);
  place(buy(2, 22'000), "MXFA7");
  EXPECT_THAT(cells(command("accounts account=10"), {"used_percent", "fullest", "margin", "group_position", "group"}),
              ElementsAre("50.0 max_margin 250000 2.5 TXF"));
  const client::Report& refused = place(buy(3));
  EXPECT_EQ(refused.reject, RejectCode::MaxMargin);
  EXPECT_EQ(refused.reject_actual, 250'000 + 300'000);
}

TEST_F(Duty, Latency_NamesTheSlowestRequest_AndTheStageThatHeldIt) {
  begin();
  place(buy());
  ask(buy());
  world().step_wires();
  world().step_receiver();
  world().move_clock(7ms);
  world().settle();
  place(buy());
  const std::string answer = command("latency history");
  EXPECT_THAT(cells(answer, {"ordno", "request", "user", "T2-T1", "ring", "standby"}),
              ElementsAre(testing::MatchesRegex("A0001 new demo 700[0-9].. 700[0-9].. -"), StartsWith("A000"),
                          StartsWith("A000")));
  EXPECT_THAT(cells(answer, {"span_us", "count"}),
              ElementsAre("T1-T0 3", "ring 3", "core 3", "standby 0", "send 3", "T2-T1 3", "T2-T0 3", "T3-T2 3"));
  EXPECT_THAT(cells(answer, {"span_us", "max", "time"}),
              Contains(testing::ContainsRegex("^ring 700[0-9].. .*\\+08:00")));
  EXPECT_EQ(command("latency 5"), "usage: latency [history]");
}

TEST_F(Duty, RecentWindows_ForgetWhatIsOlder_WhileTheTotalsDoNot) {
  Scenario::begin({.gateway = {"clients.heartbeat_ms=3600000"}});
  const auto counted = [&](std::string_view line, std::string_view table) {
    const std::vector<std::string> rows = cells(command(line), {table, "count"});
    return *std::ranges::find_if(rows, [](const std::string& row) { return row.starts_with("T2-T1"); });
  };
  place(buy());
  world().pass(70s);
  place(buy());
  EXPECT_EQ(counted("status", "last_minute_us"), "T2-T1 1");
  EXPECT_EQ(counted("latency", "span_us"), "T2-T1 2");
  for (int minutes = 0; minutes < 4; ++minutes) world().pass(1min);
  EXPECT_EQ(counted("latency", "span_us"), "T2-T1 1");
  place(buy());
  for (int minutes = 0; minutes < 6; ++minutes) world().pass(1min);  // nobody asks meanwhile
  place(buy());
  EXPECT_THAT(cells(command("latency"), {"ordno"}), ElementsAre("A0003"));
  EXPECT_EQ(counted("status", "span_us"), "T2-T1 4");
}

TEST_F(Duty, Latency_BeginsAfreshWithEachRun) {
  begin();
  place(buy());
  kill_and_restart();
  place(buy());
  EXPECT_THAT(cells(command("latency"), {"ordno"}), ElementsAre("A0001"));
  roll();
  EXPECT_THAT(cells(command("latency"), {"ordno"}), IsEmpty());
  const OrderNumber number = place(buy()).order_number;
  EXPECT_THAT(cells(command("latency"), {"ordno"}), ElementsAre(std::string(number.view())));
}

TEST_F(Duty, Before_PagesBackThroughOrdersAndFills) {
  begin();
  for (std::uint16_t lots = 1; lots <= 5; ++lots) {
    go_long(lots);
    place(buy(20'000));  // a serial that is no order's
  }
  EXPECT_THAT(cells(command("orders last=2"), {"inisno", "qty"}), ElementsAre("7 4", "9 5"));
  EXPECT_THAT(cells(command("orders last=2 before=7"), {"inisno", "qty"}), ElementsAre("3 2", "5 3"));
  EXPECT_THAT(cells(command("orders last=2 before=2"), {"inisno"}), ElementsAre("1"));
  EXPECT_THAT(cells(command("fills last=2"), {"fill_no", "qty"}), ElementsAre("4 4", "5 5"));
  EXPECT_THAT(cells(command("fills last=2 before=4"), {"fill_no", "qty"}), ElementsAre("2 2", "3 3"));
  EXPECT_THAT(cells(command("fills before=2"), {"fill_no"}), ElementsAre("1"));
  for (const std::string kind : {"orders", "fills"}) {
    for (const char* filter : {" before=0", " before=1 last=9", " last=0"})
      EXPECT_EQ(command(kind + filter), "0 " + kind);
    EXPECT_EQ(command(kind + " before=x"), "before 'x' is not a count");
  }
}

TEST_F(Duty, FillsOfOneSymbol_AreFoundAmongOthers_AndAmongTheLegsOfSpreads) {
  begin();
  for (const auto& [symbol, price] : {std::pair("TXFA7", 23'000), {"MXFA7", 23'000}, {"TXFA7/B7", -5}}) {
    place(buy(1, price), symbol);
    world().trade_from_outside(Side::Sell, 1, price, symbol);
    world().settle();
  }
  EXPECT_THAT(cells(command("fills symbol=TXFA7 last=9"), {"fill_no", "side"}), ElementsAre("1 buy", "3 sell"));
  EXPECT_THAT(cells(command("fills symbol=MXFA7"), {"fill_no"}), ElementsAre("2"));
}

TEST_F(Duty, Order_IsFoundByItsSerialToo_AndItsReportsHaveATimeOfDay) {
  begin();
  go_long(1);
  const std::string story = command("order A0000");
  EXPECT_EQ(command("order IniSNO=1"), story);
  EXPECT_THAT(cells(story, {"step", "time"}), Contains(testing::ContainsRegex("^report .*T09:00:.*\\+08:00")));
  EXPECT_EQ(command("order inisno=2"), "your accounts have no order inisno=2");
  EXPECT_THAT(command("order inisno=x"), StartsWith("order takes one order number"));
}

using DutyInAWeek = WeekScenario;

TEST_F(DutyInAWeek, BetweenSessions_HealthSaysWhenTheNextOpens) {
  begin(Knows::Hours, {.gateway = {"capacity.orders=1000"}});
  EXPECT_THAT(command("health"), EndsWith("\norders can be sent"));
  EXPECT_THAT(cells(command("products"), {"product", "session", "state", "opens", "closes", "trade_date"}),
              testing::IsSupersetOf({"TXF day open 2027-01-04 08:30 2027-01-04 13:45 20270104",
                                     "TXF after_hours closed 2027-01-04 14:50 2027-01-05 05:00 20270105"}));
  go_to(5, 5h + 30min);
  EXPECT_THAT(cells(command("health"), {"state"}), ElementsAre("closed"));
  EXPECT_THAT(command("health"), EndsWith("no order can be sent: no product is open until 2027-01-05 08:30"));
}

TEST_F(DutyInAWeek, OneMarketWithoutALine_LimitsTrading) {
  begin();
  world().unreachable[kOptionsByDay] = true;
  world().cut_lines();
  world().await("the futures", [&] { return is_in(kFuturesByDay, "up"); });
  world().pass(1s);
  EXPECT_THAT(command("health"), EndsWith("not all orders can be sent: no line to options-day is up"));
}

}  // namespace
}  // namespace ordergate::simulation
