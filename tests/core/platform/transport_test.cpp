// What carries work between threads and between processes: the ring, the doorbell and sockets.
#include <gtest/gtest.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/eventfd.h>

#include <thread>

#include "core/platform/clock.hpp"
#include "core/platform/socket.hpp"
#include "core/platform/waiting.hpp"
#include "tests/support/process.hpp"

namespace ordergate {
namespace {

constexpr std::chrono::seconds kPatience = test::Process::kPatience;

bool readable(int descriptor, std::chrono::milliseconds patience = kPatience) {
  pollfd watched{descriptor, POLLIN};
  return ::poll(&watched, 1, static_cast<int>(patience.count())) == 1;
}

TEST(SpscRing, ItemsShowOnPublish_AndRoomReturnsOnRelease) {
  SpscRing<int> ring(2);
  EXPECT_FALSE(ring.publish());
  ring.claim() = 1;
  ring.claim() = 2;
  EXPECT_EQ(ring.front(), nullptr);
  EXPECT_TRUE(ring.publish());
  EXPECT_EQ(*ring.front(), 1);
  ring.pop();
  EXPECT_FALSE(ring.has_room());
  ring.release();
  EXPECT_TRUE(ring.has_room());
  EXPECT_FALSE(ring.has_room(2));
  EXPECT_EQ(*ring.front(), 2);
}

void drain(const Doorbell& doorbell) {
  eventfd_t count = 0;
  ::eventfd_read(doorbell.descriptor(), &count);
}

// False if the wake-up was lost.
bool sleep_unless(Doorbell& doorbell, const auto& has_work) {
  const Stamp deadline = monotonic_now() + kPatience;
  doorbell.prepare_to_sleep();
  if (has_work()) {
    doorbell.stay_awake();
  } else if (doorbell.descriptor() < 0) {
    doorbell.sleep_until(deadline);
  } else {
    readable(doorbell.descriptor());
    doorbell.stay_awake();
    drain(doorbell);
  }
  return monotonic_now() < deadline;
}

// The ring is small, so each thread keeps falling asleep and depends on the other to wake it.
TEST(SpscRing, BetweenTwoSleepingThreads_LosesNoItemAndNoWakeUp) {
  constexpr std::uint64_t kCount = 50'000;
  using Item = std::array<std::uint64_t, 2>;
  SpscRing<Item> ring(16);
  Doorbell has_items(Doorbell::Kind::Futex);
  Doorbell has_room(Doorbell::Kind::EventFd);
  const std::jthread producer([&] {
    for (std::uint64_t next = 0; next < kCount;) {
      while (!ring.has_room()) ASSERT_TRUE(sleep_unless(has_room, [&] { return ring.has_room(); }));
      for (std::uint64_t batch = next % 5 + 1; batch > 0 && next < kCount && ring.has_room(); --batch, ++next) {
        ring.claim() = {next, ~next};
      }
      ring.publish();
      has_items.ring();
    }
  });
  std::uint64_t intact = 0;
  for (std::uint64_t next = 0; next < kCount;) {
    while (ring.front() == nullptr) ASSERT_TRUE(sleep_unless(has_items, [&] { return ring.front() != nullptr; }));
    for (; ring.front() != nullptr; ring.pop(), ++next) intact += *ring.front() == Item{next, ~next} ? 1U : 0U;
    ring.release();
    has_room.ring();
  }
  EXPECT_EQ(intact, kCount);
}

TEST(Doorbell, WakesOnlyAnOwnerWhoIsAsleep) {
  Doorbell doorbell(Doorbell::Kind::EventFd);
  doorbell.ring();
  EXPECT_FALSE(readable(doorbell.descriptor(), {}));
  doorbell.prepare_to_sleep();
  doorbell.ring();
  EXPECT_TRUE(readable(doorbell.descriptor(), {}));
  drain(doorbell);
  EXPECT_FALSE(readable(doorbell.descriptor(), {}));
}

TEST(Doorbell, Unrung_SleepsUntilItsDeadline) {
  Doorbell doorbell;
  const Stamp deadline = monotonic_now() + std::chrono::milliseconds(5);
  doorbell.prepare_to_sleep();
  doorbell.sleep_until(deadline);
  EXPECT_GE(monotonic_now(), deadline);
}

TEST(Address, ParsesHostAndPortWhole) {
  for (const char* text : {"localhost:6601", "127.0.0.1:0", "[::1]:65535"}) {
    EXPECT_EQ(to_string(Address::parse(text).value()), text);
  }
  for (const char* text :
       {"", "localhost", ":6601", "localhost:", "localhost:65536", "localhost:-1", "a:1x", "[::1]"}) {
    EXPECT_FALSE(Address::parse(text)) << text;
  }
}

TEST(Address, EveryInterface_IsNotLoopback) {
  EXPECT_TRUE(is_loopback({"127.0.0.2", 1}));
  EXPECT_TRUE(is_loopback({"::1", 1}));
  EXPECT_FALSE(is_loopback({"0.0.0.0", 1}));
  EXPECT_FALSE(is_loopback({"::", 1}));
}

class Socket : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_FALSE(accept_from(listener_.get()));
    near_ = connect_to(local_address(listener_), kPatience);
    ASSERT_TRUE(readable(listener_.get()));
    Accepted accepted = accept_from(listener_.get()).value();
    EXPECT_EQ(accepted.peer.port, local_address(near_).port);
    far_ = std::move(accepted.socket);
  }

  static std::string failure_of(const auto& action) {
    try {
      action();
      return "no failure";
    } catch (const std::runtime_error& error) {
      return error.what();
    }
  }

  Descriptor listener_ = listen_on({"127.0.0.1", 0});
  Descriptor near_;
  Descriptor far_;
  std::array<char, 16> space_{};
};

TEST_F(Socket, BothEnds_SendWithoutDelay) {
  for (const int socket : {near_.get(), far_.get()}) {
    int on = 0;
    socklen_t size = sizeof on;
    ::getsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &on, &size);
    EXPECT_NE(on, 0);
  }
}

TEST_F(Socket, NothingYet_DiffersFromTheEnd) {
  EXPECT_EQ(receive_some(far_.get(), space_), 0U);
  EXPECT_EQ(send_some(near_.get(), "abc"), 3U);
  ASSERT_TRUE(readable(far_.get()));
  EXPECT_EQ(receive_some(far_.get(), {}), 0U);
  EXPECT_EQ(receive_some(far_.get(), space_), 3U);
  EXPECT_STREQ(space_.data(), "abc");
  near_ = {};
  ASSERT_TRUE(readable(far_.get()));
  EXPECT_FALSE(receive_some(far_.get(), space_));
}

TEST_F(Socket, FullThenClosed_NeitherBlocksNorRaisesSigpipe) {
  const std::string block(1U << 20U, 'x');
  for (int blocks = 0; send_some(near_.get(), block).value() != 0; ++blocks) ASSERT_LT(blocks, 1000);
  far_ = {};
  ASSERT_TRUE(readable(near_.get()));
  EXPECT_FALSE(send_some(near_.get(), "x"));  // the reset
  EXPECT_FALSE(send_some(near_.get(), "x"));  // the broken pipe
}

TEST_F(Socket, FailedSetUp_NamesTheAddressAndTheCause) {
  const Address taken = local_address(listener_);
  const Address unused{"127.0.0.1", test::free_port()};
  EXPECT_EQ(failure_of([&] { listen_on(taken); }), "cannot listen on " + to_string(taken) + ": Address already in use");
  EXPECT_EQ(failure_of([&] { connect_to(unused, kPatience); }),
            "cannot connect to " + to_string(unused) + ": Connection refused");
}

}  // namespace
}  // namespace ordergate
