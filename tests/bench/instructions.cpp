// The instructions that the whole gateway process spends on an order and its ack, counted by callgrind. The count
// depends much less than a time does on the machine and its load.
#include <fmt/core.h>

#include "tests/bench/block.hpp"
#include "tests/bench/cases.hpp"

namespace ordergate::bench {
namespace {

constexpr std::size_t kShortRun = 20'000;
constexpr std::size_t kLongRun = 120'000;
constexpr unsigned kMostRounds = 3;

double instructions_of_run(std::size_t orders) {
  test::Rig rig;
  start_exchange(rig);
  const std::filesystem::path profile = rig.dir / "callgrind.out";
  test::Sets sets = gateway_sets({"block"}, kLongRun);
  // Valgrind runs one thread at a time and may starve the recorder, so the ring has room for a whole run.
  sets.emplace_back("journal.ring_mb=128");
  start_gateway(rig, sets, {"valgrind", "--tool=callgrind", "--callgrind-out-file=" + profile.string()});
  script(fmt::format("batch 64\nsend TwfNew {}\n", orders))(rig.address());
  rig.gateway->stop();

  constexpr std::string_view kTotal = "\ntotals: ";
  const std::string counts = test::read_file(profile);
  const std::size_t at = counts.rfind(kTotal);
  if (at == std::string::npos) throw std::runtime_error("callgrind left no total:\n" + rig.gateway->errors());
  return std::stod(counts.substr(at + kTotal.size()));
}

}  // namespace

void instructions(unsigned rounds) {
  std::vector<double> counts;
  while (counts.size() < std::min(rounds, kMostRounds)) {
    // The difference leaves out the start, the logon and the stop.
    counts.push_back((instructions_of_run(kLongRun) - instructions_of_run(kShortRun)) / (kLongRun - kShortRun));
  }
  fmt::print(
      "\ninstructions for an order and its ack, in all threads; block, batch 64, {} rounds: {:.0f} ({:.0f}-{:.0f})\n",
      counts.size(), median(counts), std::ranges::min(counts), std::ranges::max(counts));
}

}  // namespace ordergate::bench
