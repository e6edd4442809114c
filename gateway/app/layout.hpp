// Which CPUs each thread gets. A thread that spins at real-time priority starves whatever shares its CPU, so it gets
// one to itself, and a launch that leaves none for the others is refused.
#pragma once

#include "core/platform/scheduling.hpp"
#include "gateway/config/config.hpp"

namespace ordergate::gateway {

struct Layout {
  CpuSet core;
  CpuSet receive;
  CpuSet background;    // the main, recorder and auxiliary threads, which run at normal priority
  std::string warning;  // of a layout that works, but badly
};

// `launched_on` is the affinity that the process was given; a configured CPU may lie outside it. Throws the remedy.
Layout plan_layout(ThreadConfig core, ThreadConfig receive, const CpuSet& launched_on, bool real_time);

}  // namespace ordergate::gateway
