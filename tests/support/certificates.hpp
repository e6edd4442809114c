// An authority of a test's own, made with the `openssl` program, and the certificates that it signs.
#pragma once

#include <vector>

#include "tests/support/files.hpp"

namespace ordergate::test {

class Authority {
 public:
  struct Issued {
    std::string certificate;
    std::string key;

    // The gateway's overrides that make it show this certificate.
    std::vector<std::string> sets() const { return {"tls.certificate=" + certificate, "tls.key=" + key}; }
  };

  Authority();

  std::string certificate() const { return dir_ / "ca.pem"; }
  // The files are NAME.pem and NAME.key, and replace earlier ones. With -1 days it has expired.
  Issued issue(const std::string& name, const std::string& hosts = "IP:127.0.0.1", int days = 30) const;

 private:
  TempDir dir_;
};

}  // namespace ordergate::test
