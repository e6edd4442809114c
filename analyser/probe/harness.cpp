#include "analyser/probe/harness.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <latch>
#include <thread>

#include "core/platform/scheduling.hpp"

namespace ordergate::probe {

Sampler::Sampler(const Options& options, std::size_t usual_samples)
    : samples_(options.samples.value_or(usual_samples)),
      to_discard_(samples_.size() / 10 + 1),
      warm_at_(monotonic_now() + options.limit / 10),
      deadline_(warm_at_ + options.limit) {}

Measurement Sampler::finish(int calls) {
  samples_.resize(size_);
  return {.samples = std::move(samples_), .calls = calls};
}

Nanos timer_overhead() {
  Sampler sampler({}, 2000);
  while (sampler.wants_more()) sampler.time([] {});
  figures::Samples samples = sampler.finish().samples;
  return Nanos(figures::distribution_of(samples).percentiles[0]);
}

void wait_until(Stamp due, WaitPolicy policy) {
  if (policy == WaitPolicy::Block) {
    const std::int64_t ns = due.time_since_epoch().count();
    const timespec time{.tv_sec = ns / 1'000'000'000, .tv_nsec = ns % 1'000'000'000};
    ::clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &time, nullptr);
  }
  while (monotonic_now() < due) cpu_relax();
}

Cpus take_cpus(const Options& options, std::size_t needed, Result& result) {
  if (options.cpus.size() < needed) {
    throw TooFewCpus(
        fmt::format("needs {} CPUs and has {}; on a shared one it would time the scheduler. Give it more with --cpus",
                    needed, options.cpus.size()));
  }
  Cpus cpus = options.cpus;
  cpus.resize(needed);
  std::string list;
  for (const unsigned cpu : cpus) list += fmt::format("{}{}", list.empty() ? "" : ",", cpu);
  result.facts.emplace_back("CPU list", list);
  return cpus;
}

void run_pinned(const Cpus& cpus, const std::function<void(std::size_t)>& work) {
  std::latch start(std::ssize(cpus));
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const auto attempt = [&](const std::function<void()>& step) {
    try {
      if (!failed) step();
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };
  std::vector<std::jthread> threads;
  attempt([&] {
    for (std::size_t i = 0; i < cpus.size(); ++i) {
      threads.emplace_back([&, i] {
        attempt([&] { run_on({cpus[i]}); });
        start.arrive_and_wait();
        attempt([&] { work(i); });
      });
    }
  });
  start.count_down(std::ssize(cpus) - std::ssize(threads));  // for those that could not be started
  threads.clear();
  if (failure) std::rethrow_exception(failure);
}

Child::Child(unsigned cpu, const std::function<void()>& work) : pid_(::fork()) {
  if (pid_ < 0) throw_errno("cannot start a process");
  if (pid_ > 0) return;
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  try {
    run_on({cpu});
    work();
  } catch (const std::exception& error) {
    fmt::print(stderr, "oms-probe: {}\n", error.what());
  }
  ::_exit(0);
}

Child::~Child() {
  ::kill(pid_, SIGKILL);
  ::waitpid(pid_, nullptr, 0);
}

Conduit make_pipe() {
  std::array<int, 2> ends{};
  if (::pipe(ends.data()) != 0) throw_errno("cannot make a pipe");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Conduit make_loopback_connection() {
  auto [connected, accepted] = loopback_connection();
  Conduit conduit{std::move(accepted), std::move(connected)};
  ::fcntl(conduit.reading.get(), F_SETFL, 0);
  ::fcntl(conduit.writing.get(), F_SETFL, 0);
  return conduit;
}

bool await_readable(const Descriptor& descriptor, Stamp deadline) {
  pollfd readable{.fd = descriptor.get(), .events = POLLIN};
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - monotonic_now());
  return ::poll(&readable, 1, static_cast<int>(std::max(left, 0ms).count())) > 0;
}

}  // namespace ordergate::probe
