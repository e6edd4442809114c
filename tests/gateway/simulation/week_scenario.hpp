// The fixture for one event of a TAIFEX week. Each test ends with the audit of positions and open orders.
#pragma once

#include <gmock/gmock.h>

#include "tests/core/protocol/fix/expect.hpp"
#include "tests/gateway/simulation/rig/week_audit.hpp"
#include "tests/gateway/simulation/scenario.hpp"

namespace ordergate::simulation {

class WeekScenario : public Scenario {
 protected:
  // On Monday at 09:00.
  void begin(Knows knows = Knows::HoursAndLastDay, const simulation::Setup& more = {}) {
    create(week_setup(knows, more));
    world().await("trading", [&] { return world().trader().up() && is_in(kFuturesByDay, "up"); });
    world().pass(1s);
  }

  void TearDown() override {
    world().pass(1s);
    EXPECT_EQ(audit_week(world(), false), "");
  }

  void go_to(int day, Nanos time_of_day) {
    world().pass_until(january(day, time_of_day) - 1min);
    world().pass(january(day, time_of_day) - world().true_time());
  }

  bool is_in(std::size_t line, std::string_view phase) {
    return gateway::kLinePhaseNames[raw(world().line(line).phase.get())] == phase;
  }
  const client::Report& place(const client::NewOrder& order, std::string_view symbol = kSymbol) {
    return world().await_answer(world().trader().ask(order, symbol));
  }
  // All that the FIX client hears in answer.
  testing::AssertionResult gets(FixTrader& trader, const std::string& request, test::Patterns patterns) {
    world().settle();
    trader.news.clear();
    trader.post(request);
    world().settle();
    return test::say(trader.news, patterns);
  }
  const client::Report& last_heard() { return world().trader().heard.back().second; }
  std::int64_t position() { return position_of(world().state(), kBuyer); }
  bool is_halted(AccountId account) {
    return world().state().halts().accounts[raw(world().state().directory().find_account(account).value())].halted;
  }
  std::size_t rejected_by_exchange() {
    return static_cast<std::size_t>(std::ranges::count(world().exchange.ledger(), false, &sim::LedgerRow::accepted));
  }
};

}  // namespace ordergate::simulation
