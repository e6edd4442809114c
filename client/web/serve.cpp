#include "client/web/serve.hpp"

#include <fmt/core.h>

#include <csignal>

#include "client/transport.hpp"
#include "client/web/http_server.hpp"
#include "client/web/site.hpp"
#include "core/base/text.hpp"

namespace ordergate::web {
namespace {

client::Options gateway_options(const Settings& settings) {
  client::Options options{.address = settings.gateway};
  const auto& [ca, certificate, key] = settings.gateway_tls;
  if (client::is_tls_address(options.address) || !(ca + certificate + key).empty())
    options.tls = client::load_tls(settings.gateway_tls);
  // It connects to nothing. A slip in the address is found now, and not at the first logon.
  const client::Transport checked(client::addresses_in(options.address), options.tls);
  return options;
}

}  // namespace

void serve(const Settings& settings) {
  std::signal(SIGPIPE, SIG_IGN);
  const auto address = Address::parse(settings.listen);
  if (!address)
    throw std::runtime_error(fmt::format("--listen is '{}', but must be HOST:PORT", escaped(settings.listen)));
  std::optional<TlsContext> tls;
  if (!(settings.page_tls.certificate + settings.page_tls.key).empty())
    tls.emplace(TlsContext::Side::Server, settings.page_tls);
  if (!tls && !is_loopback(*address)) {
    throw std::runtime_error(fmt::format(
        "--listen is {}, which is not loopback, and passwords would cross the network; give --certificate and --key",
        to_string(*address)));
  }
  client::Options gateway = gateway_options(settings);
  const std::filesystem::path prefix = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  PageFiles files = read_page_files(prefix / "share/ordergate/client/web/page", ORDERGATE_CHART_JS);

  Descriptor listener = listen_on("--listen", *address);
  const Address bound = local_address(listener);
  // The server outlives the site, whose threads may still respond while they end.
  HttpServer server(std::move(listener), tls ? &*tls : nullptr);
  Site site(std::move(files), std::move(gateway), tls.has_value());
  fmt::print("ready: the page is at {}://{}/\n", tls ? "https" : "http", to_string(bound));
  std::fflush(stdout);
  server.run([&](const Request& request, Respond respond) { site.handle(request, std::move(respond)); },
             [&] { site.every_second(); });
}

}  // namespace ordergate::web
