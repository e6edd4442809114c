// format-1.log is the oldest log that we have, and is never to be made again. Every later gateway must open it.
#include <gmock/gmock.h>

#include "tests/e2e/rig/trader.hpp"

namespace ordergate::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

TEST(FirstLog, OfFormat1_IsResumed_OrDaysLaterCarriedOver) {
  const fs::path fixture = source_dir() / "tests/compatibility/format-1.log";
  for (const bool same_day : {true, false}) {
    Rig rig;
    const fs::path folder = rig.log_dir() / (same_day ? "99991231" : "20200102");
    fs::create_directories(folder);
    fs::copy(fixture, folder / "omstw.log");
    rig.launch_gateway();
    rig.gateway->await("listening on");
    Trader trader(rig);
    EXPECT_THAT(trader.command("positions").rows, HasSubstr("10\tXJFL9\t45\t23\t0\t68\t45\n11\tXJFL9\t-40\t0"));
    EXPECT_EQ(trader.command("orders").text, same_day ? "5 orders" : "1 order");
    EXPECT_THAT(trader.command("status").text, HasSubstr("halted: account 1234567"));
    if (!same_day) continue;
    EXPECT_THAT(trader.command("order A0001").rows,
                HasSubstr("repriced: partly-filled, open 23, filled 7; now at 7990"));
    rig.gateway->stop();
    const Rows requests = rig.requests();
    ASSERT_EQ(requests.size(), 10U);
    EXPECT_EQ(requests[0].at("group"), "g1");
    EXPECT_EQ(requests[0].at("state"), "filled");
  }
}

}  // namespace
}  // namespace ordergate::test
