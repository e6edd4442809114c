// What one side of TLS connections shows and trusts, read from PEM files. It speaks TLS 1.2 and later, and never
// resumes or renegotiates a session. Any thread may use it.
#pragma once

#include <memory>
#include <string>

#include "core/base/time.hpp"

struct ssl_ctx_st;

namespace ordergate {

// An empty path is a file that isn't given.
struct TlsFiles {
  std::string certificate;  // ours, and then its chain
  std::string key;
  // Those who may have signed the peer's certificate. Without them a client trusts the system's, and a server asks for
  // no certificate.
  std::string authorities;
};

class TlsContext {
 public:
  enum class Side : std::uint8_t { Server, Client };

  // Throws one line that names the file and what is wrong with it.
  TlsContext(Side side, const TlsFiles& files);

  Side side() const noexcept { return side_; }
  // Of our certificate, if there is one.
  WallTime expires() const noexcept { return expires_; }
  ssl_ctx_st* handle() const noexcept { return handle_.get(); }

 private:
  void use_certificate(const TlsFiles& files);
  void trust(const std::string& authorities);

  Side side_;
  std::unique_ptr<ssl_ctx_st, void (*)(ssl_ctx_st*)> handle_;
  WallTime expires_ = WallTime::max();
};

// Why OpenSSL's latest call on this thread failed. It empties the thread's queue of errors.
std::string take_tls_error();

}  // namespace ordergate
