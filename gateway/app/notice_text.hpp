// Puts the core's notices into words in the operator's log.
#pragma once

#include "gateway/channels/background.hpp"
#include "gateway/config/roster.hpp"

namespace ordergate::gateway {

class NoticeWriter {
 public:
  // `on_trading` is called on the service thread when the gateway begins to take orders.
  NoticeWriter(const Config& config, const SharedRoster& roster, Background& background, const OperatorLog& log,
               std::function<void()> on_trading)
      : config_(config), roster_(roster), background_(background), log_(log), on_trading_(std::move(on_trading)) {}

  // Receive thread. The words are found on the service thread.
  void write(const notice::Notice& notice);

 private:
  const Config& config_;
  const SharedRoster& roster_;  // the service thread's
  Background& background_;
  const OperatorLog& log_;
  std::function<void()> on_trading_;
};

}  // namespace ordergate::gateway
