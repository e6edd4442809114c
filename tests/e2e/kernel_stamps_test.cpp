// stamps.kernel, from the sockets to the analyser's CSV.
#include <gmock/gmock.h>

#include <csignal>
#include <thread>

#include "tests/e2e/rig/trader.hpp"

namespace ordergate::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

std::int64_t stamp(const Rows::value_type& row, const std::string& name) { return std::stoll(row.at(name)); }

class KernelStamps : public testing::TestWithParam<Sets> {
 protected:
  void start(const Sets& for_exchange = {}) {
    Sets sets = GetParam();
    sets.emplace_back("stamps.kernel=true");
    rig.start(sets, for_exchange);
  }

  Rig rig;
};

TEST_P(KernelStamps, LieBetweenOurOwn_AlsoOnALinesNextConnection) {
  start({"lines.0.faults.drop_after=20"});
  Trader trader(rig);
  for (int i = 0; i < 30; ++i) {
    trader.ask(limit_order(Side::Buy, 1));
    if (i == 19) trader.await_command("status", "\tup\t");
  }
  rig.gateway->stop();
  std::size_t stamped = 0;
  for (const auto& row : rig.requests()) {
    if (row.at("t0").empty() || row.at("t2").empty()) continue;
    ++stamped;
    EXPECT_LE(stamp(row, "t0"), stamp(row, "arrived"));
    EXPECT_LE(stamp(row, "arrived"), stamp(row, "t1"));
    if (row.at("request") == "20") continue;  // the connection may have ended before its stamp was read
    EXPECT_LE(stamp(row, "presend"), stamp(row, "departed"));
    EXPECT_LE(stamp(row, "departed"), stamp(row, "t3"));
  }
  EXPECT_GT(stamped, 20U);
}

TEST_P(KernelStamps, Burst_HasThemForItsOrders) {
  start();
  EXPECT_EQ(rig.console("lf 0\n" + kSetOrder + "send TwfNew 3000 g\nwait\n").status, 0);
  rig.gateway->stop();
  const Rows rows = rig.requests();
  ASSERT_EQ(rows.size(), 3000U);
  EXPECT_NE(rows.back().at("departed"), "");
  for (const auto& row : rows) {
    ASSERT_LE(stamp(row, "arrived"), stamp(row, "t1"));
    if (row.at("departed").empty()) continue;  // TCP has merged its send with the next
    ASSERT_LE(stamp(row, "presend"), stamp(row, "departed"));
    ASSERT_LE(stamp(row, "departed"), stamp(row, "t3"));
  }
}

TEST_P(KernelStamps, OrderThatCameWhileTheGatewayStoodStill_ShowsItsWaitInTheSocket) {
  start();
  Trader trader(rig);
  trader.ask(limit_order(Side::Buy, 1));
  rig.gateway->signal(SIGSTOP);
  std::this_thread::sleep_for(300ms);  // for every thread to stop
  const RequestId id = trader.send(limit_order(Side::Buy, 1));
  std::this_thread::sleep_for(100ms);
  rig.gateway->signal(SIGCONT);
  trader.answer_to(id);
  rig.gateway->stop();
  const auto row = rig.requests().at(1);
  EXPECT_GE(Nanos(stamp(row, "t1") - stamp(row, "arrived")), 90ms);
}

INSTANTIATE_TEST_SUITE_P(Modes, KernelStamps, testing::Values(Sets{}, Sets{"core.mode=inline"}));

TEST(WithoutKernelStamps, TheirColumnsAreEmpty_AndTheirSpanSaysWhy) {
  Rig rig;
  rig.start({"core.mode=inline", "receive.wait=busy"});
  Trader(rig).ask(limit_order(Side::Buy, 1));
  rig.gateway->await("receive.wait does nothing, because core.mode is inline");
  rig.gateway->stop();
  EXPECT_EQ(rig.requests().at(0).at("arrived") + rig.requests().at(0).at("departed"), "");
  EXPECT_THAT(run({{program("oms-analyser"), rig.log_file(), "--span", "wire"}}).errors,
              HasSubstr("stamps.kernel=true"));
  EXPECT_THAT(run({{program("oms-analyser"), "compare", rig.log_file(), rig.log_file(), "--span", "wire"}}).errors,
              HasSubstr("stamps.kernel=true"));
}

}  // namespace
}  // namespace ordergate::test
