// Two hosts, a model of etcd, and the network between them, in a World that has no gateway of its own. The World steps
// the Gateway of the latest term as if it were its own, and its clients connect to that one.
#pragma once

#include "tests/gateway/simulation/rig/pair_host.hpp"

namespace ordergate::simulation {

// Adds what a World needs to hold a Pair.
Setup for_pair(Setup setup = {});

class Pair {
 public:
  static constexpr std::uint16_t kFirstPort = 10'000;

  // No process is started yet. The first host is node a, and the second node b.
  explicit Pair(World& world, const gateway::ClusterConfig& both = {});
  ~Pair();
  Pair(const Pair&) = delete;
  Pair& operator=(const Pair&) = delete;

  // Starts a and then b, and waits until they trade as primary and standby.
  void start();
  void await_in_sync();
  // Starts and thaws both, and ends every partition.
  void mend();

  // Null unless a Gateway of the latest term is open, and not frozen.
  PairHost* primary() const { return primary_; }
  PairHost& other_than(const PairHost& host) { return &host == &a ? b : a; }
  // What is wrong between two nodes that are in sync and at rest.
  std::string differences();

  // Each returns how much work it did.
  std::size_t step();
  std::size_t step_between_hosts();
  std::size_t carry_link(std::size_t most);
  void cut_link();

  // For the hosts.
  Descriptor dial(const Address& address);
  void show_primary();

  ModelEtcd etcd;
  bool link_works = true;
  std::size_t sends_after_takeover = 0;
  // Sees, and may change, what the primary sends.
  std::function<void(std::string&)> tamper;
  PairHost a;
  PairHost b;

 private:
  struct Link {
    std::array<Wire, 2> ends;            // the standby's, the primary's
    std::array<std::string, 2> waiting;  // from each
  };

  World& world_;
  std::list<Link> links_;
  PairHost* primary_ = nullptr;
  std::uint64_t latest_term_ = 0;
};

}  // namespace ordergate::simulation
