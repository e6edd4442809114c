// A real etcd of one member, on free loopback ports. Its election is quick enough for it to grant a lease of 1 s.
#pragma once

#include <optional>

#include "tests/support/certificates.hpp"
#include "tests/support/process.hpp"

namespace ordergate::test {

class EtcdServer {
 public:
  // A test that needs etcd is skipped without it.
  static bool is_installed();

  // It is started. With an authority it speaks TLS, and wants a client certificate that the authority has signed.
  explicit EtcdServer(const Authority* authority = nullptr);
  ~EtcdServer();

  const std::string& url() const { return url_; }
  // For signals. It must be started.
  Process& process() { return process_.value(); }

  // Kills it.
  void stop() { process_.reset(); }
  // On the same ports and data. Returns once it serves clients.
  void start();

 private:
  void discard();

  TempDir dir_;
  std::filesystem::path data_;
  std::string url_;
  std::vector<std::string> arguments_;
  std::optional<Process> process_;
};

}  // namespace ordergate::test
