#include "gateway/app/worker.hpp"

#include <unistd.h>

namespace ordergate::gateway {

Worker::Worker(const char* name, const CpuSet& cpus) {
  // A new thread inherits the affinity, so it never runs, even briefly, anywhere else.
  const CpuSet ours = current_cpus();
  run_on(cpus);
  thread_ = std::thread([this, name] { serve(name); });
  run_on(ours);
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return thread_id_ != 0; });
}

Worker::~Worker() {
  {
    const std::lock_guard lock(mutex_);
    quitting_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void Worker::serve(const char* name) {
  name_thread(name);
  std::unique_lock lock(mutex_);
  scheduling_ = describe_scheduling();
  thread_id_ = ::gettid();
  for (;;) {
    changed_.notify_all();
    changed_.wait(lock, [&] { return turn_ || quitting_; });
    if (!turn_) return;
    lock.unlock();
    while (!stopping_.load(std::memory_order_relaxed)) turn_();
    lock.lock();
    turn_ = nullptr;
  }
}

void Worker::start(std::function<void()> turn) {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = false;
    turn_ = std::move(turn);
  }
  changed_.notify_all();
}

void Worker::stop(const std::function<void()>& wake) {
  std::unique_lock lock(mutex_);
  stopping_ = true;
  do {
    wake();
  } while (!changed_.wait_for(lock, std::chrono::milliseconds(1), [&] { return !turn_; }));
}

}  // namespace ordergate::gateway
