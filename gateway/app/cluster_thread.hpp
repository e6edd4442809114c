// Runs a Node on a thread of its own, on a real etcd and a real listener, for as long as the process runs.
#pragma once

#include "gateway/app/worker.hpp"
#include "gateway/cluster/etcd/firm.hpp"
#include "gateway/cluster/node.hpp"

namespace ordergate::gateway {

class ClusterThread final : public Cluster {
 public:
  // Throws if it can't listen or read the log, or if another pair owns something of the configuration.
  ClusterThread(const Config& config, const CpuSet& cpus, Host& host, OperatorLog& log);
  ~ClusterThread() override;

  Doorbell& doorbell() noexcept override { return doorbell_; }
  ClusterView view() const override { return node_.view(); }
  void hand_over() override { is_handing_over_ = true; }
  void claim_also(const Config& wanted) override { firm_.claim_also(wanted); }
  void set_firm_halt(const std::optional<std::string>& by) override { firm_.set_halt(by); }

  // The rest is for the main thread.
  // Makes the pair's claim exactly this. Without etcd it is enough that the pair has all of it. Throws otherwise.
  void claim(const Config& config);
  // For the calls that any thread may make.
  Node& node() noexcept { return node_; }
  // For the others. It returns when the cluster thread has run the task, and throws what that threw.
  void call(const std::function<void(Node&)>& task);
  // Whether `handover` has been asked for since the last call.
  bool take_handover() noexcept { return is_handing_over_.exchange(false); }

 private:
  void take_turn();
  void accept();
  void sleep();

  Host& host_;
  const OperatorLog& log_;
  Nanos longest_sleep_;
  Doorbell doorbell_{Doorbell::Kind::EventFd};
  Mailbox mailbox_{doorbell_};
  Descriptor listener_;
  Firm firm_;
  std::unique_ptr<Registry> registry_;
  Node node_;
  std::atomic<bool> is_handing_over_{false};
  std::vector<pollfd> watched_;
  Stamp accept_at_;
  Worker worker_;
};

}  // namespace ordergate::gateway
