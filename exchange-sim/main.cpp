#include <CLI/CLI.hpp>

#include <iostream>

#include "exchange-sim/server.hpp"

namespace {

constexpr const char* kExamples = R"(Examples:
  oms-exchange --config config/exchange.yaml
  oms-exchange --set listen=127.0.0.1:9100 --set ledger=ledger.csv
  oms-exchange --set faults.delay_us=2000 --set faults.drop_after=500

Every key is described in docs/simulator.md.)";

}  // namespace

int main(int argc, char** argv) {
  using namespace ordergate;

  std::optional<std::string> path;
  std::vector<std::string> overrides;
  CLI::App app("A simulated TAIFEX that speaks TMP, for tests, benchmarks and rehearsals.", "oms-exchange");
  app.add_option("--config", path, "The configuration (config/exchange.yaml)")->type_name("FILE");
  app.add_option("--set", overrides, "Overrides a key of the file; may be repeated")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  app.set_version_flag("--version", "oms-exchange " ORDERGATE_VERSION);
  app.footer(kExamples);
  try {
    app.parse(argc, argv);
    sim::serve(sim::Config::read(Setting::load(path ? *path : default_config("exchange.yaml"), overrides)));
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    std::cerr << "oms-exchange: " << escaped(error.what()) << "; see oms-exchange --help\n";
    return 1;
  } catch (const std::exception& error) {
    std::cerr << "oms-exchange: " << error.what() << '\n';
    return 1;
  }
}
