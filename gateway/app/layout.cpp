#include "gateway/app/layout.hpp"

#include <fmt/core.h>

namespace ordergate::gateway {
namespace {

CpuSet without(CpuSet cpus, std::optional<unsigned> cpu) {
  if (cpu) cpus.erase(*cpu);
  return cpus;
}

CpuSet first_not_empty(std::initializer_list<CpuSet> choices) {
  return *std::ranges::find_if_not(choices, &CpuSet::empty);
}

std::optional<unsigned> cpu_if_busy(const ThreadConfig& thread) {
  return thread.wait == WaitPolicy::Busy ? thread.cpu : std::nullopt;
}

// Under real time a spinning thread can't be left to roam: it gets the last CPU that the other hasn't.
void pin_if_busy(ThreadConfig& thread, const ThreadConfig& other, const CpuSet& cpus) {
  if (thread.wait != WaitPolicy::Busy || thread.cpu) return;
  thread.cpu = *first_not_empty({without(cpus, other.cpu), cpus}).rbegin();
}

}  // namespace

Layout plan_layout(ThreadConfig core, ThreadConfig receive, const CpuSet& launched_on, bool real_time) {
  if (real_time) {
    pin_if_busy(core, receive, launched_on);
    pin_if_busy(receive, core, launched_on);
  }
  CpuSet usable = launched_on;
  if (receive.cpu) usable.insert(*receive.cpu);
  const CpuSet off_core = without(usable, core.cpu);
  const CpuSet not_spinning = without(without(usable, cpu_if_busy(core)), cpu_if_busy(receive));

  Layout layout;
  layout.core = core.cpu ? CpuSet{*core.cpu} : first_not_empty({without(launched_on, receive.cpu), launched_on});
  layout.receive = receive.cpu ? CpuSet{*receive.cpu} : first_not_empty({off_core, usable});
  layout.background = first_not_empty({without(off_core, receive.cpu), without(off_core, cpu_if_busy(receive)),
                                       real_time ? not_spinning : off_core, off_core, usable});

  const bool spins = core.wait == WaitPolicy::Busy || receive.wait == WaitPolicy::Busy;
  const bool share_a_cpu = layout.core.size() == 1 && layout.core == layout.receive;
  if (real_time && spins && (share_a_cpu || not_spinning.empty())) {
    throw std::runtime_error(fmt::format(
        "impossible layout under real-time priority: each busy thread needs a CPU to itself, and one more must be left "
        "for the other threads, but the core would be on CPU {} and the receive thread on CPU {}, out of {}. Give it "
        "more CPUs (taskset, core.cpu, receive.cpu), or set receive.wait or core.wait to block",
        to_string(layout.core), to_string(layout.receive), to_string(usable)));
  }
  if (spins && share_a_cpu) {
    layout.warning = fmt::format("the core and the receive thread share CPU {}, and one spins: expect milliseconds",
                                 to_string(layout.core));
  }
  return layout;
}

}  // namespace ordergate::gateway
