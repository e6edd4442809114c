#include "gateway/config/config.hpp"

#include <fmt/core.h>

#include <fstream>

#include "core/platform/scheduling.hpp"
#include "core/platform/shared_rings.hpp"

namespace ordergate::gateway {
namespace {

Nanos milliseconds(const Setting& setting, std::string_view fallback, std::int64_t min, std::int64_t max) {
  return std::chrono::milliseconds(setting.or_default(fallback).integer(min, max));
}

std::size_t megabytes(const Setting& setting, std::string_view fallback) {
  return setting.or_default(fallback).integer<std::size_t>(1, 1024) << 20U;
}

std::filesystem::path folder(const Setting& setting, std::string_view fallback) {
  const std::string path = setting.or_default(fallback).text();
  if (path.empty()) setting.fail("is empty, but must name a folder");
  return path;
}

std::vector<Address> resolved(const Setting& setting) {
  const Address address = setting.address();
  try {
    return resolve_numeric(address);
  } catch (const std::runtime_error& error) {
    setting.fail(fmt::format("is not usable: {}", escaped(error.what())));
  }
}

ThreadConfig read_thread(const Setting& section) {
  ThreadConfig thread{section["wait"].or_default("block").choice<WaitPolicy>(
      {{"block", WaitPolicy::Block}, {"busy", WaitPolicy::Busy}})};
  const Setting cpu = section["cpu"].or_default("any");
  if (equal_ignoring_case(cpu.text(), "any")) return thread;
  thread.cpu = parse_integer<unsigned>(cpu.text());
  if (!thread.cpu) cpu.fail(fmt::format("is '{}', but must be a CPU's number or 'any'", escaped(cpu.text())));
  if (const CpuSet permitted = permitted_cpus(); !permitted.contains(*thread.cpu)) {
    cpu.fail(fmt::format("is {}, but this process may use CPUs {} (see lscpu, and its cpuset)", *thread.cpu,
                         to_string(permitted)));
  }
  return thread;
}

// The name of a file or a variable. Messages repeat it, so it must not be a password under the wrong key.
std::string place_of_password(const Setting& setting) {
  std::string name = setting.text();
  if (name.find_first_not_of("0123456789") == std::string::npos) {
    setting.fail("must name where the password is kept; the number itself goes after `password:`");
  }
  return name;
}

std::uint32_t password_in_file(const Setting& setting) {
  const std::string path = place_of_password(setting);
  std::ifstream file(path, std::ios::binary);
  std::array<char, 256> bytes{};
  if (!file || file.read(bytes.data(), bytes.size()).bad()) {
    setting.fail(
        fmt::format("is '{}', which cannot be read: {}", escaped(path), std::generic_category().message(errno)));
  }
  std::string_view text(bytes.data(), static_cast<std::size_t>(file.gcount()));
  text = without_byte_order_mark(text);
  const auto password = parse_integer<std::uint32_t>(trimmed(text));
  if (!password || !file.eof()) {
    setting.fail(fmt::format("is '{}', which must hold one whole number and nothing else, in UTF-8", escaped(path)));
  }
  return *password;
}

std::uint32_t password_in_environment(const Setting& setting) {
  const std::string name = place_of_password(setting);
  if (name.find_first_of("=$") != std::string::npos) setting.fail("must be a variable's name alone, without $ or =");
  const char* const text = std::getenv(name.c_str());
  if (text == nullptr) setting.fail(fmt::format("is '{}', which is not set in the environment", escaped(name)));
  const auto password = parse_integer<std::uint32_t>(trimmed(text));
  if (!password) setting.fail(fmt::format("is '{}', which must hold a whole number", escaped(name)));
  return *password;
}

std::uint32_t read_password(const Setting& line) {
  const std::array ways{line["password"], line["password_file"], line["password_env"]};
  if (std::ranges::count_if(ways, &Setting::present) != 1) {
    line.fail("must have exactly one of password, password_file and password_env");
  }
  const auto& [literal, file, variable] = ways;
  if (file.present()) return password_in_file(file);
  if (variable.present()) return password_in_environment(variable);
  // Not by integer(), whose message would repeat the text.
  const auto password = parse_integer<std::uint32_t>(literal.text());
  if (!password) literal.fail("must be a whole number");
  return *password;
}

LineConfig read_line(const Setting& line) {
  line.with_keys({"address", "fcm_id", "session_id", "password", "password_file", "password_env", "market", "session",
                  "ap_code", "cm_id", "long_symbols"});
  const auto session = line["session"].or_default("day").choice<TradingSession>(
      {{"day", TradingSession::Day}, {"after_hours", TradingSession::AfterHours}});
  const auto fcm_id = line["fcm_id"].integer<std::uint16_t>();
  const Market market = read_market(line["market"]);
  return {.addresses = resolved(line["address"]),
          .system = {market, session},
          .credentials = {.fcm_id = fcm_id,
                          .session_id = line["session_id"].integer<std::uint16_t>(),
                          .password = read_password(line),
                          .system_type = tmp::system_type(market, session),
                          .ap_code = line["ap_code"].or_default("4").choice<std::uint8_t>({{"4", 4}, {"6", 6}})},
          .cm_id = line["cm_id"].or_default(std::to_string(fcm_id)).integer<std::uint16_t>(),
          .long_symbols = line["long_symbols"].or_default("false").boolean()};
}

std::vector<LineConfig> read_lines(const Setting& list) {
  std::vector<LineConfig> lines;
  for (const Setting& item : list.items()) {
    const LineConfig line = read_line(item);
    for (const LineConfig& other : lines) {
      if (other.name() != line.name() || other.credentials.system_type != line.credentials.system_type) continue;
      item.fail(fmt::format("is line {} again; each needs its own session_id", line.name()));
    }
    lines.push_back(line);
  }
  if (lines.empty() || lines.size() > kMaxLines) list.fail(fmt::format("must list 1 to {} lines", kMaxLines));
  return lines;
}

ClientsConfig read_clients(const Setting& section) {
  section.with_keys({"max_connections", "buffer_mb", "heartbeat_ms", "logon_timeout_ms"});
  return {section["max_connections"].or_default("500").integer<std::size_t>(1, 10'000),
          megabytes(section["buffer_mb"], "16"), milliseconds(section["heartbeat_ms"], "5000", 100, 3'600'000),
          milliseconds(section["logon_timeout_ms"], "5000", 100, 3'600'000)};
}

JournalConfig read_journal(const Setting& section) {
  section.with_keys({"ring_dir", "ring_mb", "sync_ms"});
  const std::size_t ring_bytes = megabytes(section["ring_mb"], "16");
  if (!std::has_single_bit(ring_bytes)) section["ring_mb"].fail("must be a power of two, such as 16");
  const std::filesystem::path ring_dir = folder(section["ring_dir"], "/dev/shm");
  if (std::error_code error; !is_directory(ring_dir, error)) {
    section["ring_dir"].fail("must be a folder that exists, on a tmpfs such as /dev/shm");
  }
  return {ring_dir, ring_bytes, milliseconds(section["sync_ms"], "100", 0, 60'000)};
}

std::string read_prefix(const Setting& section) {
  const Setting setting = section.with_keys({"prefix"})["prefix"].or_default("A");
  std::string prefix = setting.text();
  if (prefix.empty() || prefix.size() >= OrderNumber::kLength ||
      prefix.find_first_not_of(OrderNumber::kDigits) != std::string::npos) {
    setting.fail(fmt::format("is '{}', but must be one to four letters or digits", escaped(prefix)));
  }
  return prefix;
}

std::string read_shm_name(const Setting& setting) {
  if (!setting.present()) return {};
  if (!is_valid_shm_name(setting.text())) setting.fail("must be a name of 1 to 64 ASCII characters");
  return setting.text();
}

void check_exposure(const Setting& listen, const TradingConfig& trading) {
  resolved(listen);
  if (is_loopback(listen.address())) return;
  for (std::size_t i = 0; i < trading.verifiers.size(); ++i) {
    if (!trading.verifiers[i].accepts("demo")) continue;
    listen.fail(fmt::format("is beyond loopback, while user {0} has the demo password; run `oms-gateway passwd {0}`",
                            trading.directory.users()[i].name));
  }
}

void check_symbols_fit(const Setting& list, const Config& config) {
  for (const oms::Instrument& instrument : config.trading.directory.instruments()) {
    if (instrument.symbol.view().size() <= tmp::kShortSymbolBytes) continue;
    if (std::ranges::all_of(config.lines, &LineConfig::long_symbols)) return;
    list.fail(fmt::format("must all have long_symbols: true, as {} is over 20 characters", instrument.symbol.view()));
  }
}

Config read_root(const Setting& root, const ConfigSource& source) {
  root.with_keys({"listen",        "shm",         "log_dir",  "lock_memory", "core",        "receive",  "capacity",
                  "order_numbers", "queue",       "clients",  "journal",     "trading_day", "exchange", "broker",
                  "risk",          "instruments", "accounts", "users",       "fix",         "metrics"});
  const Setting listen = root["listen"].or_default("127.0.0.1:6601");
  const Setting core = root["core"].with_keys({"wait", "cpu", "mode", "keep_warm"});
  const Setting capacity = root["capacity"].with_keys({"orders"});
  const Setting queue = root["queue"].with_keys({"size", "expiry_ms"});
  const Setting exchange = root["exchange"].with_keys({"lines", "on_reset"});
  Config config{
      .source = source,
      .listen = listen.address(),
      .shm_name = read_shm_name(root["shm"].with_keys({"listen"})["listen"]),
      .log_dir = folder(root["log_dir"], "logs"),
      .lock_memory = root["lock_memory"].or_default("false").boolean(),
      .core = read_thread(core),
      .core_inline = core["mode"].or_default("threaded").choice<bool>({{"threaded", false}, {"inline", true}}),
      .keep_warm = core["keep_warm"].or_default("true").boolean(),
      .receive = read_thread(root["receive"].with_keys({"wait", "cpu"})),
      .order_capacity = capacity["orders"].or_default("2000000").integer<std::size_t>(1, 100'000'000),
      .order_number_prefix = read_prefix(root["order_numbers"]),
      .queue_size = queue["size"].or_default("10000").integer<std::size_t>(0, 100'000),
      .queue_expiry = milliseconds(queue["expiry_ms"], "5000", 1, 3'600'000),
      .clients = read_clients(root["clients"]),
      .journal = read_journal(root["journal"]),
      .calendar = TradingCalendar(root["trading_day"]),
      .lines = read_lines(exchange["lines"]),
      .expire_on_reset = exchange["on_reset"].or_default("stop").choice<bool>({{"stop", false}, {"expire", true}}),
      .trading = read_trading_config(root)};
  config.fix = read_fix_config(root["fix"], config.trading.directory);
  if (const Setting metrics = root["metrics"].with_keys({"listen"})["listen"]; metrics.present()) {
    config.metrics_listen = resolved(metrics).front();
  }
  check_exposure(listen, config.trading);
  if (config.fix.listen) check_exposure(root["fix"]["listen"], config.trading);
  check_symbols_fit(exchange["lines"], config);
  return config;
}

}  // namespace

std::string LineConfig::name() const { return fmt::format("{}/{}", credentials.fcm_id, credentials.session_id); }

Config read_config(const ConfigSource& source) { return read_root(source.read(), source); }

std::string effective_config(const ConfigSource& source) {
  const Setting root = source.read();
  read_root(root, source);
  return root.effective_yaml({"password", "verifier"});
}

}  // namespace ordergate::gateway
