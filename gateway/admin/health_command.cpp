// `health`, which says whether orders can be sent and what stands in their way, and `whoami`.
#include <fmt/format.h>

#include <set>

#include "gateway/admin/cluster_commands.hpp"

namespace ordergate::gateway {
namespace {

using std::to_string;

constexpr std::size_t kStopsListed = 200;
constexpr std::size_t kStopsNamed = 5;
constexpr Nanos kLongSilence = std::chrono::seconds(5);
constexpr std::uintmax_t kLogBytesPerOrder = 300;

// What a finding does to trading, the worst first. The gateway's state is the worst effect of any.
enum class Effect : std::uint8_t { Stopped, Closed, Limited, Warning };
constexpr std::array<std::string_view, 4> kEffectNames{"stopped", "closed", "limited", "warning"};

using Findings = std::multimap<Effect, std::string>;

void check_stops(Findings& findings, const CommandContext& context, const std::vector<Stops::Stop>& stops) {
  for (const journal::Action action : {journal::Action::Halt, journal::Action::CloseOnly}) {
    std::vector<std::string> names;
    for (const auto& [target, its_action, by] : stops) {
      if (its_action != action) continue;
      if (target.scope != journal::Scope::Everything) {
        names.push_back(name_of(target, context.directory()));
      } else if (const auto firm = firm_halted_by(context)) {
        findings.emplace(Effect::Stopped, "the firm is halted, by " + *firm);
      } else {
        findings.emplace(Effect::Stopped, fmt::format("everything is halted, by {}", by.view()));
      }
    }
    if (names.empty()) continue;
    const std::size_t more = names.size() - std::min(names.size(), kStopsNamed);
    names.resize(names.size() - more);
    findings.emplace(Effect::Limited,
                     fmt::format("{}: {}{}", action == journal::Action::Halt ? "halted" : "close-only",
                                 fmt::join(names, ", "), more ? fmt::format(" and {} more", more) : ""));
  }
}

bool has_line_up(const CommandContext& context, ExchangeSystem system) {
  for (std::size_t i = 0; i < context.config.lines.size(); ++i) {
    if (context.config.lines[i].system == system && context.channels.meters.core.lines[i].phase.get() == LinePhase::Up)
      return true;
  }
  return false;
}

// A product can be traded if one of its open sessions has a line that is up.
void check_products(Findings& findings, const CommandContext& context) {
  const ReferenceData& reference = *context.roster->reference;
  const WallTime now = context.host.wall();
  WallTime next_opening = WallTime::max();
  bool any_can_trade = false;
  std::set<std::string_view> without_line;
  for (std::size_t place = 0; place < reference.products.size(); ++place) {
    if (!reference.is_in_use(place)) continue;
    const Product& product = reference.products[place];
    std::optional<ExchangeSystem> open_in;
    bool can_trade = false;
    for (const TradingSession session : kTradingSessions) {
      const WallTime opens = session_from(product, session, now, context.config.calendar).opens;
      next_opening = std::min(next_opening, opens);
      if (opens > now) continue;
      if (!open_in) open_in = {product.market, session};
      can_trade = can_trade || has_line_up(context, {product.market, session});
    }
    any_can_trade = any_can_trade || can_trade;
    if (open_in && !can_trade) without_line.insert(name_of(*open_in));
  }
  if (any_can_trade && !context.channels.meters.core.trading.get())
    findings.emplace(Effect::Stopped, "the gateway has started, and waits until every line has replayed its reports");
  for (const std::string_view system : without_line)
    findings.emplace(any_can_trade ? Effect::Limited : Effect::Stopped, fmt::format("no line to {} is up", system));
  if (next_opening == WallTime::max()) {
    findings.emplace(Effect::Stopped, "no instrument is listed that will open again");
  } else if (next_opening > now) {
    findings.emplace(Effect::Closed, "no product is open until " + minute_text(context, next_opening));
  }
}

void check_lines(Findings& findings, const CommandContext& context) {
  for (std::size_t i = 0; i < context.config.lines.size(); ++i) {
    const LinePhase phase = context.channels.meters.core.lines[i].phase.get();
    if (phase == LinePhase::Up || phase == LinePhase::Closed) continue;
    findings.emplace(Effect::Warning,
                     fmt::format("line {} is {}", context.config.lines[i].name(), kLinePhaseNames[raw(phase)]));
  }
}

void check_flow(Findings& findings, const CommandContext& context) {
  const CoreMeters& meters = context.channels.meters.core;
  if (const std::uint64_t queued = meters.queued.get(); queued >= context.config.queue_size && queued != 0) {
    findings.emplace(Effect::Limited,
                     fmt::format("the queue for the lines is full, with {} requests (queue.size)", queued));
  } else if (queued != 0) {
    findings.emplace(Effect::Warning, fmt::format("{} request(s) wait for a line or its flow limit", queued));
  }
  if (const Nanos silence = context.silence.length(context.host.now()); silence >= kLongSilence) {
    findings.emplace(Effect::Limited,
                     fmt::format("the exchange has answered nothing for {} s, with {} request(s) unanswered",
                                 silence / std::chrono::seconds(1), meters.unanswered.get()));
  }
  if (context.channels.congested.load(std::memory_order_relaxed))
    findings.emplace(Effect::Limited, "the exchange takes orders more slowly than clients send them");
}

void check_room(Findings& findings, const CommandContext& context, const std::filesystem::space_info& disk) {
  const CoreMeters& meters = context.channels.meters.core;
  const std::uint64_t orders = meters.orders.get();
  const std::uint64_t capacity = context.config.order_capacity;
  bool is_behind = false;
  context.ask_core([&] {
    is_behind = !context.engine.context.room.in_log(LogUse::NewOrder) || context.engine.leases.awaits_sync();
  });
  if (context.engine.context.journal.failing()) {
    findings.emplace(Effect::Stopped, "the log cannot be written");
  } else if (is_behind) {
    findings.emplace(Effect::Limited, "the log's disk is behind, so new orders wait or are refused");
  }
  if (orders > capacity / 5 * 4) {
    findings.emplace(orders >= capacity ? Effect::Stopped : Effect::Warning,
                     fmt::format("{} of the day's {} orders are used (capacity.orders)", orders, capacity));
  }
  if (const std::uint64_t left = meters.order_numbers_left.get(); left <= orders / 4)
    findings.emplace(left == 0 ? Effect::Stopped : Effect::Warning, fmt::format("{} order numbers are left", left));
  if (const std::uintmax_t room = disk.available / kLogBytesPerOrder; room < capacity - std::min(orders, capacity))
    findings.emplace(Effect::Warning, fmt::format("the log's disk has room for only about {} more orders", room));
}

void check_files(Findings& findings, const CommandContext& context) {
  const ReferenceMeters& meters = context.channels.meters.reference;
  if (meters.refused.get()) findings.emplace(Effect::Warning, "the latest files were refused; `reload` says why");
  if (!context.stale_files.empty()) findings.emplace(Effect::Warning, "stale product files: " + context.stale_files);
  if (meters.dropped_with_stake.get() != 0)
    findings.emplace(Effect::Warning, "an account or a symbol that is no longer listed has a position or an order");
}

void check_pair(Findings& findings, const CommandContext& context) {
  if (context.channels.cluster == nullptr) return;
  const ClusterView view = context.channels.cluster->view();
  if (view.state == NodeState::Isolated)
    findings.emplace(Effect::Stopped, "this node reaches neither etcd nor its standby");
  if (view.state == NodeState::Alone) findings.emplace(Effect::Warning, "no standby is in sync");
  if (!view.reaches_etcd) findings.emplace(Effect::Warning, "etcd cannot be reached");
  if (view.checks_failed != 0) findings.emplace(Effect::Warning, "the standby's state has differed from this node's");
}

void add_stops(Table& table, const CommandContext& context, const std::vector<Stops::Stop>& stops) {
  table.row({"stop", "scope", "name", "by"});
  const oms::Directory& directory = context.directory();
  for (const auto& [target, action, by] : std::span(stops).first(std::min(stops.size(), kStopsListed))) {
    std::pair<std::string_view, std::string> place{firm_halted_by(context) ? "firm" : "everything", ""};
    if (target.scope == journal::Scope::User) place = {"user", std::string(directory.name_of(target.user))};
    if (target.scope == journal::Scope::Account) place = {"account", to_string(raw(directory[target.account].id))};
    if (target.scope == journal::Scope::Instrument)
      place = {"symbol", std::string(directory[target.instrument].symbol.view())};
    table.row({action == journal::Action::Halt ? "halt" : "close-only", place.first, place.second, by.view()});
  }
}

void add_rejects(Table& table, const CoreMeters& meters) {
  table.row({"reject", "count"});
  for (auto number = raw(RejectCode::Exchange); number < CoreMeters::kRejectCodes; ++number) {
    const RejectCode code{number};
    if (const std::uint64_t count = meters.rejects[code].get()) table.row({name_of(code), to_string(count)});
  }
}

}  // namespace

Step health_command(CommandContext& context, const CommandCall& call) {
  if (call.words().size() != 1) throw std::runtime_error("health takes no arguments");
  return [&context, asker = call.user](Table& table) -> std::optional<std::string> {
    std::error_code unreadable;
    const std::filesystem::space_info disk = std::filesystem::space(context.config.log_dir, unreadable);
    const std::vector<Stops::Stop> stops = stops_seen_by(context, asker);
    Findings findings;
    if (unreadable) findings.emplace(Effect::Warning, "the log's folder cannot be read: " + unreadable.message());
    check_stops(findings, context, stops);
    check_products(findings, context);
    check_lines(findings, context);
    check_flow(findings, context);
    check_room(findings, context, disk);
    check_files(findings, context);
    check_pair(findings, context);
    const Effect worst = findings.empty() ? Effect::Warning : findings.begin()->first;

    const CoreMeters& meters = context.channels.meters.core;
    table.row({"state", "time", "orders", "fills", "rejects", "log_bytes", "disk_free_bytes", "disk_bytes"});
    table.row({worst == Effect::Warning ? "trading" : kEffectNames[raw(worst)], time_text(context, context.host.wall()),
               to_string(meters.requests[RequestKind::New].get()), to_string(meters.fills.get()),
               to_string(meters.events[EventKind::Rejected].get()), to_string(meters.log_end.get()),
               unreadable ? "-" : to_string(disk.available), unreadable ? "-" : to_string(disk.capacity)});
    table.next_table();
    table.row({"effect", "finding"});
    for (const auto& [effect, text] : findings) table.row({kEffectNames[raw(effect)], text});
    table.next_table();
    add_stops(table, context, stops);
    table.next_table();
    add_rejects(table, meters);
    if (worst == Effect::Warning) return "orders can be sent";
    return (worst == Effect::Limited ? "not all orders can be sent: " : "no order can be sent: ") +
           findings.begin()->second;
  };
}

Step whoami_command(CommandContext& context, const CommandCall& call) {
  if (call.words().size() != 1) throw std::runtime_error("whoami takes no arguments");
  return [&context, asker = call.user](Table& table) -> std::optional<std::string> {
    const oms::User& user = context.directory()[asker];
    std::vector<std::string_view> roles;
    if (user.trader) roles.emplace_back("trader");
    if (user.risk_admin) roles.emplace_back("risk_admin");
    if (user.drop_copy) roles.emplace_back("drop_copy");
    table.row({"user", "roles"});
    table.row({user.name, fmt::format("{}", fmt::join(roles, ","))});
    return "`accounts` lists your accounts";
  };
}

}  // namespace ordergate::gateway
