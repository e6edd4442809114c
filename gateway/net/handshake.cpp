#include "gateway/net/handshake.hpp"

#include <fmt/core.h>

namespace ordergate::gateway {
namespace {

constexpr Nanos kRefusalDelay = std::chrono::milliseconds(500);

}  // namespace

Handshake::Handshake(std::unique_ptr<Connection> connection, const ReceiveContext& context)
    : connection_(std::move(connection)),
      context_(context),
      deadline_(context.host.now() + context.config.clients.logon_timeout) {
  connection_->on_input = [this] { on_input(); };
  connection_->on_change = [] {};
  connection_->read_more();
}

void Handshake::on_tick(Stamp now) {
  if (now < deadline_ || !is_open()) return;
  if (!refusing_) return refuse("no logon within clients.logon_timeout_ms", false);
  send_refusal();
  connection_->close("wrong user or password", true);
}

void Handshake::refuse_after_delay(std::string_view problem) {
  context_.background.log_repetitive(Severity::Warning, fmt::format("client {}: {}", connection_->peer(), problem));
  refusing_ = true;
  deadline_ = context_.host.now() + kRefusalDelay;
}

void Handshake::refuse(const std::string& reason, bool final) {
  if (!is_open()) return;
  context_.background.log_repetitive(Severity::Warning, fmt::format("client {}: {}", connection_->peer(), reason));
  connection_->close(reason, final);
}

}  // namespace ordergate::gateway
