#include "client/python/native/unlocked_sleep.hpp"

#include <poll.h>

namespace ordergate::python {
namespace {

thread_local std::mutex* released_in_sleep = nullptr;

}  // namespace

UnlockedSleep::UnlockedSleep(std::mutex& held) noexcept { released_in_sleep = &held; }
UnlockedSleep::~UnlockedSleep() { released_in_sleep = nullptr; }

extern "C" int __real_ppoll(pollfd* watched, nfds_t count, const timespec* limit, const sigset_t* signals);

extern "C" int __wrap_ppoll(pollfd* watched, nfds_t count, const timespec* limit, const sigset_t* signals) {
  std::mutex* const mutex = released_in_sleep;
  if (mutex != nullptr) mutex->unlock();
  const int ready = __real_ppoll(watched, count, limit, signals);
  if (mutex != nullptr) mutex->lock();
  return ready;
}

}  // namespace ordergate::python
