// Finds an operator's command by its name, and runs it in its turn.
#pragma once

#include "gateway/admin/cluster_commands.hpp"
#include "gateway/admin/file_watch.hpp"
#include "gateway/admin/settler.hpp"

namespace ordergate::gateway {

class AdminCommands final : public Commands {
 public:
  explicit AdminCommands(CommandContext context) : context_(std::move(context)) {}

  Answer answer(CommandCall call) override;
  // The work that nobody asks for. Returns how much there was.
  std::size_t poll();

  // Once the service thread has stopped: the configuration with what the commands have changed of it.
  Config config_in_force() const;

 private:
  CommandContext context_;  // the service thread's
  FileWatch files_{context_};
  Settler settler_{context_};
  FirmHalt firm_halt_{context_};
};

}  // namespace ordergate::gateway
