// A pair on two hosts with a witness, through one fault after another while a client trades.
// ORDERGATE_PAIR_ROUNDS says how many; by default each kind comes once.
#include <csignal>
#include <random>

#include "core/base/text.hpp"
#include "core/platform/clock.hpp"
#include "tests/e2e/pair/hosts.hpp"
#include "tests/e2e/rig/agreement.hpp"

namespace ordergate::test {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kOrdersPerRound = 6000;  // at most

class Rounds {
 public:
  using Fault = void (Rounds::*)();

  explicit Rounds(std::size_t count) : hosts_((count + 1) * kOrdersPerRound) {
    hosts_.start_gateway(0);
    hosts_.gateways[0]->await("ready: ");
    hosts_.start_gateway(1);
    trader_ = std::make_unique<Trader>(client::Options{Hosts::client_addresses(), "trader", "secret"});
  }

  void play(Fault fault) {
    left_in_round_ = kOrdersPerRound;
    await_in_sync();
    for (std::size_t left = 1 + random_() % 1000; left != 0; --left) send_order();
    (this->*fault)();
    await_an_accepted_order();
  }

  void finish() {
    await_in_sync();
    const auto count = [&](auto field, auto value) { return std::ranges::count(trader_->heard, value, field); };
    std::cout << sent_ << " orders: " << count(&client::Report::event, EventKind::Accepted) << " accepted, "
              << count(&client::Report::event, EventKind::InDoubt) << " in doubt at a fault, "
              << count(&client::Report::reject, RejectCode::NeverArrived) << " never arrived, "
              << count(&client::Report::reject, RejectCode::NoLine) << " refused for want of a line, "
              << count(&client::Report::reject, RejectCode::NotReceived) << " not received; " << takeovers_
              << " changes of primary\n";
    expect_agreement_with_ledger(hosts_.rig, *trader_, sent_);
  }

  std::string logs() const {
    return "node a:\n" + hosts_.gateways[0]->errors() + "node b:\n" + hosts_.gateways[1]->errors();
  }

  void kill_primary() {
    hosts_.gateways[primary_].reset();
    await_state(standby(), "alone");
    hosts_.start_gateway(primary_);
  }

  // Its member of etcd goes with it, and it comes back with an empty disk.
  void lose_primarys_host() {
    hosts_.etcd[primary_].reset();
    hosts_.gateways[primary_].reset();
    hosts_.lose_disk(primary_);
    await_state(standby(), "alone");
    hosts_.start_etcd(primary_);
    hosts_.start_gateway(primary_);
  }

  void freeze_primary() { freeze(primary_); }
  void freeze_standby() { freeze(standby()); }

  void kill_standby() {
    hosts_.gateways[standby()].reset();
    await_an_accepted_order();
    hosts_.start_gateway(standby());
  }

  // It still reaches the exchange and the client.
  void cut_off_primary() {
    part(primary_, standby());
    part(primary_, Hosts::kWitness);
    await_state(standby(), "alone");
    await_an_accepted_order();
    Hosts::mend_network();
  }

  void cut_off_standby() {
    part(standby(), Hosts::kWitness);
    part_the_nodes();
  }

  void part_the_nodes() {
    part(primary_, standby());
    trade_until([&] { return Hosts::state_of(0) == "alone" || Hosts::state_of(1) == "alone"; });
    await_an_accepted_order();
    Hosts::mend_network();
  }

  void lose_etcd() {
    for (const char* port : {"dport", "sport"}) Hosts::drop(std::string("tcp ") + port + " 2380");
    trade_for(3s);
    await_an_accepted_order();
    Hosts::mend_network();
  }

  void kill_etcds_leader() {
    std::optional<std::size_t> leader;
    trade_until([&] { return (leader = Hosts::etcd_leader()).has_value(); });
    hosts_.etcd.at(leader.value()).reset();
    trade_for(2s);
    hosts_.start_etcd(leader.value());
  }

  void hand_over() {
    // It is refused while etcd is choosing a leader, and its answer may be lost with the connection.
    trade_until([&] { return Hosts::state_of(primary_) != "paired" || !trader_->command("handover").failed; });
    trade_until([&] { return Hosts::state_of(standby()) != "standby"; });
  }

 private:
  std::size_t standby() const { return 1 - primary_; }

  void freeze(std::size_t host) {
    hosts_.gateways[host]->signal(SIGSTOP);
    await_state(1 - host, "alone");
    hosts_.gateways[host]->signal(SIGCONT);
  }

  static void part(std::size_t one, std::size_t other) {
    Hosts::drop("ip saddr " + Hosts::ip_of(one) + " ip daddr " + Hosts::ip_of(other));
    Hosts::drop("ip saddr " + Hosts::ip_of(other) + " ip daddr " + Hosts::ip_of(one));
  }

  // It sends nothing while the link is down.
  void send_order() {
    const bool buys = random_() % 2 == 0;
    const client::NewOrder order =
        limit_order(buys ? Side::Buy : Side::Sell, static_cast<std::uint16_t>(1 + random_() % 9),
                    7999 + static_cast<int>(random_() % 3), buys ? 10 : 11);
    if (left_in_round_ == 0 || !trader_->client().submit(order, "XJFL9")) return;
    ++sent_;
    --left_in_round_;
  }

  void trade_until(const std::function<bool()>& done) {
    Stamp next;
    trader_->poll_until([&] {
      if (monotonic_now() < next) return false;
      next = monotonic_now() + 20ms;
      send_order();
      return done();
    });
  }

  void trade_for(Nanos span) {
    trade_until([end = monotonic_now() + span] { return monotonic_now() > end; });
  }

  void await_state(std::size_t host, const std::string& state) {
    trade_until([&] { return Hosts::state_of(host) == state; });
  }

  // One that is sent from now on.
  void await_an_accepted_order() {
    const RequestId first = trader_->send(limit_order(Side::Buy, 1, 7000));
    ++sent_;
    trade_until([&] {
      return std::any_of(trader_->answers.lower_bound(first), trader_->answers.end(),
                         [](const auto& answer) { return answer.second.reject == RejectCode::None; });
    });
  }

  void await_in_sync() {
    const std::size_t before = primary_;
    trade_until([&] {
      primary_ = Hosts::state_of(0) == "paired" ? 0 : 1;
      return Hosts::state_of(primary_) == "paired" && Hosts::state_of(standby()) == "standby";
    });
    if (primary_ != before) ++takeovers_;
    await_an_accepted_order();
  }

  Hosts hosts_;
  std::unique_ptr<Trader> trader_;
  std::mt19937 random_{std::random_device()()};
  std::size_t primary_ = 0;
  std::size_t sent_ = 0;
  std::size_t left_in_round_ = 0;
  std::size_t takeovers_ = 0;
};

constexpr auto kFaults = std::to_array<std::pair<const char*, Rounds::Fault>>({
    {"kill -9 of the primary", &Rounds::kill_primary},
    {"handover", &Rounds::hand_over},
    {"SIGSTOP of the primary", &Rounds::freeze_primary},
    {"the primary is cut off", &Rounds::cut_off_primary},
    {"kill -9 of the standby", &Rounds::kill_standby},
    {"the nodes are parted", &Rounds::part_the_nodes},
    {"kill -9 of etcd's leader", &Rounds::kill_etcds_leader},
    {"SIGSTOP of the standby", &Rounds::freeze_standby},
    {"the standby is cut off", &Rounds::cut_off_standby},
    {"etcd has no quorum", &Rounds::lose_etcd},
    {"the primary's host and disk are lost", &Rounds::lose_primarys_host},
});

TEST(PairOnHosts, EachFault_LosesNothingAndSendsNothingTwice) {
  const char* const wanted = std::getenv("ORDERGATE_PAIR_ROUNDS");
  const std::size_t count = wanted != nullptr ? parse_integer<std::size_t>(wanted).value() : kFaults.size();
  Rounds rounds(count);
  try {
    for (std::size_t round = 0; round < count; ++round) {
      const auto& [name, fault] = kFaults[round % kFaults.size()];
      const Stamp began = monotonic_now();
      std::cout << "round " << round + 1 << ": " << name << std::flush;
      rounds.play(fault);
      std::cout << ", " << (monotonic_now() - began) / 1ms << " ms\n";
    }
    rounds.finish();
  } catch (const std::exception& error) {
    FAIL() << error.what() << '\n' << rounds.logs();
  }
}

}  // namespace
}  // namespace ordergate::test
