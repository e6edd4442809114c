// What size does: the time of a restart, and the memory and the log that each order takes.
#include <fmt/core.h>

#include "core/platform/clock.hpp"
#include "tests/bench/block.hpp"
#include "tests/bench/cases.hpp"

namespace ordergate::bench {
namespace {

const Subject kBusy{"busy"};

void print_row(std::size_t orders, unsigned rounds) {
  test::Rig rig;
  const test::Sets sets = gateway_sets(kBusy, orders);
  start_exchange(rig);
  start_gateway(rig, sets);
  script(fmt::format("batch 64\nsend TwfNew {}\n", orders))(rig.address());
  const auto count = static_cast<double>(orders);
  const double memory = peak_bytes(*rig.gateway);
  std::vector<double> restarts;
  while (restarts.size() < rounds) {
    rig.gateway.reset();  // SIGKILL
    const Stamp began = monotonic_now();
    start_gateway(rig, sets);
    restarts.push_back(seconds(monotonic_now() - began));
  }
  rig.gateway->stop();
  const Trips trips = read_trips(rig.log_file());
  fmt::print("  {:9} {:12.0f} {:14.0f} {:11.0f} {:11.2f}\n", orders, 1e9 / trips.per_second(&Trip::t3), memory / count,
             static_cast<double>(file_size(rig.log_file())) / count, median(restarts));
  std::fflush(stdout);
}

}  // namespace

void scale(unsigned rounds) {
  fmt::print("\nbusy, batch 64, capacity.orders just enough; memory is the gateway's peak, all of it\n");
  fmt::print("  {:>9} {:>12} {:>14} {:>11} {:>11}\n", "orders", "ns an order", "memory B each", "log B each",
             "restart s");
  for (const std::size_t orders : {500'000U, 1'000'000U, 5'000'000U}) print_row(orders, rounds);
}

}  // namespace ordergate::bench
