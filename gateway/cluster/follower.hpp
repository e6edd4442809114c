// The standby's end of the link: it dials the primary, puts what comes into the LogCopy, and confirms it.
// Owned by the cluster thread.
#pragma once

#include "gateway/cluster/cluster_context.hpp"
#include "gateway/cluster/log_copy.hpp"
#include "gateway/cluster/peer_link.hpp"

namespace ordergate::gateway {

class Follower {
 public:
  Follower(const ClusterContext& context, LogCopy& copy)
      : context_(context), copy_(copy), heard_(context.host.now()), told_(context.log) {}

  // One turn with this primary, or without any. Returns how much work it did.
  std::size_t poll(const PairRoles* primary);
  // It confirms nothing more until the next poll() with a primary.
  void hang_up() noexcept;
  // When this node has become the primary.
  void forget_primary() noexcept {
    hang_up();
    yield_.reset();
    primary_ = {};
  }

  bool is_connected() const noexcept { return has_joined_; }
  bool follows() const noexcept { return phase_ == Phase::Following; }
  Stamp heard() const noexcept { return heard_; }
  // Set if the primary's last word was that it has stopped on purpose.
  const std::optional<link::Yield>& yield() const noexcept { return yield_; }
  const link::Ack& latest_ack() const noexcept { return ack_; }
  void add_watched(std::vector<pollfd>& watched) const;

 private:
  enum class Phase : std::uint8_t { Joining, Copying, Following };

  void dial(const PairRoles& primary, Stamp now);
  std::size_t serve(PeerLink& link);
  void join(PeerLink& link);
  bool commit();
  void take(PeerLink& link, const link::Message& message);
  void take_records(const link::Message& message);
  void check(const StateCheck& theirs);
  void confirm(PeerLink& link);
  void apply();

  const ClusterContext& context_;
  LogCopy& copy_;
  std::unique_ptr<PeerLink> link_;
  PairRoles primary_;
  bool has_joined_ = false;
  Phase phase_ = Phase::Joining;
  std::uint64_t next_offset_ = 0;
  link::Ack ack_;
  bool owes_ack_ = false;
  std::optional<link::Yield> yield_;
  Stamp heard_;
  Stamp dialled_;
  Stamp dial_at_;
  OnceTold told_;
};

}  // namespace ordergate::gateway
