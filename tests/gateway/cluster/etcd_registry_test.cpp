#include "gateway/cluster/etcd/etcd_registry.hpp"

#include <csignal>
#include <thread>

#include "tests/gateway/cluster/etcd_fixture.hpp"

namespace ordergate::gateway {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using Answer = Registry::Answer;
using Request = Registry::Request;
using Lease = Request::Lease;

PairRoles led_by(const std::string& node, std::uint64_t term = 1) { return {term, node, "127.0.0.1:6700", ""}; }

class Asker {
 public:
  explicit Asker(const ClusterConfig& config) : registry(make_etcd_registry(config, doorbell_)) {}

  Answer ask_once(const Request& request = {}) {
    registry->ask(request);
    for (const Stamp deadline = monotonic_now() + test::Process::kPatience; monotonic_now() < deadline;) {
      doorbell_.prepare_to_sleep();
      if (auto answer = registry->take_answer()) return *answer;
      doorbell_.sleep_until(deadline);
    }
    throw std::runtime_error("the doorbell did not ring");
  }

  // Asks again after a failure, as on a busy machine a call may time out.
  Answer ask(const Request& request = {}) {
    return ask_until(request, [](const Answer& /*answer*/) { return true; });
  }

  Answer ask_until(const Request& request, const std::function<bool(const Answer&)>& is_wanted) {
    for (const Stamp deadline = monotonic_now() + test::Process::kPatience;; std::this_thread::sleep_for(20ms)) {
      Answer answer = ask_once(request);
      if (answer.failure.empty() && is_wanted(answer)) return answer;
      if (monotonic_now() > deadline) throw std::runtime_error("the wanted answer never came: " + answer.failure);
    }
  }

  // Returns the revision of the roles.
  std::int64_t become_first_primary() {
    return ask({.lease = Lease::Hold, .roles = led_by("a")}).firm.pairs.at(0).revision;
  }

 private:
  Doorbell doorbell_;

 public:
  std::unique_ptr<Registry> registry;
};

// Gives its answers in turn, one for each request. For an empty one it closes the connection.
class ScriptedServer {
 public:
  explicit ScriptedServer(std::vector<std::string> answers)
      : answers_(std::move(answers)), thread_([this](const std::stop_token& stop) { serve(stop); }) {}

  std::string url() const { return "http://" + to_string(local_address(listener_)); }

  std::atomic<std::size_t> requests{0};
  std::atomic<std::size_t> connections{0};

 private:
  void serve(const std::stop_token& stop) {
    Descriptor socket;
    std::string heard;
    std::string unsent;
    for (std::array<char, 4096> space{}; !stop.stop_requested();) {
      if (auto accepted = accept_from(listener_.get())) {
        socket = std::move(accepted->socket);
        ++connections;
      }
      heard.append(space.data(), receive_some(socket.get(), space).value_or(0));
      if (heard.ends_with('}')) {
        heard.clear();
        unsent = answers_[std::min(requests++, answers_.size() - 1)];
        if (unsent.empty()) socket = Descriptor();
      }
      unsent.erase(0, send_some(socket.get(), unsent).value_or(unsent.size()));
      if (unsent.empty()) std::this_thread::sleep_for(1ms);
    }
  }

  Descriptor listener_ = listen_on({"127.0.0.1", 0});
  std::vector<std::string> answers_;
  std::jthread thread_;
};

std::string http(const std::string& body, const std::string& status = "200 OK") {
  return "HTTP/1.1 " + status + "\r\nContent-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body;
}

std::string range_answer(const std::string& range) {
  return http(R"({"header":{"cluster_id":"1","revision":"1"},"responses":[{"response_range":)" + range + "}]}");
}

using EtcdRegistry = EtcdFixture;

TEST_F(EtcdRegistry, TwoSwapsFromOneRevision_OnlyTheFirstWins) {
  Asker a(node("p", "a"));
  Asker b(node("p", "b"));
  EXPECT_TRUE(a.ask().firm.pairs.empty());
  const Answer won = a.ask({.lease = Lease::Hold, .roles = led_by("a")});
  EXPECT_TRUE(won.succeeded);
  EXPECT_EQ(won.lease_time, 1s);
  EXPECT_TRUE(won.firm.pairs.at(0).is_leased);
  EXPECT_EQ(get("/ordergate/live/pairs/p/roles"),
            R"({"address":"127.0.0.1:6700","primary":"a","standby":"","term":1})");

  const Answer lost = b.ask({.lease = Lease::Hold, .roles = led_by("b")});
  EXPECT_FALSE(lost.succeeded);
  EXPECT_EQ(lost.firm.pairs.at(0).name, "p");
  EXPECT_EQ(lost.firm.pairs.at(0).roles, led_by("a"));
  EXPECT_EQ(lost.firm.pairs.at(0).revision, won.firm.pairs.at(0).revision);
}

TEST_F(EtcdRegistry, SameRolesAgain_GetANewRevision) {
  Asker a(node("p"));
  const std::int64_t revision = a.become_first_primary();
  EXPECT_GT(a.ask({Lease::Hold, revision, false, led_by("a")}).firm.pairs.at(0).revision, revision);
  EXPECT_FALSE(a.ask({Lease::Hold, revision}).succeeded);
}

TEST_F(EtcdRegistry, Release_LetsTheOtherNodeIn) {
  Asker a(node("p", "a"));
  Asker b(node("p", "b"));
  const Request take_over{Lease::Hold, a.become_first_primary(), true, led_by("b", 2)};
  EXPECT_FALSE(b.ask(take_over).succeeded);
  EXPECT_FALSE(a.ask({Lease::Release}).firm.pairs.at(0).is_leased);
  EXPECT_TRUE(b.ask(take_over).succeeded);
  EXPECT_TRUE(a.ask({Lease::Release}).firm.pairs.at(0).is_leased);
}

TEST_F(EtcdRegistry, ExpiredLease_IsReplacedByTheNextHold_AndCanBeReleased) {
  Asker a(node("p"));
  const auto is_vacant = [](const Answer& answer) { return !answer.firm.pairs.at(0).is_leased; };
  const std::int64_t revision = a.become_first_primary();
  a.ask_until({}, is_vacant);
  const Answer renewed = a.ask({Lease::Hold, revision});
  EXPECT_TRUE(renewed.firm.pairs.at(0).is_leased);
  EXPECT_EQ(renewed.firm.pairs.at(0).revision, revision);
  a.ask_until({}, is_vacant);
  EXPECT_EQ(a.ask_once({Lease::Release}).failure, "");
}

TEST_F(EtcdRegistry, Renewals_WriteNothing) {
  Asker a(node("p"));
  const std::int64_t revision = a.become_first_primary();
  for (int count = 0; count < 20; ++count) EXPECT_EQ(a.ask({Lease::Hold, revision}).lease_time, 1s);
  EXPECT_EQ(store_revision(), revision);
}

TEST_F(EtcdRegistry, DeletedLeaseKey_IsPutBackByTheNextRenewal) {
  Asker a(node("p"));
  const std::int64_t revision = a.become_first_primary();
  remove("/ordergate/live/pairs/p/lease");
  EXPECT_TRUE(a.ask({Lease::Hold, revision}).firm.pairs.at(0).is_leased);
}

TEST_F(EtcdRegistry, UnreadableRoles_StopOnlyTheirOwnPair) {
  put("/ordergate/live/pairs/q/roles", R"({"term":"one"})");
  put("/ordergate/live/halt", "bob\n");
  const Answer answer = Asker(node("p")).ask({.lease = Lease::Hold, .roles = led_by("a")});
  ASSERT_EQ(answer.firm.pairs.size(), 1U);
  EXPECT_EQ(answer.firm.pairs[0].name, "p");
  EXPECT_THAT(answer.firm.halted_by.value(), AllOf(HasSubstr("bob"), Not(HasSubstr("\n"))));
  EXPECT_THAT(Asker(node("q")).ask_once().failure, HasSubstr("pairs/q/roles does not hold a pair's roles"));
}

TEST_F(EtcdRegistry, DeadFirstUrl_CostsNoFailure) {
  ClusterConfig config = node("p");
  config.etcd.insert(config.etcd.begin(), dead_url());
  EXPECT_EQ(Asker(config).ask_once().failure, "");
}

TEST_F(EtcdRegistry, StoppedEtcd_IsAFailureUntilItIsBack) {
  Asker a(node("p"));
  const std::int64_t revision = a.become_first_primary();
  server->stop();
  EXPECT_THAT(a.ask_once({Lease::Hold, revision}).failure, HasSubstr("etcd at " + server->url() + ": "));
  server->start();
  const Answer answer = a.ask({Lease::Hold, revision});
  EXPECT_TRUE(answer.succeeded);
  EXPECT_TRUE(answer.firm.pairs.at(0).is_leased);
}

TEST_F(EtcdRegistry, FrozenEtcd_TimesOut) {
  Asker a(node("p"));
  server->process().signal(SIGSTOP);
  EXPECT_THAT(a.ask_once().failure, HasSubstr("no answer within 400 ms"));
  a.registry->ask({});  // the destructor meets a call in progress
}

TEST_F(EtcdRegistry, Tls_NeedsOurCertificateAndTheirAuthority) {
  const test::Authority authority;
  const test::Authority stranger;
  server.emplace(&authority);
  const test::Authority::Issued issued = authority.issue("gateway");
  ClusterConfig config = node("p");
  config.etcd_tls = {issued.certificate, issued.key, authority.certificate()};
  EXPECT_GT(Asker(config).become_first_primary(), 0);
  config.etcd_tls.authorities = stranger.certificate();
  EXPECT_THAT(Asker(config).ask_once().failure, HasSubstr("certificate"));
  config.etcd_tls = {.authorities = authority.certificate()};
  EXPECT_THAT(Asker(config).ask_once().failure, HasSubstr("etcd at " + server->url() + ": "));
}

TEST(EtcdClient, AnswerThatIsNotEtcds_IsAFailureOfOneLine) {
  for (const std::string& answer :
       {http("<html>\n</html>", "404 Not Found"), http(""), http("{}"), http("[1]"), http(R"({"error":7})"),
        http(std::string(100'000, '[')), range_answer(R"({"kvs":[{"key":"!"}]})"), range_answer(R"({"kvs":[3]})")}) {
    const ScriptedServer server({answer});
    EXPECT_THAT(Asker({.name = "p", .etcd = {server.url()}}).ask_once().failure,
                AllOf(HasSubstr(server.url() + ": the answer is not etcd's"), Not(HasSubstr("\n"))));
  }
}

TEST(EtcdClient, LongAnswer_IsCutOff) {
  const ScriptedServer server({http(std::string(2000, ' '))});
  Etcd etcd({.etcd = {server.url()}}, {60s, 1000});
  EXPECT_THAT([&] { etcd.transact({}, monotonic_now() + 60s); },
              testing::ThrowsMessage<EtcdUnreachable>(HasSubstr("longer than 1000 bytes")));
}

TEST(EtcdClient, TransactionWithoutAnAnswer_IsNotSentAgain) {
  const ScriptedServer first({range_answer("{}"), ""});
  const ScriptedServer second({range_answer("{}")});
  Asker asker({.name = "p", .etcd = {first.url(), second.url()}});
  EXPECT_EQ(asker.ask_once().failure, "");
  EXPECT_EQ(first.connections, 1U);
  EXPECT_THAT(asker.ask_once().failure, HasSubstr(first.url()));
  EXPECT_EQ(first.requests, 2U);
  EXPECT_EQ(second.requests, 0U);
  for (int count = 0; count < 3; ++count) EXPECT_EQ(asker.ask_once().failure, "");
  EXPECT_EQ(second.requests, 3U);
  EXPECT_EQ(second.connections, 1U);
}

TEST(EtcdClient, FailedConditions_KeepTheLeaseThatWasGranted) {
  const std::string lease = R"({"header":{"cluster_id":"1"},"ID":"7","TTL":"2"})";
  const ScriptedServer server({http(lease), range_answer("{}"),
                               http(R"({"result":{"header":{"cluster_id":"1"},"TTL":"3"}})"), range_answer("{}")});
  Asker asker({.name = "p", .etcd = {server.url()}});
  EXPECT_EQ(asker.ask_once({Lease::Hold}).lease_time, 2s);
  EXPECT_EQ(asker.ask_once({Lease::Hold}).lease_time, 3s);  // without an ID, it can't pass for a grant
  EXPECT_EQ(server.requests, 4U);
}

}  // namespace
}  // namespace ordergate::gateway
