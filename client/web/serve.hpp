// oms-web from its start to its stop.
#pragma once

#include "client/tls.hpp"
#include "core/platform/tls_context.hpp"

namespace ordergate::web {

struct Settings {
  std::string gateway = "127.0.0.1:6601";
  std::string listen = "127.0.0.1:6680";
  TlsFiles page_tls;
  client::TlsOptions gateway_tls;
};

// Prints `ready` and the page's address, and returns at SIGINT or SIGTERM. Throws what is wrong with the settings.
void serve(const Settings& settings);

}  // namespace ordergate::web
