// Serves HTTP/1.1, with or without TLS, on the thread that runs it. It bounds the number of connections, and the size
// and the time of a request, and it adds the headers that confine the page in a browser.
#pragma once

#include "client/web/http.hpp"
#include "core/platform/descriptor.hpp"
#include "core/platform/tls_context.hpp"

namespace ordergate::web {

class HttpServer {
 public:
  static constexpr std::size_t kMaxConnections = 256;
  static constexpr std::uint32_t kMaxHeaderBytes = 8192;
  static constexpr std::size_t kMaxBodyBytes = 4096;
  // For a whole request to arrive, and for its response to be taken.
  static constexpr std::chrono::seconds kPatience{30};

  using Handler = std::function<void(const Request&, Respond)>;

  // `tls` may be null. From here on, SIGINT and SIGTERM are kept for run().
  HttpServer(Descriptor listener, const TlsContext* tls);
  ~HttpServer();

  // Returns at SIGINT or SIGTERM. A Respond may be called for as long as this object lives.
  void run(Handler handler, std::function<void()> every_second);

 private:
  class Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace ordergate::web
