#include <CLI/CLI.hpp>

#include "client/web/serve.hpp"
#include "core/base/text.hpp"

namespace {

constexpr const char* kExamples = R"(People log on with their gateway user, and have that user's rights and accounts.

Examples:
  oms-web
  oms-web --gateway gateway-a:6601,gateway-b:6601
  oms-web --listen 0.0.0.0:6680 --certificate cert.pem --key key.pem
  oms-web --gateway tls:gateway.example.com:6604 --gateway-ca ca.pem

See docs/web.md.)";

}  // namespace

int main(int argc, char** argv) {
  using namespace ordergate;

  web::Settings settings;
  CLI::App app("Serves the operator's page of an Ordergate gateway: state, latency, orders, limits and halts.",
               "oms-web");
  app.add_option("--gateway", settings.gateway,
                 "HOST:PORT, tls:HOST:PORT, or a pair's two with a comma (127.0.0.1:6601)");
  app.add_option("--listen", settings.listen, "HOST:PORT; loopback unless there is a certificate (127.0.0.1:6680)");
  app.add_option("--certificate", settings.page_tls.certificate, "Serve HTTPS with this certificate and its chain");
  app.add_option("--key", settings.page_tls.key, "The key of that certificate");
  app.add_option("--gateway-ca", settings.gateway_tls.ca, "With tls:, who may have signed the gateway's certificate");
  app.add_option("--gateway-certificate", settings.gateway_tls.certificate,
                 "With tls:, our own, if the gateway asks for one");
  app.add_option("--gateway-key", settings.gateway_tls.key, "The key of that certificate");
  app.set_version_flag("--version", "oms-web " ORDERGATE_VERSION);
  app.footer(kExamples);
  try {
    app.parse(argc, argv);
    web::serve(settings);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    std::fprintf(stderr, "oms-web: %s; see oms-web --help\n", escaped(error.what()).c_str());
    return 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "oms-web: %s\n", error.what());
    return 1;
  }
}
