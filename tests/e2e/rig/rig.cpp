#include "tests/e2e/rig/rig.hpp"

#include "core/base/text.hpp"
#include "core/platform/clock.hpp"
#include "core/protocol/native/scram.hpp"

namespace ordergate::test {
namespace {

namespace fs = std::filesystem;

Launch server(std::string_view name, const fs::path& config, Sets sets, const Sets& more) {
  sets.insert(sets.end(), more.begin(), more.end());
  Launch launch{{program(name), "--config", config}};
  for (const std::string& set : sets) launch.arguments.insert(launch.arguments.end(), {"--set", set});
  return launch;
}

// For cells without commas.
Rows parse_csv(std::string_view text) {
  Rows rows;
  const auto lines = split(text, '\n');
  const auto names = split(lines.front(), ',');
  for (std::size_t line = 1; line + 1 < lines.size(); ++line) {
    const auto cells = split(lines[line], ',');
    auto& row = rows.emplace_back();
    for (std::size_t i = 0; i < names.size(); ++i) row.emplace(names[i], cells.at(i));
  }
  return rows;
}

}  // namespace

std::string add_user(int index, const std::string& name, const std::string& more) {
  static const std::string verifier = to_string(native::Verifier::from_password("secret", "salt"));
  return "users." + std::to_string(index) + "={name: " + name + ", verifier: '" + verifier + "', " + more + "}";
}

std::string time_of_day(WallTime time) {
  const std::time_t seconds = std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count();
  std::tm utc{};
  std::array<char, 16> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%T", ::gmtime_r(&seconds, &utc))};
}

std::string roll_at(WallTime time) { return "trading_day={zone: UTC, roll: '" + time_of_day(time) + "'}"; }

Rig::Rig()
    : gateway_config(source_dir() / "config/gateway.yaml"),
      roll_(roll_at(std::chrono::floor<std::chrono::hours>(wall_now()) + std::chrono::hours(12))) {}

Launch Rig::exchange_launch(const Sets& sets) const {
  Sets ours{"listen=127.0.0.1:" + std::to_string(exchange_port), roll_};
  if (keep_ledger) ours.push_back("ledger=" + (dir / "ledger.csv").string());
  return server("oms-exchange", source_dir() / "config/exchange.yaml", ours, sets);
}

void Rig::start_exchange(const Sets& sets) {
  exchange.reset();
  exchange = std::make_unique<Process>(exchange_launch(sets));
  exchange->await("ready");
}

Launch Rig::gateway_launch(const Sets& sets) const {
  return server("oms-gateway", gateway_config,
                {"listen=" + address(), "exchange.lines.0.address=127.0.0.1:" + std::to_string(exchange_port),
                 "log_dir=" + log_dir().string(), "journal.ring_dir=" + dir.path().string(), "journal.ring_mb=4",
                 "capacity.orders=20000", roll_},
                sets);
}

void Rig::launch_gateway(const Sets& sets, const std::vector<std::string>& prefix) {
  Launch launch = gateway_launch(sets);
  launch.arguments.insert(launch.arguments.begin(), prefix.begin(), prefix.end());
  gateway.reset();
  gateway = std::make_unique<Process>(launch);
}

void Rig::start_gateway(const Sets& sets) {
  launch_gateway(sets);
  gateway->await("ready: ");
}

void Rig::start(const Sets& gateway_sets, const Sets& exchange_sets) {
  start_exchange(exchange_sets);
  start_gateway(gateway_sets);
}

Sets Rig::second_gateway_line() const {
  return {"exchange.lines.1={address: '127.0.0.1:" + std::to_string(exchange_port) +
          "', fcm_id: 279, session_id: 51, password: 9999}"};
}

Sets Rig::second_exchange_line() { return {"lines.1={fcm_id: 279, session_id: 51, password: 9999}"}; }

Launch Rig::console_launch(const std::string& script, const std::string& user) const {
  return {{program("oms-client"), "-a", address(), "-u", user},
          script,
          {user == "demo" ? "OMS_PASSWORD=demo" : "OMS_PASSWORD=secret"}};
}

Finished Rig::console(const std::string& script, const std::string& user) const {
  return run(console_launch(script, user));
}

Rows Rig::ledger() const { return parse_csv(read_file(dir / "ledger.csv")); }

Rows Rig::requests() const {
  const Finished analysed = run({{program("oms-analyser"), log_file(), "--format", "csv"}});
  if (analysed.status != 0) throw std::runtime_error(analysed.errors);
  return parse_csv(analysed.output);
}

fs::path Rig::log_file() const {
  fs::path latest;
  for (const auto& entry : fs::directory_iterator(log_dir())) {
    if (entry.is_directory()) latest = std::max(latest, entry.path());
  }
  return latest / "omstw.log";
}

void Rig::lose_ring() const {
  for (const auto& entry : fs::directory_iterator(dir.path())) {
    if (entry.path().extension() == ".ring") fs::remove(entry.path());
  }
}

}  // namespace ordergate::test
