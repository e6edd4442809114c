// What a scrape of the real gateway shows, in good times and bad.
#include <gmock/gmock.h>
#include <sched.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>

#include "core/base/text.hpp"
#include "core/platform/clock.hpp"
#include "core/platform/scheduling.hpp"
#include "core/platform/socket.hpp"
#include "tests/e2e/rig/raw_client.hpp"
#include "tests/e2e/rig/scraper.hpp"
#include "tests/e2e/rig/trader.hpp"

namespace ordergate::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

const std::string kLineUp = R"(line_state{line="279/50",state="up",system="futures-day"})";

std::string count_of_stage(const std::string& stage) { return "stage_seconds_count{stage=\"" + stage + "\"}"; }
std::string silence_of(const std::string& thread) { return "thread_silence_seconds{thread=\"" + thread + "\"}"; }

std::vector<pid_t> threads_named(const Process& process, std::string_view name) {
  std::vector<pid_t> threads;
  for (const auto& task : fs::directory_iterator("/proc/" + std::to_string(process.pid()) + "/task")) {
    if (read_file(task.path() / "comm").starts_with(name)) threads.push_back(std::stoi(task.path().filename()));
  }
  return threads;
}

// Holds one thread of our child still, as a debugger would.
class Frozen {
 public:
  Frozen(const Process& process, std::string_view name) : thread_(threads_named(process, name).at(0)) {
    held_ = ::ptrace(PTRACE_SEIZE, thread_, nullptr, nullptr) == 0 &&
            ::ptrace(PTRACE_INTERRUPT, thread_, nullptr, nullptr) == 0 && ::waitpid(thread_, nullptr, __WALL) > 0;
  }
  ~Frozen() { ::ptrace(PTRACE_DETACH, thread_, nullptr, nullptr); }
  explicit operator bool() const { return held_; }

 private:
  pid_t thread_;
  bool held_;
};

struct Metrics : testing::Test {
  void start(Sets sets = {}, const Sets& exchange_sets = {}) {
    sets.push_back(metrics.set());
    rig.start(sets, exchange_sets);
  }

  Rig rig;
  Scraper metrics;
};

TEST_F(Metrics, RequestsFillsAndRejects_AreEachCountedOnce) {
  start();
  Trader trader(rig);
  const auto order = trader.ask(limit_order(Side::Buy, 10));
  trader.ask(limit_order(Side::Sell, 4, 8000, 11));
  trader.ask(change_of(order, RequestKind::Query));
  trader.ask(change_of(order, RequestKind::Reprice, 0, 7999));
  trader.ask(change_of(order, RequestKind::Reduce, -1));
  trader.ask(change_of(order, RequestKind::Cancel));
  trader.ask(limit_order(Side::Buy, 20000));
  trader.ask(limit_order(Side::Buy, 1), "NOSUCH");

  EXPECT_EQ(metrics[R"(requests_total{kind="new"})"], 4);
  for (const std::string kind : {"query", "reprice", "reduce", "cancel"}) {
    EXPECT_EQ(metrics["requests_total{kind=\"" + kind + "\"}"], 1) << kind;
  }
  EXPECT_EQ(metrics[R"(reports_total{event="accepted"})"], 2);
  EXPECT_EQ(metrics[R"(reports_total{event="rejected"})"], 2);
  EXPECT_EQ(metrics[R"(rejects_total{reason="max_order_qty"})"], 1);
  EXPECT_EQ(metrics[R"(rejects_total{reason="unknown_symbol"})"], 1);
  EXPECT_EQ(metrics[R"(rejects_total{reason="halted"})"], 0);
  EXPECT_EQ(metrics["fills_total"], 2);
  EXPECT_EQ(metrics["filled_lots_total"], 8);
  EXPECT_EQ(metrics[R"(line_requests_total{line="279/50",system="futures-day"})"], 6);
  EXPECT_EQ(metrics["orders"], 2);
  EXPECT_EQ(metrics["order_numbers_left"], 62 * 62 * 62 * 62 - 2);
  EXPECT_EQ(metrics["unanswered_requests"], 0);
  metrics.await("clients", 1);
  metrics.await("journal_unsynced_bytes", 0);
}

TEST_F(Metrics, Stages_AgreeWithTheLog) {
  start({}, {"faults.delay_us=3000"});
  Trader trader(rig);
  for (int i = 0; i < 20; ++i) trader.ask(limit_order(Side::Buy, 1));
  metrics.await("journal_unsynced_bytes", 0);
  const Rows requests = rig.requests();

  for (const std::string stage : {"t0_t1", "t1_dequeued", "t1_t2", "presend_t2", "t2_t3"}) {
    const auto stamps = split(stage, '_');
    std::int64_t sum_ns = 0;
    std::vector<std::int64_t> spans;
    for (const auto& row : requests) {
      const std::int64_t ns = std::stoll(row.at(std::string(stamps[1]))) - std::stoll(row.at(std::string(stamps[0])));
      sum_ns += spans.emplace_back(std::max<std::int64_t>(ns, 0));
    }
    const auto up_to = [&](std::int64_t ns) { return std::ranges::count_if(spans, [=](auto at) { return at <= ns; }); };
    EXPECT_EQ(metrics[count_of_stage(stage)], 20) << stage;
    EXPECT_NEAR(metrics["stage_seconds_sum{stage=\"" + stage + "\"}"] * 1e9, static_cast<double>(sum_ns), 0.5) << stage;
    const double in_bucket = metrics["stage_seconds_bucket{stage=\"" + stage + R"(",le="0.002"})"];
    EXPECT_GE(in_bucket, up_to(2'000'000)) << stage;
    EXPECT_LE(in_bucket, up_to(2'000'000 + 2'000'000 / 32)) << stage;
  }
}

TEST_F(Metrics, T0FromAnotherClock_IsLeftOut) {
  start();
  RawClient remote(rig);
  remote.log_on("demo", "demo");  // without this host's boot id
  client::NewOrder order = limit_order(Side::Buy, 1);
  order.id = RequestId{1};
  order.t0 = Stamp(Nanos(1));
  remote.write(RawClient::frame(order, "XJFL9"));
  remote.read(native::MessageType::Report);
  EXPECT_EQ(metrics[count_of_stage("t1_t2")], 1);
  EXPECT_EQ(metrics[count_of_stage("t0_t1")], 0);
}

TEST_F(Metrics, WarmingOrders_AreNotCounted) {
  start({"core.wait=busy"});
  Trader trader(rig);
  await_true("warming", [&] { return trader.command("status").rows.find("warming orders\t0\t") == std::string::npos; });
  EXPECT_EQ(metrics[R"(requests_total{kind="new"})"], 0);
  EXPECT_EQ(metrics[R"(reports_total{event="expired"})"], 0);
  EXPECT_EQ(metrics[R"(line_requests_total{line="279/50",system="futures-day"})"], 0);
  for (const char* stage : {"t0_t1", "t1_dequeued", "t1_t2", "presend_t2"}) {
    EXPECT_EQ(metrics[count_of_stage(stage)], 0) << stage;
  }
}

TEST_F(Metrics, Halts_ShowByScope_AlsoAfterAKill) {
  start();
  rig.console("halt\nhalt account 10\nhalt account 11\nhalt user demo\nresume user demo\n");
  for (int run = 0; run < 2; ++run) {
    if (run == 1) rig.start_gateway({metrics.set()});
    EXPECT_EQ(metrics[R"(halts{scope="everything"})"], 1);
    EXPECT_EQ(metrics[R"(halts{scope="account"})"], 2);
    EXPECT_EQ(metrics[R"(halts{scope="user"})"], 0);
  }
}

TEST_F(Metrics, Line_ShowsDownBeforeTheExchangeIsThere_ThenUp_ThenLost_ThenStopped) {
  rig.launch_gateway({metrics.set()});
  metrics.await(kLineUp, 0);
  EXPECT_EQ(metrics["ready"], 0);
  rig.start_exchange();
  metrics.await("ready", 1);
  metrics.await(kLineUp, 1);
  rig.start_exchange({"lines.0.password=1234"});
  metrics.await(R"(line_state{line="279/50",state="stopped",system="futures-day"})", 1);
  EXPECT_EQ(metrics[kLineUp], 0);
  EXPECT_EQ(metrics[R"(line_losses_total{line="279/50",system="futures-day"})"], 1);
}

TEST_F(Metrics, RoundTrips_AreTimedAgain_AfterTheTimedRequestWasLost) {
  start();
  Trader trader(rig);
  trader.ask(limit_order(Side::Buy, 1));
  rig.exchange->signal(SIGSTOP);
  const RequestId lost = trader.send(limit_order(Side::Buy, 1));
  metrics.await("unanswered_requests", 1);
  EXPECT_EQ(metrics[count_of_stage("t2_t3")], 1);
  rig.start_exchange();
  trader.answer_to(lost);
  metrics.await(kLineUp, 1);
  const double before = metrics[count_of_stage("t2_t3")];
  trader.ask(limit_order(Side::Buy, 1));
  EXPECT_EQ(metrics[count_of_stage("t2_t3")], before + 1);
}

TEST_F(Metrics, RequestsBehindAFlowLimit_ShowAsQueued) {
  start({"queue.expiry_ms=60000"}, {"faults.flow_limit=1"});
  Trader trader(rig);
  for (int i = 0; i < 100; ++i) trader.send(limit_order(Side::Buy, 1));
  metrics.await("orders", 100);
  EXPECT_GT(metrics["queued_requests"], 50);
}

TEST_F(Metrics, FullDisk_ShowsAsFailingAndBehind_UntilItIsOver) {
  start();
  Trader trader(rig);
  const auto limit_files_to = [&](rlim_t bytes) {
    const rlimit limit{bytes, RLIM_INFINITY};
    ASSERT_EQ(::prlimit(rig.gateway->pid(), RLIMIT_FSIZE, &limit, nullptr), 0);
  };
  limit_files_to(fs::file_size(rig.log_file()));
  trader.ask(limit_order(Side::Buy, 1));
  metrics.await("journal_failing", 1);
  EXPECT_GT(metrics["journal_unwritten_bytes"], 0);
  limit_files_to(RLIM_INFINITY);
  metrics.await("journal_failing", 0);
  metrics.await("journal_unwritten_bytes", 0);
}

TEST_F(Metrics, IdleThreadsThatBlock_StillShowSignsOfLife) {
  start();
  for (const char* thread : {"oms-core", "oms-recv", "oms-record", "oms-aux"}) {
    // Twice, as one wake-up could be left over from the start. The line's heartbeat is 30 s away.
    const Stamp began = monotonic_now();
    for (int turn = 0; turn < 2; ++turn) {
      double before = metrics[silence_of(thread)];
      await_true(thread, [&] {
        const double now = metrics[silence_of(thread)];
        return now < std::exchange(before, now);
      });
    }
    EXPECT_LT(monotonic_now() - began, std::chrono::seconds(25)) << thread;
  }
}

TEST_F(Metrics, StuckCoreDiskAndService_AreSeen_WithWhatWaitsForThem) {
  start();
  Trader trader(rig);
  {
    const Frozen recorder(*rig.gateway, "oms-record");
    if (!recorder) GTEST_SKIP() << "needs ptrace: root, or kernel.yama.ptrace_scope below 2";
    const Frozen service(*rig.gateway, "oms-aux");
    trader.ask(limit_order(Side::Buy, 20000));  // refused at once, so that the exchange has nothing to add
    await_true("the journal's lag", [&] { return metrics["journal_unwritten_bytes"] > 0; });

    const Frozen core(*rig.gateway, "oms-core");
    for (int i = 0; i < 3; ++i) trader.send(limit_order(Side::Buy, 1));
    metrics.await(R"(ring_depth{ring="inbound"})", 3);
    for (const char* thread : {"oms-core", "oms-record", "oms-aux"}) {
      await_true(thread, [&] { return metrics[silence_of(thread)] > 1.2; });
    }
  }
  trader.await_all_answers();
  metrics.await(R"(ring_depth{ring="inbound"})", 0);
}

TEST_F(Metrics, SpinningCoreThatStoodStill_CountsTheTime) {
  start({"core.wait=busy"});
  {
    const Frozen core(*rig.gateway, "oms-core");
    if (!core) GTEST_SKIP() << "needs ptrace: root, or kernel.yama.ptrace_scope below 2";
    await_true("silence", [&] { return metrics[silence_of("oms-core")] > 0.5; });
  }
  await_true("the stall", [&] { return metrics[R"(stall_seconds_total{kind="core"})"] > 0.5; });
  EXPECT_GT(metrics[R"(stalls_total{kind="core"})"], 0);
}

TEST_F(Metrics, AtTheRoll_TheListenerGoesOn_AndCountsBeginAgain) {
  const auto roll = std::chrono::floor<std::chrono::seconds>(wall_now()).time_since_epoch().count() % 86400 + 12;
  const std::string day = "trading_day={zone: UTC, roll: '" + std::to_string(roll / 3600 % 24) + ":" +
                          std::to_string(roll / 60 % 60) + ":" + std::to_string(roll % 60) + "'}";
  start({day}, {day});
  rig.console(kSetOrder + "send TwfNew\nhalt account 11\n");
  EXPECT_EQ(metrics["orders"], 1);
  await_true("the next day", [&] {
    EXPECT_THAT(metrics.text(), HasSubstr("\nordergate_ready "));
    return count_of("ready: ", rig.gateway->output()) == 2;
  });
  EXPECT_EQ(metrics["orders"], 1) << "the one that was open is carried over";
  EXPECT_EQ(metrics[R"(requests_total{kind="new"})"], 0);
  EXPECT_EQ(metrics[R"(halts{scope="account"})"], 1);
}

TEST_F(Metrics, PortInUse_IsOneLine) {
  const Descriptor taken = listen_on({"127.0.0.1", metrics.port});
  const Finished gateway = run(rig.gateway_launch({metrics.set()}));
  EXPECT_EQ(gateway.status, 1);
  EXPECT_EQ(gateway.errors,
            "oms-gateway: metrics.listen: cannot listen on " + metrics.address() + ": Address already in use\n");
}

TEST_F(Metrics, IPv6Address_IsRefusedByName) {
  const Finished gateway = run(rig.gateway_launch({"metrics={listen: '[::1]:0'}"}));
  EXPECT_EQ(gateway.status, 1);
  EXPECT_THAT(gateway.errors, testing::StartsWith("oms-gateway: metrics.listen: cannot listen on [::1]:"));
}

TEST_F(Metrics, SilentAndGarblingScrapers_HarmNothing) {
  start();
  std::vector<Descriptor> pests;
  for (const std::string& bytes : {std::string(), std::string("GET /metr"), std::string(50000, '\xFF'),
                                   std::string("\0\1\2\r\n\r\n", 7), "GET /" + std::string(30000, 'a'),
                                   std::string("POST /metrics HTTP/1.1\r\nContent-Length: 9999999999\r\n\r\n")}) {
    send_some(pests.emplace_back(connect_to({"127.0.0.1", metrics.port}, Process::kPatience)).get(), bytes);
  }
  EXPECT_EQ(Trader(rig).ask(limit_order(Side::Buy, 1)).state, OrderState::Working);
  metrics.await("orders", 1);
  for (const char* path : {"/", "/config/gateway.yaml", "/CMakeCache.txt"}) EXPECT_FALSE(http_get(metrics.port, path));
  EXPECT_EQ(rig.gateway->stop(), 0);
}

TEST_F(Metrics, ItsThreads_KeepOffTheCoresCpuAndPriority) {
  const CpuSet cpus = current_cpus();
  if (cpus.size() < 2) GTEST_SKIP() << "needs two CPUs";
  const unsigned core_cpu = *cpus.rbegin();
  const bool real_time = run({{"chrt", "-f", "1", "true"}}).status == 0;
  rig.launch_gateway({metrics.set(), "core.cpu=" + std::to_string(core_cpu)},
                     real_time ? Sets{"chrt", "-f", "1"} : Sets{});
  rig.gateway->await("metrics on " + metrics.address());

  const std::vector<pid_t> threads = threads_named(*rig.gateway, "civetweb");
  EXPECT_FALSE(threads.empty());
  for (const pid_t thread : threads) {
    cpu_set_t mask;
    ASSERT_EQ(::sched_getaffinity(thread, sizeof mask, &mask), 0);
    EXPECT_FALSE(CPU_ISSET(core_cpu, &mask));
    EXPECT_EQ(::sched_getscheduler(thread), SCHED_OTHER);
  }
}

}  // namespace
}  // namespace ordergate::test
