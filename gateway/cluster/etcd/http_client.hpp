// Blocking POSTs over connections that are kept alive, on libcurl. One thread at a time may use it.
#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "core/platform/tls_context.hpp"

namespace ordergate::gateway {

class HttpClient {
 public:
  struct Reply {
    std::string failure;    // empty if an answer came
    bool was_sent = false;  // false if the server can't have seen the request
    bool timed_out = false;
    long status = 0;
    std::string body;
  };

  HttpClient(const TlsFiles& tls, std::size_t max_body_bytes);
  ~HttpClient();

  // Sends the request once at most.
  Reply post(const std::string& url, const std::string& body, Nanos timeout);
  // Any thread may call it. The present call and all later ones fail at once.
  void abandon() noexcept;

 private:
  struct Handles;

  std::unique_ptr<Handles> handles_;
  std::size_t max_body_bytes_;
  std::atomic<bool> is_abandoned_{false};
};

}  // namespace ordergate::gateway
