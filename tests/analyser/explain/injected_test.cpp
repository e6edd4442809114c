// Makes each cause happen to the real programs, and checks that `explain` names it for the requests that it hit.
// The sleeps here are the faults themselves, far longer than a busy machine's noise.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <csignal>
#include <thread>

#include "analyser/explain/tail.hpp"
#include "analyser/input/load.hpp"
#include "analyser/input/selection.hpp"
#include "core/platform/scheduling.hpp"
#include "tests/support/process.hpp"

namespace ordergate::test {
namespace {

using namespace analyser;
using namespace std::chrono_literals;
using Words = std::vector<std::string>;

class Injected : public testing::Test {
 protected:
  void start(Words exchange_keys, Words gateway_keys, const Words& launcher = {}) {
    const auto launch = [&](std::string_view name, const Words& arguments) {
      Launch result{launcher};
      result.arguments.push_back(program("oms-" + std::string(name)));
      result.arguments.insert(result.arguments.end(), arguments.begin(), arguments.end());
      return result;
    };
    const auto serve = [&](std::optional<Process>& server, std::string_view name, const Words& keys) {
      Words arguments{"--config", source_dir() / "config" / fmt::format("{}.yaml", name)};
      // The shipped roll would end the session in a test that happens to run then.
      const auto hour = (std::chrono::system_clock::now().time_since_epoch() / 1h + 12) % 24;
      arguments.insert(arguments.end(), {"--set", fmt::format("trading_day={{zone: UTC, roll: '{:02}:00'}}", hour)});
      for (const std::string& key : keys) arguments.insert(arguments.end(), {"--set", key});
      server.emplace(launch(name, arguments)).await("ready");
    };
    const std::string line = fmt::format("127.0.0.1:{}", free_port());
    const std::string door = fmt::format("127.0.0.1:{}", free_port());
    exchange_keys.push_back("listen=" + line);
    serve(exchange_, "exchange", exchange_keys);
    gateway_keys.insert(gateway_keys.end(), {"listen=" + door, "exchange.lines.0.address=" + line,
                                             "log_dir=" + logs_.path().string(), "capacity.orders=200000"});
    serve(gateway_, "gateway", gateway_keys);
    Launch console = launch("client", {"-a", door, "-u", "demo"});
    console.environment = {"OMS_PASSWORD=demo"};
    console.keep_input_open = true;
    client_.emplace(console).type("set TwfNew Symbol=XJFL9|Side=B|Pri=8000|Qty=1|IvacNo=10\nsend TwfNew 1 first\n");
    client_->await("A0000 accepted");
  }

  // Ends the session, and judges the requests of the group `hit` whose span is at least that long.
  void expect(Cause cause, const Span& span, Nanos least, const std::vector<Cause>& noise = {}) {
    client_->close_input();
    ASSERT_EQ(client_->wait(), 0) << client_->errors() << gateway_->errors();
    ASSERT_EQ(gateway_->stop(), 0) << gateway_->errors();
    const Selection log = select(logs_.path(), {.groups = {"hit"}});
    Tail tail = tail_of(log.trace, log.rows(), span, log.trace.rows.size());
    std::erase_if(tail.listed, [&](const SlowRequest& s) {
      return s.total < least.count() || std::ranges::count(noise, s.verdict.cause) > 0;
    });
    const std::size_t hit = tail.listed.size();
    const std::size_t named =
        std::erase_if(tail.listed, [&](const SlowRequest& s) { return s.verdict.cause == cause; });
    tail.listed.resize(std::min<std::size_t>(tail.listed.size(), 20));
    RecordProperty("named", fmt::format("{} of {}", named, hit));
    EXPECT_GT(hit, 0U);
    EXPECT_GE(named * 10, hit * 9) << "the others:\n" << to_text(slowest_table(log.trace, tail, {}));
  }

  TempDir logs_;
  std::optional<Process> exchange_;
  std::optional<Process> gateway_;
  std::optional<Process> client_;
};

TEST_F(Injected, StoppedGateway_IsAStall) {
  start({}, {});
  gateway_->signal(SIGSTOP);
  client_->type("send TwfNew 50/4 hit\n");
  std::this_thread::sleep_for(1s);
  gateway_->signal(SIGCONT);
  expect(Cause::Stalled, kEndToEnd, 300ms);
}

TEST_F(Injected, HogsOnTheCoresCpu_AreAStall) {
  const CpuSet usable = current_cpus();
  const std::vector cpus(usable.begin(), usable.end());
  if (cpus.size() < 2) GTEST_SKIP() << "needs two CPUs";
  start({}, {"core.wait=busy", fmt::format("core.cpu={}", cpus[1])}, {"taskset", "-c", std::to_string(cpus[0])});
  const auto until = std::chrono::steady_clock::now() + 1200ms;
  client_->type("send TwfNew 100/10 hit\n");
  std::vector<std::jthread> hogs(64);
  for (std::jthread& hog : hogs) {
    hog = std::jthread([&] {
      run_on({cpus[1]});
      while (std::chrono::steady_clock::now() < until) {
      }
    });
  }
  hogs.clear();
  expect(Cause::Stalled, kGateway, 20ms);
}

TEST_F(Injected, DelayedAnswers_AreASlowExchange) {
  start({"faults.delay_us=500000"}, {});
  client_->type("send TwfNew 50/4 hit\n");
  expect(Cause::SlowExchange, kEndToEnd, 500ms);
}

TEST_F(Injected, FrozenExchange_IsASlowExchange) {
  start({"faults.stall_after=2", "faults.stall_ms=1000"}, {});
  client_->type("send TwfNew 50/4 hit\n");
  expect(Cause::SlowExchange, kEndToEnd, 300ms);
}

TEST_F(Injected, BurstAtAStoppedExchange_FindsTheSocketFull) {
  start({}, {});
  exchange_->signal(SIGSTOP);
  const auto began = std::chrono::steady_clock::now();
  client_->type("batch 64\nsend TwfNew 70000 hit\n");
  // The socket is full once the burst has reached the log and the log has all but stopped growing.
  std::vector<std::string> notes;
  const std::filesystem::path log = locate(logs_.path(), notes);
  for (std::uintmax_t size = 0; size < 100'000 || file_size(log) > size + 20'000;) {
    ASSERT_LT(std::chrono::steady_clock::now() - began, Process::kPatience);
    size = file_size(log);
    std::this_thread::sleep_for(400ms);
  }
  // A slow build takes seconds over the burst itself, so the fault grows with it.
  const Nanos stopped_for = 3 * (std::chrono::steady_clock::now() - began);
  std::this_thread::sleep_for(stopped_for);
  exchange_->signal(SIGCONT);
  expect(Cause::SocketFull, kOutbound, stopped_for);
}

TEST_F(Injected, ThrottledLine_IsTheFlowLimit) {
  start({"faults.flow_limit=30"}, {});
  client_->type("send TwfNew 55 hit\n");
  expect(Cause::FlowLimit, kEndToEnd, 500ms);
}

TEST_F(Injected, StoppedClient_IsLate) {
  start({}, {});
  client_->type("send TwfNew 100/10 hit\n");
  client_->await("A0001 accepted");
  client_->signal(SIGSTOP);
  std::this_thread::sleep_for(1s);
  client_->signal(SIGCONT);
  expect(Cause::ClientLate, kEndToEnd, 300ms);
}

// Both of these are small effects, so requests that met a real preemption or wake-up on the way are left out.
TEST_F(Injected, SparseOrders_WakeASleepingCore) {
  start({}, {"core.wait=block"});
  client_->type("send TwfNew 50/20 hit\n");
  expect(Cause::Woken, kRing, 1us, {Cause::Stalled});
}

TEST_F(Injected, Burst_Queues) {
  start({}, {});
  for (int i = 0; i < 5; ++i) client_->type("batch 1000\nsend TwfNew 2000 hit\n");
  expect(Cause::Queued, kRing, 100us, {Cause::Stalled, Cause::Woken});
}

}  // namespace
}  // namespace ordergate::test
