#include "client/python/native/shared_client.hpp"

#include <gtest/gtest.h>

#include <set>
#include <thread>

#include "tests/client/mock_gateway.hpp"

namespace ordergate::python {
namespace {

using client::Link;
using Status = client::Submission::Status;

// The heartbeat is an hour, so a send that waited for the thread's sleep would hang its test.
constexpr native::Welcome kQuiet{.epoch = Epoch{77}, .session = test::kWelcome.session, .heartbeat_ms = 3'600'000};
constexpr std::size_t kFewEvents = 8;

class SharedClientOnTcp : public testing::Test {
 protected:
  void log_on(const native::Welcome& welcome = kQuiet) {
    gateway.accept();
    gateway.log_on(welcome);
  }

  Event next() { return client.take(1).at(0); }

  // Returns the events that were left, with Closed as the last.
  std::vector<Event> stop() {
    gateway.hang_up();
    client.stop();
    std::vector<Event> left;
    for (auto events = client.take(1); !events.empty(); events = client.take(1)) left.push_back(events.front());
    return left;
  }

  void TearDown() override { stop(); }

  test::TcpGateway gateway;
  SharedClient client{{gateway.address(), "ann", "secret"}, kFewEvents};
};

TEST_F(SharedClientOnTcp, OrdersOfSeveralThreads_AreEachAnsweredOnce_ThoughFewEventsFit) {
  constexpr std::size_t kThreads = 4;
  constexpr std::size_t kEach = 200;
  log_on();
  ASSERT_EQ(next().link, Link::Up);
  std::vector<std::jthread> senders(kThreads);
  for (std::jthread& sender : senders) {
    sender = std::jthread([&] {
      for (std::size_t n = 0; n < kEach; ++n) EXPECT_TRUE(client.submit(0, {}, "TXFA7"));
    });
  }
  for (std::size_t n = 0; n < kThreads * kEach; ++n) {
    gateway.send(gateway.answer_to(gateway.expect<native::NewOrder>().id));
  }
  std::set<RequestId> answered;
  for (std::size_t n = 0; n < kThreads * kEach; ++n) answered.insert(next().report.id);
  EXPECT_EQ(answered.size(), kThreads * kEach);
  EXPECT_EQ(*answered.begin(), RequestId{1});
}

TEST_F(SharedClientOnTcp, NewEpoch_RefusesAChangeOfTheOldGeneration) {
  log_on();
  ASSERT_EQ(next().generation, 0U);
  gateway.hang_up();
  ASSERT_EQ(next().link, Link::Down);
  native::Welcome tomorrow = kQuiet;
  tomorrow.epoch = Epoch{78};
  log_on(tomorrow);
  const Event up = next();
  ASSERT_EQ(up.link, Link::Up);
  EXPECT_EQ(up.generation, 1U);
  EXPECT_EQ(client.change(0, {.order = Serial{7}}).status, Status::LinkDown);
  EXPECT_TRUE(client.change(1, {.order = Serial{8}}));
  EXPECT_EQ(gateway.expect<native::Change>().order, Serial{8});
}

TEST_F(SharedClientOnTcp, FinalLogout_AnswersWhatIsInFlight_BeforeTheLastEvent) {
  log_on();
  ASSERT_EQ(next().link, Link::Up);
  ASSERT_TRUE(client.submit(0, {}, "TXFA7"));
  gateway.send(native::Logout{native::Logout::kFinal}, "go away");
  EXPECT_EQ(next().link, Link::Down);
  EXPECT_EQ(next().report.reject, RejectCode::OutcomeUnknown);
  EXPECT_EQ(next().text, "the gateway ended the session: go away");
  EXPECT_TRUE(client.take(1).empty());
}

TEST_F(SharedClientOnTcp, Stop_LogsOut_AndRefusesFurtherOrders) {
  log_on();
  ASSERT_EQ(next().link, Link::Up);
  client.stop();
  EXPECT_EQ(client.submit(0, {}, "TXFA7").status, Status::LinkDown);
  gateway.expect<native::Logout>();
  EXPECT_EQ(stop().back().link, Link::Closed);
}

}  // namespace
}  // namespace ordergate::python
