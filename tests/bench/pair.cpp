// What a standby costs: against a floor that makes the same round trip, and against a single gateway.
#include <fmt/core.h>

#include "tests/bench/cases.hpp"
#include "tests/bench/compare.hpp"
#include "tests/bench/gateway_pair.hpp"

namespace ordergate::bench {
namespace {

using namespace std::chrono_literals;

Subject with_standby(Subject subject, const std::string& mode) {
  subject.standby = mode;
  return subject;
}

Measure with_target(Measure measure, Target target) {
  measure.target = target;
  return measure;
}

// In both loads, the blocks run in an order that makes neighbours of each two that are compared.
void one_per_ms(const Subject& gateway, const std::string& mode, unsigned rounds) {
  Subject relay = with_standby(gateway, "sync");
  relay.relay = "floor";
  std::vector<Trips> floor;
  std::vector<Trips> sync;
  std::vector<Trips> single;
  std::vector<Trips> async;
  for (unsigned round = 0; round < rounds; ++round) {
    const Load load = paced(500, 1ms, round);
    floor.push_back(run_block(relay, load));
    sync.push_back(run_block(with_standby(gateway, "sync"), load));
    single.push_back(run_block(gateway, load));
    async.push_back(run_block(with_standby(gateway, "async"), load));
  }
  const Measure to_t2 = span("T2-T0", &Trip::t0, &Trip::t2);
  const Measure tail = span("T2-T0", &Trip::t0, &Trip::t2, kP99);
  const Measure to_t3 = span("T3-T0", &Trip::t0, &Trip::t3);
  const Measure wait = span("held to presend", &Trip::held, &Trip::presend);
  print_table(fmt::format("one per ms, {}: a standby in sync; against the floor with the same round trip", mode),
              {with_target(to_t2, at_most(1.2)), tail, to_t3, wait}, sync, floor);
  print_table(fmt::format("one per ms, {}: a standby in sync; against a single gateway", mode), {to_t2, tail, to_t3},
              sync, single);
  print_table(fmt::format("one per ms, {}: async; against a single gateway", mode),
              {with_target(to_t2, at_most(1.05)), tail, to_t3}, async, single);
}

void batched(const Subject& gateway, const std::string& mode, unsigned rounds) {
  const Load load = script("batch 64\nsend TwfNew 100000\n");
  std::vector<Trips> sync;
  std::vector<Trips> single;
  std::vector<Trips> async;
  for (unsigned round = 0; round < rounds; ++round) {
    sync.push_back(run_block(with_standby(gateway, "sync"), load));
    single.push_back(run_block(gateway, load));
    async.push_back(run_block(with_standby(gateway, "async"), load));
  }
  const Measure to_t3 = rate("T3", &Trip::t3);
  const Measure to_t2 = rate("T2", &Trip::t2);
  print_table(fmt::format("100,000, batch 64, {}: a standby in sync; against a single gateway", mode),
              {with_target(to_t3, at_least(0.7)), to_t2}, sync, single);
  print_table(fmt::format("100,000, batch 64, {}: async; against a single gateway", mode),
              {with_target(to_t3, at_least(0.95)), to_t2}, async, single);
}

}  // namespace

void pair(unsigned rounds) {
  if (!GatewayPair::can_run("pair")) return;
  for (const bool core_inline : {false, true}) {
    const Subject gateway{.wait = "block", .core_inline = core_inline};
    const std::string mode = core_inline ? "block, inline" : "block";
    one_per_ms(gateway, mode, rounds);
    batched(gateway, mode, rounds);
  }
}

}  // namespace ordergate::bench
