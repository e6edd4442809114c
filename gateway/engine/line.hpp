// The core's end of one exchange line: its TMP session, the bytes that wait for the socket, and their stamps.
// Owned by the core thread.
#pragma once

#include "gateway/engine/pulse.hpp"

namespace ordergate::gateway {

class Line {
 public:
  using Phase = LinePhase;

  struct Parts {
    DayState& state;
    Bookkeeper& books;
    Pulse& pulse;
    Host& host;
    CoreMeters& meters;
  };

  Line(LineIndex index, const LineConfig& config, const Parts& parts);

  LineIndex index() const noexcept { return index_; }
  const LineConfig& config() const noexcept { return config_; }
  tmp::ClientSession& session() noexcept { return session_; }
  const tmp::ClientSession& session() const noexcept { return session_; }
  bool is_current(const LineLink& link) const noexcept { return socket_ && link.generation == generation_; }

  void open(Descriptor socket, std::uint32_t generation) noexcept;
  // Unsent bytes are discarded. The receive thread sees the connection end.
  void close() noexcept;

  // From when it can take a request: at once, when the flow limit allows, or kNever while its buffer is full.
  Stamp ready_at() const noexcept;
  // The request is already in the log. `t1` is zero for the gateway's own.
  void write(const oms::Order& order, const oms::Change* change, Stamp t1) noexcept;

  // One send() of all that is waiting, unless the socket is known to be full. False if the connection is broken.
  bool flush() noexcept;
  // Brings what write() touches into the cache.
  void fetch_ahead() noexcept;
  void on_writable() noexcept { blocked_ = false; }

  std::size_t unsent_bytes() const noexcept { return out_.size(); }
  bool has_unsent_requests() const noexcept { return !unsent_.empty(); }
  bool congested() const noexcept { return out_.size() >= kCongestedBytes; }
  LineMeters& meters() const noexcept { return parts_.meters.lines[index_]; }

  Phase phase = Phase::Down;

 private:
  // Clients are no longer read from kCongestedBytes on; the rest is for what is in the inbound ring by then.
  static constexpr std::size_t kCongestedBytes = std::size_t{512} << 10U;
  static constexpr std::size_t kFullBytes = std::size_t{1536} << 10U;

  struct Unsent {
    std::uint64_t end = 0;  // just past its last byte, counted over all that was ever queued
    Stamp t1;
    Serial serial{};
  };

  void stamp_sent(Stamp presend, Stamp t2) noexcept;

  LineIndex index_;
  const LineConfig& config_;
  Parts parts_;
  ByteQueue out_;
  tmp::ClientSession session_;
  FixedQueue<Unsent> unsent_;
  Descriptor socket_;
  std::uint32_t generation_ = 0;
  std::uint64_t sent_bytes_ = 0;
  bool blocked_ = false;      // until the receive thread says that the socket is writable
  bool was_blocked_ = false;  // since the buffer was last empty
};

}  // namespace ordergate::gateway
