// A node's dealings with etcd: one request at a time, and what the latest answer said of its pair.
// Owned by the cluster thread.
#pragma once

#include "gateway/cluster/cluster_context.hpp"
#include "gateway/cluster/registry.hpp"

namespace ordergate::gateway {

class EtcdView {
 public:
  struct Outcome {
    Registry::Request request;
    bool succeeded = false;  // false too if it isn't known
    Stamp leased_until;      // if it succeeded with Lease::Hold
  };

  EtcdView(const ClusterContext& context, Registry& registry) : context_(context), registry_(registry) {}

  bool is_asking() const noexcept { return request_.has_value(); }
  // Whether a request may be made now, if requests are to be so far apart.
  bool is_due(Nanos period, Stamp now) const noexcept;
  // It holds only if the roles are still as they were last read.
  void ask(Registry::Request request);
  std::optional<Outcome> poll();

  // Whether the latest request was answered.
  bool is_reached() const noexcept { return is_reached_; }
  // Whether it has been for some seconds. A change of etcd's leader is no news.
  bool is_lost() const noexcept { return is_lost_; }
  // Nothing until the first answer.
  const std::optional<FirmView>& firm() const noexcept { return firm_; }
  // Its term is zero if etcd has no roles, or hasn't answered yet.
  const PairView& pair() const noexcept { return pair_; }

 private:
  const ClusterContext& context_;
  Registry& registry_;
  std::optional<Registry::Request> request_;
  Stamp asked_at_;
  Stamp failing_since_ = kNever;
  bool is_reached_ = false;
  bool is_lost_ = false;
  std::optional<FirmView> firm_;
  PairView pair_;
};

}  // namespace ordergate::gateway
