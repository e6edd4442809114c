// `handover`, the firm's halt, and what `status` says of the cluster. Owned by the service thread.
#pragma once

#include "gateway/admin/command_context.hpp"
#include "gateway/channels/cluster.hpp"

namespace ordergate::gateway {

Command handover_command;
Command halt_firm;
Command resume_firm;

std::optional<std::string> firm_halted_by(const CommandContext& context);
// For `status`: adds its tables, and returns what to add to the closing line. Nothing for a single gateway.
std::string add_cluster(Table& table, const CommandContext& context);

// Keeps this pair halted for as long as the firm is, and lifts that halt afterwards.
class FirmHalt {
 public:
  explicit FirmHalt(CommandContext& context) : context_(context) {}

  void poll();

 private:
  CommandContext& context_;
  bool may_be_ours_ = true;  // a halt of everything that is in force
};

}  // namespace ordergate::gateway
