// A back office beside the real programs: its feed, its reconciliation and its archive, through a kill and a roll.
#include <gmock/gmock.h>

#include <csignal>

#include "core/platform/clock.hpp"
#include "tests/e2e/rig/trader.hpp"

namespace ordergate::test {
namespace {

using namespace std::chrono_literals;
using testing::ContainsRegex;
using testing::HasSubstr;

Launch analyser(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), program("oms-analyser"));
  return {arguments};
}

// Account 11 sells these lots to account 10, which makes two fills.
void trade(Trader& trader, std::uint16_t lots) {
  trader.poll_until([&] { return trader.client().link() == client::Link::Up; });
  trader.await_command("status", "\tup\t");
  ASSERT_EQ(trader.ask(limit_order(Side::Buy, lots)).state, OrderState::Working);
  ASSERT_EQ(trader.ask(limit_order(Side::Sell, lots, 8000, 11)).state, OrderState::Filled);
}

TEST(BackOffice, FeedThatIsKilledAndResumed_HasEachFillOnce_ThroughAKillAndARoll) {
  const Sets roll{roll_at(wall_now() + 15s)};
  Rig rig;
  rig.start(roll);
  const std::string logs = rig.log_dir();
  const auto first_day = rig.log_file();
  auto trader = std::make_unique<Trader>(rig);
  trade(*trader, 1);
  Process first(analyser({"fills", logs, "--format", "json", "--follow"}));
  first.await("\"cursor\"", 2);
  first.signal(SIGKILL);
  first.wait();
  const std::string taken = first.output();
  const std::string cursor = taken.substr(taken.size() - 33, 30);

  trade(*trader, 2);
  Process second(analyser({"fills", logs, "--format", "json", "--follow", "--after", cursor}));
  rig.start_gateway(roll);
  trader = std::make_unique<Trader>(rig);
  trade(*trader, 3);
  trader->poll_until([&] { return rig.log_file() != first_day; });
  rig.gateway->await("ready: ", 2);
  trader = std::make_unique<Trader>(rig);
  trade(*trader, 4);
  second.await("\"cursor\"", 6);
  EXPECT_EQ(taken + second.output(), run(analyser({"fills", logs, "--format", "json", "--trade-date", "all"})).output);

  const std::string archive = rig.dir / "archive";
  std::filesystem::rename(first_day.parent_path(), rig.log_dir() / "20200102");
  EXPECT_THAT(run({{program("oms-gateway"), "archive", logs, archive}}).output, HasSubstr("1 day archived"));
  std::filesystem::rename(archive + "/20200102", archive / first_day.parent_path().filename());
  rig.exchange->stop();
  const Finished reconciled =
      run(analyser({"reconcile", logs, archive, rig.dir / "ledger.trades.csv", "--trade-date", "all"}));
  EXPECT_EQ(reconciled.status, 0);
  EXPECT_THAT(reconciled.output, HasSubstr("8 fills of 20 lots in the log, and 8 rows of 20 lots in the file"));
  EXPECT_EQ(run(analyser({"reconcile", logs, rig.dir / "ledger.trades.csv", "--trade-date", "all"})).status, 1);
}

TEST(BackOffice, FollowingConsole_ShowsTheUserAndBothTimes) {
  Rig rig;
  rig.start();
  Launch launch = rig.console_launch("");
  launch.arguments.emplace_back("--follow");
  launch.environment.emplace_back("TZ=Asia/Taipei");
  launch.keep_input_open = true;
  Process follower(launch);
  follower.await("link up");
  Trader(rig).ask(limit_order(Side::Buy, 1));
  follower.await("A0000 accepted");
  EXPECT_THAT(follower.output(),
              ContainsRegex("IniSNO=1 User=demo Time=20[-0-9T:.]+\\+08:00 ExchangeTime=20[-0-9T:.]+\\+08:00\n"));
}

}  // namespace
}  // namespace ordergate::test
