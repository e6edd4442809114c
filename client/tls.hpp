// TLS for the client library; see docs/tls.md. It is in a library of its own, ordergate::client_tls, so that a program
// without it needs no libssl.
#pragma once

#include "client/client.hpp"

namespace ordergate::client {

// Paths of PEM files.
struct TlsOptions {
  std::string ca;           // who may have signed the gateway's certificate; if empty, those that the system trusts
  std::string certificate;  // with its key, for a gateway that asks for one
  std::string key;
};

// For Options::tls. It reads the files now, and throws what is wrong with them. Many clients may share the result.
std::shared_ptr<const Tls> load_tls(const TlsOptions& options = {});

}  // namespace ordergate::client
