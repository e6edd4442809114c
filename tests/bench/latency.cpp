// The gateway against the floor.
#include <fmt/core.h>

#include "tests/bench/cases.hpp"
#include "tests/bench/compare.hpp"

namespace ordergate::bench {
namespace {

using namespace std::chrono_literals;

const Subject kBusy{"busy"};
const Subject kBlock{"block"};
const Subject kBusyFloor{.wait = "busy", .relay = "floor"};
const Subject kBlockFloor{.wait = "block", .relay = "floor"};

Subject inlined(Subject subject) {
  subject.core_inline = true;
  return subject;
}

Subject stamped(Subject subject) {
  subject.kernel_stamps = true;
  return subject;
}

}  // namespace

void paced_loads(unsigned rounds) {
  const auto every_ms = [](unsigned seed) { return paced(500, 1ms, seed); };
  compare("one per ms", {kBusy}, kBusyFloor, every_ms, paced_measures(), rounds);
  compare("one per ms", {inlined(kBusy), inlined({.wait = "busy", .shared_memory = true})}, inlined(kBusyFloor),
          every_ms, paced_measures(), rounds);
  compare("one per ms", {kBlock}, kBlockFloor, every_ms, paced_measures(), rounds);
  compare("one per ms", {inlined(kBlock)}, inlined(kBlockFloor), every_ms, paced_measures(), rounds);
  const auto every_100_ms = [](unsigned seed) { return paced(11, 100ms, seed); };
  compare("one per 100 ms", {kBusy}, kBusyFloor, every_100_ms, paced_measures(), rounds);
  compare("one per 100 ms", {kBlock}, kBlockFloor, every_100_ms, paced_measures(), rounds);
}

// From the kernel's stamp to the kernel's stamp, and then what those stamps cost.
void wire(unsigned rounds) {
  const auto every_ms = [](unsigned seed) { return paced(500, 1ms, seed); };
  std::vector<Measure> measures = paced_measures();
  measures.insert(measures.begin(), {span("arrived to departed", &Trip::arrived, &Trip::departed),
                                     span("arrived to T1", &Trip::arrived, &Trip::t1),
                                     span("presend to departed", &Trip::presend, &Trip::departed)});
  compare(
      "one per 100 ms", {stamped(inlined(kBusy))}, stamped(inlined(kBusyFloor)),
      [](unsigned seed) { return paced(11, 100ms, seed); }, measures, rounds);
  compare("one per ms", {stamped(inlined(kBusy))}, stamped(inlined(kBusyFloor)), every_ms, measures, rounds);
  compare("one per ms", {stamped(kBusy)}, kBusy, every_ms, paced_measures(), rounds);
  compare("one per ms", {stamped(inlined(kBusy))}, inlined(kBusy), every_ms, paced_measures(), rounds);
  compare(
      "100,000, a write each", {stamped(kBusy)}, kBusy,
      [](unsigned /*seed*/) { return script("send TwfNew 100000\n"); }, burst_measures(), rounds);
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
  for (const int orders : {10'000, 100'000}) {
    const std::string title = fmt::format("{},000, a write each", orders / 1000);
    const auto one_by_one = [&](unsigned /*seed*/) { return script(fmt::format("send TwfNew {}\n", orders)); };
    compare(title, {kBusy}, kBusyFloor, one_by_one, burst_measures(), rounds);
    compare(title, {kBlock}, kBlockFloor, one_by_one, burst_measures(), rounds);
    compare(title, {inlined(kBusy)}, inlined(kBusyFloor), one_by_one, burst_measures(), rounds);
    compare(title, {inlined(kBusy)}, kBusy, one_by_one, burst_measures(), rounds);
  }
}

void batches(unsigned rounds) {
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
