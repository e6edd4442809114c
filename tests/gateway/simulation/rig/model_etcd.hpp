// etcd as one pair sees it: roles behind a compare-and-swap, and a lease. A request that a partition holds up fails for
// its sender, and still takes effect when the partition ends.
#pragma once

#include <array>
#include <deque>
#include <memory>

#include "gateway/cluster/registry.hpp"

namespace ordergate::simulation {

class ModelEtcd {
 public:
  // One process's connection. Its requests outlive it.
  class Client final : public gateway::Registry {
   public:
    Client(ModelEtcd& etcd, std::size_t node) : etcd_(etcd), node_(node), id_(++etcd.clients_) {}

    void ask(const Request& request) override;
    std::optional<Answer> take_answer() override;

   private:
    ModelEtcd& etcd_;
    std::size_t node_;
    std::uint64_t id_;  // which also names its lease
    std::shared_ptr<std::optional<Answer>> answer_;
    Stamp asked_at_;
  };

  ModelEtcd(std::string pair, const Stamp& now) : now_(now), pair_{std::move(pair)} {}

  // Serves at most one request, and returns how many.
  std::size_t step();
  const gateway::PairView& pair() const { return pair_; }
  void lose_data() { pair_ = {pair_.name}; }

  bool is_up = true;
  std::array<bool, 2> reaches{true, true};  // by node

 private:
  struct Pending {
    std::size_t node;
    std::uint64_t client;
    gateway::Registry::Request request;
    std::shared_ptr<std::optional<gateway::Registry::Answer>> answer;
  };

  gateway::Registry::Answer serve(const Pending& pending);

  const Stamp& now_;
  gateway::PairView pair_;
  std::int64_t revision_ = 0;
  std::uint64_t clients_ = 0;
  std::uint64_t lease_holder_ = 0;
  Stamp lease_ends_;
  std::deque<Pending> pending_;
};

}  // namespace ordergate::simulation
