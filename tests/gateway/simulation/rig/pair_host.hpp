// One host of a simulated pair: its disk, its clock, and its process, which does with a real Node what the server does.
#pragma once

#include "gateway/cluster/node.hpp"
#include "tests/gateway/simulation/rig/model_etcd.hpp"
#include "tests/gateway/simulation/rig/world.hpp"

namespace ordergate::simulation {

class Pair;

class PairHost final : Host, gateway::Cluster {
 public:
  PairHost(Pair& pair, World& world, std::size_t index, gateway::ClusterConfig cluster);

  void start();
  void kill();
  // These two kill it first.
  void cut_power();
  void lose_disk();
  // As SIGSTOP does. A virtual machine that is paused doesn't see its clock move either.
  void freeze(bool stops_clock = false);
  void thaw();

  // One turn of the cluster thread and of a standby's recorder.
  std::size_t step_node();
  // One turn of the main thread, and of a Gateway that the World doesn't step.
  std::size_t step_server();

  bool is_running() const { return node_ != nullptr; }
  bool is_frozen() const { return frozen_at_.has_value(); }
  gateway::Node& node() { return *node_; }
  gateway::NodeState state() const { return node_ ? node_->state() : gateway::NodeState::Waiting; }
  const std::shared_ptr<gateway::Gateway>& gateway() const { return gateway_; }
  // In which its Gateway was opened.
  std::uint64_t term() const { return term_; }
  Nanos clock_lag() const { return clock_lag_; }
  std::string operator_log() const;
  void hand_over() override { hands_over_ = true; }

  gateway::Config config;

 private:
  Stamp now() noexcept override { return world_.now() - clock_lag_; }
  WallTime wall() noexcept override { return world_.wall(); }
  Descriptor dial(const Address& address, const std::optional<Address>& from) override;
  std::optional<std::size_t> send_to_exchange(int socket, std::string_view bytes) noexcept override;
  void pause() override;

  Doorbell& doorbell() noexcept override { return doorbell_; }
  gateway::ClusterView view() const override { return node_->view(); }
  void claim_also(const gateway::Config& /*wanted*/) override {}
  void set_firm_halt(const std::optional<std::string>& /*by*/) override { throw std::runtime_error("not modelled"); }

  void open(gateway::Inheritance inheritance, bool after_roll);
  void wind_down(bool rolls);
  void close();
  std::size_t step_gateway();

  Pair& pair_;
  World& world_;
  std::size_t index_;
  Doorbell doorbell_;
  gateway::OperatorLog log_{true};
  std::unique_ptr<ModelEtcd::Client> registry_;
  std::unique_ptr<gateway::Node> node_;
  std::shared_ptr<gateway::Gateway> gateway_;
  std::uint64_t term_ = 0;
  std::optional<Stamp> frozen_at_;
  bool stops_clock_ = false;
  Nanos clock_lag_{};
  bool hands_over_ = false;
  bool is_winding_down_ = false;
};

}  // namespace ordergate::simulation
