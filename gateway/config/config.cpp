#include "gateway/config/config.hpp"

#include <fmt/core.h>

#include "core/platform/scheduling.hpp"
#include "core/platform/shared_rings.hpp"
#include "gateway/config/client_listeners.hpp"
#include "gateway/config/cluster_config.hpp"
#include "gateway/config/instrument_keys.hpp"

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

void check_exposure(const Setting& setting, const Address& listen, const Verifiers& verifiers) {
  if (is_loopback(listen)) return;
  for (const auto& [user, verifier] : verifiers) {
    if (!verifier.accepts("demo")) continue;
    setting.fail(
        fmt::format("is beyond loopback, while user {0} has the demo password; run `oms-gateway passwd {0}`", user));
  }
}

void check_symbols_fit(const Setting& list, const std::vector<LineConfig>& lines, const ReferenceData& reference) {
  if (std::ranges::all_of(lines, &LineConfig::long_symbols)) return;
  for (const oms::Instrument& instrument : reference.directory.instruments()) {
    if (instrument.symbol.view().size() <= tmp::kShortSymbolBytes) continue;
    list.fail(fmt::format("must all have long_symbols: true, as {} is over 20 characters", instrument.symbol.view()));
  }
}

// `serving` has the ports and the lines that the users and instruments are for.
TradingConfig read_trading_for(const Config& serving, const Setting& root, WallTime now) {
  TradingConfig trading = read_trading_config(root, serving, now);
  for (const ClientListener& each : listeners_of(serving))
    check_exposure(each.setting(root), each.address, trading.verifiers);
  if (trading.reference) check_symbols_fit(root["exchange"]["lines"], serving.lines, *trading.reference);
  return trading;
}

std::vector<std::string> warnings_on(const Config& config, bool sets_keep_warm) {
  std::vector<std::string> warnings;
  const auto warn_if = [&](bool is_idle, std::string_view key, std::string_view why) {
    if (is_idle) warnings.push_back(fmt::format("{} does nothing, because {}", key, why));
  };
  constexpr std::string_view kNoReceiver = "core.mode is inline: the core's thread receives, as `core` says";
  warn_if(config.core_inline && config.receive.cpu, "receive.cpu", kNoReceiver);
  warn_if(config.core_inline && config.receive.wait == WaitPolicy::Busy, "receive.wait", kNoReceiver);
  warn_if(sets_keep_warm && config.keep_warm && config.core.wait == WaitPolicy::Block, "core.keep_warm",
          "core.wait is block: a core that sleeps can't keep warm");
  warn_if(!config.has_tls() && !config.tls.files.certificate.empty(), "tls.certificate",
          "neither tls.listen nor fix.tls_listen is set");
  for (const ClientListener& each : listeners_of(config)) {
    if (each.is_encrypted() || is_loopback(each.address)) continue;
    warnings.push_back(each.key + " is beyond loopback and not encrypted, so the network can read its orders");
  }
  return warnings;
}

void read_cluster_into(Config& config, const Setting& root) {
  config.cluster = read_cluster_keys(root["cluster"], config.source);
  if (!config.cluster) {
    for (const Setting& line : root["exchange"]["lines"].items()) {
      if (line["node"].present()) line["node"].fail("names a node of a pair, but there is no `cluster` section");
    }
  } else if (!root["cluster"]["tls"].present() && !is_loopback(config.cluster->listen)) {
    config.warnings.emplace_back(
        "cluster.listen is beyond loopback and not encrypted, so the network can read the log; set cluster.tls");
  }
}

// All but `trading`, the certificates and the pair's secret.
Config read_root(const Setting& root, const ConfigSource& source) {
  root.with_keys({"listen",        "shm",      "log_dir",       "lock_memory", "core",          "receive",
                  "stamps",        "capacity", "order_numbers", "queue",       "clients",       "journal",
                  "trading_day",   "exchange", "broker",        "risk",        "instruments",   "accounts",
                  "users",         "fix",      "metrics",       "products",    "product_files", "instruments_file",
                  "accounts_file", "rc",       "tls",           "cluster"});
  const Setting listen = root["listen"].or_default("127.0.0.1:6601");
  const Setting core = root["core"].with_keys({"wait", "cpu", "mode", "keep_warm"});
  const bool sets_keep_warm = core["keep_warm"].present();
  const Setting capacity = root["capacity"].with_keys({"orders"});
  const Setting queue = root["queue"].with_keys({"size", "expiry_ms"});
  const Setting exchange = root["exchange"].with_keys({"lines", "on_reset", "locks"});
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
      .kernel_stamps = root["stamps"].with_keys({"kernel"})["kernel"].or_default("false").boolean(),
      .order_capacity = capacity["orders"].or_default("2000000").integer<std::size_t>(1, 100'000'000),
      .order_number_prefix = read_prefix(root["order_numbers"]),
      .queue_size = queue["size"].or_default("10000").integer<std::size_t>(0, 100'000),
      .queue_expiry = milliseconds(queue["expiry_ms"], "5000", 1, 3'600'000),
      .clients = read_clients(root["clients"]),
      .journal = read_journal(root["journal"]),
      .calendar = TradingCalendar(root["trading_day"]),
      .lines = read_lines(exchange["lines"]),
      .expire_on_reset = exchange["on_reset"].or_default("stop").choice<bool>({{"stop", false}, {"expire", true}}),
      .locks = read_locks(exchange["locks"]),
      .broker = BrokerId::from(read_code(root["broker"], root["broker"].text(), BrokerId{}.bytes.size()))
                    .value_or(BrokerId{}),
      .fix = read_fix_config(root["fix"]),
      .tls = read_tls_config(root["tls"], source)};
  if (const Setting metrics = root["metrics"].with_keys({"listen"})["listen"]; metrics.present()) {
    config.metrics_listen = resolved(metrics).front();
  }
  if (const Setting rc = root["rc"].with_keys({"listen"})["listen"]; rc.present()) config.rc_listen = rc.address();
  for (const ClientListener& each : listeners_of(config)) resolved(each.key == "listen" ? listen : each.setting(root));
  config.warnings = warnings_on(config, sets_keep_warm);
  read_cluster_into(config, root);
  return config;
}

// All but the files that `cluster` names.
Config read_day(const Setting& root, const ConfigSource& source, WallTime now) {
  Config config = read_root(root, source);
  config.trading = read_trading_for(config, root, now);
  if (config.has_tls()) config.tls.context = load_certificates(root["tls"], config.tls.files);
  return config;
}

void check_shared_settings(const Config& in_force, const Config& read) {
  const std::string old_text = shared_settings(in_force);
  const std::string new_text = shared_settings(read);
  if (old_text == new_text) return;
  const auto old_lines = split(old_text, '\n');
  const auto new_lines = split(new_text, '\n');
  // Each ends in an empty line, so they differ before either ends.
  const auto [was, is] = std::ranges::mismatch(old_lines, new_lines);
  throw std::runtime_error(
      fmt::format("{} has changed, which takes a restart of both nodes", cut(was->empty() ? *is : *was, '=').first));
}

}  // namespace

Config read_config(const ConfigSource& source, WallTime now) {
  const ConfigSource fresh = source.afresh();
  const Setting root = fresh.read();
  Config config = read_day(root, fresh, now);
  config.cluster = read_cluster_config(root["cluster"], fresh);
  return config;
}

Config read_config_beside(const Config& in_force, const ConfigSource& source, WallTime now, Certificates certificates) {
  const Setting root = source.read();
  Config config = read_root(root, source);
  config.trading = read_trading_for(in_force, root, now);
  if (certificates == Certificates::Read && in_force.has_tls()) {
    config.tls.context = load_certificates(root["tls"], config.tls.files);
  }
  return config;
}

Config config_for_new_day(const Config& in_force) {
  const ConfigSource fresh = in_force.source.afresh();
  Config read = read_day(fresh.read(), fresh, wall_now());
  // Whether a user may have the demo password was judged by the addresses in the file.
  if (read.listen != in_force.listen || read.fix.listen != in_force.fix.listen) {
    throw std::runtime_error("listen or fix.listen has changed, which takes a restart");
  }
  if (listeners_of(read) != listeners_of(in_force)) {
    throw std::runtime_error("rc.listen, tls.listen or fix.tls_listen has changed, which takes a restart");
  }
  read.shm_name = in_force.shm_name;
  read.metrics_listen = in_force.metrics_listen;
  read.log_dir = in_force.log_dir;
  read.journal = in_force.journal;
  read.lock_memory = in_force.lock_memory;
  read.core = in_force.core;
  read.core_inline = in_force.core_inline;
  read.receive = in_force.receive;
  read.kernel_stamps = in_force.kernel_stamps;
  read.cluster = in_force.cluster;
  if (in_force.cluster) {
    check_shared_settings(in_force, read);
  } else if (std::ranges::any_of(read.lines, [](const LineConfig& line) { return !line.node.empty(); })) {
    throw std::runtime_error("cluster and a line's node have been added, which takes a restart");
  }
  return read;
}

std::optional<std::string> warning_on_roll(const Config& config) {
  using namespace std::chrono_literals;
  const std::chrono::seconds roll = config.calendar.roll();
  const auto covers_roll = [&](const std::optional<Hours::Span>& span) {
    return span && ((span->opens <= roll && roll < span->closes) || roll + 24h < span->closes);
  };
  const auto warning = [](std::string_view hours) {
    return fmt::format(
        "trading_day.roll lies within {}. Orders and positions are safe, but clients are disconnected while the market "
        "is open; roll at 07:00 in Taipei",
        hours);
  };
  if (config.trading.reference == nullptr) return std::nullopt;
  bool has_hours = true;
  for (const Product& product : config.trading.reference->products) {
    if (std::ranges::any_of(product.hours.spans, covers_roll)) return warning("the hours of " + product.code);
    has_hours = has_hours && !product.hours.always_open();
  }
  // Some TAIFEX product takes orders at any time but from 05:00 to 07:45 in Taipei, which is 21:00 to 23:45 in UTC.
  const Nanos in_utc = config.calendar.day_at(wall_now()).end.time_since_epoch() % 24h;
  if (has_hours || (in_utc >= 21h && in_utc < 23h + 45min)) return std::nullopt;
  return warning("TAIFEX's trading hours");
}

std::string effective_config(const ConfigSource& source, std::vector<std::string>* warnings) {
  const Setting root = source.read();
  Config config = read_root(root, source);
  config.trading = read_trading_for(config, root, wall_now());
  if (config.trading.reference == nullptr) throw std::runtime_error(config.trading.fault);
  if (config.has_tls()) config.tls.context = load_certificates(root["tls"], config.tls.files);
  config.cluster = read_cluster_config(root["cluster"], source);
  if (warnings != nullptr) {
    *warnings = config.warnings;
    if (const auto warning = warning_on_certificate(config.tls, wall_now())) warnings->push_back(*warning);
    std::ranges::copy(config.trading.warnings, std::back_inserter(*warnings));
    if (const auto warning = warning_on_roll(config)) warnings->push_back(*warning);
  }
  return root.effective_yaml({"password", "verifier"});
}

}  // namespace ordergate::gateway
