// A connection's TLS handshake, which comes before its protocol's logon. The receive thread only moves its bytes, and
// the service thread does the rest, so it never holds up an order. Owned by the receive thread.
#pragma once

#include "gateway/net/check_queue.hpp"
#include "gateway/net/handshake.hpp"

namespace ordergate::gateway {

// Whether the first bytes of a connection are those of a ClientHello. They are no native frame, but look like its
// start.
inline constexpr std::size_t kClientHelloMarkBytes = 6;
constexpr bool is_client_hello(std::string_view first) noexcept {
  return first.size() >= kClientHelloMarkBytes && first.starts_with("\x16\x03") && first[5] == '\x01';
}

class TlsHandshake final : public Handshake {
 public:
  using OnEncrypted = std::function<void(std::unique_ptr<Connection>)>;

  TlsHandshake(std::unique_ptr<Connection> connection, const ReceiveContext& context, CheckQueue<TlsHandshake>& checks,
               OnEncrypted on_encrypted)
      : Handshake(std::move(connection), context), checks_(checks), on_encrypted_(std::move(on_encrypted)) {}

  // For the CheckQueue.
  auto crowd() const noexcept { return std::pair(peer_host(), has_begun_check()); }
  std::function<TlsStream::Progress()> begin_check();
  void on_checked(TlsStream::Progress progress);

 private:
  void on_input() override;
  bool has_begun_check() const noexcept override { return stream_ != nullptr; }

  CheckQueue<TlsHandshake>& checks_;
  OnEncrypted on_encrypted_;
  std::shared_ptr<TlsStream> stream_;  // the service thread's from begin_check() to on_checked()
};

}  // namespace ordergate::gateway
