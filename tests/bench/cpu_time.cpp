// The CPU time that the gateway and the simulator spend on a million orders, the kernel's share included.
#include <fmt/core.h>

#include "tests/bench/block.hpp"
#include "tests/bench/cases.hpp"

namespace ordergate::bench {

void cpu_time(unsigned rounds) {
  constexpr std::size_t kOrders = 1'000'000;
  std::vector<double> gateway;
  std::vector<double> exchange;
  while (gateway.size() < rounds) {
    test::Rig rig;
    start_exchange(rig);
    start_gateway(rig, gateway_sets({"block"}, kOrders));  // so that no idle spinning is counted
    const double gateway_before = cpu_seconds(*rig.gateway);
    const double exchange_before = cpu_seconds(*rig.exchange);
    after_a_pause(script(fmt::format("batch 64\nsend TwfNew {}\n", kOrders)))(rig.address());
    gateway.push_back(cpu_seconds(*rig.gateway) - gateway_before);
    exchange.push_back(cpu_seconds(*rig.exchange) - exchange_before);
    rig.gateway->stop();
  }
  fmt::print("\nCPU seconds for a million; block, batch 64\n");
  for (const auto& [name, times] : {std::pair{"gateway", gateway}, {"simulator", exchange}}) {
    fmt::print("  {:10} {:.2f} ({:.2f}-{:.2f})\n", name, median(times), std::ranges::min(times),
               std::ranges::max(times));
  }
}

}  // namespace ordergate::bench
