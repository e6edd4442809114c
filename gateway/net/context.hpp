// What every part of the receive thread works with.
#pragma once

#include "gateway/channels/background.hpp"
#include "gateway/config/roster.hpp"
#include "gateway/net/feeder.hpp"
#include "gateway/net/kernel_stamps.hpp"
#include "gateway/net/reactor.hpp"

namespace ordergate::gateway {

struct ReceiveContext {
  const Config& config;
  const SharedRoster& roster;  // a reload replaces it between two turns
  Host& host;
  Reactor& reactor;
  Feeder& feeder;
  KernelStamps& kernel_stamps;
  Background& background;
};

}  // namespace ordergate::gateway
