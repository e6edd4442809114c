// Lets other threads use a client::Client while one thread sleeps in its poll().
// The library sleeps in ppoll(), at a point where its state is whole. A program that is linked with --wrap=ppoll gives
// up the lock for the length of that call, as a condition variable would.
#pragma once

#include <mutex>

namespace ordergate::python {

// While it lives, every ppoll() of this thread releases the mutex, which the thread must hold.
class UnlockedSleep {
 public:
  explicit UnlockedSleep(std::mutex& held) noexcept;
  ~UnlockedSleep();
  UnlockedSleep(const UnlockedSleep&) = delete;
  UnlockedSleep& operator=(const UnlockedSleep&) = delete;
};

}  // namespace ordergate::python
