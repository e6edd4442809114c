// The logon of a FIX client, up to the check of its password. Owned by the receive thread.
#pragma once

#include "gateway/access/fix/logon_claim.hpp"
#include "gateway/net/check_queue.hpp"
#include "gateway/net/handshake.hpp"

namespace ordergate::gateway {

class FixClients;
class FixHandshake;

// FIX sends the password itself, so the gateway does the slow hashing.
using PasswordChecks = CheckQueue<FixHandshake>;

class FixHandshake final : public Handshake {
 public:
  FixHandshake(std::unique_ptr<Connection> connection, const ReceiveContext& context, PasswordChecks& checks,
               FixClients& clients)
      : Handshake(std::move(connection), context), checks_(checks), clients_(clients) {}

  // For PasswordChecks.
  auto crowd() const noexcept { return std::pair(peer_host(), claim_->session); }
  std::function<bool()> begin_check();
  void on_checked(bool right_password);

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
