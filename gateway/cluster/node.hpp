// One node of a pair, without threads or a Gateway. It follows the primary, takes over when it may, and tells its owner
// whether a Gateway should be running. Owned by the cluster thread, but for the calls that say otherwise.
#pragma once

#include "gateway/cluster/follower.hpp"
#include "gateway/cluster/primary_role.hpp"

namespace ordergate::gateway {

class Node {
 public:
  // `address` is where the other node reaches admit(). Throws if the log can't be read.
  Node(const Config& config, const Address& address, Registry& registry, Host& host, OperatorLog& log);

  // One turn; returns how much work it did. It needs one at least every few milliseconds.
  std::size_t poll();
  void admit(Accepted accepted);
  void add_watched(std::vector<pollfd>& watched);

  // Any thread. While it is false, a Gateway can release nothing, and must be closed.
  bool may_trade() const noexcept { return may_trade_.load(std::memory_order_acquire); }
  // Any thread.
  bool is_primary() const noexcept { return is_primary_.load(std::memory_order_acquire); }
  NodeState state() const;
  ClusterView view() const;
  // Recorder thread.
  void record(Stamp now) { copy_.record(now); }

  // The owner has the logs from begin_trading() to end_trading(), and runs a Gateway for each day in between.
  // Nothing if the node may no longer trade.
  std::optional<Inheritance> begin_trading();
  void on_gateway_opened(const journal::LogFile& file, const journal::Ring& ring, Channels& channels);
  void before_gateway_closes() noexcept;
  // After a clean stop: the standby takes over, if there is one.
  void resign(const link::Yield& yield);
  void end_trading() noexcept { owner_has_logs_ = false; }

  // An operator knows that the other node is dead.
  void go_alone();
  // It will not become the primary again.
  void retire() noexcept { is_retired_ = true; }

 private:
  std::size_t follow();
  std::string why_not_primary() const;
  bool may_stand(Stamp now);
  void on(const EtcdView::Outcome& outcome);
  void become_primary(const PairRoles& roles, Stamp leased_until);
  void publish(bool firm_has_changed);

  ClusterContext context_;
  std::string address_;
  EtcdView etcd_;
  LogCopy copy_;
  Follower follower_;
  std::optional<PrimaryRole> primary_;
  bool owner_has_logs_ = false;
  bool is_standing_ = false;        // our bid for the next term is under way
  bool has_bid_first_ = false;      // for the pair's first term
  bool has_yield_to_take_ = false;  // the lease has gone, whatever etcd said last
  bool is_retired_ = false;
  struct {
    std::uint64_t term = 0;
    Stamp at;
  } yielded_;
  Stamp lines_closed_;
  OnceTold told_;

  std::atomic<bool> may_trade_{false};
  std::atomic<bool> is_primary_{false};
  mutable std::mutex view_mutex_;
  ClusterView view_;
};

}  // namespace ordergate::gateway
