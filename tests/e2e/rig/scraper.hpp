// Reads a gateway's metrics, or anything else over HTTP on loopback. Its waits throw rather than hang.
#pragma once

#include <functional>
#include <optional>

#include "tests/e2e/rig/rig.hpp"

namespace ordergate::test {

// The body, or nothing if there is no listener, no answer, or a status other than 200. A header ends in CRLF.
std::optional<std::string> http_get(std::uint16_t port, const std::string& path, const std::string& headers = {});

void await_true(const std::string& what, const std::function<bool()>& holds);

class Scraper {
 public:
  // The override that makes a gateway listen for this scraper.
  std::string set() const { return "metrics.listen=" + address(); }
  std::string address() const { return "127.0.0.1:" + std::to_string(port); }

  std::string text() const { return http_get(port, "/metrics").value_or(""); }
  // A series is named without the prefix, as in `halts{scope="user"}`. NaN if it is not there.
  double operator[](const std::string& series) const;
  void await(const std::string& series, double value) const;

  std::uint16_t port = free_port();
};

}  // namespace ordergate::test
