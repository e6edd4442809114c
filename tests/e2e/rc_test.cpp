// Rc clients against the real programs.
#include <gmock/gmock.h>

#include "core/platform/clock.hpp"
#include "tests/e2e/rig/rig.hpp"
#include "tests/support/rc_link.hpp"

namespace ordergate::test {
namespace {

using namespace std::chrono_literals;

class RcPrograms : public testing::Test {
 protected:
  void start(Sets more) {
    sets = std::move(more);
    sets.push_back("rc.listen=" + address);
    rig.start(sets);
  }

  Rig rig;
  Sets sets;
  const std::string address = "127.0.0.1:" + std::to_string(free_port());
};

TEST_F(RcPrograms, Burst_IsReplayedAlikeAfterAKill_InlineToo) {
  constexpr std::size_t kOrders = 500;
  start({});
  RcLink live(address);
  for (std::size_t i = 0; i < kOrders; ++i) live.post(rc_order("g:" + std::to_string(i)));
  live.await([&] { return live.reports.size() == 3 * kOrders; });
  EXPECT_EQ(live.reports.back().show("OrdSt|OrdNo"), "TwfOrd:TwfNew f2|A0083");

  sets.emplace_back("core.mode=inline");
  rig.start_gateway(sets);
  RcLink later(address);
  EXPECT_TRUE(later.reports == live.reports);
  later.post("TwfChg OrdNo=A0083");
  later.await([&] { return later.reports.size() == 3 * kOrders + 3; });
  EXPECT_EQ(later.reports.back().show("OrdSt|LeavesQty"), "TwfOrd:TwfChg fd|0");
  EXPECT_EQ(rig.ledger().size(), kOrders + 1);
}

TEST_F(RcPrograms, Client_StaysConnectedThroughTheRoll_AndCancelsItsCarriedOrder) {
  start({roll_at(wall_now() + 8s)});
  RcLink client(address);
  client.post(rc_order("carried", 4));
  client.await([&] { return client.reports.size() == 3; });
  client.reports.clear();

  client.await([&] { return client.configurations == 2; });
  client.subscribe();
  ASSERT_EQ(client.reports.size(), 2U);
  EXPECT_EQ(client.reports.back().show("OrdSt|LeavesQty"), "TwfOrd:TwfNew f2|4");
  rig.gateway->await("ready: ", 2);
  client.post("TwfChg IniSNO=" + std::to_string(client.reports.front().serial));
  client.await([&] { return client.reports.size() == 5; });
  EXPECT_EQ(client.reports.back().show("OrdSt|LeavesQty"), "TwfOrd:TwfChg fd|0");
}

}  // namespace
}  // namespace ordergate::test
