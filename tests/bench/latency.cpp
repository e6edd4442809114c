// The gateway against the floor.
#include <fmt/core.h>

#include <thread>

#include "tests/bench/cases.hpp"
#include "tests/bench/compare.hpp"

namespace ordergate::bench {
namespace {

using namespace std::chrono_literals;

const Subject kBusy{"busy"};
const Subject kBlock{"block"};
const Subject kBusyFloor{.wait = "busy", .relay = "floor"};
const Subject kBlockFloor{.wait = "block", .relay = "floor"};

// A virtual machine gives freed pages back to its host within seconds, and they are then dear to get again. Without the
// pause, a block's rate would depend on how much memory the block before it has freed.
Load after_a_pause(const Load& load) {
  return [=](const std::string& address) {
    std::this_thread::sleep_for(7s);
    return load(address);
  };
}

}  // namespace

void paced_loads(unsigned rounds) {
  const auto every_ms = [](unsigned seed) { return paced(500, 1ms, seed); };
  compare("one per ms", {kBusy, {.wait = "busy", .core_inline = true, .shared_memory = true}}, kBusyFloor, every_ms,
          paced_measures(), rounds);
  compare("one per ms", {kBlock, {.wait = "block", .core_inline = true}}, kBlockFloor, every_ms, paced_measures(),
          rounds);
  const auto every_100_ms = [](unsigned seed) { return paced(11, 100ms, seed); };
  compare("one per 100 ms", {kBusy, {.wait = "busy", .core_inline = true}}, kBusyFloor, every_100_ms, paced_measures(),
          rounds);
  compare("one per 100 ms", {kBlock}, kBlockFloor, every_100_ms, paced_measures(), rounds);
}

// At this pace most orders come after warming has begun, and some in the middle of a pass: they are the tail.
void warming(unsigned rounds) {
  std::vector<Measure> measures = paced_measures();
  measures.back() = span("T1 to dequeued", &Trip::t1, &Trip::dequeued, kP99);
  compare(
      "one per 10 ms", {kBusy}, {.wait = "busy", .keep_warm = false},
      [](unsigned seed) { return paced(300, 10ms, seed); }, measures, rounds);
}

void bursts(unsigned rounds) {
  const auto one_by_one = [](unsigned /*seed*/) { return script("send TwfNew 100000\n"); };
  compare("100,000, a write each", {kBusy}, kBusyFloor, one_by_one, burst_measures(), rounds);
  compare("100,000, a write each", {kBlock}, kBlockFloor, one_by_one, burst_measures(), rounds);
  compare(
      "100,000, batch 64", {kBusy}, kBusyFloor,
      [](unsigned /*seed*/) { return script("batch 64\nsend TwfNew 100000\n"); }, burst_measures(), rounds);
  compare(
      "a million, batch 64", {kBusy, {.wait = "busy", .shared_memory = true}}, kBusyFloor,
      [](unsigned /*seed*/) { return after_a_pause(script("batch 64\nsend TwfNew 1000000\n")); }, burst_measures(),
      rounds);
}

// The floor knows no cancels, so the two policies are compared with each other.
void benchmark_script(unsigned rounds) {
  std::string lines;
  for (const char* count : {"1", "10", "100", "1000", "10000", "100000"})
    lines += fmt::format("send TwfNew {}\n", count);
  lines += "set TwfChg Qty=0|BrkId=8610|Market=f|SessionId=N|OrdNo=A0000\nsend TwfChg 1 d\n";
  for (const char* count : {"10", "100", "1000", "10000", "100000"})
    lines += fmt::format("send TwfChg {} d +\n", count);
  compare(
      "the script's 111,111 orders and their cancels", {kBusy}, kBlock,
      [&](unsigned /*seed*/) { return script(lines); }, burst_measures(), rounds);
}

}  // namespace ordergate::bench
