// A real logon amid a flood of connections that never finish theirs.
#include "core/protocol/native/scram.hpp"
#include "tests/client/mock_gateway.hpp"
#include "tests/gateway/simulation/fix_scenario.hpp"

namespace ordergate::simulation {
namespace {

using gateway::Access;

class LogonFlood : public FixScenario {
 protected:
  LogonFlood() { begin(); }

  // Each connection sends the message, and then nothing.
  void flood(std::size_t count, const std::string& host, Access access, const std::string& message) {
    for (std::size_t i = 0; i < count; ++i) {
      if (wires_.size() > gateway::LogonGate::kMaxPending) wires_.pop_front();
      Wire& wire = wires_.emplace_back();
      world().gateway().receiver().admit({wire.open(), {host, 2}}, access);
      wire.write(message);
      while (world().step_receiver() != 0) continue;
    }
  }

  // It isn't the world's, which would connect it again.
  bool logs_on_amid(const std::function<void()>& more_flood) {
    const Stamp now = world().now();
    Trader trader("z", now);
    world().gateway().receiver().admit({trader.connect(), {"127.0.0.1", 1}});
    for (int round_trip = 0; round_trip < 3 && !trader.up(); ++round_trip) {
      more_flood();
      trader.send(kAll);
      world().settle();
      trader.receive(kAll);
    }
    return trader.up();
  }

  std::string fix_logon(const std::string& comp_id) {
    return test::client_message(comp_id, 1, world().wall(), "A|98=0|108=30|554=wrong");
  }

  const std::string native_logon = test::frame_of(native::Logon{}, native::ScramClient("demo", "x").first_message());

 private:
  std::deque<Wire> wires_;
};

TEST_F(LogonFlood, OfLogonsWithoutAProof_DoesNotPushOutOneThatHasYetToSpeak) {
  flood(300, "127.0.0.1", Access::Native, native_logon);
  EXPECT_TRUE(logs_on_amid([&] { flood(100, "127.0.0.1", Access::Native, native_logon); }));
}

TEST_F(LogonFlood, FromAnotherHost_NeverPushesOneOut) {
  EXPECT_TRUE(logs_on_amid([&] { flood(300, "127.0.0.2", Access::Native, native_logon); }));
}

TEST_F(LogonFlood, OnAnotherListener_NeverPushesOneOut) {
  EXPECT_TRUE(logs_on_amid([&] { flood(300, "127.0.0.1", Access::Fix, ""); }));
}

TEST_F(LogonFlood, OfWrongFixPasswords_DoesNotHoldUpAnotherSession) {
  flood(200, "127.0.0.1", Access::Fix, fix_logon("BACKOFFICE"));
  FixTrader& other = world().add_fix_trader("OTHER");
  world().connect(other);
  for (int checks = 0; checks < 4 && !other.logged_on(); ++checks) {
    while (other.send(kAll) + world().step_receiver() != 0) continue;
    world().step_service();
    while (world().step_receiver() + world().step_core() + other.receive(kAll) != 0) continue;
  }
  EXPECT_TRUE(other.logged_on());
}

}  // namespace
}  // namespace ordergate::simulation
