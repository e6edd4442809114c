// The primary's end of the link: it admits one standby, ships the log to it, and knows what that one has.
// Owned by the cluster thread.
#pragma once

#include <list>

#include "gateway/cluster/cluster_context.hpp"
#include "gateway/cluster/log_feed.hpp"

namespace ordergate::gateway {

class Shipper {
 public:
  Shipper(const ClusterContext& context, const std::uint64_t& term)
      : context_(context), term_(term), told_(context.log) {}

  void admit(Accepted accepted);
  // Returns how much work it did.
  std::size_t poll();
  void add_watched(std::vector<pollfd>& watched) const;

  void open(const LiveLog& log);
  // Before the Gateway goes. What is in the file can still be shipped.
  void close() noexcept;
  const LiveLog& live_log() const noexcept { return live_; }

  // Empty if no standby has joined.
  std::string_view standby() const noexcept { return standby_ ? standby_->node : std::string_view(); }
  // How much of the live log the standby has.
  std::uint64_t confirmed() const noexcept;
  // Whether it answers promptly, and isn't far behind.
  bool keeps_up(Stamp now) const noexcept;
  // Whether it is reading a log that it has been told to follow, and can't answer meanwhile.
  bool is_opening(Stamp now) const noexcept;
  // The standby's latest, which may be of an earlier connection.
  const link::Ack& latest_ack() const noexcept { return ack_; }
  void yield(const link::Yield& yield);

 private:
  struct Newcomer {
    std::unique_ptr<PeerLink> link;
    Stamp since;
  };

  struct Standby {
    std::unique_ptr<PeerLink> link;
    std::string node;
    LogExtent extent;
    std::optional<LogFeed> feed;
    Stamp heard;
    Stamp next_heartbeat;
    Stamp told_to_follow = kNever;  // until it does
    Stamp followed_at;
    bool has_followed = false;  // on any day
  };

  std::size_t serve(Newcomer& newcomer, Stamp now);
  void join(Newcomer& newcomer, const link::Message& message, Stamp now);
  std::size_t serve(Standby& standby, Stamp now);
  void on(const link::Ack& ack, Standby& standby);

  const ClusterContext& context_;
  const std::uint64_t& term_;
  LiveLog live_;
  std::list<Newcomer> newcomers_;
  std::unique_ptr<Standby> standby_;
  link::Ack ack_;
  OnceTold told_;
};

}  // namespace ordergate::gateway
