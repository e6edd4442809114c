#include <CLI/CLI.hpp>
#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "client/console/input.hpp"
#include "client/tls.hpp"
#include "core/platform/descriptor.hpp"

namespace {

using namespace ordergate;

constexpr const char* kExamples =
    R"(The password is asked for, unless OMS_PASSWORD holds it. Type help for the commands.
If standard input is not a terminal, it is run as a script, up to the first wrong command.

Examples:
  oms-client -a localhost:6601 -u demo
  oms-client -a gateway-a:6601,gateway-b:6601 -u demo
  oms-client -a tls:gateway.example.com:6604 --ca ca.pem -u demo
  oms-client -a "dn=localhost:6601|ClosedReopen=5" -u demo --follow
  OMS_PASSWORD=demo oms-client -a localhost:6601 -u demo <<END
  buy 2 TXFA7 23000 account=10
  set TwfNew Symbol=XJFL9|Side=B|Pri=8000|Qty=1|IvacNo=10
  send TwfNew 1000/1 paced
  END)";

std::string password() {
  if (const char* given = std::getenv("OMS_PASSWORD")) return given;
  // Without a terminal, getpass() would take the script's first line.
  const char* typed = Descriptor(::open("/dev/tty", O_RDONLY)) ? ::getpass("Password: ") : nullptr;
  if (typed == nullptr) throw std::runtime_error("there is no terminal to ask for the password on; set OMS_PASSWORD");
  return typed;
}

int run(const client::Options& options) {
  ::prctl(PR_SET_TIMERSLACK, 1);  // by default, a paced request would wake up to 50 us late
  const bool interactive = ::isatty(STDIN_FILENO) != 0;
  console::Display display;
  console::Console console(options, interactive ? console::Mode::Interactive : console::Mode::Script, display);
  std::signal(SIGINT, [](int) { console::interrupted = 1; });
  return interactive ? console::run_terminal(console, display) : console::run_script(console);
}

}  // namespace

int main(int argc, char** argv) {
  CLI::App app("The console of an Ordergate gateway: sends orders, shows reports, and runs the gateway's commands.",
               "oms-client");
  std::string address;
  std::string user;
  bool follow = false;
  client::TlsOptions tls;
  app.add_option("-a,--address", address,
                 "HOST:PORT, tls:HOST:PORT, shm:NAME, a list of those with commas, or dn=ADDRESS|ClosedReopen=SECONDS")
      ->required();
  app.add_option("-u,--user", user, "The user to log on as")->required();
  app.add_flag("--follow", follow, "Also show other sessions' reports on the user's accounts");
  app.add_option("--ca", tls.ca, "With tls:, who may have signed the gateway's certificate (default: the system's)");
  app.add_option("--certificate", tls.certificate, "With tls:, our own, if the gateway asks for one");
  app.add_option("--key", tls.key, "The key of that certificate");
  app.set_version_flag("--version", "oms-client " ORDERGATE_VERSION);
  app.footer(kExamples);
  try {
    app.parse(argc, argv);
    client::Options options = console::parse_address(address);
    options.user = user;
    if (client::is_tls_address(options.address) || !(tls.ca + tls.certificate + tls.key).empty()) {
      options.tls = client::load_tls(tls);
    }
    options.password = password();
    options.follow = follow;
    return run(options);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    std::fprintf(stderr, "oms-client: %s; see oms-client --help\n", ordergate::escaped(error.what()).c_str());
    return 1;
  } catch (const std::exception& error) {
    std::fflush(stdout);
    std::fprintf(stderr, "oms-client: %s\n", error.what());
    return 1;
  }
}
