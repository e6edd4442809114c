// `positions` and `status`.
#include <fmt/format.h>

#include "gateway/admin/cluster_commands.hpp"
#include "gateway/admin/selection.hpp"

namespace ordergate::gateway {
namespace {

using std::to_string;

constexpr std::size_t kRowsPerPage = 256;

std::string_view why_stopped(const journal::LineStanding& standing, LinePhase phase) {
  constexpr std::array kHolds{"near a lock", "by an operator", "wrong credentials", "the exchange was reset"};
  return phase == LinePhase::Stopped ? kHolds[raw(standing.hold) % kHolds.size()] : "-";
}

void add_lines(Table& table, CommandContext& context, const CommandCall& call) {
  const std::vector<LineConfig>& lines = context.config.lines;
  std::vector<std::uint32_t> last_seq(lines.size());
  context.ask_core([&] { std::ranges::copy(context.state().last_seq(), last_seq.begin()); });
  table.row({"line", "address", "state", "requests_sent", "last_report", "unsent_bytes", "flow_limit", "system"});
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const LineMeters& meters = context.channels.meters.core.lines[i];
    const std::uint16_t flow_limit = meters.flow_limit.get();
    table.row({lines[i].name(), call.lines.at(i).address, kLinePhaseNames[raw(meters.phase.get())],
               to_string(meters.requests_sent.get()), to_string(last_seq[i]), to_string(meters.unsent_bytes.get()),
               flow_limit == 0 ? "none" : to_string(flow_limit), name_of(lines[i].system)});
  }
}

void add_standings(Table& table, CommandContext& context, const CommandCall& call) {
  table.row({"line", "refused_logons", "flow_excesses", "disconnections", "stopped", "clock_warnings", "bulletins",
             "last_bulletin"});
  std::vector<journal::LineStanding> standings(context.config.lines.size());
  context.ask_core([&] {
    for (std::size_t i = 0; i < standings.size(); ++i)
      standings[i] = context.state().lines().standing(static_cast<LineIndex>(i));
  });
  for (std::size_t i = 0; i < standings.size(); ++i) {
    const auto count = [&](LockCause cause) {
      const std::uint16_t lock = lock_count(context.config.locks, cause);
      return to_string(count_of(standings[i], cause)) + (lock == 0 ? "" : " of " + to_string(lock));
    };
    const LineNews& news = context.channels.meters.line_news[i];
    const std::string& bulletin = call.lines.at(i).last_bulletin;
    table.row(
        {context.config.lines[i].name(), count(LockCause::Logons), count(LockCause::FlowExcesses),
         count(LockCause::Disconnections), why_stopped(standings[i], context.channels.meters.core.lines[i].phase.get()),
         to_string(news.clock_warnings.get()), to_string(news.bulletins.get()), bulletin.empty() ? "-" : bulletin});
  }
}

void add_sessions(Table& table, const CommandContext& context, const CommandCall& call) {
  table.row({"session", "user", "peer", "state", "unsent_bytes"});
  for (const auto& view : call.sessions) {
    if (view.user != call.user && !context.directory()[call.user].risk_admin) continue;
    table.row({to_string(raw(view.session)), context.directory().name_of(view.user), view.peer, view.state,
               to_string(view.unsent_bytes)});
  }
}

void add_queues(Table& table, const CommandContext& context, const CommandCall& call) {
  const Config& config = context.config;
  const CoreMeters& meters = context.channels.meters.core;
  std::size_t log_backlog_bytes = 0;
  context.ask_core([&] { log_backlog_bytes = context.engine.context.journal.backlog_bytes(); });
  table.row({"queue", "used", "capacity"});
  table.row({"inbound ring", to_string(call.inbound_depth), to_string(Channels::kRingSlots)});
  table.row({"waiting for a line", to_string(meters.queued.get()), to_string(config.queue_size)});
  table.row({"unanswered requests", to_string(meters.unanswered.get()), "-"});
  table.row({"log ring, bytes", to_string(log_backlog_bytes), to_string(config.journal.ring_bytes)});
  table.row({"warming orders", to_string(meters.warming_orders.get()), "-"});
  table.row({"orders today", to_string(meters.orders.get()), to_string(config.order_capacity)});
}

void add_span(Table& table, std::string_view name, const Histogram& spans) {
  const auto text = [&](Nanos span) {
    return spans.count() == 0 ? "-" : fmt::format("{:.1f}", std::chrono::duration<double, std::micro>(span).count());
  };
  table.row({name, to_string(spans.count()), text(spans.at(kP50)), text(spans.at(kP90)), text(spans.at(kP99)),
             text(spans.at(kP999)), text(spans.max())});
}

}  // namespace

Step positions_command(CommandContext& context, const CommandCall& call) {
  const Selection selection(call, context.directory(), {"account", "symbol"});
  return [&context, selection, next = std::size_t{0}, listed = 0](Table& table) mutable -> std::optional<std::string> {
    std::vector<oms::Holding> page;
    page.reserve(kRowsPerPage);
    context.ask_core([&] {
      const auto all = context.state().exposure().holdings().slots();
      while (next < all.size() && page.size() < kRowsPerPage) page.push_back(all[next++]);
    });
    for (const oms::Holding& each : page) {
      if (!each.at_stake() || !selection.includes(each.account, each.instrument)) continue;
      if (listed++ == 0) {
        table.row({"account", "symbol", "position", "open_buy", "open_sell", "worst_long", "worst_short"});
      }
      table.row({to_string(raw(context.directory()[each.account].id)),
                 context.directory()[each.instrument].symbol.view(), to_string(each.position), to_string(each.open_buy),
                 to_string(each.open_sell), to_string(each.position + each.open_buy),
                 to_string(each.position - each.open_sell)});
    }
    if (page.size() == kRowsPerPage) return std::nullopt;
    return fmt::format("{} position{}", listed, listed == 1 ? "" : "s");
  };
}

Step status_command(CommandContext& context, const CommandCall& call) {
  if (call.words().size() != 1) throw std::runtime_error("status takes no arguments");
  return [&context, call](Table& table) -> std::optional<std::string> {
    const CoreMeters& meters = context.channels.meters.core;
    add_lines(table, context, call);
    table.next_table();
    add_sessions(table, context, call);
    table.next_table();
    add_queues(table, context, call);
    table.next_table();
    table.row({"span_us", "count", "50%", "90%", "99%", "99.9%", "max"});
    add_span(table, "T1-T0", meters.t0_to_t1);
    add_span(table, "T2-T1", meters.t1_to_t2);
    table.next_table();
    add_standings(table, context, call);
    const std::string halts = describe_stops(context, call.user, journal::Action::Halt);
    const std::string close_only = describe_stops(context, call.user, journal::Action::CloseOnly);
    std::string text = fmt::format(
        "{}; {}", halts.empty() ? "not halted" : "halted: " + halts,
        context.engine.context.journal.failing() ? "THE LOG CANNOT BE WRITTEN" : "the log is being written");
    if (!close_only.empty()) text += "; close-only: " + close_only;
    if (context.channels.meters.reference.refused.get()) text += "; THE LATEST FILES WERE REFUSED";
    if (!context.stale_files.empty()) text += "; STALE PRODUCT FILES: " + context.stale_files;
    return text + add_cluster(table, context);
  };
}

}  // namespace ordergate::gateway
