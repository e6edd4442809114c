#include "client/client.hpp"

#include <gtest/gtest.h>

#include <future>

#include "tests/client/mock_gateway.hpp"

namespace {
thread_local std::size_t allocations = 0;
}

void* operator new(std::size_t size) {
  ++allocations;
  if (void* memory = std::malloc(size)) return memory;
  throw std::bad_alloc();
}
void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return std::malloc(size); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }

namespace ordergate::client {
namespace {

using namespace std::chrono_literals;

class ClientOnTcp : public testing::Test, public Handler {
 protected:
  ClientOnTcp() {
    auto logon = serve_logon();
    client.emplace(Options{gateway.address(), "ann", "secret"}, *this);
    logon.get();
  }

  std::future<void> serve_logon(const native::Welcome& welcome = test::kWelcome) {
    return std::async(std::launch::async, [this, welcome] {
      gateway.accept();
      gateway.log_on(welcome);
    });
  }

  void TearDown() override { gateway.hang_up(); }

  void on_answer(const Report& report, std::string_view, RoundTrip) override {
    last_event = report.event;
    if (++answers <= throwing_answers) throw std::out_of_range(std::to_string(answers));
  }

  test::TcpGateway gateway;
  std::optional<Client> client;
  std::size_t answers = 0;
  std::size_t throwing_answers = 0;
  EventKind last_event{};
};

TEST_F(ClientOnTcp, OrdersAndAnswers_AllocateNothing) {
  constexpr std::uint32_t kOrders = 100;
  std::string replies;
  const std::size_t at_start = allocations;
  for (std::uint32_t id = 1; id <= kOrders; ++id) replies += test::frame_of(gateway.answer_to(RequestId{id}));
  const std::size_t before = allocations;
  ASSERT_GT(before, at_start);
  for (std::uint32_t i = 0; i < kOrders; ++i) ASSERT_TRUE(client->submit({}, "XJFL9"));
  gateway.write(replies);
  while (answers < kOrders) client->poll(1s);
  EXPECT_EQ(allocations, before);
}

TEST_F(ClientOnTcp, GatewayThatStopsReading_PushesBack_WhileReportsStillArrive) {
  std::uint32_t taken = 0;
  while (client->change({})) ++taken;
  EXPECT_EQ(client->change({}).status, Submission::Status::Busy);
  gateway.send(gateway.answer_to(RequestId{1}));
  while (answers == 0) client->poll(1s);

  auto reader = std::async(std::launch::async, [&] {
    std::uint32_t in_order = 0;
    while (in_order < taken && gateway.expect<Change>().id == RequestId{in_order + 1}) ++in_order;
    return in_order;
  });
  while (reader.wait_for(0s) != std::future_status::ready) client->poll(10ms);
  EXPECT_EQ(reader.get(), taken);
}

TEST_F(ClientOnTcp, LostConnection_RefusesRequestsUntilItIsResumed) {
  gateway.hang_up();
  while (client->link() == Link::Up) client->poll(1s);
  EXPECT_EQ(client->submit({}, "XJFL9").status, Submission::Status::LinkDown);
  auto logon = serve_logon();
  while (client->link() != Link::Up) client->poll(1s);
  logon.get();
  EXPECT_EQ(gateway.logon.session, client->session());
}

TEST_F(ClientOnTcp, Destruction_DeliversEveryRequestThatWasTaken) {
  gateway.send(native::Heartbeat{});  // closing with this unread would reset the connection
  std::uint32_t taken = 0;
  while (client->change({}, Write::Later)) ++taken;
  auto reader = std::async(std::launch::async, [&] {
    for (std::uint32_t i = 0; i < taken; ++i) gateway.expect<Change>();
    gateway.expect<native::Logout>();
    gateway.hang_up();
  });
  client.reset();
  EXPECT_NO_THROW(reader.get());
}

TEST_F(ClientOnTcp, CallbackThatThrowsInANewEpoch_CostsNoOtherAnswer_AndTheSessionGoesOn) {
  for (int i = 0; i < 3; ++i) ASSERT_TRUE(client->submit({}, "XJFL9"));
  throwing_answers = 2;
  gateway.hang_up();
  native::Welcome next_day = test::kWelcome;
  next_day.epoch = Epoch{78};
  next_day.session = SessionId{6};
  auto logon = serve_logon(next_day);
  std::string thrown;
  while (client->link() != Link::Up || thrown.empty()) {
    try {
      client->poll(1s);
    } catch (const std::out_of_range& error) {
      thrown += error.what();
    }
  }
  logon.get();
  EXPECT_EQ(thrown, "1");
  EXPECT_EQ(answers, 3U);
  EXPECT_EQ(last_event, EventKind::InDoubt);
  EXPECT_EQ(client->session(), next_day.session);
  EXPECT_EQ(client->epoch(), next_day.epoch);
}

}  // namespace
}  // namespace ordergate::client
