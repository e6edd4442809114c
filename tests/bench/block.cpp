#include "tests/bench/block.hpp"

#include <sys/prctl.h>
#include <unistd.h>

#include <map>
#include <random>
#include <thread>

#include "core/journal/reader.hpp"
#include "core/platform/clock.hpp"
#include "tests/bench/gateway_pair.hpp"
#include "tests/e2e/rig/trader.hpp"

namespace ordergate::bench {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kCapacity = 1'200'000;
constexpr std::size_t kWarmUp = 50;

struct NoRejects : client::Handler {
  void on_answer(const client::Report& report, std::string_view /*symbol*/, client::RoundTrip /*trip*/) override {
    if (report.reject != RejectCode::None) throw std::runtime_error("rejected: " + std::string(name_of(report.reject)));
  }
};

test::Launch with_program_of(const std::string& variable, test::Launch launch) {
  const char* other = std::getenv(variable.c_str());
  if (other == nullptr) return launch;
  if (!std::filesystem::is_regular_file(other)) {
    throw std::runtime_error(variable + " is '" + other + "', which is no file; give the program's full path");
  }
  launch.arguments.front() = other;
  return launch;
}

}  // namespace

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values.at(kP50.index(values.size()));
}

double cpu_seconds(const test::Process& process) {
  clockid_t clock{};
  timespec used{};
  if (::clock_getcpuclockid(process.pid(), &clock) != 0 || ::clock_gettime(clock, &used) != 0) {
    throw std::runtime_error("cannot read the CPU time of a process");
  }
  return seconds(std::chrono::seconds(used.tv_sec) + Nanos(used.tv_nsec));
}

double peak_bytes(const test::Process& process) {
  const std::string status = test::read_file("/proc/" + std::to_string(process.pid()) + "/status");
  return std::stod(status.substr(status.find("VmHWM:") + 6)) * 1024;
}

double Trips::us(Stamp Trip::* from, Stamp Trip::* to, Percentile percentile) const {
  std::vector<Nanos> spans;
  spans.reserve(all.size());
  for (const Trip& trip : all) spans.push_back(trip.*to - trip.*from);
  const auto nth = spans.begin() + static_cast<std::ptrdiff_t>(percentile.index(spans.size()));
  std::ranges::nth_element(spans, nth);
  return seconds(*nth) * 1e6;
}

double Trips::per_second(Stamp Trip::* to) const {
  return static_cast<double>(all.size()) / seconds(std::ranges::max(all, {}, to).*to - all.front().t0);
}

std::size_t pace(std::size_t orders, Nanos mean_gap, unsigned seed, const std::function<void()>& submit,
                 const std::function<void(Nanos patience)>& poll) {
  ::prctl(PR_SET_TIMERSLACK, 1);
  std::mt19937 random(seed);
  std::uniform_int_distribution<std::int64_t> gaps(mean_gap.count() / 2, mean_gap.count() * 3 / 2);
  Stamp due = monotonic_now();
  for (std::size_t i = 0; i < kWarmUp + orders; ++i) {
    due += i < kWarmUp ? 1ms : Nanos(gaps(random));
    for (Stamp now; (now = monotonic_now()) < due;) poll(due - now);
    submit();
  }
  return kWarmUp;
}

Load paced(std::size_t orders, Nanos mean_gap, unsigned seed, const std::shared_ptr<const client::Tls>& tls) {
  return [=](const std::string& address) {
    NoRejects handler;
    client::Client client({.address = address, .user = "demo", .password = "demo", .tls = tls}, handler);
    const auto submit = [&] {
      if (!client.submit(test::limit_order(Side::Buy, 33), "XJFL9")) throw std::runtime_error("the link is down");
    };
    const std::size_t warm_up = pace(orders, mean_gap, seed, submit, [&](Nanos patience) { client.poll(patience); });
    while (client.in_flight() != 0) client.poll(1ms);
    return warm_up;
  };
}

Load script(const std::string& lines, std::size_t warm_up) {
  return [=](const std::string& address) {
    const test::Finished console = test::run({{test::program("oms-client"), "-a", address, "-u", "demo"},
                                              "lf 0\n" + test::kSetOrder + lines + "wait\n",
                                              {"OMS_PASSWORD=demo"}});
    if (console.status != 0 || !console.output.ends_with(" rejected=0 unanswered=0\n")) {
      throw std::runtime_error("the script failed:\n" + console.output + console.errors);
    }
    return warm_up;
  };
}

Load after_a_pause(const Load& load) {
  return [=](const std::string& address) {
    std::this_thread::sleep_for(7s);
    return load(address);
  };
}

test::Sets gateway_sets(const Subject& subject, std::size_t capacity) {
  return {"core.cpu=1",
          "receive.cpu=0",
          "core.wait=" + subject.wait,
          subject.core_inline ? "core.mode=inline" : "core.mode=threaded",
          subject.keep_warm ? "core.keep_warm=true" : "core.keep_warm=false",
          "capacity.orders=" + std::to_string(capacity),
          "journal={}"};
}

test::Launch gateway_launch(const test::Rig& rig, const test::Sets& sets) {
  return with_program_of("ORDERGATE_BENCH_GATEWAY", rig.gateway_launch(sets));
}

void start_gateway(test::Rig& rig, const test::Sets& sets, const std::vector<std::string>& launcher) {
  test::Launch launch = gateway_launch(rig, sets);
  launch.arguments.insert(launch.arguments.begin(), launcher.begin(), launcher.end());
  rig.gateway.reset();
  rig.gateway = std::make_unique<test::Process>(launch);
  rig.gateway->await("ready: ");
}

void start_exchange(test::Rig& rig) {
  rig.keep_ledger = false;
  rig.exchange = std::make_unique<test::Process>(with_program_of("ORDERGATE_BENCH_EXCHANGE", rig.exchange_launch()));
  rig.exchange->await("ready");
}

Trips read_trips(const std::filesystem::path& log) {
  Trips trips;
  std::map<Stamp, Stamp> arrived_by_t1;
  std::map<Stamp, Stamp> departed_by_presend;
  const auto trip = [&](Serial serial) -> Trip& { return trips.all.at(raw(serial) - 1); };
  for (journal::Reader reader(log); const auto record = reader.next();) {
    if (record->type == journal::RecordType::Request) {
      const auto request = record->as<journal::Request>();
      trips.all.push_back(
          {.t0 = request.t0, .t1 = request.t1, .dequeued = request.dequeued, .session = request.session});
    } else if (record->type == journal::RecordType::Arrived) {
      arrived_by_t1[record->as<journal::Arrived>().read] = record->as<journal::Arrived>().arrived;
    } else if (record->type == journal::RecordType::Departed) {
      departed_by_presend[record->as<journal::Departed>().presend] = record->as<journal::Departed>().departed;
    } else if (record->type == journal::RecordType::Sent) {
      const auto sent = record->as<journal::Sent>();
      for (std::size_t i = 0; i < journal::Sent::count_in(record->text); ++i) {
        Trip& each = trip(journal::Sent::serial_in(record->text, i));
        each.presend = sent.presend;
        each.t2 = sent.t2;
        each.held = sent.held == Stamp{} ? sent.presend : std::max(sent.held, each.dequeued);
      }
    } else if (record->type == journal::RecordType::Event) {
      const auto event = record->as<journal::Event>();
      if (event.outcome.answers()) trip(event.outcome.request).t3 = event.at;
    }
  }
  if (arrived_by_t1.empty()) return trips;
  for (Trip& each : trips.all) {
    each.arrived = arrived_by_t1.at(each.t1);
    each.departed = departed_by_presend[each.presend];  // in a burst, some have none
  }
  return trips;
}

Trips run_block(const Subject& subject, const Load& load) {
  test::Rig rig;
  start_exchange(rig);
  std::size_t warm_up = 0;
  if (!subject.relay.empty()) {
    test::Launch launch{{test::program(subject.relay + "-relay"), std::to_string(rig.gateway_port),
                         std::to_string(rig.exchange_port), subject.wait, rig.log_dir() / "relay/omstw.log"}};
    if (subject.core_inline) launch.arguments.emplace_back("inline");
    if (subject.kernel_stamps) launch.arguments.emplace_back("kernel-stamps");
    std::optional<test::Process> standby;
    if (!subject.standby.empty()) {
      const std::string port = std::to_string(test::free_port());
      standby.emplace(test::Launch{{test::program("floor-standby"), port, subject.wait}}).await("ready");
      launch.arguments.insert(launch.arguments.end(), {"standby", port});
    }
    test::Process relay(launch);
    relay.await("ready");
    warm_up = load(rig.address());
    relay.wait();
  } else {
    const std::string name = "bench-" + std::to_string(::getpid());
    test::Sets sets = gateway_sets(subject, kCapacity);
    sets.insert(sets.end(), subject.sets.begin(), subject.sets.end());
    if (subject.kernel_stamps) sets.emplace_back("stamps.kernel=true");
    if (subject.shared_memory) sets.push_back("shm.listen=" + name);
    const std::string address = subject.fix ? "127.0.0.1:" + std::to_string(test::free_port()) : rig.address();
    if (subject.fix) sets.push_back("fix.listen=" + address);
    std::optional<GatewayPair> nodes;
    if (subject.standby.empty()) {
      start_gateway(rig, sets);
    } else {
      nodes.emplace(rig, sets, subject.standby);
    }
    warm_up = load(subject.shared_memory ? "shm:" + name : address);
    rig.gateway->stop();
    if (nodes) nodes->require_standby_never_lost();
  }
  Trips trips = read_trips(rig.log_file());
  trips.all.erase(trips.all.begin(), trips.all.begin() + static_cast<std::ptrdiff_t>(warm_up));
  return trips;
}

}  // namespace ordergate::bench
