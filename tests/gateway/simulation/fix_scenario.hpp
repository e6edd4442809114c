// The fixture for what FIX clients see of the whole gateway. A comment such as "Case 1S b" is the number of a
// session-level test case in the FIX 4.4 specification, volume 2.
#pragma once

#include "tests/core/protocol/fix/expect.hpp"
#include "tests/gateway/simulation/scenario.hpp"

namespace ordergate::simulation {

class FixScenario : public Scenario {
 protected:
  // With DEMO logged on.
  void begin(const simulation::Setup& setup = {}) {
    Scenario::begin(with_fix(setup));
    log_on("DEMO");
  }

  void TearDown() override {
    for (const FixTrader& each : world().fix_traders) EXPECT_EQ(each.breaches, "");
    Scenario::TearDown();
  }

  FixTrader& demo() { return world().fix_traders.front(); }

  FixTrader& log_on(const std::string& comp_id) {
    FixTrader& trader = world().add_fix_trader(comp_id);
    world().connect(trader);
    EXPECT_TRUE(hears(trader, {"35=A|34=1"}));
    return trader;
  }

  void hang_up(FixTrader& trader) {
    trader.wire.cut();
    world().settle();
  }

  // All that has come since the last look, when nothing more can happen without time passing.
  testing::AssertionResult hears(FixTrader& trader, test::Patterns patterns) {
    world().settle();
    return test::say(std::exchange(trader.news, {}), patterns);
  }
  testing::AssertionResult hears(test::Patterns patterns) { return hears(demo(), patterns); }

  testing::AssertionResult gets(const std::string& request, test::Patterns patterns) {
    demo().post(request);
    return hears(patterns);
  }

  // All that a new connection hears before the gateway closes it.
  testing::AssertionResult is_refused(const std::string& comp_id, const std::string& first, test::Patterns patterns) {
    FixTrader& stranger = world().add_fix_trader(comp_id);
    world().connect(stranger, first);
    world().pass(1s);
    if (stranger.connected()) return testing::AssertionFailure() << "it is still connected";
    return hears(stranger, patterns);
  }

  void rest(const std::string& id, int lots = 1) { ASSERT_TRUE(gets(fix_order(id, lots), {"150=0|11=" + id})); }
};

}  // namespace ordergate::simulation
