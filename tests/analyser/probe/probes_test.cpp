// The probes as a user runs them, on one host and across two network namespaces. No test asserts a speed.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include "core/platform/scheduling.hpp"
#include "core/platform/socket.hpp"
#include "tests/support/process.hpp"

namespace ordergate::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;

Launch probe(Words arguments, const Words& prefix = {}) {
  arguments.insert(arguments.begin(), program("oms-probe"));
  arguments.insert(arguments.begin(), prefix.begin(), prefix.end());
  return {arguments};
}

json result_of(Words arguments, const Words& prefix = {}) {
  arguments.emplace_back("--json");
  const Finished finished = run(probe(arguments, prefix));
  if (finished.status != 0) throw std::runtime_error(finished.errors);
  return json::parse(finished.output).at("probes").at(0);
}

// The time limit is so long that the count ends every measurement, however slow the machine.
Words counted(Words arguments, const char* samples = "20") {
  arguments.insert(arguments.end(), {"--samples", samples, "--seconds", "30"});
  return arguments;
}

Words names_in(const json& result, int samples = 20) {
  Words names;
  for (const json& each : result.at("measurements")) {
    SCOPED_TRACE(each.dump());
    names.push_back(each.at("name"));
    EXPECT_EQ(each.at("count"), samples);
    std::vector<double> figures;
    for (const char* key : {"min", "p50", "p99", "p99.9", "p99.99", "max"}) figures.push_back(each.at(key));
    EXPECT_TRUE(std::ranges::is_sorted(figures));
    EXPECT_GE(figures[0], 0);
  }
  EXPECT_TRUE(result.at("facts").contains("timer_overhead"));
  return names;
}

std::string first_cpu() { return std::to_string(*current_cpus().begin()); }

class TwoCpus : public testing::Test {
 protected:
  void SetUp() override {
    if (current_cpus().size() < 2) GTEST_SKIP() << "needs two CPUs";
    cpus_ = fmt::format("{},{}", first_cpu(), *current_cpus().rbegin());
  }
  json measure(const char* name) const { return result_of(counted({name, "--cpus", cpus_})); }

  std::string cpus_;
};

TEST(Probe, Clocks_TimesBatchesOfCalls) {
  const json result = result_of({"clocks", "--samples", "20"});
  EXPECT_THAT(names_in(result), testing::IsSupersetOf({"gettimeofday", "clock_gettime MONOTONIC"}));
  EXPECT_EQ(result["measurements"][0]["calls_per_sample"], 100);
  EXPECT_TRUE(result["facts"].contains("clock_source"));
#if defined(__x86_64__)
  EXPECT_EQ(result["measurements"][3]["name"], "rdtsc");
  EXPECT_TRUE(result["facts"].at("tsc_drift_ppm").is_number());
  if (current_cpus().size() > 1) {
    EXPECT_EQ(result.at("tables").at("tsc_offsets").size(), current_cpus().size() - 1);
  }
#endif
}

TEST(Probe, Jitter_ReportsEachCpuAndTheTimer) {
  const json result = result_of({"jitter", "--samples", "5", "--cpus", first_cpu()});
  const json& cpu = result.at("tables").at("cpus").at(0);
  EXPECT_EQ(cpu.at("cpu").dump(), first_cpu());
  EXPECT_EQ(cpu.at("gaps"), result["measurements"][0]["count"]);
  EXPECT_LE(cpu.at("lost"), cpu.at("spun"));
  EXPECT_TRUE(cpu.at("context_switches").is_number());
  EXPECT_EQ(result["measurements"][2]["name"], "without timer slack");
}

TEST(Probe, Memory_ComparesBothSizesAndPages) {
  const json result = result_of(counted({"memory"}));
  EXPECT_EQ(names_in(result).size(), 10U);
  EXPECT_EQ(result["measurements"][0]["group"], "64 bytes");
  EXPECT_EQ(result["measurements"][4]["group"], "8,128 bytes");
  EXPECT_EQ(result["measurements"][8]["name"], "first touch");
}

TEST(Probe, Switch_NeedsOnlyOneCpu) {
  EXPECT_THAT(names_in(result_of(counted({"switch", "--cpus", first_cpu()}))),
              ElementsAre("system call", "pipe without a switch", "thread switch", "process switch"));
}

TEST_F(TwoCpus, Handoff_SaysWhatNeedsAThirdCpu) {
  const json result = measure("handoff");
  EXPECT_THAT(names_in(result), ElementsAre("cache line", "SpscRing", "boost spsc_queue", "ConcurrentQueue", "seqlock",
                                            "mutex and condition variable"));
  EXPECT_THAT(result["notes"].dump(), HasSubstr("They need 3 CPUs"));
  const json& row = result.at("tables").at("matrix").at(0);
  EXPECT_TRUE(row.at("to_" + first_cpu()).is_null());
  EXPECT_TRUE(row.at(fmt::format("to_{}", *current_cpus().rbegin())).is_number());
}

TEST_F(TwoCpus, Ipc_CrossesEveryChannel) {
  EXPECT_THAT(names_in(measure("ipc")), ElementsAre("SpscRing in shared memory", "pipe", "Unix socket", "loopback TCP",
                                                    "pipe", "Unix socket", "loopback TCP"));
}

TEST_F(TwoCpus, Tcp_HasAOneWayTimeOnLoopback) {
  const json result = measure("tcp");
  EXPECT_THAT(names_in(result), testing::Contains("one way").Times(3));
  for (const json& mode : result.at("tables").at("paces")) EXPECT_GE(mode.at("achieved"), mode.at("asked"));
}

TEST_F(TwoCpus, Udp_LosesOnLoopbackOnlyWhatTheKernelDropped) {
  const json runs = result_of(counted({"udp", "--cpus", cpus_}, "1000")).at("tables").at("runs");
  ASSERT_EQ(runs.size(), 5U);
  for (const json& each : runs) {
    EXPECT_EQ(each.at("sent"), 1000);
    EXPECT_EQ(each.at("lost"), each.at("kernel_drops"));
  }
  EXPECT_LT(runs[2].at("buffer_bytes"), runs[1].at("buffer_bytes"));
}

TEST(Probe, OneCpu_GetsAMessageAndNoNumber) {
  for (const char* name : {"handoff", "ipc", "tcp", "udp"}) {
    const Finished finished = run(probe({name}, {"taskset", "-c", first_cpu()}));
    EXPECT_EQ(finished.status, 1);
    EXPECT_EQ(finished.output, "");
    EXPECT_THAT(finished.errors, HasSubstr(fmt::format("{} needs 2 CPUs and has 1", name)));
  }
}

TEST(Probe, All_SkipsWhatItCannotMeasureAndWritesOnePage) {
  const TempDir dir;
  const Finished finished = run(probe({"all", "--samples", "20", "--cpus", first_cpu(), "--html", dir / "a/b.html"}));
  ASSERT_EQ(finished.status, 0) << finished.errors;
  const std::string page = read_file(dir / "a/b.html");
  EXPECT_EQ(count_of("<h2>", page), 9U);
  EXPECT_THAT(page, HasSubstr("<svg"));
  EXPECT_EQ(count_of("Not measured: it needs 2 CPUs", page), 4U);
  EXPECT_EQ(count_of("Not measured: it needs 2 CPUs", finished.output), 4U);
}

TEST(Probe, BadArguments_GetOneLine) {
  const std::string closed = fmt::format("127.0.0.1:{}", free_port());
  const std::vector<std::pair<Words, std::string>> cases{
      {{}, "NAME is required"},
      {{"disk"}, "there is no probe 'disk'; use host, clocks"},
      {{"clocks", "--cpus", "0,0"}, "with each CPU once"},
      {{"clocks", "--cpus", "1023"}, "--cpus names CPU 1023, but this process may use"},
      {{"clocks", "--samples", "-1"}, "must be from 1 to 1000000"},
      {{"clocks", "--seconds", "nan"}, "must be a whole number from 1 to 60"},
      {{"tcp", "--pace-us", "0"}, "--pace-us is '0'"},
      {{"tcp", "--listen", "7000"}, "must be HOST:PORT"},
      {{"tcp", "--listen", closed, "--to", closed}, "excludes"},
      {{"tcp", "--listen", closed, "--samples", "5"}, "--samples is only for the host that runs --to"},
      {{"all", "--to", closed}, "--to is only for tcp and udp"},
      {{"udp", "--to", closed}, "cannot connect to " + closed},
      {{"host", "--root", "/no/such\nfolder"}, "must be a folder"},
      {{"host", "--html", "/dev/null/page.html"}, "cannot write /dev/null/page.html"},
  };
  for (const auto& [arguments, message] : cases) {
    const Finished finished = run(probe(arguments));
    EXPECT_EQ(finished.status, 1) << message;
    EXPECT_THAT(finished.errors, HasSubstr(message));
    EXPECT_EQ(count_of("\n", finished.errors), 1U) << finished.errors;
  }
}

TEST(Probe, DifferentProbesAtTheTwoEnds_BothSaySo) {
  const std::string address = fmt::format("127.0.0.1:{}", free_port());
  Process listener(probe({"udp", "--listen", address}));
  listener.await("listening on " + address);
  EXPECT_THAT(run(probe({"tcp", "--to", address})).errors, HasSubstr("the other end is not `oms-probe tcp`"));
  EXPECT_EQ(listener.wait(), 1);
  EXPECT_THAT(listener.errors(), HasSubstr("the other end is not `oms-probe udp`"));
}

TEST(Probe, PeerThatLeaves_EndsTheListener) {
  const Address address{"127.0.0.1", free_port()};
  Process listener(probe({"tcp", "--listen", to_string(address)}));
  listener.await("listening on");
  connect_to(address, Process::kPatience);
  EXPECT_EQ(listener.wait(), 1);
  EXPECT_THAT(listener.errors(), HasSubstr("the other end closed the connection"));
}

// Two namespaces of the test's own, joined by a veth pair that goes with them.
class TwoHosts : public testing::Test {
 protected:
  static constexpr auto kAddress = "192.0.2.2:7000";

  void SetUp() override {
    if (::geteuid() != 0) GTEST_SKIP() << "needs root, for network namespaces";
    const Finished made = shell(
        "ip netns add $1; ip netns add $2; ip -n $1 link add wire type veth peer name wire netns $2;"
        "ip -n $1 address add 192.0.2.1/24 dev wire; ip -n $2 address add 192.0.2.2/24 dev wire;"
        "ip -n $1 link set wire up; ip -n $2 link set wire up");
    if (made.status != 0) GTEST_SKIP() << "needs namespaces and Debian's package iproute2: " << made.errors;
  }
  void TearDown() override {
    if (::geteuid() == 0) shell("ip netns delete $1 || true; ip netns delete $2");
  }

  Finished shell(const std::string& script) const { return run({{"sh", "-ec", script, "sh", sender_, receiver_}}); }

  json across(const char* name, const char* samples) const {
    Process listener(probe({name, "--listen", kAddress}, {"ip", "netns", "exec", receiver_}));
    listener.await("listening on");
    json result = result_of(counted({name, "--to", kAddress}, samples), {"ip", "netns", "exec", sender_});
    EXPECT_EQ(listener.wait(), 0) << listener.errors();
    return result;
  }

  std::string sender_ = fmt::format("oms-probe-{}-{}-a", ::getpid(), free_port());
  std::string receiver_ = sender_ + "-b";
};

TEST_F(TwoHosts, Tcp_ComparesNoClocks) {
  const json result = across("tcp", "20");
  EXPECT_THAT(names_in(result),
              testing::AllOf(testing::Contains("half the round trip"), Not(testing::Contains("one way"))));
  EXPECT_THAT(result["notes"].dump(), HasSubstr("clocks don't agree"));
}

TEST_F(TwoHosts, Udp_CountsInjectedLossByRunLength) {
  // The low byte of a datagram's number is its 17th, counting the UDP header. So few fit any default buffer.
  const Finished injected = shell(
      "ip netns exec $2 nft 'add table ip loss; add chain ip loss in { type filter hook input priority 0; };"
      "add rule ip loss in udp dport 7000 @th,128,8 { 0, 5, 9, 20-21, 25-26, 30-32, 40-43, 50-56, 98-99 } drop'");
  if (injected.status != 0) GTEST_SKIP() << "needs Debian's package nftables: " << injected.errors;

  const json tables = across("udp", "100").at("tables");
  for (const std::size_t run : {0U, 1U, 3U, 4U}) {  // the small buffer adds losses of its own
    const json& counts = tables.at("runs").at(run);
    EXPECT_EQ(counts.at("sent"), 100);
    EXPECT_EQ(counts.at("lost"), 23);
    EXPECT_EQ(counts.at("kernel_drops"), 0);
    EXPECT_EQ(tables.at("loss").at(run), (json{{"run", counts.at("run")},
                                               {"lost_at_end", 2},
                                               {"missing_0", 69},
                                               {"missing_1", 3},
                                               {"missing_2", 3},
                                               {"missing_3", 1},
                                               {"missing_4_or_more", 2}}));
  }
  for (const char* table : {"loss_by_gap", "loss_by_time"}) {
    int singles = 0;
    for (const json& row : tables.at(table)) singles += row.at("run") == "paced" ? row.at("missing_1").get<int>() : 0;
    EXPECT_EQ(singles, 3) << table;
  }
}

}  // namespace
}  // namespace ordergate::test
