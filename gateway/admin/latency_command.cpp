// `latency`.
#include "gateway/admin/latency_command.hpp"

#include <fmt/core.h>

namespace ordergate::gateway {
namespace {

using std::to_string;

constexpr std::size_t kSlowestListed = RecentSpans::kSlowestPerSlot;

std::string in_microseconds(std::optional<Nanos> span) {
  return span ? fmt::format("{:.1f}", std::chrono::duration<double, std::micro>(*span).count()) : "-";
}

std::string in_microseconds(const Histogram& spans, Percentile percentile) {
  return spans.count() == 0 ? "-" : in_microseconds(spans.at(percentile));
}

std::string longest_in_microseconds(const Histogram& spans) {
  return spans.count() == 0 ? "-" : in_microseconds(spans.max());
}

// One moment on both clocks, by which stamps become times of day.
class TimeOfDay {
 public:
  explicit TimeOfDay(const CommandContext& context)
      : context_(context), now_(context.host.now()), wall_(context.host.wall()) {}

  Stamp now() const noexcept { return now_; }
  std::string at(Stamp stamp) const { return time_text(context_, wall_ - (now_ - stamp)); }

 private:
  const CommandContext& context_;
  Stamp now_;
  WallTime wall_;
};

void add_slowest(Table& table, const CommandContext& context, oms::UserIndex asker) {
  const oms::Directory& directory = context.directory();
  const TimeOfDay clock(context);
  std::vector<TimedRequest> slowest;
  for (const auto& [start, slot] : context.recent.slots()) {
    if (start < RecentSpans::first_slot(clock.now(), RecentSpans::kWindow)) continue;
    std::ranges::copy_if(slot.slowest, std::back_inserter(slowest), [&](const TimedRequest& request) {
      const auto account = directory.find_account(request.account);
      return account && directory[asker].has(*account);
    });
  }
  std::ranges::stable_sort(slowest, std::greater(), [](const TimedRequest& each) { return each.t2 - each.t1; });
  slowest.resize(std::min(slowest.size(), kSlowestListed));

  table.row(
      {"time", "ordno", "request", "account", "user", "T2-T1", "ring", "core", "standby", "send", "T1-T0", "T3-T2"});
  for (const TimedRequest& request : slowest) {
    using enum SpanKind;
    const auto span = [&](SpanKind kind) { return in_microseconds(request.span(kind)); };
    table.row({clock.at(request.t1), request.order_number.view(), name_of(request.kind),
               to_string(raw(request.account)), directory.name_of(request.user), span(Gateway), span(Ring), span(Core),
               span(Standby), span(Send), span(Inbound), span(Exchange)});
  }
}

void add_history(Table& table, const CommandContext& context) {
  const TimeOfDay clock(context);
  const auto& slots = context.recent.slots();
  table.row({"time", "span_us", "count", "50%", "99%", "max"});
  for (auto slot = slots.lower_bound(RecentSpans::first_slot(clock.now(), RecentSpans::kWindow)); slot != slots.end();
       ++slot) {
    const std::string time = clock.at(slot->first);
    for (std::size_t kind = 0; kind < kSpanNames.size(); ++kind) {
      const Histogram& spans = slot->second.spans[kind];
      if (spans.count() == 0) continue;
      table.row({time, kSpanNames[kind], to_string(spans.count()), in_microseconds(spans, kP50),
                 in_microseconds(spans, kP99), longest_in_microseconds(spans)});
    }
  }
}

}  // namespace

CatchUp::CatchUp(const CommandContext& context, std::size_t most_stretches) : stretches_left_(most_stretches) {
  context.ask_core([&] { log_end_ = context.engine.context.journal.end(); });
}

bool CatchUp::goes_on(CommandContext& context) {
  switch (context.recent.read_towards(log_end_, context)) {
    case RecentSpans::Progress::More:
      return --stretches_left_ != 0;
    case RecentSpans::Progress::AwaitsRecorder:
      context.host.pause();
      return --pauses_left_ != 0 && !context.engine.context.journal.failing();
    case RecentSpans::Progress::CaughtUp:
      break;
  }
  return false;
}

void add_span_columns(Table& table, std::string_view title) {
  table.row({title, "count", "50%", "90%", "99%", "99.9%", "max"});
}

void add_span(Table& table, std::string_view name, const Histogram& spans) {
  table.row({name, to_string(spans.count()), in_microseconds(spans, kP50), in_microseconds(spans, kP90),
             in_microseconds(spans, kP99), in_microseconds(spans, kP999), longest_in_microseconds(spans)});
}

void add_recent_span(Table& table, const CommandContext& context, SpanKind kind, Nanos window) {
  const auto& slots = context.recent.slots();
  Histogram all;
  for (auto slot = slots.lower_bound(RecentSpans::first_slot(context.host.now(), window)); slot != slots.end(); ++slot)
    all.add(slot->second.spans[raw(kind)]);
  add_span(table, kSpanNames[raw(kind)], all);
}

Step latency_command(CommandContext& context, const CommandCall& call) {
  const auto words = call.words();
  const bool with_history = words.size() == 2 && equal_ignoring_case(words[1], "history");
  if (words.size() != 1 && !with_history) throw std::runtime_error("usage: latency [history]");
  return [&context, asker = call.user, with_history,
          catch_up = CatchUp(context)](Table& table) mutable -> std::optional<std::string> {
    if (catch_up.goes_on(context)) return std::nullopt;
    add_span_columns(table, "span_us");
    for (std::uint8_t kind = 0; kind <= raw(SpanKind::Exchange); ++kind)
      add_recent_span(table, context, SpanKind{kind}, RecentSpans::kWindow);
    table.next_table();
    add_slowest(table, context, asker);
    if (with_history) {
      table.next_table();
      add_history(table, context);
    }
    return "in microseconds, over the last five minutes; of the slowest requests, only those of your accounts are "
           "listed";
  };
}

}  // namespace ordergate::gateway
