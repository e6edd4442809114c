// Starting the gateway, as operators do and as they get wrong.
#include <gmock/gmock.h>

#include <csignal>

#include "core/base/text.hpp"
#include "core/platform/scheduling.hpp"
#include "tests/e2e/rig/trader.hpp"

namespace ordergate::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

void expect_one_line_refusal(const Launch& launch, const std::string& text) {
  const Finished gateway = run(launch);
  EXPECT_EQ(gateway.status, 1);
  EXPECT_THAT(gateway.errors, HasSubstr(text));
  EXPECT_EQ(count_of("\n", gateway.errors), 1U) << gateway.errors;
}

TEST(StartUp, PortInUse_SaysSo) {
  Rig first;
  first.start();
  expect_one_line_refusal(Rig().gateway_launch({"listen=" + first.address()}),
                          "listen: cannot listen on " + first.address() + ": Address already in use");
}

TEST(StartUp, SecondGatewayOnOneLog_NamesTheFirst) {
  Rig rig;
  rig.start();
  expect_one_line_refusal(rig.gateway_launch({"listen=127.0.0.1:0"}),
                          "is in use by the gateway with process id " + std::to_string(rig.gateway->pid()));
  EXPECT_EQ(Trader(rig).ask(limit_order(Side::Buy, 1)).state, OrderState::Working);
}

TEST(StartUp, WrongLinePassword_IsTriedOnce_AndNeverLogged) {
  Rig rig;
  rig.start_exchange();
  // Again if need be, as one in a hundred challenges fits any password.
  for (int tries = 0; tries < 5 && (!rig.gateway || rig.gateway->output().starts_with("ready")); ++tries) {
    rig.launch_gateway({"exchange.lines.0.password=43218765"});
    while (rig.gateway->output().empty() && count_of("refused", rig.gateway->errors()) == 0) rig.gateway->await("\n");
  }
  EXPECT_THAT(rig.gateway->errors(), HasSubstr("status 204, wrong password); it stays down"));
  Trader(rig).await_command("status", "\tstopped\t");
  EXPECT_THAT(rig.gateway->errors() + read_file(rig.log_file()), Not(HasSubstr("43218765")));
}

TEST(StartUp, WrongClientPassword_LooksLikeAnUnknownUser) {
  Rig rig;
  rig.start();
  Launch wrong = rig.console_launch("");
  wrong.environment = {"OMS_PASSWORD=hunter2"};
  const Finished console = run(wrong);
  EXPECT_NE(console.status, 0);
  EXPECT_THAT(console.errors, HasSubstr("wrong user or password"));
  EXPECT_EQ(rig.console("", "hunter2").errors, console.errors);
  rig.gateway->stop();
  EXPECT_THAT(rig.gateway->errors(), HasSubstr("wrong password for user demo"));
  EXPECT_THAT(rig.gateway->errors() + read_file(rig.log_file()), Not(HasSubstr("hunter2")));
}

TEST(StartUp, PasswdWithoutInput_DoesNotTakeTheClientsPassword) {
  const Finished passwd = run({{program("oms-gateway"), "passwd", "alice"}, "", {"OMS_PASSWORD=demo"}});
  EXPECT_NE(passwd.status, 0);
  EXPECT_THAT(passwd.errors, HasSubstr("not empty"));
}

TEST(StartUp, Passwd_MakesAVerifierThatLogsOn) {
  const Finished passwd = run({{program("oms-gateway"), "passwd", "demo"}, "a new one\r\n"});
  ASSERT_EQ(passwd.status, 0);
  Rig rig;
  rig.start({"users.0.verifier=" + std::string(trimmed(passwd.output))});
  Launch console = rig.console_launch("status\n");
  EXPECT_NE(run(console).status, 0);
  console.environment = {"OMS_PASSWORD=a new one"};
  EXPECT_EQ(run(console).status, 0);
}

TEST(StartUp, LogsAndRing_ArePrivate_AndTheRingGoesAtACleanStop) {
  Rig rig;
  rig.start();
  std::size_t checked = 0;
  for (const auto& entry : fs::recursive_directory_iterator(rig.dir.path())) {
    if (entry.path().extension() == ".csv") continue;
    EXPECT_EQ(entry.status().permissions() & ~fs::perms::owner_all, fs::perms::none) << entry.path();
    ++checked;
  }
  EXPECT_EQ(checked, 6U);  // two folders, the lock, two logs and the ring
  rig.gateway->signal(SIGINT);
  EXPECT_EQ(rig.gateway->wait(), 0);
  for (const auto& entry : fs::directory_iterator(rig.dir.path())) EXPECT_NE(entry.path().extension(), ".ring");
}

TEST(StartUp, Threads_AreNamed) {
  Rig rig;
  rig.start();
  std::string names;
  for (const auto& task : fs::directory_iterator("/proc/" + std::to_string(rig.gateway->pid()) + "/task")) {
    names += read_file(task.path() / "comm");
  }
  for (const char* name : {"oms-gateway\n", "oms-core\n", "oms-recv\n", "oms-record\n", "oms-aux\n"}) {
    EXPECT_THAT(names, HasSubstr(name));
  }
  EXPECT_THAT(rig.gateway->errors(), HasSubstr("clock source: "));
}

class RealTime : public testing::Test {
 protected:
  void SetUp() override {
    if (!permitted_cpus().contains(0) || !permitted_cpus().contains(1)) GTEST_SKIP() << "needs CPUs 0 and 1";
    if (run({{"chrt", "-f", "99", "true"}}).status != 0)
      GTEST_SKIP() << "needs real-time priority: root, or ulimit -r 99";
  }

  // Under a watchdog of higher priority, so that no mistake can freeze the machine.
  static std::vector<std::string> launcher(const std::string& cpus) {
    return {"chrt", "-f", "99", "timeout", "-s", "KILL", "20", "chrt", "-f", "90", "taskset", "-c", cpus};
  }

  void trade_and_stop() {
    rig_.gateway->await("ready: ");
    EXPECT_THAT(rig_.console("lf 0\n" + kSetOrder + "send TwfNew 200 g\nwait\n").output, HasSubstr("accepted=200"));
    EXPECT_EQ(rig_.gateway->stop(), 0);
  }

  Rig rig_;
};

TEST_F(RealTime, BusyCore_KeepsItsPriority_AndHelpersDropTheirs) {
  rig_.start_exchange();
  rig_.launch_gateway({"core.wait=busy"}, launcher("0,1"));
  trade_and_stop();
  EXPECT_THAT(rig_.gateway->errors(), HasSubstr("oms-core: CPU 1, SCHED_FIFO priority 90, busy wait"));
  EXPECT_THAT(rig_.gateway->errors(), HasSubstr("oms-recv: CPU 0, SCHED_FIFO priority 90, block wait"));
  EXPECT_THAT(rig_.gateway->errors(), HasSubstr("oms-record: CPU 0, SCHED_OTHER priority 0"));
  EXPECT_THAT(rig_.gateway->errors(), HasSubstr("oms-aux: CPU 0, SCHED_OTHER priority 0"));
}

TEST_F(RealTime, CoreCpu_MayLieOutsideTheTasksetList) {
  rig_.start_exchange();
  rig_.launch_gateway({"core.wait=busy", "core.cpu=1"}, launcher("0"));
  trade_and_stop();
  EXPECT_THAT(rig_.gateway->errors(), HasSubstr("oms-core: CPU 1, SCHED_FIFO priority 90"));
}

TEST_F(RealTime, TwoSpinnersOnTwoCpus_AreRefused) {
  rig_.launch_gateway({"core.wait=busy", "receive.wait=busy"}, launcher("0,1"));
  EXPECT_EQ(rig_.gateway->wait(), 1);
  EXPECT_THAT(rig_.gateway->errors(), HasSubstr("impossible layout"));
}

}  // namespace
}  // namespace ordergate::test
