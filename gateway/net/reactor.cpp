#include "gateway/net/reactor.hpp"

#include <sys/epoll.h>
#include <sys/timerfd.h>

#include <algorithm>
#include <utility>

namespace ordergate::gateway {

Reactor::Reactor(Doorbell& doorbell, Nanos tick)
    : doorbell_(doorbell),
      tick_(tick),
      epoll_(::epoll_create1(EPOLL_CLOEXEC)),
      timer_(::timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC)) {
  if (!epoll_ || !timer_) throw_errno("cannot make the event loop");
  add(doorbell.descriptor(), &doorbell_);
  add(timer_.get(), &timer_);
}

// It is edge-triggered, so the doorbell and the timer never have to be read.
void Reactor::add(int descriptor, void* subject) {
  epoll_event wanted{EPOLLIN | EPOLLET, {.ptr = subject}};
  if (::epoll_ctl(epoll_.get(), EPOLL_CTL_ADD, descriptor, &wanted) != 0) throw_errno("cannot watch a socket");
}

// Asked for one event at a time, epoll takes the ready descriptors in turn, and never names one that has been closed.
std::size_t Reactor::poll() {
  for (epoll_event event{}; ::epoll_wait(epoll_.get(), &event, 1, 0) == 1;) {
    if (const std::size_t handlers = serve(event.data.ptr, event.events)) return handlers;
  }
  return 0;
}

// A time-out in epoll_wait() would start a timer for every sleep, which takes microseconds in a virtual machine.
void Reactor::sleep_until(Stamp deadline) {
  if (timer_due_ == kNever || deadline < timer_due_) {
    timer_due_ = std::clamp(deadline, Stamp(Nanos(1)), Stamp::clock::now() + tick_);  // zero would stop the timer
    const std::int64_t ns = timer_due_.time_since_epoch().count();
    const itimerspec due{.it_value = {ns / std::nano::den, ns % std::nano::den}};
    ::timerfd_settime(timer_.get(), TFD_TIMER_ABSTIME, &due, nullptr);
  }
  epoll_event event{};
  const int ready = ::epoll_wait(epoll_.get(), &event, 1, -1);
  doorbell_.stay_awake();  // at once, so that the core makes no wake-up call while a handler runs
  if (ready == 1) serve(event.data.ptr, event.events);
}

std::size_t Reactor::serve(void* subject, std::uint32_t events) {
  if (subject == &timer_) timer_due_ = kNever;
  if (subject == &timer_ || subject == &doorbell_) return 0;
  serving_ = static_cast<Watch*>(subject);
  if ((events & (EPOLLERR | EPOLLHUP)) != 0) events |= EPOLLIN | EPOLLOUT;
  std::size_t handlers = 0;
  for (const std::uint32_t event : {EPOLLOUT, EPOLLIN}) {
    if (serving_ == nullptr || (events & serving_->awaited_ & event) == 0) continue;
    serving_->awaited_ &= ~event;
    // A copy, because it may destroy its Watch.
    const Watch::Handler handler = event == EPOLLIN ? serving_->on_readable_ : serving_->on_writable_;
    handler();
    ++handlers;
  }
  if (handlers == 0) serving_->register_awaited();
  return handlers;
}

Watch::Watch(Reactor& reactor, Descriptor descriptor, Handler on_readable, Handler on_writable)
    : reactor_(reactor),
      descriptor_(std::move(descriptor)),
      on_readable_(std::move(on_readable)),
      on_writable_(std::move(on_writable)) {
  reactor.add(descriptor_.get(), this);
}

// Closing alone would leave it in epoll for as long as the core holds a duplicate.
Watch::~Watch() {
  ::epoll_ctl(reactor_.epoll_.get(), EPOLL_CTL_DEL, descriptor(), nullptr);
  if (reactor_.serving_ == this) reactor_.serving_ = nullptr;
}

void Watch::await_readable() noexcept { await(EPOLLIN); }

void Watch::await_writable() noexcept { await(EPOLLOUT); }

void Watch::await(std::uint32_t event) noexcept {
  awaited_ |= event;
  if ((registered_ & event) == 0) register_awaited();
}

// epoll always reports a hang-up. While nothing is awaited it is edge-triggered, so that it does so only once.
void Watch::register_awaited() noexcept {
  if (registered_ == 0 && awaited_ == 0) return;
  registered_ = awaited_;
  epoll_event wanted{awaited_ != 0 ? awaited_ : EPOLLET, {.ptr = this}};
  ::epoll_ctl(reactor_.epoll_.get(), EPOLL_CTL_MOD, descriptor(), &wanted);
}

}  // namespace ordergate::gateway
