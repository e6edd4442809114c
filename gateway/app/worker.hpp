// A named, placed thread that runs one duty cycle at a time. It outlives the trading day, because a real-time priority
// is inherited at launch and may not be obtainable later.
#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "core/platform/scheduling.hpp"

namespace ordergate::gateway {

class Worker {
 public:
  // The thread takes its priority from the caller. Throws if it can't be placed.
  Worker(const char* name, const CpuSet& cpus);
  ~Worker();

  // What the kernel really gave it.
  const std::string& scheduling() const noexcept { return scheduling_; }
  int thread_id() const noexcept { return thread_id_; }

  // Calls `turn` again and again, until stop().
  void start(std::function<void()> turn);
  // Returns when the last turn has ended. `wake` ends a sleep in it.
  void stop(const std::function<void()>& wake);

 private:
  void serve(const char* name);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::function<void()> turn_;
  std::atomic<bool> stopping_{false};
  bool quitting_ = false;
  std::string scheduling_;
  int thread_id_ = 0;
  std::thread thread_;
};

}  // namespace ordergate::gateway
