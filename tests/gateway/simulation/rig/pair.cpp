#include "tests/gateway/simulation/rig/pair.hpp"

#include "core/journal/reader.hpp"

namespace ordergate::simulation {
namespace {

using gateway::NodeState;

gateway::ClusterConfig config_of(gateway::ClusterConfig config, std::uint16_t index) {
  config.name = "north";
  config.node = index == 0 ? "a" : "b";
  config.listen = {"127.0.0.1", static_cast<std::uint16_t>(Pair::kFirstPort + index)};
  return config;
}

}  // namespace

// Each takeover from a frozen host spends a logon, and a test has more of them than a real week would.
Setup for_pair(Setup setup) {
  setup.starts_gateway = false;
  setup.gateway.insert(setup.gateway.begin(), {"exchange.locks.logons=0", "clients.heartbeat_ms=1000"});
  setup.exchange.insert(setup.exchange.begin(), "locks.logons=0");
  return setup;
}

Pair::Pair(World& world, const gateway::ClusterConfig& both)
    : etcd("north", world.clock()),
      a(*this, world, 0, config_of(both, 0)),
      b(*this, world, 1, config_of(both, 1)),
      world_(world) {
  world.step_others = [this] { return step(); };
}

Pair::~Pair() {
  a.kill();
  b.kill();
  world_.step_others = {};
}

void Pair::start() {
  a.start();
  world_.await("a primary", [&] { return primary_ != nullptr; });
  b.start();
  await_in_sync();
}

void Pair::await_in_sync() {
  world_.await("a standby in sync", [&] {
    return primary_ != nullptr && primary_->state() == NodeState::Paired &&
           other_than(*primary_).state() == NodeState::Standby;
  });
  world_.await_trading();
}

void Pair::mend() {
  etcd.is_up = link_works = true;
  etcd.reaches = {true, true};
  for (PairHost* host : {&a, &b}) host->is_running() ? host->thaw() : host->start();
}

void Pair::show_primary() {
  primary_ = nullptr;
  for (PairHost* host : {&a, &b}) latest_term_ = std::max(latest_term_, host->gateway() ? host->term() : 0);
  for (PairHost* host : {&a, &b}) {
    if (host->gateway() && !host->is_frozen() && host->term() == latest_term_) primary_ = host;
  }
  primary_ != nullptr ? world_.use(primary_->gateway(), primary_->clock_lag()) : world_.use(nullptr, {});
}

std::string Pair::differences() {
  world_.pass(100ms);
  std::string text;
  const auto bytes_of_log = [](const PairHost& host) {
    return test::read_file(journal::logs_in(host.config.log_dir).back()).substr(sizeof(journal::FileHeader));
  };
  if (bytes_of_log(a) != bytes_of_log(b)) text += "the two logs differ\n";
  for (const PairHost* host : {&a, &b}) {
    if (host->operator_log().find("its state differs") != std::string::npos) text += "a check of the states failed\n";
  }
  if (sends_after_takeover != 0) text += "a node sent to the exchange after the other had taken over\n";
  return text;
}

std::size_t Pair::step() {
  std::size_t work = step_between_hosts();
  for (PairHost* host : {&a, &b}) work += host->step_server();
  return work;
}

std::size_t Pair::step_between_hosts() {
  std::size_t work = etcd.step();
  for (PairHost* host : {&a, &b}) {
    work += host->step_node();
    work += carry_link(kAll);
  }
  return work;
}

Descriptor Pair::dial(const Address& address) {
  PairHost& host = address.port == kFirstPort ? a : b;
  if (!link_works || !host.is_running() || host.is_frozen()) throw std::runtime_error("no route");
  Link& link = links_.emplace_back();
  host.node().admit({link.ends[1].open(), {"127.0.0.1", 1}});
  return link.ends[0].open();
}

std::size_t Pair::carry_link(std::size_t most) {
  if (!link_works) return 0;
  std::size_t moved = 0;
  links_.remove_if([&](Link& link) {
    bool has_ended = false;
    for (std::size_t from = 0; from < 2; ++from) {
      std::string& waiting = link.waiting[from];
      if (waiting.empty()) {
        waiting = link.ends[from].read(most);
        if (from == 1 && tamper && !waiting.empty()) tamper(waiting);
      }
      const std::size_t count = link.ends[1 - from].write(waiting);
      waiting.erase(0, count);
      moved += count;
      has_ended = has_ended || (waiting.empty() && link.ends[from].ended());
    }
    return has_ended;
  });
  return moved;
}

void Pair::cut_link() { links_.clear(); }

}  // namespace ordergate::simulation
