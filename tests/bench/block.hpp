// One block of a benchmark: a fresh simulator, a fresh gateway or relay, one load, and the stamps that it left.
// The core is on CPU 1; all else, this program included, is on CPU 0.
#pragma once

#include <algorithm>
#include <functional>

#include "client/client.hpp"
#include "core/base/ids.hpp"
#include "core/base/percentiles.hpp"
#include "core/base/time.hpp"
#include "tests/e2e/rig/rig.hpp"

namespace ordergate::bench {

inline double seconds(Nanos span) { return std::chrono::duration<double>(span).count(); }

struct Trip {
  Stamp t0, t1, dequeued, presend, t2, t3;
  Stamp arrived, departed;  // with Subject::kernel_stamps
  Stamp held;               // when its wait for the standby began; presend if it had none
  SessionId session{};
};

struct Trips {
  std::vector<Trip> all;

  double us(Stamp Trip::* from, Stamp Trip::* to, Percentile percentile = kP50) const;
  // From the first T0 to the last of this stamp.
  double per_second(Stamp Trip::* to) const;
};

struct Subject {
  std::string wait;
  std::string relay;  // "floor" or "quickfix", in place of the gateway
  bool core_inline = false;
  bool shared_memory = false;
  bool keep_warm = true;
  bool kernel_stamps = false;
  bool fix = false;     // the load gets the address of fix.listen
  std::string standby;  // cluster.mode, for a pair; the floor knows only "sync"
  test::Sets sets;      // further overrides for the gateway
  std::string label;    // what else the table should say of it
};

// Puts requests through the address, and returns how many of the first were only a warm-up.
using Load = std::function<std::size_t(const std::string& address)>;

// Submits orders at gaps drawn evenly from half the mean to one and a half times it, and polls in between.
// Returns how many it sent before those, as a warm-up.
std::size_t pace(std::size_t orders, Nanos mean_gap, unsigned seed, const std::function<void()>& submit,
                 const std::function<void(Nanos patience)>& poll);
Load paced(std::size_t orders, Nanos mean_gap, unsigned seed, const std::shared_ptr<const client::Tls>& tls = {});
// Lines for oms-client, after the benchmark's order has been set. Any reject is an error.
Load script(const std::string& lines, std::size_t warm_up = 0);
// A virtual machine gives freed pages back to its host within seconds, and they are then dear to get again. Without the
// pause, a block's rate would depend on how much memory the block before it has freed.
Load after_a_pause(const Load& load);

Trips run_block(const Subject& subject, const Load& load);

// The shipped configuration, with only the pinning and the capacity set.
test::Sets gateway_sets(const Subject& subject, std::size_t capacity);
// Of our oms-gateway, or the one that ORDERGATE_BENCH_GATEWAY names.
test::Launch gateway_launch(const test::Rig& rig, const test::Sets& sets);
// Starts that gateway, and waits until it is ready.
// `launcher` is a program that runs it, with its arguments.
void start_gateway(test::Rig& rig, const test::Sets& sets, const std::vector<std::string>& launcher = {});
// Starts our oms-exchange, or the one that ORDERGATE_BENCH_EXCHANGE names.
void start_exchange(test::Rig& rig);
Trips read_trips(const std::filesystem::path& log);
// In all of its threads, the kernel's share included.
double cpu_seconds(const test::Process& process);
double peak_bytes(const test::Process& process);
double median(std::vector<double> values);

}  // namespace ordergate::bench
