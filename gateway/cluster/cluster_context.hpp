// What every part of the cluster thread works with.
#pragma once

#include "core/platform/host.hpp"
#include "gateway/channels/cluster.hpp"
#include "gateway/channels/operator_log.hpp"
#include "gateway/config/config.hpp"

namespace ordergate::gateway {

// A standby doesn't take over until its primary has been silent for this long. So a primary whose standby has answered
// a heartbeat knows that it stays the primary for this long from that heartbeat.
inline constexpr Nanos kSilenceBeforeTakeover = std::chrono::seconds(1);

struct ClusterContext {
  const Config& config;
  const ClusterConfig& cluster;
  Host& host;
  OperatorLog& log;
};

// Logs a fault that comes again at each attempt only once.
class OnceTold {
 public:
  explicit OnceTold(const OperatorLog& log) : log_(log) {}

  void write(Severity severity, const std::string& text) {
    if (told_.size() == kMost || std::ranges::find(told_, text) != told_.end()) return;
    log_.write(severity, text);
    told_.push_back(text);
  }
  // When the fault is over.
  void forget() noexcept { told_.clear(); }

 private:
  static constexpr std::size_t kMost = 16;

  const OperatorLog& log_;
  std::vector<std::string> told_;
};

}  // namespace ordergate::gateway
