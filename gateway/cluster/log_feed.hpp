// Turns the primary's logs into the messages that bring one standby up to date and keep it there.
// Owned by the cluster thread.
#pragma once

#include "core/journal/ring.hpp"
#include "gateway/cluster/log_extent.hpp"
#include "gateway/cluster/peer_link.hpp"

namespace ordergate::gateway {

// The log that the primary writes, or wrote last.
struct LiveLog {
  std::uint64_t end() const noexcept { return ring != nullptr ? ring->committed() : closed_end; }

  std::filesystem::path path;
  std::uint32_t day = 0;
  // Null once its Gateway has closed.
  const journal::Ring* ring = nullptr;
  StandbyGate* gate = nullptr;
  std::uint64_t closed_end = 0;
};

class LogFeed {
 public:
  // Finds where the standby's log parts from ours, and says so. The live log must be open.
  LogFeed(const std::filesystem::path& log_dir, const LiveLog& live, const LogExtent& theirs, PeerLink& link);

  // Queues what the link has room for, and returns how many messages that was.
  std::size_t poll();
  // Whether the standby has been told to follow the live log.
  bool is_live() const noexcept { return follows_ && day_ == live_.day; }

 private:
  void resume(const std::filesystem::path& log, std::uint64_t offset);
  std::filesystem::path log_after(std::uint32_t day) const;
  bool send_next();
  bool send_records(std::uint64_t end);

  const std::filesystem::path& log_dir_;
  const LiveLog& live_;
  PeerLink& link_;
  std::filesystem::path path_;
  std::uint32_t day_ = 0;
  Descriptor file_;
  std::uint64_t sent_ = 0;
  bool follows_ = false;
  std::uint64_t follow_at_ = 0;  // the end of a step; zero until the copying of the live log begins
  std::vector<char> space_ = std::vector<char>(link::kMaxTextBytes);
};

}  // namespace ordergate::gateway
