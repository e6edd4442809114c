// Settles the positions in contracts that are past their last day, and raises an alarm for any other position or order
// whose account or symbol is no longer listed. Owned by the service thread.
#pragma once

#include "gateway/admin/command_context.hpp"

namespace ordergate::gateway {

class Settler {
 public:
  explicit Settler(CommandContext& context) : context_(context) {}

  void poll();

 private:
  // Returns whether it is done, and need not be repeated until something changes.
  bool sweep();
  bool settle(const oms::Holding& seen);

  CommandContext& context_;
  SharedRoster swept_;
  std::vector<bool> expired_;  // by product
  bool done_ = false;
  WallTime next_look_;
};

}  // namespace ordergate::gateway
