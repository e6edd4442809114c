#include "core/platform/tls_context.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <array>
#include <ctime>
#include <stdexcept>
#include <system_error>

#include "core/base/text.hpp"
#include "core/platform/clock.hpp"

namespace ordergate {
namespace {

struct CertificateTime {
  explicit CertificateTime(const ASN1_TIME* time) {
    std::tm utc{};
    ASN1_TIME_to_tm(time, &utc);
    std::array<char, 32> space{};
    text.assign(space.data(), std::strftime(space.data(), space.size(), "%Y-%m-%d %H:%M UTC", &utc));
    constexpr std::time_t kLatest = std::chrono::floor<std::chrono::seconds>(Nanos::max()).count();
    wall = WallTime(std::chrono::seconds(std::min(::timegm(&utc), kLatest)));
  }

  std::string text;
  WallTime wall;
};

[[noreturn]] void cannot_read(const std::string& what, const std::string& path, const std::string& wanted) {
  const bool is_system_error = ERR_SYSTEM_ERROR(ERR_peek_error());
  const std::string why = take_tls_error();
  throw std::runtime_error("cannot read " + what + " " + escaped(path) + ": " +
                           (is_system_error ? why : "it must be " + wanted + " (" + why + ")"));
}

}  // namespace

std::string take_tls_error() {
  const unsigned long error = ERR_peek_error();
  ERR_clear_error();
  if (ERR_SYSTEM_ERROR(error)) return std::generic_category().message(ERR_GET_REASON(error));
  const char* reason = ERR_reason_error_string(error);
  return reason != nullptr ? reason : "no reason is known";
}

TlsContext::TlsContext(Side side, const TlsFiles& files)
    : side_(side),
      handle_(SSL_CTX_new(side == Side::Server ? TLS_server_method() : TLS_client_method()), SSL_CTX_free) {
  if (!handle_) throw std::runtime_error("cannot set up TLS: " + take_tls_error());
  ERR_clear_error();
  SSL_CTX_set_min_proto_version(handle(), TLS1_2_VERSION);
  SSL_CTX_set_options(handle(), SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET);
  SSL_CTX_set_session_cache_mode(handle(), SSL_SESS_CACHE_OFF);
  SSL_CTX_set_num_tickets(handle(), 0);
  // Otherwise OpenSSL would ask for a key's passphrase on the terminal.
  SSL_CTX_set_default_passwd_cb(handle(), [](char*, int, int, void*) { return -1; });
  if (files.certificate.empty() != files.key.empty()) {
    throw std::runtime_error("a certificate and its key must be given together");
  }
  if (!files.certificate.empty()) use_certificate(files);
  if (side == Side::Client || !files.authorities.empty()) trust(files.authorities);
}

void TlsContext::use_certificate(const TlsFiles& files) {
  // The key goes first, because OpenSSL then keeps quiet about a certificate that doesn't match, until it is asked.
  if (SSL_CTX_use_PrivateKey_file(handle(), files.key.c_str(), SSL_FILETYPE_PEM) != 1) {
    cannot_read("the key", files.key, "a private key in PEM form, without a passphrase");
  }
  if (SSL_CTX_use_certificate_chain_file(handle(), files.certificate.c_str()) != 1) {
    cannot_read("the certificate", files.certificate, "a certificate in PEM form");
  }
  const std::string name = "the certificate " + escaped(files.certificate);
  if (SSL_CTX_check_private_key(handle()) != 1) {
    ERR_clear_error();
    throw std::runtime_error("the key " + escaped(files.key) + " is not that of " + name);
  }
  const X509* certificate = SSL_CTX_get0_certificate(handle());
  const CertificateTime first(X509_get0_notBefore(certificate));
  const CertificateTime last(X509_get0_notAfter(certificate));
  if (wall_now() > last.wall) throw std::runtime_error(name + " expired on " + last.text);
  if (wall_now() < first.wall) throw std::runtime_error(name + " is not valid until " + first.text);
  expires_ = last.wall;
}

void TlsContext::trust(const std::string& authorities) {
  SSL_CTX_set_verify(handle(), SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
  if (authorities.empty()) return static_cast<void>(SSL_CTX_set_default_verify_paths(handle()));
  if (SSL_CTX_load_verify_file(handle(), authorities.c_str()) != 1) {
    cannot_read("the CA file", authorities, "certificates in PEM form");
  }
  // So that a firm can trust its own intermediate authority, and not all that its root has signed.
  X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(handle()), X509_V_FLAG_PARTIAL_CHAIN);
}

}  // namespace ordergate
