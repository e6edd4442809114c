#include "gateway/net/reactor.hpp"

#include <boost/asio/bind_allocator.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/basic_stream_descriptor.hpp>
#include <boost/asio/steady_timer.hpp>
#include <unistd.h>

#include <cassert>
#include <optional>

namespace ordergate::gateway {
namespace {

namespace asio = boost::asio;
using Stream = asio::posix::basic_stream_descriptor<asio::io_context::executor_type>;

// Room for one pending wait, so that waiting allocates nothing.
struct Wait {
  Watch::Handler handler;
  bool pending = false;
  alignas(std::max_align_t) std::array<char, 256> operation{};
};

template <class T>
struct WaitAllocator {
  using value_type = T;

  explicit WaitAllocator(Wait& owner) noexcept : wait(&owner) {}
  template <class U>
  explicit WaitAllocator(const WaitAllocator<U>& other) noexcept : wait(other.wait) {}

  T* allocate([[maybe_unused]] std::size_t count) noexcept {
    assert(count * sizeof(T) <= wait->operation.size());
    return reinterpret_cast<T*>(wait->operation.data());
  }
  void deallocate(T* /*operation*/, std::size_t /*count*/) noexcept {}
  bool operator==(const WaitAllocator&) const = default;

  Wait* wait;
};

}  // namespace

struct Reactor::Loop {
  Loop(Doorbell& bell, Nanos period) : doorbell(bell), tick(period) {}

  void await_tick(Stamp due) {
    timer.expires_at(due);
    timer.async_wait([this](const boost::system::error_code& error) {
      if (!error) await_tick(Stamp::clock::now() + tick);
    });
  }

  // At once, so that the core makes no wake-up call while a handler runs.
  void wake_up() {
    if (std::exchange(asleep, false)) doorbell.stay_awake();
  }

  asio::io_context io{BOOST_ASIO_CONCURRENCY_HINT_UNSAFE};  // a hint of 1 would still lock
  asio::steady_timer timer{io};
  Doorbell& doorbell;
  Nanos tick;
  bool asleep = false;
  bool ticking = false;
  std::optional<Watch> doorbell_watch;
};

Reactor::Reactor(Doorbell& doorbell, Nanos tick) : loop_(std::make_unique<Loop>(doorbell, tick)) {
  loop_->doorbell_watch.emplace(*this, Descriptor(::dup(doorbell.descriptor())), [this] {
    loop_->doorbell.drain();
    loop_->doorbell_watch->await_readable();
  });
  loop_->doorbell_watch->await_readable();
}

Reactor::~Reactor() {
  loop_->doorbell_watch.reset();
  loop_->timer.cancel();
  loop_->io.poll();  // lets the cancelled waits go, each from the room that it owns
}

std::size_t Reactor::poll() { return loop_->io.poll_one(); }

void Reactor::sleep_until(Stamp deadline) {
  // Only a loop that sleeps needs the timer, so one that is stepped by hand never depends on real time.
  if (!std::exchange(loop_->ticking, true)) loop_->await_tick(Stamp::clock::now() + loop_->tick);
  if (deadline < loop_->timer.expiry()) loop_->await_tick(deadline);
  loop_->asleep = true;
  loop_->io.run_one();
  loop_->wake_up();
}

// A pending wait shares it, as Asio completes even a cancelled one.
struct Watch::State : std::enable_shared_from_this<State> {
  State(Reactor::Loop& owner, Descriptor descriptor) : loop(owner), stream(loop.io.get_executor(), descriptor.get()) {
    descriptor.release();
  }

  void await(Wait& wait, Stream::wait_type type) {
    if (std::exchange(wait.pending, true)) return;
    auto on_ready = [self = shared_from_this(), &wait](const boost::system::error_code& /*error*/) {
      self->loop.wake_up();
      wait.pending = false;
      if (self->stream.is_open()) wait.handler();  // which meets any error in its own system call
    };
    stream.async_wait(type, asio::bind_allocator(WaitAllocator<char>(wait), std::move(on_ready)));
  }

  Reactor::Loop& loop;
  Stream stream;
  Wait readable;
  Wait writable;
};

Watch::Watch(Reactor& reactor, Descriptor descriptor, Handler on_readable, Handler on_writable)
    : state_(std::make_shared<State>(*reactor.loop_, std::move(descriptor))) {
  state_->readable.handler = std::move(on_readable);
  state_->writable.handler = std::move(on_writable);
}

Watch::~Watch() {
  // Released and closed by hand: that takes it out of epoll even while the core holds a duplicate.
  const Descriptor closing(state_->stream.release());
}

int Watch::descriptor() const noexcept { return state_->stream.native_handle(); }

void Watch::await_readable() { state_->await(state_->readable, Stream::wait_read); }

void Watch::await_writable() { state_->await(state_->writable, Stream::wait_write); }

}  // namespace ordergate::gateway
