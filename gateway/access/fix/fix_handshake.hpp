// The logon of a FIX client, up to the check of its password. Owned by the receive thread.
#pragma once

#include "gateway/access/fix/logon_claim.hpp"
#include "gateway/net/handshake.hpp"

namespace ordergate::gateway {

class FixClients;
class FixHandshake;

// FIX sends the password itself, so the gateway does the slow hashing. It checks one password at a time, so that a
// flood of logons never stands in front of a halt on the service thread.
class PasswordChecks {
 public:
  explicit PasswordChecks(const ReceiveContext& context) : context_(context) {}

  void add(const std::shared_ptr<FixHandshake>& handshake);

 private:
  void check_next();

  ReceiveContext context_;
  std::deque<std::weak_ptr<FixHandshake>> waiting_;
  bool checking_ = false;
};

class FixHandshake final : public Handshake {
 public:
  FixHandshake(std::unique_ptr<Connection> connection, const ReceiveContext& context, PasswordChecks& checks,
               FixClients& clients)
      : Handshake(std::move(connection), context), checks_(checks), clients_(clients) {}

  // For PasswordChecks.
  std::optional<FixIndex> session() const noexcept { return claim_->session; }
  std::shared_ptr<const LogonClaim> begin_check() noexcept;
  void on_verdict(bool right_password);

 private:
  void on_input() override;
  bool has_begun_check() const noexcept override { return has_begun_check_; }
  void send_refusal() override { send_logout(claim_->why); }
  void send_logout(fix::Why why);

  PasswordChecks& checks_;
  FixClients& clients_;
  std::shared_ptr<const LogonClaim> claim_;
  bool has_begun_check_ = false;
};

}  // namespace ordergate::gateway
