// One FIX connection whose password has been checked. All that its session takes or wants sent passes through the core,
// which logs it first. Owned by the receive thread.
#pragma once

#include "core/protocol/fix/session.hpp"
#include "gateway/access/fix/fix_outbox.hpp"
#include "gateway/access/fix/stale_sequence_guard.hpp"

namespace ordergate::gateway {

// A store for each lane that carries requests.
struct RequestEchoes {
  EchoStore prompt;
  EchoStore backlog;
};

class FixClient : fix::Session::Owner {
 public:
  // The Logon is still at the front of the connection's input.
  FixClient(std::unique_ptr<Connection> connection, FixIndex index, StaleSequenceGuard& guard, RequestEchoes& echoes,
            const ReceiveContext& context, History& history);

  Connection& connection() noexcept { return *connection_; }
  const FixSessionConfig& config() const noexcept { return config_; }
  FixIndex index() const noexcept { return link_.index; }
  // Zero until the core has admitted it.
  SessionId session_id() const noexcept { return session_id_; }
  std::string name() const;

  void on(const out::FixAdmitted& admitted);
  void on(const out::FixReport& output);
  void on(const out::FixNotice& output);
  void on_tick(Stamp now);
  // It takes nothing more, and is sent a Logout.
  void revoke();
  // Takes the messages that are waiting, as far as its share of the inbound ring has room for them.
  void take_input();
  void flush() { outbox_->flush(); }

  bool held_up() const noexcept { return held_up_; }
  // It was held up, and the ring now has room for whatever comes next.
  bool can_go_on() const noexcept { return held_up_ && can_take({}); }
  // For `status`.
  std::string_view state() const noexcept;
  bool resending() const noexcept { return outbox_->resending(); }

  bool needs_flush = false;

 private:
  void on_request(const fix::Request& request) override;
  void on_notice(const fix::Notice& notice) override;
  void refuse(const fix::Logout& logout);
  bool take_one(std::size_t& garbled_bytes);
  bool can_take(std::string_view frame) const noexcept;

  std::unique_ptr<Connection> connection_;
  ReceiveContext context_;
  FixLink link_;
  FixSessionConfig config_;  // as at its logon
  StaleSequenceGuard& guard_;
  RequestEchoes& echoes_;
  SessionId session_id_{};
  std::optional<fix::Session> session_;
  std::shared_ptr<FixOutbox> outbox_;
  Moment moment_;                // of the messages that are being taken
  std::uint16_t ahead_ = 0;      // of the next
  std::uint32_t told_next_ = 0;  // the client's next MsgSeqNum, as the core knows it
  std::uint32_t logon_seq_ = 0;  // of our Logon, once it has gone out
  bool held_up_ = false;
  bool revoked_ = false;
};

}  // namespace ordergate::gateway
