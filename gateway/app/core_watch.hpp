// Gathers evidence on why the core was slow, from outside, so that it costs the core nothing: what the kernel charged
// to that thread, and spans in which the whole process stood still. Owned by the main thread.
#pragma once

#include "gateway/channels/channels.hpp"

namespace ordergate::gateway {

class CoreWatch {
 public:
  CoreWatch(int core_thread_id, SpscRing<Observation>& to_core);

  // After each sleep of the main thread, which should have ended at `due`.
  void on_wake(Stamp due, Stamp now);

 private:
  struct Counters {
    std::int64_t waited_ns = 0;
    std::int64_t preemptions = 0;
    std::int64_t page_faults = 0;
  };

  Counters read() const;
  void pass_on(const Observation& observation);

  SpscRing<Observation>& to_core_;
  Descriptor schedstat_;
  Descriptor stat_;
  Descriptor status_;
  Counters last_;
  Stamp sampled_at_;
};

}  // namespace ordergate::gateway
