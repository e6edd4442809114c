// Where and how the calling thread runs: its name, its CPUs, its scheduling policy.
#pragma once

#include <set>
#include <string>

namespace ordergate {

using CpuSet = std::set<unsigned>;

// As taskset writes it: "0-3,8".
std::string to_string(const CpuSet& cpus);

// The calling thread's affinity.
CpuSet current_cpus();
// Every CPU that it could be pinned to, isolated ones and others outside its affinity included.
CpuSet permitted_cpus();
// Throws if the kernel refuses.
void run_on(const CpuSet& cpus);

bool is_real_time();
void drop_real_time();
// A thread of normal priority that wakes then takes its CPU from one with a longer slice, rather than wait for that to
// end. It gets no more time than before, and needs no privilege. Kernels before 6.12 ignore it.
void ask_for_short_slices(int thread) noexcept;
// The calling thread then runs only when no other wants its CPU. Returns its id.
int give_way_to_others() noexcept;
// Any thread may end that, if the process has CAP_SYS_NICE or `ulimit -e` is at least 20.
void stop_giving_way(int thread) noexcept;

// At most 15 characters; top -H and perf show it.
void name_thread(const char* name);

// What the kernel really gave the calling thread: "CPU 1, SCHED_FIFO priority 90".
std::string describe_scheduling();

}  // namespace ordergate
