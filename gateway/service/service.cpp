#include "gateway/service/service.hpp"

#include <fmt/core.h>

#include "gateway/service/command_context.hpp"
#include "gateway/service/notices.hpp"

namespace ordergate::gateway {
namespace {

constexpr std::size_t kRepetitiveLinesPerSecond = 50;

constexpr std::array<std::pair<std::string_view, Command*>, 9> kCommands{{{"orders", orders_command},
                                                                          {"order", order_command},
                                                                          {"positions", positions_command},
                                                                          {"limits", limits_command},
                                                                          {"status", status_command},
                                                                          {"halt", halt_command},
                                                                          {"resume", resume_command},
                                                                          {"cancel", cancel_command},
                                                                          {"reload", reload_command}}};

Step begin(CommandContext& context, const CommandCall& call) {
  std::string names;
  for (const auto& [name, command] : kCommands) {
    if (call.is(name)) return command(context, call);
    names += fmt::format(" {}", name);
  }
  throw std::runtime_error("unknown command; the gateway's are:" + names);
}

bool has_its_turn(const CommandContext& context, const CommandCall& call) {
  if (call.is("halt")) return true;
  bool reached = false;
  context.ask_core([&] { reached = context.channels.inbound.read() >= call.after_input; });
  return reached;
}

}  // namespace

Service::Service(const Config& config, const journal::LogFile& file, OmsCore& core, Channels& channels, Host& host,
                 const OperatorLog& log, std::function<void()> on_trading)
    : channels_(channels),
      context_(new CommandContext{config, core, channels, host, log, History(file, config.trading.directory, host)}),
      on_trading_(std::move(on_trading)) {}

Service::~Service() = default;

std::shared_ptr<Replay> Service::replay(const Listener& listener, ReportNumber after) {
  return std::make_shared<Replay>(context_->history, listener, after);
}

History& Service::history() { return context_->history; }

std::shared_ptr<Answer> Service::answer(CommandCall call) {
  const std::uint32_t id = call.id;
  return std::make_shared<Answer>(id,
                                  [&context = *context_, call = std::move(call), step = Step()](Table& table) mutable {
                                    if (!step && has_its_turn(context, call)) step = begin(context, call);
                                    return step ? step(table) : std::nullopt;
                                  });
}

void Service::tell(const out::Notice& notice) {
  using Kind = out::Notice::Kind;
  const bool about_order = !notice.order_number.empty();
  if (about_order && !may_repeat(notice.kind == Kind::Adopted ? routine_ : alarms_)) return;
  channels_.service.post([this, notice] {
    const Wording wording = word(notice, context_->config);
    context_->log.write(wording.severity, wording.text);
    if (notice.kind == Kind::Trading) on_trading_();
  });
}

void Service::log(Severity severity, std::string text) {
  channels_.service.post([this, severity, text = std::move(text)] { context_->log.write(severity, text); });
}

void Service::log_repetitive(Severity severity, std::string text) {
  if (may_repeat(routine_)) log(severity, std::move(text));
}

bool Service::may_repeat(Ration& ration) {
  if (const Stamp now = context_->host.now(); now >= ration.second_ends) {
    ration = {now + std::chrono::seconds(1)};
  }
  if (++ration.lines == kRepetitiveLinesPerSecond + 1) {
    log(Severity::Warning, "more lines on clients and orders are left out for the rest of this second");
  }
  return ration.lines <= kRepetitiveLinesPerSecond;
}

}  // namespace ordergate::gateway
