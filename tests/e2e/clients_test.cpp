// Clients that are slow, broken or many, and clients that come back.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <csignal>
#include <list>

#include "tests/e2e/rig/raw_client.hpp"
#include "tests/e2e/rig/trader.hpp"
#include "tests/support/hex.hpp"

namespace ordergate::test {
namespace {

using native::MessageType;
using testing::HasSubstr;
using testing::Not;

std::string order_frame(std::uint32_t id, std::string_view symbol = "XJFL9") {
  client::NewOrder order = limit_order(Side::Buy, 1);
  order.id = RequestId{id};
  return RawClient::frame(order, symbol);
}

std::string order_frames(std::uint32_t first, std::uint32_t last) {
  std::string frames;
  for (std::uint32_t id = first; id <= last; ++id) frames += order_frame(id);
  return frames;
}

native::Logon resuming(const native::Welcome& welcome, ReportNumber last_report) {
  return {.session = welcome.session, .epoch = welcome.epoch, .last_report = last_report};
}

TEST(Clients, MalformedFrame_ClosesThatConnectionAlone) {
  Rig rig;
  rig.start();
  Trader bystander(rig);
  const std::string short_order = from_hex("0a00 0a00 0400 01000000");
  for (const std::string& bytes : {from_hex("0300 0700 0000"), from_hex("0104 0a00 0000"), from_hex("0600 6300 0000"),
                                   short_order, order_frame(0)}) {
    RawClient client(rig);
    client.log_on("demo", "demo");
    client.write(bytes);
    EXPECT_THAT(client.read(MessageType::Logout).text, HasSubstr("malformed frame")) << to_hex(bytes);
    EXPECT_THROW(client.read(), std::runtime_error);
  }
  RawClient browser(rig);
  browser.write("GET / HTTP/1.1\r\n\r\n");
  EXPECT_THAT(browser.read().text, HasSubstr("not this protocol"));
  RawClient hasty(rig);
  hasty.write(order_frame(1));
  EXPECT_THAT(hasty.read().text, HasSubstr("before the logon"));
  EXPECT_THAT(RawClient(rig).log_on("demo", "demo", {.version = 2}).text, HasSubstr("this gateway speaks 1"));

  EXPECT_EQ(bystander.ask(limit_order(Side::Buy, 1)).order_number.view(), "A0000");
  EXPECT_EQ(bystander.link_news.size(), 1U);
}

TEST(Clients, FieldsOfALaterVersion_AreIgnored) {
  struct LaterOrder : native::NewOrder {
    std::uint64_t novelty = 7;
  };
  Rig rig;
  rig.start();
  RawClient client(rig);
  client.log_on("demo", "demo");
  LaterOrder order{limit_order(Side::Buy, 1)};
  order.id = RequestId{1};
  client.write(RawClient::frame(order, "XJFL9"));
  EXPECT_EQ(client.read(MessageType::Report).as<native::Report>().state, OrderState::Working);
}

TEST(Clients, UnprintableText_ReachesNoLogAndNoOtherClient) {
  Rig rig;
  rig.start();
  Trader follower(rig, "demo", true);
  RawClient client(rig);
  client.log_on("demo", "demo");
  client::NewOrder order = limit_order(Side::Buy, 1);
  order.id = RequestId{1};
  order.tags.client_order_id.bytes = {'\x1b', '[', '2', 'J', '\n'};
  client.write(RawClient::frame(order, "XJFL9") + order_frame(2, "\x1b[2J") +
               RawClient::frame(native::Command{1}, "halt user \x1b[2J\nforged"));
  EXPECT_THAT(client.read(MessageType::Done).text, HasSubstr("\\x1b[2J\\x0aforged"));
  follower.poll_until([&] { return follower.heard.size() == 2; });
  EXPECT_EQ(follower.heard[0].reject, RejectCode::BadText);
  EXPECT_TRUE(follower.heard[0].tags.client_order_id.empty());
  EXPECT_EQ(follower.heard[1].reject, RejectCode::UnknownSymbol);
  rig.gateway->stop();
  EXPECT_THAT(rig.gateway->errors() + read_file(rig.log_file()), Not(HasSubstr("\x1b[2J")));
}

TEST(Clients, RequestThatArrivesTwice_RunsOnce_AlsoAcrossARestart) {
  Rig rig;
  rig.start();
  RawClient first(rig);
  const auto welcome = first.log_on("demo", "demo").as<native::Welcome>();
  first.write(order_frame(1) + order_frame(1) + order_frame(2));
  const auto heard = first.read(MessageType::Report).as<native::Report>();
  EXPECT_EQ(first.read(MessageType::Report).as<native::Report>().id, RequestId{2});

  rig.start_gateway();
  RawClient second(rig);
  EXPECT_EQ(second.log_on("demo", "demo", resuming(welcome, heard.number)).as<native::Welcome>().last_request,
            RequestId{2});
  EXPECT_EQ(second.read().as<native::Report>().id, RequestId{2});  // exactly what it missed
  EXPECT_EQ(second.read().type, MessageType::CaughtUp);
  second.write(order_frames(1, 3));
  EXPECT_EQ(second.read(MessageType::Report).as<native::Report>().order_number.view(), "A0002");
  rig.exchange->stop();
  EXPECT_EQ(rig.ledger().size(), 3U);
}

TEST(Clients, OneThatStopsReading_IsCutOff_AndResumesWithTheWholeDay) {
  Rig rig;
  rig.start({"clients.buffer_mb=1", "capacity.orders=400000", "clients.heartbeat_ms=600000"});
  RawClient slow(rig);
  const auto welcome = slow.log_on("demo", "demo").as<native::Welcome>();
  Trader other(rig);
  // The sockets hold some megabytes before the gateway's own buffer begins to fill.
  for (std::uint32_t sent = 0; count_of("too slow", rig.gateway->errors()) == 0; sent += 2000) {
    ASSERT_LT(sent, 400'000U);
    slow.write(order_frames(sent + 1, sent + 2000));
    ASSERT_EQ(other.ask(limit_order(Side::Buy, 1)).state, OrderState::Working);
  }
  EXPECT_THAT(slow.read(MessageType::Logout).text, HasSubstr("too slow: 1 MB of reports are unread"));

  // A replay many times the buffer's size waits for the client, and holds up nobody.
  RawClient again(rig);
  const auto resumed = again.log_on("demo", "demo", resuming(welcome, {})).as<native::Welcome>();
  ASSERT_EQ(resumed.session, welcome.session);
  const std::uint32_t total = raw(resumed.last_request) + 3000;
  again.write(order_frames(raw(resumed.last_request) + 1, total));
  EXPECT_EQ(other.ask(limit_order(Side::Buy, 1)).state, OrderState::Working);
  for (std::uint32_t id = 1; id <= total; ++id) {
    ASSERT_EQ(again.read(MessageType::Report).as<native::Report>().id, RequestId{id});
  }
}

TEST(Clients, FailedOrForeignLogon_ChangesNothingForTheRealUser) {
  Rig rig;
  rig.start({add_user(1, "eve", "roles: trader, accounts: all")});
  RawClient real(rig);
  const auto welcome = real.log_on("demo", "demo").as<native::Welcome>();
  EXPECT_EQ(RawClient(rig).log_on("demo", "guess", resuming(welcome, {})).type, MessageType::Logout);
  EXPECT_NE(RawClient(rig).log_on("eve", "secret", resuming(welcome, {})).as<native::Welcome>().session,
            welcome.session);
  real.write(order_frame(1));
  EXPECT_EQ(real.read(MessageType::Report).as<native::Report>().state, OrderState::Working);

  RawClient successor(rig);
  EXPECT_EQ(successor.log_on("demo", "demo", resuming(welcome, {})).as<native::Welcome>().session, welcome.session);
  EXPECT_THAT(real.read(MessageType::Logout).text, HasSubstr("resumed on another connection"));
}

TEST(Clients, CancelAllRightBeforeALogout_IsCarriedOut) {
  Rig rig;
  rig.start();
  RawClient client(rig);
  client.log_on("demo", "demo");
  client.write(order_frame(1) + RawClient::frame(native::Command{1}, "cancel all") +
               RawClient::frame(native::Logout{}));
  Trader watcher(rig);
  watcher.await_command("orders state=cancelled", "1 order");
  EXPECT_EQ(watcher.command("orders state=open").text, "0 orders");
}

TEST(Clients, OneThatIsDestroyedInABurst_HasEveryTakenOrderCarriedOut) {
  constexpr int kOrders = 20'000;  // more than the gateway reads in one go
  Rig rig;
  const std::string name = "test-" + std::to_string(rig.gateway_port);
  rig.start({"shm.listen=" + name, "capacity.orders=40000"});
  {
    client::Handler deaf;
    client::Client client({"shm:" + name, "demo", "demo"}, deaf);
    for (int taken = 0; taken < kOrders;) {
      ASSERT_EQ(client.link(), client::Link::Up);
      if (client.submit(limit_order(Side::Buy, 1), "XJFL9")) {
        ++taken;
      } else {
        client.poll(std::chrono::milliseconds(1));
      }
    }
  }
  Trader(rig).await_command("orders state=working", std::to_string(kOrders) + " orders");
}

TEST(Clients, StandardErrorThatNobodyReads_HoldsUpNoLogonAndNoHalt) {
  Rig rig;
  const std::string pipe = rig.dir / "errors";
  ASSERT_EQ(::mkfifo(pipe.c_str(), S_IRWXU), 0);
  const Descriptor unread = open_file(pipe, O_RDWR);
  ASSERT_EQ(::fcntl(unread.get(), F_SETPIPE_SZ, 4096), 4096);
  rig.start_exchange();
  rig.launch_gateway({}, {"sh", "-c", R"(exec "$@" 2>"$0")", pipe});
  rig.gateway->await("ready: ");
  Trader admin(rig);
  for (int line = 0; line < 200; ++line) ASSERT_FALSE(admin.command("halt account 11").failed);
  EXPECT_EQ(RawClient(rig).log_on("demo", "demo").type, MessageType::Welcome);
}

TEST(Clients, IdleConnections_LockNobodyOut) {
  Rig rig;
  rig.start({"clients.logon_timeout_ms=600000"});
  std::list<RawClient> idle;
  while (idle.size() < 300) idle.emplace_back(rig);
  EXPECT_EQ(Trader(rig).ask(limit_order(Side::Buy, 1)).state, OrderState::Working);
  EXPECT_THAT(idle.front().read().text, HasSubstr("256 connections are waiting to log on"));
}

TEST(Clients, NoLogonInTime_IsRefused) {
  Rig rig;
  rig.start({"clients.logon_timeout_ms=100"});
  EXPECT_THAT(RawClient(rig).read().text, HasSubstr("clients.logon_timeout_ms"));
}

TEST(Clients, PastMaxConnections_OnlyAnAdminGetsIn) {
  Rig rig;
  rig.start({"clients.max_connections=1", add_user(1, "bob", "roles: trader, accounts: 10")});
  const Trader first(rig, "bob");
  EXPECT_THAT(RawClient(rig).log_on("bob", "secret").text, HasSubstr("clients.max_connections is 1"));
  EXPECT_EQ(RawClient(rig).log_on("demo", "demo").type, MessageType::Welcome);
}

TEST(Clients, Console_ResumesByItself_WhenTheGatewayIsKilled) {
  Rig rig;
  rig.start();
  Launch launch = rig.console_launch(kSetOrder + "send TwfNew\n");
  launch.keep_input_open = true;
  Process console(launch);
  console.await("A0000 accepted");
  console.signal(SIGSTOP);
  rig.start_gateway();
  Trader(rig).ask(limit_order(Side::Sell, 5, 8000, 11));
  console.signal(SIGCONT);
  console.await("A0000 fill");
  console.type("send TwfNew\n");
  console.close_input();
  EXPECT_EQ(console.wait(), 0) << console.errors();
  EXPECT_EQ(count_of("A0000 fill", console.output()), 1U);
  EXPECT_THAT(console.output(), HasSubstr("A0002 accepted"));
}

}  // namespace
}  // namespace ordergate::test
