#include "gateway/net/logon_gate.hpp"

#include <fmt/core.h>

#include "gateway/net/crowds.hpp"

namespace ordergate::gateway {

void LogonGate::listen(Descriptor listener, Transport transport, ClientProtocol& protocol) {
  // It accepts one at a time, so that a flood of connections takes turns with the sessions that trade.
  const auto on_acceptable = [this, index = listeners_.size(), transport, &protocol] {
    try {
      if (auto accepted = accept_from(listeners_[index].descriptor())) admit(std::move(*accepted), transport, protocol);
      listeners_[index].await_readable();
    } catch (const std::runtime_error& error) {
      context_.background.log_repetitive(Severity::Error, error.what());  // the next tick tries again
    }
  };
  listeners_.emplace_back(context_.reactor, std::move(listener), on_acceptable).await_readable();
}

void LogonGate::admit(Accepted accepted, Transport transport, ClientProtocol& protocol) {
  if (pending_.size() >= kMaxPending) forget_finished(context_.host.now());
  if (pending_.size() >= kMaxPending) displace_one();
  last_id_ = after(last_id_);
  auto connection = std::make_unique<Connection>(last_id_, std::move(accepted), transport, context_);
  if (transport != Transport::Tls) return greet(std::move(connection), protocol);
  const auto on_encrypted = [this, &protocol](std::unique_ptr<Connection> encrypted) {
    forget_finished(context_.host.now());
    greet(std::move(encrypted), protocol);
  };
  pending_.push_back(
      {nullptr, std::make_shared<TlsHandshake>(std::move(connection), context_, tls_checks_, on_encrypted)});
}

void LogonGate::greet(std::unique_ptr<Connection> connection, ClientProtocol& protocol) {
  pending_.push_back({&protocol, protocol.greet(std::move(connection))});
}

void LogonGate::displace_one() {
  const auto crowd_of = [](const Pending& each) {
    return std::tuple(each.protocol, each.handshake->peer_host(), each.handshake->is_being_checked());
  };
  const auto oldest = std::ranges::max_element(pending_, {}, crowd_sizes(pending_, crowd_of));
  oldest->handshake->refuse(fmt::format("{} connections are waiting to log on, and this was the oldest", kMaxPending),
                            false);
  pending_.erase(oldest);
}

void LogonGate::on_tick(Stamp now) {
  for (Watch& listener : listeners_) listener.await_readable();
  forget_finished(now);
  for (const Pending& each : pending_) each.handshake->on_tick(now);
}

void LogonGate::forget_finished(Stamp now) {
  std::erase_if(pending_, [&](const Pending& each) { return each.handshake->is_over(now); });
}

}  // namespace ordergate::gateway
