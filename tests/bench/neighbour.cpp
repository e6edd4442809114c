// What one client's burst does to the paced orders of another.
#include <fmt/core.h>

#include <future>
#include <thread>

#include "tests/bench/cases.hpp"
#include "tests/bench/compare.hpp"

namespace ordergate::bench {
namespace {

using namespace std::chrono_literals;

Load paced_beside_a_burst(unsigned seed) {
  return [=](const std::string& address) {
    auto burst = std::async(std::launch::async, [&] {
      std::this_thread::sleep_for(600ms);
      script("batch 64\nsend TwfNew 1000000\n")(address);
    });
    const std::size_t warm_up = paced(2500, 1ms, seed)(address);
    burst.get();
    return warm_up;
  };
}

// The paced client's orders whose T1 lies within the burst, or those outside it. That client was the first to send.
Trips paced_ones(const Trips& trips, bool within) {
  const auto is_paced = [&](const Trip& trip) { return trip.session == trips.all.front().session; };
  const Stamp began = std::ranges::find_if_not(trips.all, is_paced)->t1;
  const Stamp ended = std::find_if_not(trips.all.rbegin(), trips.all.rend(), is_paced)->t2;
  Trips chosen;
  std::ranges::copy_if(trips.all, std::back_inserter(chosen.all), [&](const Trip& trip) {
    return is_paced(trip) && within == (trip.t1 >= began && trip.t1 <= ended);
  });
  return chosen;
}

}  // namespace

void neighbour(unsigned rounds) {
  for (const char* wait : {"busy", "block"}) {
    std::vector<Trips> within;
    std::vector<Trips> outside;
    for (unsigned round = 0; round < rounds; ++round) {
      const Trips trips = run_block({wait}, paced_beside_a_burst(round));
      within.push_back(paced_ones(trips, true));
      outside.push_back(paced_ones(trips, false));
    }
    print_table(
        fmt::format("one per ms, {}: while another client sends a million with batch 64; against outside that", wait),
        paced_measures(), within, outside);
  }
}

}  // namespace ordergate::bench
