#include "core/platform/scheduling.hpp"

#include <fmt/core.h>
#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstring>

#include "core/platform/descriptor.hpp"

namespace ordergate {
namespace {

int current_policy() { return ::sched_getscheduler(0) & ~SCHED_RESET_ON_FORK; }

const char* policy_name(int policy) {
  switch (policy) {
    case SCHED_FIFO:
      return "SCHED_FIFO";
    case SCHED_RR:
      return "SCHED_RR";
    case SCHED_BATCH:
      return "SCHED_BATCH";
    case SCHED_IDLE:
      return "SCHED_IDLE";
    default:
      return "SCHED_OTHER";
  }
}

}  // namespace

std::string to_string(const CpuSet& cpus) {
  std::string text;
  for (const unsigned cpu : cpus) {
    if (!cpus.contains(cpu - 1)) {
      text += fmt::format("{}{}", text.empty() ? "" : ",", cpu);
    } else if (!cpus.contains(cpu + 1)) {
      text += fmt::format("-{}", cpu);
    }
  }
  return text;
}

CpuSet current_cpus() {
  cpu_set_t mask;
  if (::sched_getaffinity(0, sizeof mask, &mask) != 0) throw_errno("sched_getaffinity");
  CpuSet cpus;
  for (unsigned cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &mask)) cpus.insert(cpu);
  }
  return cpus;
}

CpuSet permitted_cpus() {
  // Ask for every CPU, and see which the kernel grants.
  const CpuSet before = current_cpus();
  cpu_set_t all;
  std::memset(&all, 0xFF, sizeof all);
  ::sched_setaffinity(0, sizeof all, &all);
  CpuSet permitted = current_cpus();
  run_on(before);
  return permitted;
}

void run_on(const CpuSet& cpus) {
  cpu_set_t mask;
  CPU_ZERO(&mask);
  for (const unsigned cpu : cpus) CPU_SET(cpu, &mask);
  if (::sched_setaffinity(0, sizeof mask, &mask) != 0) throw_errno("cannot run on CPU " + to_string(cpus));
}

bool is_real_time() { return current_policy() == SCHED_FIFO || current_policy() == SCHED_RR; }

void ask_for_short_slices(int thread) noexcept {
  // The kernel's sched_attr, which glibc has only from 2.41 on.
  struct {
    std::uint32_t size, policy;
    std::uint64_t flags;
    std::int32_t nice;
    std::uint32_t priority;
    std::uint64_t runtime_ns, deadline_ns, period_ns;
  } attributes{};
  if (::syscall(SYS_sched_getattr, thread, &attributes, sizeof attributes, 0) != 0) return;
  attributes.runtime_ns = 100'000;  // the least that it grants
  if (attributes.policy == SCHED_OTHER) ::syscall(SYS_sched_setattr, thread, &attributes, 0);
}

int give_way_to_others() noexcept {
  const sched_param none{};
  ::sched_setscheduler(0, SCHED_IDLE, &none);  // without it, the work is only more in the way
  return ::gettid();
}

void stop_giving_way(int thread) noexcept {
  const sched_param none{};
  ::sched_setscheduler(thread, SCHED_OTHER, &none);
}

void drop_real_time() {
  const sched_param normal{};
  if (is_real_time() && ::sched_setscheduler(0, SCHED_OTHER, &normal) != 0) throw_errno("cannot leave real time");
}

void name_thread(const char* name) { ::pthread_setname_np(::pthread_self(), name); }

std::string describe_scheduling() {
  sched_param parameters{};
  ::sched_getparam(0, &parameters);
  const CpuSet cpus = current_cpus();
  return fmt::format("CPU{} {}, {} priority {}", cpus.size() == 1 ? "" : "s", to_string(cpus),
                     policy_name(current_policy()), parameters.sched_priority);
}

}  // namespace ordergate
