#include "gateway/admin/admin_commands.hpp"

#include <fmt/core.h>

namespace ordergate::gateway {
namespace {

constexpr auto kCommands = std::to_array<std::pair<std::string_view, Command*>>({
    {"orders", orders_command},     {"order", order_command},
    {"fills", fills_command},       {"positions", positions_command},
    {"limits", limits_command},     {"status", status_command},
    {"halt", halt_command},         {"resume", resume_command},
    {"cancel", cancel_command},     {"reload", reload_command},
    {"line", line_command},         {"position", position_command},
    {"expire", expire_command},     {"instruments", instruments_command},
    {"limit", limit_command},       {"close-only", close_only_command},
    {"handover", handover_command}, {"health", health_command},
    {"latency", latency_command},   {"accounts", accounts_command},
    {"products", products_command}, {"whoami", whoami_command},
});

Step begin(CommandContext& context, const CommandCall& call) {
  std::string names;
  for (const auto& [name, command] : kCommands) {
    if (call.is(name)) return command(context, call);
    names += fmt::format(" {}", name);
  }
  throw std::runtime_error("unknown command; the gateway's are:" + names);
}

// A command sees the effect of the requests that its client sent before it. A halt waits for nothing.
bool has_its_turn(const CommandContext& context, const CommandCall& call) {
  if (call.is("halt")) return true;
  bool reached = false;
  context.ask_core([&] { reached = context.channels.inbound.has_taken(call.after_inputs); });
  return reached;
}

AnswerPage next_page(CommandContext& context, const CommandCall& call, Step& step) {
  AnswerPage page;
  Table table;
  try {
    if (!step && has_its_turn(context, call)) step = begin(context, call);
    if (step) page.closing = step(table);
  } catch (const std::exception& error) {
    page.closing = error.what();
    page.failed = true;
  }
  page.rows = table.take();
  return page;
}

}  // namespace

Config AdminCommands::config_in_force() const {
  Config config = context_.config;
  config.source = context_.source;
  config.trading = context_.trading;
  config.lines = context_.lines;
  config.tls.context = context_.roster->tls;
  return config;
}

std::size_t AdminCommands::poll() {
  const std::size_t work = files_.poll();
  context_.recent.mark(context_.host.now(), context_.channels.meters.core.log_end.get());
  context_.silence.look(context_.channels.meters.core, context_.host.now());
  settler_.poll();
  firm_halt_.poll();
  return work;
}

// In a pair, a page waits until the standby has all that it may tell of. Those that tell of no order don't wait,
// because they must be able to say why the standby is missed.
Answer AdminCommands::answer(CommandCall call) {
  return [&context = context_, call = std::move(call), step = Step(), page = std::optional<AnswerPage>(),
          log_end = std::uint64_t{0}]() mutable {
    const bool tells_of_no_order = call.is("status") || call.is("health") || call.is("whoami") || call.is("products");
    StandbyGate* const gate = tells_of_no_order ? nullptr : context.channels.gate.get();
    if (!page) {
      page = next_page(context, call, step);
      if (gate == nullptr || (page->rows.empty() && !page->closing)) return *std::exchange(page, std::nullopt);
      context.tell_core([&] { log_end = context.engine.context.journal.end(); });
      if (gate->copied() < log_end) gate->wake_cluster_thread();
    }
    if (gate->released(context.host.now()) < log_end) {
      context.host.pause();
      return AnswerPage{};
    }
    // Only now, so that the operator has the answer before the connection ends.
    if (call.is("handover") && page->closing && !page->failed) context.channels.cluster->hand_over();
    return *std::exchange(page, std::nullopt);
  };
}

}  // namespace ordergate::gateway
