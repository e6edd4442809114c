#include "core/platform/tls_stream.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <stdexcept>
#include <utility>

#include "core/platform/socket.hpp"

namespace ordergate {
namespace {

// Bytes are encrypted only when nothing is unsent, and so few that their records always fit.
constexpr std::size_t kEncryptBytes = 32768;
constexpr std::size_t kSendBytes = kEncryptBytes + 8192;

}  // namespace

TlsStream::TlsStream(const TlsContext& context, const std::string& server)
    : ssl_(SSL_new(context.handle()), SSL_free), wire_(nullptr, BIO_vfree) {
  BIO* inner = nullptr;
  BIO* wire = nullptr;
  if (!ssl_ || BIO_new_bio_pair(&inner, kSendBytes, &wire, kReceiveBytes) != 1) throw std::bad_alloc();
  wire_.reset(wire);
  SSL_set_bio(ssl_.get(), inner, inner);
  if (context.side() == TlsContext::Side::Server) {
    SSL_set_accept_state(ssl_.get());
    return;
  }
  SSL_set_connect_state(ssl_.get());
  if (SSL_set1_host(ssl_.get(), server.c_str()) != 1) throw std::runtime_error(take_tls_error());
  if (!is_numeric({server})) SSL_set_tlsext_host_name(ssl_.get(), server.c_str());
}

std::span<char> TlsStream::space_for_received() noexcept {
  char* space = nullptr;
  const int size = BIO_nwrite0(wire_.get(), &space);
  return {space, static_cast<std::size_t>(std::max(size, 0))};
}

void TlsStream::on_received(std::size_t count) noexcept {
  char* space = nullptr;
  if (count != 0) BIO_nwrite(wire_.get(), &space, static_cast<int>(count));
}

std::string_view TlsStream::unsent() const noexcept {
  char* bytes = nullptr;
  const int size = BIO_ctrl_pending(wire_.get()) != 0 ? BIO_nread0(wire_.get(), &bytes) : 0;
  return {bytes, static_cast<std::size_t>(size)};
}

void TlsStream::on_sent(std::size_t count) noexcept {
  char* bytes = nullptr;
  if (count != 0) BIO_nread(wire_.get(), &bytes, static_cast<int>(count));
}

TlsStream::Progress TlsStream::shake_hands() {
  ERR_clear_error();
  const int result = SSL_do_handshake(ssl_.get());
  if (result == 1) {
    has_input_ = BIO_ctrl_wpending(wire_.get()) != 0;
    return Progress::Done;
  }
  const int error = SSL_get_error(ssl_.get(), result);
  if (error == SSL_ERROR_WANT_READ) return Progress::NeedsMore;
  note_failure();
  if (error == SSL_ERROR_WANT_WRITE) failure_ = "our certificates take over 40 kB";
  if (failure_.empty()) failure_ = "the peer gave up";
  return Progress::Failed;
}

std::optional<std::size_t> TlsStream::decrypt(std::span<char> space) {
  const auto has_bytes = [&] { return BIO_ctrl_wpending(wire_.get()) != 0 || SSL_pending(ssl_.get()) != 0; };
  std::size_t size = 0;
  for (std::size_t count = 0; !ended_ && size < space.size() && has_bytes(); size += std::exchange(count, 0)) {
    if (ERR_peek_error() != 0) ERR_clear_error();  // one that the application has left would be taken for ours
    if (SSL_read_ex(ssl_.get(), &space[size], space.size() - size, &count) == 1) continue;
    if (SSL_get_error(ssl_.get(), 0) != SSL_ERROR_WANT_READ) note_failure();
    break;
  }
  has_input_ = ended_ || has_bytes();
  return ended_ && size == 0 ? std::nullopt : std::optional(size);
}

std::optional<std::size_t> TlsStream::send_some(int socket, std::string_view bytes) noexcept {
  for (std::size_t taken = 0;;) {
    for (std::string_view waiting; !(waiting = unsent()).empty();) {
      const auto sent = ordergate::send_some(socket, waiting);
      if (!sent) return std::nullopt;
      on_sent(*sent);
      if (*sent < waiting.size()) return taken;
    }
    const std::string_view next = bytes.substr(taken, kEncryptBytes);
    if (next.empty()) return taken;
    std::size_t count = 0;
    if (SSL_write_ex(ssl_.get(), next.data(), next.size(), &count) != 1) {
      ERR_clear_error();
      return std::nullopt;
    }
    taken += count;
  }
}

void TlsStream::end_output(int socket) noexcept {
  if (failure_.empty() && SSL_is_init_finished(ssl_.get()) == 1) SSL_shutdown(ssl_.get());
  send_some(socket, {});
}

void TlsStream::note_failure() {
  ended_ = true;
  const unsigned long error = ERR_peek_last_error();
  const int reason = ERR_GET_REASON(error);
  const long verdict = SSL_get_verify_result(ssl_.get());
  if (verdict != X509_V_OK) {
    failure_ = std::string("its certificate is not accepted: ") + X509_verify_cert_error_string(verdict);
  } else if (reason == SSL_R_WRONG_VERSION_NUMBER) {
    failure_ = "it doesn't speak TLS";
  } else if (reason >= SSL_AD_REASON_OFFSET && reason <= SSL_AD_REASON_OFFSET + UINT8_MAX) {
    failure_ = std::string("it refuses us: ") + ERR_reason_error_string(error);
  } else if (error != 0) {
    failure_ = take_tls_error();
  }
  ERR_clear_error();
}

}  // namespace ordergate
