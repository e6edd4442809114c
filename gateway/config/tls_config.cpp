// The `tls` section, and the certificates that it names.
#include <fmt/core.h>

#include "gateway/config/config.hpp"

namespace ordergate::gateway {

TlsConfig read_tls_config(const Setting& section, const ConfigSource& source) {
  section.with_keys({"listen", "certificate", "key", "client_ca"});
  const auto path_of = [&](std::string_view key) -> std::string {
    if (!section[key].present()) return {};
    if (section[key].text().empty()) section[key].fail("is empty, but must name a PEM file");
    return std::filesystem::path(source.path).parent_path() / section[key].text();
  };
  TlsConfig tls{.files = {path_of("certificate"), path_of("key"), path_of("client_ca")}};
  if (section["listen"].present()) tls.listen = section["listen"].address();
  return tls;
}

std::shared_ptr<const TlsContext> load_certificates(const Setting& section, const TlsFiles& files) {
  for (const std::string_view key : {"certificate", "key"}) {
    if (!section[key].present()) section[key].fail("is missing, but a listener speaks TLS");
  }
  try {
    return std::make_shared<const TlsContext>(TlsContext::Side::Server, files);
  } catch (const std::runtime_error& error) {
    section.fail(fmt::format("is not usable: {}", error.what()));
  }
}

std::optional<std::string> warning_on_certificate(const TlsConfig& tls, WallTime now) {
  constexpr std::chrono::days kNotice{14};
  if (tls.context == nullptr || tls.context->expires() > now + kNotice) return std::nullopt;
  const auto hours = std::chrono::floor<std::chrono::hours>(tls.context->expires() - now).count();
  return fmt::format("tls.certificate {}; renew it, and `reload`",
                     hours < 0 ? "has expired" : fmt::format("expires in {} hours", hours));
}

}  // namespace ordergate::gateway
