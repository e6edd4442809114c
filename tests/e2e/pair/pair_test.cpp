// Pairs of the real gateway on loopback, with a real etcd.
#include <csignal>

#include "core/platform/clock.hpp"
#include "tests/e2e/rig/agreement.hpp"
#include "tests/e2e/rig/scraper.hpp"
#include "tests/support/etcd_server.hpp"
#include "tests/support/rc_link.hpp"

namespace ordergate::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::Not;

// The two nodes share the Rig's ring_dir, as two on one host would.
struct RealNode {
  RealNode(Rig& its_rig, const EtcdServer& etcd, const std::string& pair, const std::string& node)
      : rig(its_rig),
        log_dir(rig.dir / (pair + node)),
        sets{"listen=" + address, "log_dir=" + log_dir.string(), metrics.set(),
             "cluster={name: " + pair + ", node: " + node + ", listen: '127.0.0.1:" + std::to_string(link_port) +
                 "', etcd: '" + etcd.url() + "'}"} {}

  void add(const Sets& more) { sets.insert(sets.end(), more.begin(), more.end()); }
  void start(std::string_view awaited) {
    process.reset();
    process = std::make_unique<Process>(rig.gateway_launch(sets));
    process->await(awaited);
  }
  void await_state(const std::string& state) const { metrics.await("cluster_state{state=\"" + state + "\"}", 1); }

  Rig& rig;
  std::filesystem::path log_dir;
  std::string address = "127.0.0.1:" + std::to_string(free_port());
  std::uint16_t link_port = free_port();
  Scraper metrics;
  Sets sets;
  std::unique_ptr<Process> process;
};

struct RealPair {
  void start(const Sets& both = {}, const Sets& exchange = {}) {
    rig.start_exchange(exchange);
    for (RealNode* node : {&a, &b}) node->add(both);
    a.start("ready: ");
    b.start("standby: ");
    a.await_state("paired");
  }
  client::Options addresses() const { return {a.address + ',' + b.address, "demo", "demo"}; }

  EtcdServer etcd;
  Rig rig;
  RealNode a{rig, etcd, "north", "a"};
  RealNode b{rig, etcd, "north", "b"};
};

class Pair : public testing::Test {
 protected:
  void SetUp() override {
    if (!EtcdServer::is_installed()) GTEST_SKIP() << "needs Debian's package etcd-server";
  }
};

std::size_t send_crossing_orders(Trader& trader, std::size_t pairs) {
  for (std::size_t i = 0; i < pairs; ++i) {
    trader.send(limit_order(Side::Buy, 3));
    trader.send(limit_order(Side::Sell, 2, 8000, 11));
  }
  return 2 * pairs;
}

TEST_F(Pair, PrimaryKilledInABurst_StandbyRunsItsCommandAndLosesNothing) {
  RealPair site;
  auto& [etcd, rig, a, b] = site;
  const std::string moved = rig.dir / "moved; by no shell";
  b.add({"cluster.on_promotion=[touch, '" + moved + "']"});
  site.start();
  EXPECT_THAT(b.process->output(), Not(HasSubstr("ready")));
  EXPECT_EQ(b.metrics["ready"], 0);
  Trader trader(site.addresses());
  std::size_t requests = send_crossing_orders(trader, 500);
  a.process.reset();
  std::filesystem::remove_all(a.log_dir);
  b.process->await("ready: ");
  EXPECT_TRUE(std::filesystem::exists(moved));
  trader.await_all_answers();

  a.start("standby: ");
  b.await_state("paired");
  requests += send_crossing_orders(trader, 500);
  b.process->signal(SIGKILL);
  a.process->await("ready: ");
  expect_agreement_with_ledger(rig, trader, requests);
}

TEST_F(Pair, UpgradeInMidDay_RejectsNoOrder) {
  RealPair site;
  auto& [etcd, rig, a, b] = site;
  site.start({"core.mode=inline"});
  Trader trader(site.addresses());
  std::size_t requests = send_crossing_orders(trader, 50);
  for (const auto& [standby, primary] : {std::pair{&b, &a}, std::pair{&a, &b}}) {
    EXPECT_EQ(standby->process->stop(), 0);
    trader.await_command("status", "NO STANDBY IS IN SYNC");
    primary->await_state("alone");
    EXPECT_THAT(trader.command("handover").text, HasSubstr("no standby is in sync"));
    standby->start("standby: ");
    primary->await_state("paired");
    EXPECT_THAT(trader.command("handover").text, HasSubstr("the standby takes over now"));
    requests += send_crossing_orders(trader, 50);
    trader.await_all_answers();
    standby->await_state("paired");
  }
  EXPECT_EQ(a.process->stop(), 0) << "a stop hands over too";
  b.await_state("alone");
  EXPECT_THAT(a.process->errors(), Not(HasSubstr("is down")));
  // Only a machine that stalls for seconds makes the client give up an order that it has not been able to send.
  for (const auto& [id, answer] : trader.answers)
    EXPECT_THAT(answer.reject, testing::AnyOf(RejectCode::None, RejectCode::NotReceived));
  expect_agreement_with_ledger(rig, trader, requests);
}

TEST_F(Pair, RcClientAndFillsCursor_ResumeOnTheOtherNode) {
  RealPair site;
  auto& [etcd, rig, a, b] = site;
  const std::string rc = "127.0.0.1:" + std::to_string(free_port());
  site.start({"rc.listen=" + rc});
  Trader trader(site.addresses());
  // Prints so many fills after the cursor, and moves that on.
  auto follow = [cursor = std::string()](const RealNode& node, std::size_t fills) mutable {
    Process follower(
        {{program("oms-analyser"), "fills", node.log_dir, "--follow", "--format", "json", "--after", cursor}});
    follower.await("XJFL9", fills);
    follower.stop();
    const std::string rows = follower.output();
    cursor = cut(cut(cut(rows.substr(rows.rfind("\"cursor\"")), ':').second, '"').second, '"').first;
    return count_of("XJFL9", rows);
  };
  RcLink before(rc);
  send_crossing_orders(trader, 3);
  trader.await_all_answers();
  before.post(rc_order("by Rc"));
  before.await([&] {
    return !before.reports.empty() && before.reports.back().show("OrdNo").ends_with("A0006") &&
           before.reports.back().show("OrdSt").ends_with("f2");
  });
  EXPECT_EQ(follow(a, 8), 8);

  a.process.reset();
  b.process->await("ready: ");
  const RcLink after(rc);
  EXPECT_TRUE(after.reports == before.reports);
  trader.ask(limit_order(Side::Sell, 1, 8000, 11));
  EXPECT_EQ(follow(b, 2), 2);
}

TEST_F(Pair, LinkOverTls_AdmitsOnlyTheOtherNode) {
  RealPair site;
  auto& [etcd, rig, a, b] = site;
  const auto tls_by = [](const Authority& signer, const Authority& trusted) {
    const Authority::Issued issued = signer.issue("node");
    return "cluster.tls={certificate: '" + issued.certificate + "', key: '" + issued.key + "', ca: '" +
           trusted.certificate() + "'}";
  };
  const Authority ours;
  const Authority other;
  RealNode stranger(rig, etcd, "north", "c");
  RealNode plain(rig, etcd, "north", "d");
  stranger.add({tls_by(other, ours)});
  site.start({tls_by(ours, ours)});
  stranger.start("no link with the primary");
  plain.start("no link with the primary");
  a.process->await("its certificate is not accepted");
  a.process->await("it doesn't speak TLS");

  Trader trader(site.addresses());
  const std::size_t requests = send_crossing_orders(trader, 2000);
  trader.await_all_answers();
  a.await_state("paired");
  a.process.reset();
  expect_agreement_with_ledger(rig, trader, requests);
}

TEST_F(Pair, EtcdAndStandbyLost_GoAloneLetsThePrimaryTrade) {
  RealPair site;
  auto& [etcd, rig, a, b] = site;
  site.start();
  Trader trader(site.addresses());
  etcd.stop();
  a.metrics.await("cluster_etcd_reached", 0);
  b.process.reset();
  a.await_state("isolated");

  Launch go_alone = rig.gateway_launch(a.sets);
  go_alone.arguments.emplace_back("go-alone");
  EXPECT_EQ(run(go_alone).status, 0);
  a.await_state("alone");
  trader.await_command("status", "\tup\t");
  EXPECT_EQ(trader.ask(limit_order(Side::Buy, 1)).state, OrderState::Working);
  a.process->stop();
  EXPECT_THAT(run(go_alone).errors, HasSubstr("no gateway is running"));
}

TEST_F(Pair, SecondPair_MayOwnNothingOfTheFirst_AndHaltsWithTheFirm) {
  RealPair site;
  auto& [etcd, rig, a, b] = site;
  site.start({}, Rig::second_exchange_line());
  const std::string shipped = read_file(rig.gateway_config);
  const auto give_accounts = [&, path = rig.dir / "south.yaml"](const std::string& accounts) {
    const std::size_t from = shipped.find("\naccounts:");
    write_file(path,
               shipped.substr(0, from) + "\naccounts: " + accounts + shipped.substr(shipped.find("\nfix:", from)));
    return path;
  };
  RealNode south(rig, etcd, "south", "a");
  south.add({"fix.sessions.0.account=20"});
  rig.gateway_config = give_accounts("[{id: 20}]");
  const auto refusal = [&] { return run(site.rig.gateway_launch(south.sets)).errors; };
  south.add({"order_numbers.prefix=B"});
  EXPECT_THAT(refusal(), testing::AllOf(HasSubstr("279/50"), HasSubstr("north")));
  south.add({"exchange.lines.0.session_id=51"});
  south.start("ready: ");

  Trader in_north(site.addresses());
  Trader in_south(client::Options{south.address, "demo", "demo"});
  give_accounts("[{id: 20}, {id: 11}]");
  EXPECT_THAT(in_south.command("reload").text, testing::AllOf(HasSubstr("nothing was reloaded"), HasSubstr("north")));
  in_north.await_command("status", "south\t1\ta\tyes\t-");

  in_south.ask(limit_order(Side::Buy, 1, 8000, 20));
  EXPECT_THAT(in_north.command("halt firm").text, HasSubstr("halted the firm"));
  in_south.poll_until([&] { return in_south.heard.back().event == EventKind::Cancelled; });
  EXPECT_THAT(in_south.command("resume").text, HasSubstr("demo has halted the firm"));
  EXPECT_THAT(in_north.command("resume firm").text, HasSubstr("resumed the firm"));
  for (Trader* trader : {&in_north, &in_south}) trader->await_command("status", "not halted");
}

TEST_F(Pair, ClientAddressThatCouldNotBeOpenedAtATakeover_StopsTheStart) {
  RealPair site;
  site.b.add({"listen=192.0.2.1:6601", add_user(0, "demo", "roles: [trader], accounts: all")});
  const Finished start = run(site.rig.gateway_launch(site.b.sets));
  EXPECT_EQ(start.status, 1);
  EXPECT_THAT(start.errors, HasSubstr("listen: cannot listen on 192.0.2.1:6601"));
}

TEST_F(Pair, EtcdLostAfterATakeover_LimitsCanStillBeReloaded) {
  RealPair site;
  auto& [etcd, rig, a, b] = site;
  site.start();
  a.process->stop();
  b.process->await("ready: ");
  etcd.stop();
  EXPECT_THAT(Trader(site.addresses()).command("reload").text, HasSubstr("limits reloaded"));
}

TEST_F(Pair, Roll_IsFollowed) {
  RealPair site;
  auto& [etcd, rig, a, b] = site;
  site.start({roll_at(wall_now() + 10s)});
  Trader trader(site.addresses());
  send_crossing_orders(trader, 1);
  trader.await_all_answers();
  b.process->await("following node a", 2);
  a.process->await("ready: ", 2);
  a.await_state("paired");
  a.process.reset();
  b.process->await("ready: ");
  trader.await_command("positions", "10\tXJFL9\t2\t1\t");
}

}  // namespace
}  // namespace ordergate::test
