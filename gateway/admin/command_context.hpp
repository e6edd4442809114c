// What the commands work with. They run on the service thread, and reach the core's state only through ask_core().
#pragma once

#include <future>

#include "gateway/admin/table.hpp"
#include "gateway/channels/operator_log.hpp"
#include "gateway/engine/engine.hpp"
#include "gateway/history/history.hpp"

namespace ordergate::gateway {

struct CommandContext {
  const Config& config;
  Engine& engine;  // only within ask_core()
  Channels& channels;
  Host& host;
  const OperatorLog& log;
  History& history;
  std::shared_ptr<const oms::LimitTable> limits = config.trading.limits;  // the table that the core has
  std::vector<LineConfig> lines = config.lines;                           // with the passwords that the core has
  std::shared_future<Config> reading;                                     // of the latest reload

  const oms::Directory& directory() const { return config.trading.directory; }
  const State& state() const { return engine.context.state; }  // only within ask_core()
  // The task runs on the core between two batches, so it may only copy, and little.
  void ask_core(const Mailbox::Task& task) const { channels.core.call(task, host); }
  // The same for a task that writes records. They are committed before the operator is answered.
  void tell_core(const Mailbox::Task& task) const {
    ask_core([&] {
      task();
      engine.context.journal.commit();
    });
  }
};

// Each checks its arguments, throwing what is wrong, and returns what produces its answer.
using Command = Step(CommandContext& context, const CommandCall& call);

Command orders_command;
Command order_command;
Command positions_command;
Command limits_command;
Command status_command;
Command halt_command;
Command resume_command;
Command cancel_command;
Command reload_command;
Command line_command;
Command position_command;
Command expire_command;

// An answer without rows.
Step finished(const std::string& closing);
// Throws unless the caller is a risk admin.
void require_admin(const CommandContext& context, const CommandCall& call);
// Reads the configuration into `context.reading`, and then has `finish` give the answer.
Step after_reading_config(CommandContext& context, std::function<std::string()> finish);
// Returns how many have changed.
std::size_t take_line_passwords(CommandContext& context, const Config& read, std::string_view who);

// "everything, user bob, account 10", or empty. Only a risk admin is told of other users, and nobody of others'
// accounts.
std::string describe_halts(CommandContext& context, oms::UserIndex asker);

}  // namespace ordergate::gateway
