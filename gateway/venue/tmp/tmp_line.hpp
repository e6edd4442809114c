// The core's end of one TMP line: its session, the bytes that wait for the socket, and their stamps.
// Owned by the core thread.
#pragma once

#include "gateway/engine/context.hpp"
#include "gateway/engine/hold_back.hpp"
#include "gateway/engine/venue_line.hpp"

namespace ordergate::gateway {

class TmpLine final : public VenueLine {
 public:
  TmpLine(LineIndex index, EngineContext& context, Host& host);

  Stamp ready_at() const noexcept override;
  void write(const oms::Order& order, const oms::Change* change, Stamp t1) noexcept override;
  bool has_unsent_requests() const noexcept override { return !unsent_.empty(); }
  bool congested() const noexcept override { return out_.size() >= kCongestedBytes; }
  std::uint16_t flow_limit() const noexcept override { return session_.flow_limit(); }
  bool spent_logon() const noexcept override { return session_.spent_logon(); }
  bool may_have_been_dropped() const noexcept override {
    return session_.may_have_been_dropped(context_.clock.latest());
  }
  void set_password(std::uint32_t password) noexcept override { session_.set_password(password); }
  // The receive thread then sees the connection end.
  void close() noexcept override;
  void reset_report_numbers() noexcept override { received_seq_ = 0; }

  const LineConfig& config() const noexcept { return config_; }
  tmp::ClientSession& session() noexcept { return session_; }
  const tmp::ClientSession& session() const noexcept { return session_; }
  // It is ahead of the State's number while the engine holds reports of this line.
  std::uint32_t received_seq() const noexcept { return received_seq_; }
  bool is_current(const LineLink& link) const noexcept { return socket_ && link.generation == generation_; }

  void open(Descriptor socket, std::uint32_t generation) noexcept;
  // Between steps. One send() of all that is waiting, unless the socket is known to be full. False if the connection
  // is broken.
  bool flush() noexcept { return out_.empty() || blocked_ || send(); }
  // In a pair: whether flush() would send something that has been waiting for the standby.
  bool has_released_bytes(std::uint64_t released) const noexcept {
    return !blocked_ && released != 0 && (held_.free_to() > sent_bytes_ || held_.would_release(released));
  }
  // Tells the exchange that nothing more comes, so that it closes the connection. False if the line has a fixed port,
  // which that would leave in TIME_WAIT.
  bool hang_up() noexcept;
  // It then takes no other connection, as the line is the other node's.
  bool has_hung_up() const noexcept { return has_hung_up_; }
  bool is_connected() const noexcept { return static_cast<bool>(socket_); }
  void on_writable() noexcept { blocked_ = false; }
  // Logs it for the send that ended with those bytes.
  void on(const in::BytesDeparted& departed) noexcept;
  void publish_gauges() const noexcept;
  // Brings what write() touches into the cache.
  void fetch_ahead() noexcept;

 private:
  // Clients are no longer read from kCongestedBytes on; the rest is for what is in the inbound ring by then.
  static constexpr std::size_t kCongestedBytes = std::size_t{512} << 10U;
  static constexpr std::size_t kFullBytes = std::size_t{1536} << 10U;
  static constexpr std::size_t kMostDeparting = 4096;
  static constexpr Nanos kLongHold = std::chrono::milliseconds(20);

  struct Unsent {
    std::uint64_t end = 0;  // just past its last byte, counted over this connection
    Stamp t1;
    Serial serial{};
  };

  // A send() whose bytes the kernel has yet to stamp.
  struct Departing {
    Stamp presend;
    std::uint32_t end = 0;  // just past its last byte, counted over this connection
  };

  bool send() noexcept;
  std::size_t release_bytes(Stamp now, Stamp& held_since) noexcept;
  void stamp_sent(Stamp presend, Stamp t2, Stamp held_since) noexcept;

  EngineContext& context_;
  Host& host_;
  const LineConfig& config_;
  std::uint32_t received_seq_;
  ByteQueue out_;
  tmp::ClientSession session_;
  FixedQueue<Unsent> unsent_;
  FixedQueue<Departing> departing_;
  HoldBack held_;  // counts bytes as sent_bytes_ does
  Descriptor socket_;
  std::uint32_t generation_ = 0;
  std::uint64_t sent_bytes_ = 0;
  bool has_hung_up_ = false;
  bool blocked_ = false;      // until the receive thread says that the socket is writable
  bool was_blocked_ = false;  // since the buffer was last empty
};

}  // namespace ordergate::gateway
