#include <CLI/CLI.hpp>

#include <iostream>

#include "core/journal/archive.hpp"
#include "core/journal/salvage.hpp"
#include "core/platform/zone.hpp"
#include "gateway/app/passwd.hpp"
#include "gateway/app/server.hpp"
#include "gateway/app/signals.hpp"

namespace {

constexpr auto kExamples = R"(Examples:
  oms-gateway --config config/gateway.yaml
  oms-gateway --config /etc/ordergate/gateway.yaml --check
  chrt -f 90 taskset -c 0,1 oms-gateway --set core.wait=busy --set core.cpu=1
  oms-gateway passwd alice
  oms-gateway salvage logs/20270104
  oms-gateway archive logs /mnt/archive --keep 30
  oms-gateway go-alone --config config/gateway.yaml

Every key is described in docs/configuration.md.)";

void print(const std::string& text) {
  if (!(std::cout << text << std::flush)) ordergate::throw_errno("cannot write the output");
}

}  // namespace

int main(int argc, char** argv) try {
  using namespace ordergate;
  using namespace ordergate::gateway;

  CLI::App app("The order gateway: clients on one side, TAIFEX TMP lines on the other.", "oms-gateway");
  app.footer(kExamples);
  app.set_version_flag("--version", "oms-gateway " ORDERGATE_VERSION);
  ConfigSource source;
  app.add_option("--config", source.path, "The configuration (config/gateway.yaml)")->type_name("FILE");
  app.add_option("--set", source.overrides, "Override a key of it")->type_name("KEY=VALUE")->allow_extra_args(false);
  CLI::Option* check =
      app.add_flag("--check")->description("Only validate it, and print it with defaults, without secrets");
  std::string user;
  CLI::App* passwd = app.add_subcommand("passwd", "Print the verifier of a user's new password")->excludes(check);
  passwd->add_option("USER", user, "The user's name")->required();
  std::string log;
  std::string ring_dir(journal::kUsualRingDir);
  CLI::App* salvage = app.add_subcommand("salvage", "Repair a damaged log, or keep what can be read")->excludes(check);
  salvage->fallthrough()->add_option("LOG", log, "The omstw.log, or its day's folder")->required();
  salvage->add_option("--ring-dir", ring_dir, "journal.ring_dir (that of --config, or /dev/shm)")->type_name("DIR");
  journal::ArchiveOrder old_days;
  unsigned days_kept = 14;
  CLI::App* archive = app.add_subcommand("archive", "Move old days out of a log_dir")->excludes(check);
  archive->add_option("LOG_DIR", old_days.log_dir, "The gateway's log_dir")->required();
  archive->add_option("ARCHIVE", old_days.archive, "The folder that gets them")->required();
  archive->add_option("--keep", days_kept, "Keep the logs of so many days before today (14)")
      ->check(CLI::Range(0, 10'000).description(""))
      ->type_name("DAYS");
  archive->add_flag("--dry-run", old_days.dry_run, "Only say what would be moved");
  CLI::App* go_alone =
      app.add_subcommand("go-alone", "Tell a running node that the other of its pair is dead")->excludes(check);
  go_alone->fallthrough();
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw std::runtime_error(escaped(error.what()) + "; see oms-gateway --help");
  }

  if (*passwd) {
    print(make_verifier(user) + '\n');
    std::cerr << "Put this after `verifier:` in the entry of " << user << " under `users:`, and `reload` or restart.\n";
    return 0;
  }
  if (*archive) {
    const WallTime now = wall_now();
    const Date today = std::chrono::floor<std::chrono::days>(now + Zone("local").offset_at(now));
    old_days.before = to_trade_date(today - std::chrono::days(days_kept));
    journal::archive(old_days, [](const std::string& line) { print(line + '\n'); });
    return 0;
  }
  // Salvage reads a configuration only when it is told to take journal.ring_dir from one.
  if (*salvage && (app.count("--config") + app.count("--set") == 0 || salvage->count("--ring-dir") != 0)) {
    print(journal::salvage(log, ring_dir));
    return 0;
  }
  if (app.count("--config") == 0) source.path = default_config("gateway.yaml");
  if (*salvage) {
    print(journal::salvage(log, read_config(source).journal.ring_dir));
  } else if (*go_alone) {
    tell_to_go_alone(source);
    print("The node has been told. Its log says what it does.\n");
  } else if (*check) {
    std::vector<std::string> warnings;
    print(effective_config(source, &warnings));
    for (const std::string& warning : warnings) std::cerr << "oms-gateway: warning: " << warning << '\n';
  } else {
    serve(read_config(source), ORDERGATE_VERSION);
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << "oms-gateway: " << error.what() << '\n';
  return 1;
}
