// One client's socket and its two bounded buffers. Owned by the receive thread.
#pragma once

#include "core/platform/shared_rings.hpp"
#include "core/platform/tls_stream.hpp"
#include "gateway/net/context.hpp"
#include "gateway/net/throttle.hpp"

namespace ordergate::gateway {

// A shared-memory client logs on over its socket, and then moves to a pair of rings.
enum class Transport : std::uint8_t { Tcp, SharedMemory, Tls };

class Connection {
 public:
  Connection(ConnectionId id, Accepted accepted, Transport transport, const ReceiveContext& context);

  ConnectionId id() const noexcept { return id_; }
  const std::string& peer() const noexcept { return peer_; }
  // The same without its port.
  std::string_view peer_host() const noexcept { return std::string_view(peer_).substr(0, peer_.rfind(':')); }
  // Whether the peer is on loopback, and so has our clock.
  bool is_local() const noexcept { return is_local_; }

  int descriptor() const noexcept { return socket_.descriptor(); }

  // Called after each read. It takes the whole frames, and calls read_more() when it wants the next ones.
  std::function<void()> on_input;
  // Called when the socket has taken all that had to wait, and when the connection ends.
  std::function<void()> on_change;
  // Queues the protocol's last message, if it has one that can be sent at any time.
  using Farewell = void(ByteQueue& out, const std::string& reason, bool final);
  Farewell* farewell = nullptr;
  Throttle throttle;
  Share share;

  std::string_view input() const noexcept { return in_.view(); }
  void consume(std::size_t size_bytes) noexcept { in_.consume(size_bytes); }
  void read_more();
  Stamp read_at() const noexcept { return read_at_; }  // T1 of the frames that are waiting

  // After the TLS handshake, which has passed through input() and send() as it is. They are plain text from now on.
  void encrypt_with(std::shared_ptr<TlsStream> stream);
  // After the logon: the small output buffer is replaced, and a shared-memory client moves to its rings.
  void promote(std::size_t limit_bytes);
  // These only queue; a client that has let its buffer fill is cut off.
  template <class AppendTo>
  void send(AppendTo append_to) {
    if (is_open() && !(out_.size() < limit_bytes_ && append_to(out_))) cut_off();
  }
  void send_frames(std::string_view frames) {
    send([&](ByteQueue& out) { return out.append(frames); });
  }
  void flush();
  std::size_t unsent_bytes() const noexcept { return out_.size(); }
  Stamp sent_at() const noexcept { return sent_at_; }

  // The rings are polled, because a client wakes the thread only after it has prepared to sleep.
  SharedRings* rings() noexcept { return rings_.get(); }
  std::size_t poll_rings();
  // False if there is work after all.
  bool prepare_to_sleep() noexcept;

  // Sends the farewell, and closes once the client has had the time to read it. `final` says that connecting again
  // would end the same way.
  void close(const std::string& reason, bool final = false);
  bool is_open() const noexcept { return closed_at_ == kNever; }
  const std::string& close_reason() const noexcept { return close_reason_; }
  // Nothing more can happen on it.
  bool is_gone(Stamp now) const noexcept;

 private:
  void on_readable();
  void on_writable();
  void read();
  std::optional<std::size_t> receive(std::span<char> space, WallTime& arrived);
  std::optional<std::size_t> receive_encrypted(std::span<char> space, WallTime& arrived);
  bool has_tls_input() const noexcept { return tls_ != nullptr && is_open() && tls_->has_input(); }
  void end_output();
  void cut_off();
  void on_broken(const std::string& reason);

  ConnectionId id_;
  std::string peer_;
  bool is_local_;
  Host& host_;
  Feeder& feeder_;
  KernelStamps& kernel_stamps_;
  Watch socket_;
  Transport transport_;
  std::unique_ptr<SharedRings> rings_;
  std::shared_ptr<TlsStream> tls_;
  bool is_promoted_ = false;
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
