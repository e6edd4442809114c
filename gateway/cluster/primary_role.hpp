// A node's term as the primary. It decides what the core may release, and keeps etcd's word on the standby true:
// a standby is waited for before etcd calls it in sync, and until etcd has been told that it no longer is.
// Owned by the cluster thread.
#pragma once

#include "gateway/channels/channels.hpp"
#include "gateway/cluster/etcd_view.hpp"
#include "gateway/cluster/shipper.hpp"

namespace ordergate::gateway {

class PrimaryRole {
 public:
  // The roles have no standby.
  PrimaryRole(const ClusterContext& context, EtcdView& etcd, PairRoles roles, Stamp leased_until);

  std::size_t poll();
  void on(const EtcdView::Outcome& outcome);
  Shipper& shipper() noexcept { return shipper_; }

  void open(const LiveLog& log, Channels& channels);
  void close() noexcept;
  // After close(): lets the standby have the rest of the log, and gives up the lease.
  void resign(const link::Yield& yield);
  // An operator knows that the other node is dead. It stops waiting without etcd's word, and overrules what etcd says
  // later, unless another primary is alive.
  void go_alone() noexcept;

  enum class End : std::uint8_t { None, Deposed, Resigned, Yielded };
  End end() const noexcept { return end_; }
  bool may_trade() const noexcept { return end_ == End::None && !resigning_ && !is_isolated_; }
  void describe(ClusterView& view) const;

 private:
  void review_standby(Stamp now);
  void review_contact(Stamp now);
  void set_gate(Stamp now);
  void ask_etcd(Stamp now);
  void review_roles();
  bool has_lost_standby(Stamp now) const noexcept;
  bool standby_has_all() const noexcept;
  Stamp sure_until() const noexcept;

  struct Resigning {
    link::Yield yield;
    Stamp deadline;
  };

  const ClusterContext& context_;
  EtcdView& etcd_;
  PairRoles roles_;  // as etcd last had them of our term
  Shipper shipper_{context_, roles_.term};
  Channels* channels_ = nullptr;
  std::string awaited_;            // the standby that we wait for; empty while we are alone
  std::uint64_t catch_up_to_ = 0;  // all that was released without it ends here
  std::uint64_t copied_ = 0;       // what it has confirmed of the live log, on any connection
  Stamp leased_until_;
  Stamp open_until_;
  Stamp unsure_since_ = kNever;
  bool is_isolated_ = false;
  bool overrules_ = false;
  bool stops_waiting_ = false;  // if the write that is under way succeeds
  bool was_firm_halted_ = false;
  std::optional<Resigning> resigning_;
  End end_ = End::None;
};

}  // namespace ordergate::gateway
