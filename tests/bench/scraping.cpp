// What Prometheus costs the orders: a gateway that is scraped ten times a second against one without metrics.listen.
#include <fmt/core.h>

#include <future>

#include "tests/bench/cases.hpp"
#include "tests/bench/compare.hpp"
#include "tests/e2e/rig/scraper.hpp"

namespace ordergate::bench {

void scraping(unsigned rounds) {
  using namespace std::chrono_literals;
  const test::Scraper scraper;
  // Prometheus asks for compression, which is work for the gateway.
  const auto scrape = [&] { return test::http_get(scraper.port, "/metrics", "Accept-Encoding: gzip\r\n").has_value(); };

  for (const std::string wait : {"busy", "block"}) {
    std::size_t scrapes = 0;
    // Both gateways get this load, but only one is listening.
    const auto load = [&](unsigned seed) -> Load {
      return [&, seed](const std::string& address) {
        auto orders = std::async(std::launch::async, paced(2000, 1ms, seed), address);
        for (auto due = std::chrono::steady_clock::now(); scrape(); ++scrapes) {
          due += 100ms;
          if (orders.wait_until(due) == std::future_status::ready) break;
        }
        return orders.get();
      };
    };
    compare("one per ms", {{.wait = wait, .sets = {scraper.set()}, .label = "scraped ten times a second"}}, {wait},
            load, paced_measures(), rounds);
    if (scrapes == 0) throw std::runtime_error("no scrape was answered");
    fmt::print("  {} scrapes in a block of 2 s\n", scrapes / rounds);
  }
}

}  // namespace ordergate::bench
