// Usage: oms-bench [ROUNDS] [CASE...]. See docs/performance.md.
#include <fmt/core.h>

#include <span>

#include "core/base/text.hpp"
#include "core/platform/scheduling.hpp"
#include "tests/bench/cases.hpp"

int main(int argc, char** argv) {
  using namespace ordergate;
  const std::vector<std::pair<std::string_view, void (*)(unsigned)>> cases{{"paced", bench::paced_loads},
                                                                           {"warming", bench::warming},
                                                                           {"wire", bench::wire},
                                                                           {"bursts", bench::bursts},
                                                                           {"batches", bench::batches},
                                                                           {"neighbour", bench::neighbour},
                                                                           {"cpu", bench::cpu_time},
                                                                           {"script", bench::benchmark_script},
                                                                           {"halt", bench::halt},
                                                                           {"scale", bench::scale},
                                                                           {"scraping", bench::scraping},
                                                                           {"fix", bench::fix},
                                                                           {"rc", bench::rc_clients},
                                                                           {"tls", bench::tls},
                                                                           {"pair", bench::pair},
                                                                           {"takeover", bench::takeover},
                                                                           {"instructions", bench::instructions},
                                                                           {"reference", bench::reference}};
  try {
    unsigned rounds = 5;
    std::vector<void (*)(unsigned)> chosen;
    for (const std::string_view word : std::span(argv + 1, argv + argc)) {
      const auto named = std::ranges::find_if(cases, [&](const auto& each) { return each.first == word; });
      if (named != cases.end()) {
        chosen.push_back(named->second);
        continue;
      }
      rounds = parse_integer<unsigned>(word).value_or(0);
      if (rounds != 0) continue;
      std::string usage = "usage: [ROUNDS]";
      for (const auto& each : cases) usage += fmt::format(" [{}]", each.first);
      throw std::runtime_error(usage);
    }
    if (!permitted_cpus().contains(1)) throw std::runtime_error("it needs CPUs 0 and 1");
    run_on({0});
    fmt::print("Medians of {} rounds; the core on CPU 1, all else on CPU 0.\n", rounds);
    for (const auto& [name, run] : cases) {
      if (chosen.empty() || std::ranges::count(chosen, run) != 0) run(rounds);
    }
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "oms-bench: {}\n", error.what());
    return 1;
  }
}
