// A connection on its way through a protocol's logon. The LogonGate keeps it until it has been handed over to the
// protocol's clients, or has been refused and closed. Owned by the receive thread.
#pragma once

#include "gateway/net/connection.hpp"

namespace ordergate::gateway {

class Handshake : public std::enable_shared_from_this<Handshake> {
 public:
  Handshake(std::unique_ptr<Connection> connection, const ReceiveContext& context);
  virtual ~Handshake() = default;

  void on_tick(Stamp now);
  bool is_over(Stamp now) const noexcept { return connection_ == nullptr || connection_->is_gone(now); }
  bool is_open() const noexcept { return connection_ != nullptr && connection_->is_open(); }
  // Until it is over.
  std::string_view peer_host() const noexcept { return connection_->peer_host(); }
  bool is_being_checked() const noexcept { return is_open() && !refusing_ && has_begun_check(); }
  // `final` says that connecting again would end the same way.
  void refuse(const std::string& reason, bool final = true);

 protected:
  // For a wrong user or password. The delay slows down guessing, and the client isn't told which was wrong.
  void refuse_after_delay(std::string_view problem);
  std::unique_ptr<Connection> hand_over() noexcept { return std::move(connection_); }
  Connection& connection() const noexcept { return *connection_; }
  const ReceiveContext& context() const noexcept { return context_; }

 private:
  virtual void on_input() = 0;
  virtual bool has_begun_check() const noexcept = 0;
  // Just before a delayed refusal closes the connection.
  virtual void send_refusal() {}

  std::unique_ptr<Connection> connection_;
  ReceiveContext context_;
  Stamp deadline_;
  bool refusing_ = false;
};

}  // namespace ordergate::gateway
