// `status`.
#include <fmt/format.h>

#include "gateway/admin/cluster_commands.hpp"
#include "gateway/admin/latency_command.hpp"

namespace ordergate::gateway {
namespace {

using std::to_string;

// About two million orders. After more, `status` leaves the last minute open rather than keep an operator waiting.
constexpr std::size_t kMostStretches = 512;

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

void add_last_minute(Table& table, const CommandContext& context, bool is_known) {
  add_span_columns(table, "last_minute_us");
  for (const SpanKind kind : {SpanKind::Inbound, SpanKind::Gateway}) {
    if (is_known) {
      add_recent_span(table, context, kind, std::chrono::minutes(1));
    } else {
      table.row({kSpanNames[raw(kind)], "-", "-", "-", "-", "-", "-"});
    }
  }
}

}  // namespace

Step status_command(CommandContext& context, const CommandCall& call) {
  if (call.words().size() != 1) throw std::runtime_error("status takes no arguments");
  return [&context, call,
          catch_up = CatchUp(context, kMostStretches)](Table& table) mutable -> std::optional<std::string> {
    if (catch_up.goes_on(context)) return std::nullopt;
    const CoreMeters& meters = context.channels.meters.core;
    add_lines(table, context, call);
    table.next_table();
    add_sessions(table, context, call);
    table.next_table();
    add_queues(table, context, call);
    table.next_table();
    add_span_columns(table, "span_us");
    add_span(table, "T1-T0", meters.t0_to_t1);
    add_span(table, "T2-T1", meters.t1_to_t2);
    table.next_table();
    add_standings(table, context, call);
    table.next_table();
    add_last_minute(table, context, !catch_up.gave_up());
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
