#include "gateway/app/signals.hpp"

#include <fmt/core.h>

#include "core/journal/log_file.hpp"

namespace ordergate::gateway {
namespace {

constexpr int kGoAlone = SIGUSR1;

}  // namespace

Signals::Signals() {
  for (const int ignored : {SIGPIPE, SIGXFSZ}) std::signal(ignored, SIG_IGN);
  sigemptyset(&taken_);
  for (const int each : {SIGINT, SIGTERM, kGoAlone}) sigaddset(&taken_, each);
  ::pthread_sigmask(SIG_BLOCK, &taken_, nullptr);
}

std::optional<Signal> Signals::await(Nanos span) const noexcept {
  const timespec limit{0, span.count()};
  const int number = ::sigtimedwait(&taken_, nullptr, &limit);
  if (number <= 0) return std::nullopt;
  return number == kGoAlone ? Signal::GoAlone : Signal::Stop;
}

// It reads no more than it needs, since the passwords may be for the service's eyes only.
void tell_to_go_alone(const ConfigSource& source) {
  const Setting root = source.read();
  if (!root["cluster"].present())
    throw std::runtime_error("go-alone is for a node of a pair, and there is no `cluster` section");
  const std::filesystem::path log_dir = root["log_dir"].or_default("logs").text();
  const auto pid = journal::holder_of_log_dir(log_dir);
  if (!pid) {
    throw std::runtime_error(fmt::format("no gateway is running with its log_dir in {}{}", absolute(log_dir).string(),
                                         log_dir.is_relative() ? "; run this in the gateway's working folder" : ""));
  }
  if (::kill(*pid, kGoAlone) != 0) throw_errno(fmt::format("cannot signal process {}", *pid));
}

}  // namespace ordergate::gateway
