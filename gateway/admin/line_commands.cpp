// `line stop` and `line start`.
#include <fmt/format.h>

#include "gateway/admin/command_context.hpp"

namespace ordergate::gateway {
namespace {

// `change` runs on the core thread, and returns whether the log had room for it.
void change_line(CommandContext& context, const std::function<bool(LineSupervisor&)>& change) {
  bool logged = false;
  context.tell_core([&] { logged = change(context.engine.supervisor); });
  if (!logged) throw std::runtime_error(kNoRoomInLog);
}

LineIndex line_named(std::string_view name, const std::vector<LineConfig>& lines) {
  std::string names;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (name == lines[i].name() || equal_ignoring_case(name, lines[i].full_name())) return static_cast<LineIndex>(i);
    names += ' ' + lines[i].name();
  }
  throw std::runtime_error(fmt::format("there is no line '{}'; the lines are:{}", name, names));
}

std::string start(CommandContext& context, LineIndex line, const std::shared_future<std::vector<LineConfig>>& read,
                  std::string_view who) {
  std::string caveat;
  try {
    take_line_passwords(context, read.get(), who);
  } catch (const std::runtime_error& error) {
    caveat = fmt::format(" with the password that it had, because the configuration can't be read: {}", error.what());
  }
  change_line(context, [&](LineSupervisor& lines) { return lines.start_line(line, who); });
  const std::string name = context.config.lines[line].name();
  context.log.write(Severity::Warning, fmt::format("{}: line start {}", who, name));
  return fmt::format("line {} is started, and its counts are zero; in its hours it is dialled{}", name, caveat);
}

}  // namespace

std::size_t take_line_passwords(CommandContext& context, const std::vector<LineConfig>& read, std::string_view who) {
  std::size_t changed = 0;
  for (std::size_t i = 0; i < context.lines.size(); ++i) {
    tmp::Credentials& ours = context.lines[i].credentials;
    const auto same = std::ranges::find(read, context.lines[i].full_name(), &LineConfig::full_name);
    if (same == read.end() || same->credentials.password == ours.password) continue;
    change_line(context, [&](LineSupervisor& lines) {
      return lines.set_password(static_cast<LineIndex>(i), same->credentials.password, who);
    });
    ours.password = same->credentials.password;
    ++changed;
  }
  return changed;
}

Step line_command(CommandContext& context, const CommandCall& call) {
  require_admin(context, call);
  const auto words = call.words();
  const bool stops = words.size() == 3 && equal_ignoring_case(words[1], "stop");
  if (!stops && (words.size() != 3 || !equal_ignoring_case(words[1], "start"))) {
    throw std::runtime_error("usage: line stop NAME, or line start NAME; `status` shows the names");
  }
  const LineIndex line = line_named(words[2], context.config.lines);
  const std::string who(context.directory().name_of(call.user));
  if (!stops) {
    // A large file takes a while to read, so another thread does it: a halt must not wait for that.
    const std::shared_future read = std::async(std::launch::async, [source = context.source] {
      return read_lines(source.afresh().read()["exchange"]["lines"]);
    });
    return [&context, line, read, who](Table& /*table*/) -> std::optional<std::string> {
      if (read.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) return std::nullopt;
      return start(context, line, read, who);
    };
  }

  change_line(context, [&](LineSupervisor& lines) { return lines.stop_line(line, who); });
  const std::string name = context.config.lines[line].name();
  context.log.write(Severity::Warning, fmt::format("{}: line stop {}", who, name));
  return finished(
      fmt::format("line {} is stopped; its orders stay at the exchange, and their fills wait for `line start`", name));
}

}  // namespace ordergate::gateway
