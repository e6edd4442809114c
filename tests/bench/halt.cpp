// How long a halt takes to send its cancels: with many working orders, and with a few after many finished ones.
#include <fmt/core.h>

#include "core/journal/reader.hpp"
#include "core/platform/clock.hpp"
#include "tests/bench/block.hpp"
#include "tests/bench/cases.hpp"
#include "tests/e2e/rig/trader.hpp"

namespace ordergate::bench {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kManyOpen = 100'000;
constexpr std::size_t kFewOpen = 10;
constexpr std::size_t kFinished = 2'000'000;
constexpr std::size_t kRepeats = 9;
// Longer than journal.sync_ms, so that the disk has done with the orders before.
constexpr Nanos kPause = 200ms;

// For each halt or disconnection in the log, the time from its record to the T2 of its last cancel.
std::vector<double> mass_cancels_us(const std::filesystem::path& log, std::size_t cancels_each) {
  std::vector<double> times;
  std::optional<Stamp> ordered;
  std::size_t sent_since = 0;
  for (journal::Reader reader(log); const auto record = reader.next();) {
    if (record->type == journal::RecordType::Control) {
      const auto control = record->as<journal::Control>();
      if (control.action == journal::Action::Resume) continue;
      ordered = control.at;
      sent_since = 0;
    } else if (record->type == journal::RecordType::Request && ordered) {
      if (record->as<journal::Request>().kind != RequestKind::Cancel) break;  // cancels are missing
    } else if (record->type == journal::RecordType::Sent && ordered) {
      sent_since += journal::Sent::count_in(record->text);
      if (sent_since != cancels_each) continue;
      times.push_back(seconds(record->as<journal::Sent>().t2 - *ordered) * 1e6);
      ordered.reset();
    }
  }
  if (ordered || times.empty()) throw std::runtime_error("a halt or a disconnection did not cancel every order once");
  return times;
}

void halt_with_many_open(unsigned rounds) {
  std::vector<double> times;
  while (times.size() < rounds) {
    test::Rig rig;
    rig.keep_ledger = false;
    rig.start_exchange();
    start_gateway(rig, gateway_sets({"busy"}, kManyOpen));
    script(fmt::format("batch 64\nsend TwfNew {}\nhalt\n", kManyOpen))(rig.address());
    rig.gateway->stop();
    times.push_back(mass_cancels_us(rig.log_file(), kManyOpen).front() / 1000);
  }
  fmt::print("\nhalt with 100,000 working orders, to the T2 of the last cancel: {:.0f} ms ({:.0f}-{:.0f})\n",
             median(times), std::ranges::min(times), std::ranges::max(times));
}

void place_and_pause(test::Trader& trader, std::size_t orders) {
  for (std::size_t i = 0; i < orders; ++i) {
    if (trader.ask(test::limit_order(Side::Buy, 1)).state != OrderState::Working) {
      throw std::runtime_error("an order was refused");
    }
  }
  for (const Stamp end = monotonic_now() + kPause; monotonic_now() < end;) trader.client().poll(1ms);
}

// Sleeps until the reports come. Asking for the open orders instead would give the gateway other work meanwhile.
void await_cancels(test::Trader& follower) {
  const auto cancelled = [](const client::Report& report) { return report.event == EventKind::Cancelled; };
  follower.poll_until([&] { return std::cmp_equal(std::ranges::count_if(follower.heard, cancelled), kFewOpen); });
  follower.heard.clear();
}

struct DayTimes {
  double first_halt_us;
  double later_halts_us;
  double disconnections_us;
};

// Only the first halt can meet orders from before the finished ones, since it cancels them.
DayTimes day_with(std::size_t finished) {
  test::Rig rig;
  start_exchange(rig);
  test::Sets sets = gateway_sets({"busy"}, kFinished + 1000);
  sets.push_back(test::add_user(1, "leaver", "roles: [trader], accounts: all, cancel_on_disconnect: true"));
  start_gateway(rig, sets);
  script(fmt::format("send TwfNew {}\n", kFewOpen / 2))(rig.address());
  if (finished != 0)
    script(fmt::format("set TwfNew TimeInForce=I\nbatch 64\nsend TwfNew {}\n", finished))(rig.address());

  test::Trader admin(rig, "demo", true);
  for (std::size_t i = 0; i <= kRepeats; ++i) {
    place_and_pause(admin, i == 0 ? kFewOpen / 2 : kFewOpen);
    admin.command("halt");
    await_cancels(admin);
    admin.command("resume");
  }
  for (std::size_t i = 0; i < kRepeats; ++i) {
    {
      test::Trader leaver(rig, "leaver");
      place_and_pause(leaver, kFewOpen);
    }
    await_cancels(admin);
  }
  rig.gateway->stop();

  const std::vector<double> times = mass_cancels_us(rig.log_file(), kFewOpen);
  if (times.size() != 1 + 2 * kRepeats) throw std::runtime_error("the log lacks a halt or a disconnection");
  const auto disconnections = times.end() - kRepeats;
  return {times.front(), median({times.begin() + 1, disconnections}), median({disconnections, times.end()})};
}

void halt_with_few_open(unsigned rounds) {
  std::vector<std::pair<DayTimes, DayTimes>> days;
  while (days.size() < rounds) days.emplace_back(day_with(0), day_with(kFinished));
  fmt::print(
      "\n10 open orders, to the T2 of the last cancel in us: an empty day, and one of 2,000,000 finished orders\n");
  fmt::print("  {:44} {:>10} {:>10} {:>7}  range\n", "", "empty", "long", "ratio");
  for (const auto& [name, time] : {std::pair{"first halt, 5 from before the finished ones", &DayTimes::first_halt_us},
                                   {"later halts", &DayTimes::later_halts_us},
                                   {"cancel on disconnect", &DayTimes::disconnections_us}}) {
    std::vector<double> empty;
    std::vector<double> busy;
    std::vector<double> ratios;
    for (const auto& [empty_day, long_day] : days) {
      empty.push_back(empty_day.*time);
      busy.push_back(long_day.*time);
      ratios.push_back(busy.back() / empty.back());
    }
    fmt::print("  {:44} {:10.1f} {:10.1f} {:7.2f}  {:.2f}-{:.2f}\n", name, median(empty), median(busy), median(ratios),
               std::ranges::min(ratios), std::ranges::max(ratios));
  }
}

}  // namespace

void halt(unsigned rounds) {
  halt_with_many_open(rounds);
  halt_with_few_open(rounds);
}

}  // namespace ordergate::bench
