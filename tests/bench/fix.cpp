// The gateway's FIX acceptor against a relay on QuickFIX, with one client for both; and what it costs native clients.
#include <fmt/core.h>

#include "core/base/text.hpp"
#include "core/platform/clock.hpp"
#include "core/platform/socket.hpp"
#include "tests/bench/cases.hpp"
#include "tests/bench/compare.hpp"
#include "tests/e2e/rig/raw_fix.hpp"

namespace ordergate::bench {
namespace {

using namespace std::chrono_literals;

// It shares a CPU with the simulator, so it does as little as it can: no store, and one look at each report.
class FixClient {
 public:
  explicit FixClient(const std::string& address) : link_(Address::parse(address).value().port) {
    link_.send("A", "98=0|108=60|553=demo|554=demo|");
    const std::string answer = link_.read();
    if (test::fix_field(answer, 35) != "A") throw std::runtime_error("the logon failed: " + escaped(answer));
    transact_time_ = test::fix_field(answer, 52);
  }

  void add_order() {
    const Stamp t0 = monotonic_now();
    fields_.assign("11=").append(std::to_string(++sent_));
    fields_.append("|1=10|55=XJFL9|54=1|38=33|40=2|44=8000|59=0|77=O|60=").append(transact_time_);
    fields_.append("|20001=").append(std::to_string(t0.time_since_epoch().count())).append("|");
    unsent_ += link_.frame("D", fields_);
  }

  void flush() {
    link_.write(unsent_);
    unsent_.clear();
  }

  // Whether a report came.
  bool poll(Nanos patience) {
    const auto report = link_.poll(patience);
    if (!report) return false;
    if (test::fix_field(*report, 150) != "0") throw std::runtime_error("not an ack: " + escaped(*report));
    ++answered_;
    return true;
  }

  void await_answers() {
    while (answered_ < sent_) {
      if (!poll(test::Process::kPatience)) throw std::runtime_error("an order was not answered");
    }
  }

 private:
  test::RawFix link_;
  std::string transact_time_;
  std::string fields_;
  std::string unsent_;
  std::size_t sent_ = 0;
  std::size_t answered_ = 0;
};

Load fix_paced(std::size_t orders, Nanos mean_gap, unsigned seed) {
  return [=](const std::string& address) {
    FixClient client(address);
    const auto submit = [&] {
      client.add_order();
      client.flush();
    };
    const std::size_t warm_up = pace(orders, mean_gap, seed, submit, [&](Nanos patience) { client.poll(patience); });
    client.await_answers();
    return warm_up;
  };
}

Load fix_burst(std::size_t orders, std::size_t per_write) {
  return [=](const std::string& address) {
    FixClient client(address);
    for (std::size_t i = 1; i <= orders; ++i) {
      client.add_order();
      if (i % per_write == 0 || i == orders) client.flush();
      while (i % 64 == 0 && client.poll(0ns)) continue;
    }
    client.await_answers();
    return std::size_t{0};
  };
}

const Subject kBusy{.wait = "busy", .fix = true};
const Subject kBusyInline{.wait = "busy", .core_inline = true, .fix = true};
const Subject kBlock{.wait = "block", .fix = true};
const Subject kBlockInline{.wait = "block", .core_inline = true, .fix = true};
const Subject kBusyPeer{.wait = "busy", .relay = "quickfix"};
const Subject kBlockPeer{.wait = "block", .relay = "quickfix"};

}  // namespace

void fix(unsigned rounds) {
  const auto every_ms = [](unsigned seed) { return fix_paced(500, 1ms, seed); };
  compare("FIX, one per ms", {kBusy, kBusyInline}, kBusyPeer, every_ms, paced_measures(), rounds);
  compare("FIX, one per ms", {kBlock, kBlockInline}, kBlockPeer, every_ms, paced_measures(), rounds);
  for (const std::size_t per_write : {1U, 64U}) {
    const std::string title = fmt::format("FIX, 100,000, {} to a write", per_write);
    const auto burst = [=](unsigned /*seed*/) { return fix_burst(100'000, per_write); };
    compare(title, {kBusy}, kBusyPeer, burst, burst_measures(), rounds);
    compare(title, {kBlock}, kBlockPeer, burst, burst_measures(), rounds);
  }

  const Subject listening{
      .wait = "busy", .sets = {fmt::format("fix.listen=127.0.0.1:{}", test::free_port())}, .label = "fix.listen set"};
  compare(
      "native, one per ms", {listening}, {"busy"}, [](unsigned seed) { return paced(500, 1ms, seed); },
      paced_measures(), rounds);
  compare(
      "native, 100,000, a write each", {listening}, {"busy"},
      [](unsigned /*seed*/) { return script("send TwfNew 100000\n"); }, burst_measures(), rounds);
}

}  // namespace ordergate::bench
