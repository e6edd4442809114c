// From the bytes of a NewOrderSingle to typed fields, with framing and checksum: ours, and QuickFIX's at its fastest.
#include <benchmark/benchmark.h>

#include <iostream>
#include <random>

#include "core/protocol/fix/decode.hpp"
#include "core/protocol/fix/frame.hpp"
#include "tests/quickfix/order.hpp"

namespace ordergate::bench {
namespace {

// Their numbers differ in length and value, as a day's do.
std::vector<std::string> orders() {
  std::mt19937 random(1);
  const auto number = [&](unsigned below) { return std::to_string(1 + random() % below); };
  std::vector<std::string> all(1024);
  for (std::string& order : all) {
    const std::string body = "35=D|49=DEMO|56=ORDERGATE|34=" + number(200'000) + "|52=20270104-01:02:03.456|11=ORDER-" +
                             number(200'000) + "|1=10|55=XJFL9|54=" + number(2) + "|38=" + number(50) +
                             "|40=2|44=" + number(25'000) + "." + number(99) +
                             "|59=0|77=O|60=20270104-01:02:03.456|20001=12345" + number(1'000'000'000) + "|";
    order = "8=FIX.4.4|9=" + std::to_string(body.size()) + "|" + body;
    std::ranges::replace(order, '|', fix::kSoh);
    order += "10=" + std::to_string(1000 + fix::check_sum(order)).substr(1) + fix::kSoh;
  }
  return all;
}

// Each returns the order's lots, or 0 if it can't be read.
int by_ordergate(const std::string& bytes) {
  const fix::Frame frame = fix::next_frame(bytes);
  if (frame.status != fix::Frame::Status::Whole) return 0;
  const fix::Message message(frame.bytes);
  fix::Request request;
  if (message.fault() || fix::decode(message, request)) return 0;
  benchmark::DoNotOptimize(request);
  return request.terms.qty.lots;
}

int by_quickfix(const std::string& bytes) { return static_cast<int>(quickfix::decode_order(bytes).qty); }

void decode(benchmark::State& state, int (*lots_of)(const std::string&)) {
  const std::vector<std::string> all = orders();
  if (!std::ranges::all_of(all, [](const auto& each) { return by_ordergate(each) == by_quickfix(each); })) {
    state.SkipWithError("the two don't read the same quantities");
  }
  std::size_t next = 0;
  for ([[maybe_unused]] const auto step : state) benchmark::DoNotOptimize(lots_of(all[next++ & 1023U]));
}

BENCHMARK_CAPTURE(decode, ordergate, by_ordergate)->Repetitions(5)->ReportAggregatesOnly();
BENCHMARK_CAPTURE(decode, quickfix, by_quickfix)->Repetitions(5)->ReportAggregatesOnly();

struct WithRatio : benchmark::ConsoleReporter {
  WithRatio() : ConsoleReporter(OO_None) {}

  void ReportRuns(const std::vector<Run>& runs) override {
    ConsoleReporter::ReportRuns(runs);
    for (const Run& run : runs) {
      if (run.aggregate_name == "median") medians[run.run_name.function_name] = run.GetAdjustedCPUTime();
    }
  }

  void Finalize() override {
    if (medians.size() != 2) return;
    std::cout << "QuickFIX takes " << medians.at("decode/quickfix") / medians.at("decode/ordergate")
              << " times as long\n";
  }

  std::map<std::string, double> medians;
};

}  // namespace
}  // namespace ordergate::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  ordergate::bench::WithRatio reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
}
