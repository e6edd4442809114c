#include "tests/compatibility/rig/site.hpp"

#include "core/base/fields.hpp"
#include "core/base/text.hpp"
#include "core/platform/clock.hpp"
#include "tests/compatibility/rig/tmp_replay.hpp"

namespace ordergate::test {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kRingBytes = 4096 + (1 << 20);
constexpr std::size_t kRingBootOffset = 8;
constexpr std::chrono::seconds kScriptPatience{240};

}  // namespace

std::vector<std::string> lines_of(std::string_view text) {
  const auto parts = split(text, '\n');
  return {parts.begin(), parts.end() - 1};
}

Site::Site(fs::path release, fs::path programs) : release(std::move(release)), programs_(std::move(programs)) {
  rig.gateway_config = this->release / "gateway.yaml";
}

std::string Site::pinned(const fs::path& name) const {
  std::string content = read_file(release / name);
  if (content.empty()) throw std::runtime_error((release / name).string() + " is missing or empty");
  return content;
}

void Site::start_exchange() {
  rig.exchange = std::make_unique<Process>(
      Launch{{path_of("oms-exchange"), "--config", release / "exchange.yaml", "--set",
              "listen=127.0.0.1:" + std::to_string(rig.exchange_port), "--set",
              "ledger=" + (rig.dir / "ledger.csv").string(), "--set", roll_at(wall_now() + std::chrono::hours(12))}});
  rig.exchange->await("ready");
}

Launch Site::gateway_launch(const Sets& more) const {
  Sets sets = lines_of(pinned("overrides.txt"));
  sets.push_back("fix.listen=127.0.0.1:" + std::to_string(fix_port));
  sets.insert(sets.end(), more.begin(), more.end());
  Launch launch = rig.gateway_launch(sets);
  launch.arguments.front() = path_of("oms-gateway");
  return launch;
}

void Site::start_gateway(const Sets& more) {
  rig.gateway.reset();
  rig.gateway = std::make_unique<Process>(gateway_launch(more));
  rig.gateway->await("ready: ");
}

Finished Site::console(const std::string& script, const std::string& user, std::uint16_t port) const {
  Launch launch = rig.console_launch(script, user);
  const std::string address = port == 0 ? rig.address() : "127.0.0.1:" + std::to_string(port);
  launch.arguments = {path_of("oms-client"), "-a", address, "-u", user};
  Finished finished = run(launch, kScriptPatience);
  if (finished.status != 0) throw std::runtime_error("the script failed:\n" + finished.output + finished.errors);
  return finished;
}

std::string Site::analyse(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), path_of("oms-analyser"));
  const Finished analysed = run({arguments});
  if (analysed.status != 0 || !analysed.errors.empty()) throw std::runtime_error("oms-analyser: " + analysed.errors);
  return analysed.output;
}

void Site::restore(const std::string& day, std::string_view folder) {
  fs::create_directories(rig.log_dir() / folder);
  write_file(rig.log_dir() / folder / "omstw.log", pinned(day + "/omstw.log"));
  for (const auto& entry : fs::directory_iterator(release / day)) {
    if (entry.path().extension() != ".ring") continue;
    std::string ring = read_file(entry.path());
    ring.resize(kRingBytes);  // it is kept without the zeros at its end
    // A gateway believes only a ring of the present boot.
    const BootId boot = boot_id();
    ring.replace(kRingBootOffset, sizeof boot, bytes_of(boot));
    write_file(rig.dir.path() / entry.path().filename(), ring);
  }
}

void Site::resume(const std::string& day, const Sets& more) {
  restore(day, kToday);
  start_exchange();
  replay_to_exchange(rig, pinned(day + "/requests.tmp"));
  start_gateway(more);
}

}  // namespace ordergate::test
