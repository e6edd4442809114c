// What the commands work with. They run on the service thread, and reach the core's state only through ask_core().
#pragma once

#include <future>

#include "gateway/admin/exchange_silence.hpp"
#include "gateway/admin/recent_spans.hpp"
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
  SharedRoster& roster;  // no reference into it outlasts a page of an answer, because a reload may come before the next
  Room room;
  std::function<void(const SharedRoster&)> use_on_receive_thread;
  // As they were last taken.
  ConfigSource source = config.source;
  TradingConfig trading = config.trading;
  std::vector<LineConfig> lines = config.lines;
  bool reloading = false;
  std::string stale_files;  // their names
  ExchangeSilence silence{};
  RecentSpans recent{engine.context.journal.end()};

  const oms::Directory& directory() const { return roster->directory(); }
  void give_receiver(const SharedRoster& next) const {
    channels.receive.call([&] { use_on_receive_thread(next); }, host);
  }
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
Command fills_command;
Command positions_command;
Command limits_command;
Command limit_command;
Command instruments_command;
Command products_command;
Command accounts_command;
Command status_command;
Command health_command;
Command latency_command;
Command whoami_command;
Command halt_command;
Command resume_command;
Command close_only_command;
Command cancel_command;
Command reload_command;
Command line_command;
Command position_command;
Command expire_command;

inline constexpr const char* kNoRoomInLog = "the log has no room to record this";

// An answer without rows.
Step finished(const std::string& closing);
// In the trading zone: "2027-01-04T09:02:03.456789+08:00", or empty for no time; and "2027-01-04 09:02".
std::string time_text(const CommandContext& context, WallTime time);
std::string minute_text(const CommandContext& context, WallTime time);
std::string lots_text(oms::Value millionths);
// Throws unless the caller is a risk admin.
void require_admin(const CommandContext& context, const CommandCall& call);
// By the places in ReferenceData::products.
std::vector<bool> expired_products(const CommandContext& context, WallTime time);
// Shows `visit` a copy of each holding that has a position or an open order.
void for_each_stake(const CommandContext& context, const std::function<void(const oms::Holding&)>& visit);
// Returns how many have changed.
std::size_t take_line_passwords(CommandContext& context, const std::vector<LineConfig>& read, std::string_view who);

// Has the core issue it, and goes on as confirm_control().
std::string issue_control(CommandContext& context, const CommandCall& call, journal::Action action,
                          const Target& target);
// After Controls::issue(). It throws if that failed, and returns what to add to the answer if cancels can't go out now.
std::string confirm_control(CommandContext& context, const CommandCall& call, bool logged);
std::vector<Stops::Stop> stops_in_force(const CommandContext& context);
// The widest first. Only a risk admin is told of other users, and nobody of others' accounts.
std::vector<Stops::Stop> stops_seen_by(const CommandContext& context, oms::UserIndex asker);
std::string name_of(const Target& target, const oms::Directory& directory);
// Of those, the halts or the close-only accounts: "everything, user bob, account 10", or empty.
std::string describe_stops(const CommandContext& context, oms::UserIndex asker, journal::Action action);

}  // namespace ordergate::gateway
