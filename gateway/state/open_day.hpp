// What passes from a standby's copy of the day to the Gateway that goes on with it.
#pragma once

#include "core/journal/log_file.hpp"
#include "gateway/state/state.hpp"

namespace ordergate::gateway {

// A log, and the State that it gives.
struct OpenDay {
  std::unique_ptr<State> state;
  std::unique_ptr<journal::LogFile> file;
};

// What a node that becomes the primary opens its Gateway with.
struct Inheritance {
  OpenDay day;                        // empty if the log must be read
  bool after_loss = false;            // the previous primary may have written more
  bool keeps_reference = false;       // nobody has restarted the gateway, so what was reloaded stands
  std::optional<Stamp> lines_closed;  // when the previous primary's connections can be taken to have ended
};

}  // namespace ordergate::gateway
