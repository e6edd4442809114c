// One TLS connection, between its plain bytes and those on the wire. OpenSSL never sees the socket, so the owner can
// stamp a read before it is decrypted, and lend the handshake to another thread. One thread uses it at a time.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "core/platform/tls_context.hpp"

struct ssl_st;
struct bio_st;

namespace ordergate {

class TlsStream {
 public:
  static constexpr std::size_t kReceiveBytes = 65536;

  // A client gives the host name or the address that the server's certificate must have.
  explicit TlsStream(const TlsContext& context, const std::string& server = {});

  // Where bytes from the wire go. It is as large as kReceiveBytes unless earlier ones are waiting.
  std::span<char> space_for_received() noexcept;
  void on_received(std::size_t count) noexcept;
  // What has to go on the wire.
  std::string_view unsent() const noexcept;
  void on_sent(std::size_t count) noexcept;

  // Goes as far as the bytes that have come allow. It takes up to a few milliseconds.
  enum class Progress : std::uint8_t { NeedsMore, Done, Failed };
  Progress shake_hands();

  // After the handshake. The plain bytes that have come, as receive_some() gives them.
  std::optional<std::size_t> decrypt(std::span<char> space);
  // Whether decrypt() has more to say although nothing more has come.
  bool has_input() const noexcept { return has_input_; }
  // Like send_some(). Some of the bytes that it has taken may still be in unsent(); a later call sends those first.
  std::optional<std::size_t> send_some(int socket, std::string_view bytes) noexcept;
  // Tells the peer that nothing more comes, if the socket takes that at once.
  void end_output(int socket) noexcept;

  // Why the handshake or decrypt() has failed. It is empty if the peer just ended the connection.
  const std::string& failure() const noexcept { return failure_; }

 private:
  void note_failure();

  std::unique_ptr<ssl_st, void (*)(ssl_st*)> ssl_;
  std::unique_ptr<bio_st, void (*)(bio_st*)> wire_;
  bool has_input_ = false;
  bool ended_ = false;
  std::string failure_;
};

}  // namespace ordergate
