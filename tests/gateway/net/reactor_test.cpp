#include "gateway/net/reactor.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <optional>

#include "core/platform/clock.hpp"
#include "core/platform/socket.hpp"

namespace ordergate::gateway {
namespace {

using namespace std::chrono_literals;

class Watching : public testing::Test {
 protected:
  // Returns the socket's other end.
  Descriptor watch(std::optional<Watch>& place, Watch::Handler on_readable, Watch::Handler on_writable = {}) {
    auto [near_end, far_end] = loopback_connection();
    place.emplace(reactor, std::move(near_end), std::move(on_readable), std::move(on_writable));
    return std::move(far_end);
  }
  Watch::Handler noting(char letter) {
    return [this, letter] { calls += letter; };
  }
  void sleep_until(Stamp deadline) {
    doorbell.prepare_to_sleep();
    reactor.sleep_until(deadline);
  }
  void await_calls(std::size_t count) {
    const Stamp deadline = monotonic_now() + 10s;
    while (calls.size() < count && monotonic_now() < deadline) sleep_until(deadline);
  }

  Doorbell doorbell{Doorbell::Kind::EventFd};
  Reactor reactor{doorbell, 1h};
  std::optional<Watch> first;
  std::optional<Watch> second;
  std::string calls;
};

TEST_F(Watching, UnreadBytes_CallTheHandlerOnceForEachAsking) {
  const Descriptor peer = watch(first, noting('r'));
  ASSERT_EQ(send_some(peer.get(), "x"), 1U);
  EXPECT_EQ(reactor.poll(), 0U);
  for (const std::string expected : {"r", "rr"}) {
    first->await_readable();
    first->await_readable();
    await_calls(expected.size());
    EXPECT_EQ(reactor.poll(), 0U);
    EXPECT_EQ(calls, expected);
  }
}

TEST_F(Watching, TwoBusySockets_TakeTurns) {
  const auto asking_again = [this](char letter, std::optional<Watch>& place) {
    return [this, letter, &place] {
      calls += letter;
      place->await_writable();
    };
  };
  const std::array peers{watch(first, {}, asking_again('a', first)), watch(second, {}, asking_again('b', second))};
  first->await_writable();
  second->await_writable();
  await_calls(6);
  EXPECT_EQ(calls, "ababab");
}

TEST_F(Watching, HandlerThatDestroysItsWatch_IsTheLastCalled_ThoughADuplicateStaysOpen) {
  const Descriptor peer = watch(first, noting('r'), [this] {
    first.reset();
    calls += 'w';
  });
  const Descriptor duplicate(::dup(first->descriptor()));
  ASSERT_EQ(send_some(peer.get(), "x"), 1U);
  first->await_readable();
  first->await_writable();
  await_calls(1);
  EXPECT_EQ(reactor.poll(), 0U);
  EXPECT_EQ(calls, "w");
}

TEST_F(Watching, HangUpThatNobodyAwaits_LetsTheThreadSleep_AndIsToldLater) {
  Descriptor peer = watch(first, noting('r'));
  first->await_readable();
  ASSERT_EQ(send_some(first->descriptor(), "unread, so that closing resets the connection"), 45U);
  peer = {};
  await_calls(1);

  int wakings = 0;
  for (const Stamp deadline = monotonic_now() + 20ms; monotonic_now() < deadline; ++wakings) sleep_until(deadline);
  EXPECT_LE(wakings, 3);
  first->await_readable();
  EXPECT_EQ(reactor.poll(), 1U);
}

TEST_F(Watching, EveryRingEndsOneSleep) {
  const Stamp far = monotonic_now() + 10s;
  for (int ring = 0; ring < 3; ++ring) {
    doorbell.prepare_to_sleep();
    doorbell.ring();
    reactor.sleep_until(far);
  }
  EXPECT_LT(monotonic_now(), far);
  const Stamp near = monotonic_now() + 5ms;
  sleep_until(near);
  EXPECT_GE(monotonic_now(), near);
}

}  // namespace
}  // namespace ordergate::gateway
