// One client's socket and its two bounded buffers. Owned by the receive thread.
#pragma once

#include "core/platform/shared_rings.hpp"
#include "core/protocol/native/frame.hpp"
#include "gateway/receive/context.hpp"

namespace ordergate::gateway {

// What a listener's clients speak. Those of the second move to shared memory once they have logged on.
enum class Dialect : std::uint8_t { Native, SharedMemory, Fix };

class Connection {
 public:
  Connection(ConnectionId id, Accepted accepted, Dialect dialect, const ReceiveContext& context);

  ConnectionId id() const noexcept { return id_; }
  const std::string& peer() const noexcept { return peer_; }
  // Whether a FIX peer is on loopback, and so has our clock.
  bool is_local() const noexcept { return is_local_; }

  // Called after each read. It takes the whole frames, and calls read_more() when it wants the next ones.
  std::function<void()> on_input;
  // Called when the socket has taken all that had to wait, and when the connection ends.
  std::function<void()> on_change;

  native::Frame next_frame() const noexcept { return native::next_frame(in_.view(), native::kMaxClientFrameBytes); }
  std::string_view input() const noexcept { return in_.view(); }
  void consume(std::size_t size_bytes) noexcept { in_.consume(size_bytes); }
  void read_more();
  Stamp read_at() const noexcept { return read_at_; }  // T1 of the frames that are waiting

  // After the logon, for whose messages alone the buffer had room. A shared-memory client moves to its rings.
  void promote(std::size_t limit_bytes);
  // These only queue; a client that has let its buffer fill is cut off.
  template <class Message>
  void send(const Message& message, std::string_view text = {}) {
    if (is_open() && !(out_.size() < limit_bytes_ && native::append_frame(out_, message, text))) cut_off();
  }
  void send_frames(std::string_view frames);
  void flush();
  std::size_t unsent_bytes() const noexcept { return out_.size(); }
  Stamp sent_at() const noexcept { return sent_at_; }

  // No event tells of work in the rings, unless the thread has prepared to sleep; so these are polled.
  SharedRings* rings() noexcept { return rings_.get(); }
  std::size_t poll_rings();
  // False if there is work after all.
  bool prepare_to_sleep() noexcept;

  // Says why, and closes once the client has had the time to read it. A FIX client is told nothing: a Logout would
  // need a MsgSeqNum.
  void close(const std::string& reason, bool final = false);
  bool is_open() const noexcept { return closed_at_ == kNever; }
  const std::string& close_reason() const noexcept { return close_reason_; }
  // Nothing more can happen on it.
  bool is_gone(Stamp now) const noexcept;

 private:
  void on_readable();
  void on_writable();
  void read();
  void cut_off();
  void on_broken(const std::string& reason);

  ConnectionId id_;
  std::string peer_;
  bool is_local_;
  Host& host_;
  Watch socket_;
  Dialect dialect_;
  std::unique_ptr<SharedRings> rings_;
  bool wants_input_ = false;
  ByteQueue in_;
  ByteQueue out_;
  std::size_t limit_bytes_;
  Stamp read_at_;
  Stamp sent_at_;
  Stamp closed_at_ = kNever;
  std::string close_reason_;
  bool blocked_ = false;
  bool broken_ = false;
};

}  // namespace ordergate::gateway
