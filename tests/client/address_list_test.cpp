// A list of addresses: how it is read, the order and pauses of the attempts, and a session that moves along it.
#include <gmock/gmock.h>

#include <future>

#include "client/address_rounds.hpp"
#include "client/client.hpp"
#include "client/session.hpp"
#include "client/transport.hpp"
#include "tests/client/mock_gateway.hpp"
#include "tests/support/process.hpp"

namespace ordergate::client {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(AddressList, Entries_AreTrimmed_ButASingleAddressIsLeftAlone) {
  EXPECT_THAT(addresses_in("a:1 , [::1]:2,shm:x"), ElementsAre("a:1", "[::1]:2", "shm:x"));
  EXPECT_THAT(addresses_in("shm:x,a:1"), ElementsAre("shm:x", "a:1"));
  EXPECT_THAT(addresses_in("shm:x, y "), ElementsAre("shm:x, y "));
  EXPECT_TRUE(is_tls_address("tls:a:1, tls:b:2"));
  EXPECT_FALSE(is_tls_address("tls:a:1,b:2"));
}

TEST(AddressList, WrongList_IsRefusedBeforeAnyConnection) {
  Handler handler;
  for (const auto& [list, error] : {std::pair{"127.0.0.1:0,", "empty entry"},
                                    {"127.0.0.1:0, ,127.0.0.1:0", "empty entry"},
                                    {"tls:127.0.0.1:0,127.0.0.1:0", "mix TLS and plain"},
                                    {"shm:x,tls:127.0.0.1:0", "mix TLS and plain"},
                                    {"tls:127.0.0.1:0,tls:127.0.0.1:0", "needs Options::tls"},
                                    {"127.0.0.1:0,b", "'b' is not HOST:PORT"}}) {
    const Options options{list, "ann", "secret"};
    EXPECT_THAT([&] { const Client client(options, handler); }, ThrowsMessage<std::invalid_argument>(HasSubstr(error)));
  }
}

TEST(AddressRounds, LostLink_GoesOnWithTheNext_AndPausesOnlyBetweenRounds) {
  AddressRounds rounds({"a:1", "b:2", "c:3"}, {});
  const Stamp lost{100s};
  EXPECT_EQ(rounds.on_link_lost(lost), 0ms);
  EXPECT_EQ(rounds.current(), 1U);
  EXPECT_EQ(rounds.on_attempt_failed("cannot connect to b:2", lost), 0ms);
  EXPECT_EQ(rounds.on_attempt_failed("silent", lost), 0ms);
  EXPECT_EQ(rounds.current(), 0U);
  EXPECT_EQ(rounds.on_attempt_failed("closed", lost), 20ms);
  EXPECT_EQ(rounds.failures(), "a:1: closed; cannot connect to b:2; c:3: silent");
}

TEST(AddressRounds, Pause_GrowsAfterFiveSeconds_UntilTheNextLoss) {
  AddressRounds rounds({"a:1", "b:2"}, {});
  const auto fail_round = [&](Nanos at) {
    rounds.on_attempt_failed("refused", Stamp{at});
    return rounds.on_attempt_failed("refused", Stamp{at});
  };
  rounds.on_link_lost(Stamp{100s});
  EXPECT_EQ(fail_round(104'999ms), 20ms);
  for (const auto pause : {50ms, 100ms, 200ms, 400ms, 800ms, 1000ms, 1000ms}) EXPECT_EQ(fail_round(105s), pause);
  rounds.on_link_lost(Stamp{200s});
  EXPECT_EQ(fail_round(200s), 20ms);
  EXPECT_EQ(fail_round(205s), 50ms);
}

TEST(AddressRounds, FixedDelay_ComesBeforeEachRound) {
  AddressRounds rounds({"a:1", "b:2"}, 3s);
  EXPECT_EQ(rounds.on_link_lost(Stamp{100s}), 3s);
  EXPECT_EQ(rounds.on_attempt_failed("refused", Stamp{103s}), 0s);
  EXPECT_EQ(rounds.on_attempt_failed("refused", Stamp{103s}), 3s);
}

TEST(AddressList, SilentGateway_IsGivenUpAfterTwoSeconds) {
  Handler handler;
  Session session({.user = "ann", .password = "secret", .has_other_address = true}, handler);
  session.connected(Stamp{100s});
  session.poll(Stamp{101'999ms});
  EXPECT_TRUE(session.has_connection());
  session.poll(Stamp{102s});
  EXPECT_FALSE(session.has_connection());
}

class PairOfGateways : public testing::Test, public Handler {
 protected:
  static std::future<void> serve_logon(test::TcpGateway& gateway) {
    return std::async(std::launch::async, [&gateway] {
      gateway.accept();
      gateway.log_on();
    });
  }

  void log_on(const std::string& list, test::TcpGateway& gateway) {
    auto logon = serve_logon(gateway);
    client.emplace(Options{list, "ann", "secret"}, *this);
    logon.get();
  }

  void TearDown() override {
    first.hang_up();
    second.hang_up();
  }

  void on_link(Link, std::string_view reason) override { news.emplace_back(reason); }

  const std::string standby = "127.0.0.1:" + std::to_string(test::free_port());
  const std::string refusal = "cannot connect to " + standby + ": Connection refused";
  test::TcpGateway first;
  test::TcpGateway second;
  std::vector<std::string> news;
  std::optional<Client> client;
};

TEST_F(PairOfGateways, FirstLogon_PassesAStandbyAndAFrozenGateway) {
  log_on(standby + ", " + first.address() + ", " + second.address(), second);
  EXPECT_THAT(news, ElementsAre("new session 5"));
}

TEST_F(PairOfGateways, FirstLogonThatIsPushedOut_IsTriedAgain) {
  auto logon = std::async(std::launch::async, [&] {
    first.accept();
    first.hang_up();
    first.accept();
    first.log_on();
  });
  client.emplace(Options{first.address() + ',' + standby, "ann", "secret"}, *this);
  logon.get();
  EXPECT_EQ(client->link(), Link::Up);
}

TEST_F(PairOfGateways, FirstLogonThatFailsEverywhere_NamesEachFailure) {
  auto refuser = std::async(std::launch::async, [&] {
    first.accept();
    first.challenge();
    first.send(native::Logout{native::Logout::kFinal}, "wrong user or password");
  });
  const Options options{first.address() + ',' + standby, "ann", "guess"};
  EXPECT_THAT([&] { client.emplace(options, *this); },
              ThrowsMessage<std::runtime_error>("cannot log on to any address: " + first.address() +
                                                ": wrong user or password; " + refusal));
  refuser.get();
}

TEST_F(PairOfGateways, GatewayThatStops_IsLeftForTheNext_WhereTheSessionResumes) {
  log_on(first.address() + ',' + second.address(), first);
  const RequestId id = client->submit({}, "XJFL9").id;
  first.send(native::Logout{}, "the gateway is stopping");
  auto logon = serve_logon(second);
  while (news.size() < 3) client->poll(1s);
  logon.get();
  EXPECT_THAT(news, ElementsAre("new session 5", "the gateway is stopping", "resumed session 5"));
  EXPECT_EQ(second.logon.session, test::kWelcome.session);
  EXPECT_EQ(second.logon.epoch, test::kWelcome.epoch);
  // On a machine that stood still for the resend age, the request has had its answer instead.
  if (client->in_flight() != 0) {
    EXPECT_EQ(second.expect<NewOrder>().id, id);
  }
}

TEST_F(PairOfGateways, RoundThatFails_IsToldOnce_AndTheNextFollows) {
  log_on(first.address() + ',' + standby, first);
  first.hang_up();
  auto logon = std::async(std::launch::async, [&] {
    first.accept();
    first.expect<native::Logon>();
    first.send(native::Logout{}, "not yet");
    first.accept();
    first.log_on();
  });
  while (news.size() < 4) client->poll(1s);
  logon.get();
  EXPECT_THAT(news, ElementsAre("new session 5", "the connection was closed", first.address() + ": not yet; " + refusal,
                                "resumed session 5"));
}

}  // namespace
}  // namespace ordergate::client
