#include "exchange-sim/config.hpp"

#include <algorithm>

#include "core/base/text.hpp"
#include "exchange-sim/instrument_list.hpp"
#include "exchange-sim/products.hpp"
#include "exchange-sim/trades_file.hpp"

namespace ordergate::sim {
namespace {

constexpr std::size_t kMaxLines = 65'535;  // an order names its line in 16 bits
constexpr std::int64_t kMaxClockOffsetMs = std::chrono::milliseconds(std::chrono::days(366)).count();

struct FaultKey {
  std::string_view name;
  std::uint32_t Faults::* field;
  std::uint32_t max;
};

constexpr std::uint32_t kBillion = 1'000'000'000;
constexpr std::array kFaultKeys{
    FaultKey{"seed", &Faults::seed, UINT32_MAX},
    FaultKey{"delay_us", &Faults::delay_us, kBillion},
    FaultKey{"jitter_us", &Faults::jitter_us, kBillion},
    FaultKey{"bytes_per_second", &Faults::bytes_per_second, kBillion},
    FaultKey{"split_bytes", &Faults::split_bytes, 65'535},
    FaultKey{"stall_after", &Faults::stall_after, kBillion},
    FaultKey{"stall_ms", &Faults::stall_ms, kBillion},
    FaultKey{"drop_after", &Faults::drop_after, kBillion},
    FaultKey{"restart_logon_after", &Faults::restart_logon_after, kBillion},
    FaultKey{"withhold_percent", &Faults::withhold_percent, 100},
    FaultKey{"repeat_percent", &Faults::repeat_percent, 100},
    FaultKey{"flow_limit", &Faults::flow_limit, 65'535},
    FaultKey{"skip_single_replay", &Faults::skip_single_replay, 1},
    FaultKey{"refuse_logon", &Faults::refuse_logon, 255},
};

Faults read_faults(const Setting& section, Faults inherited) {
  std::vector<std::string_view> names(kFaultKeys.size());
  std::ranges::transform(kFaultKeys, names.begin(), &FaultKey::name);
  section.with_keys(names);
  for (const auto& [name, field, max] : kFaultKeys) {
    if (section[name].present()) inherited.*field = section[name].integer<std::uint32_t>(0, max);
  }
  return inherited;
}

std::vector<Address> read_sources(const Setting& source) {
  if (!source.present()) return {};
  const Address address = source.address();
  if (address.port == 0) source.fail("must name the port that the broker connects from, not 0");
  try {
    return resolve_numeric(address);
  } catch (const std::runtime_error& error) {
    source.fail("is not usable: " + escaped(error.what()));
  }
}

LineConfig read_line(const Setting& item, const Address& listen, const Faults& faults) {
  item.with_keys(
      {"fcm_id", "session_id", "password", "market", "session", "heartbeat_s", "listen", "source", "faults"});
  return {.fcm_id = item["fcm_id"].integer<std::uint16_t>(1),
          .session_id = item["session_id"].integer<std::uint16_t>(1),
          .password = item["password"].integer<std::uint16_t>(0, 9999),
          .market = read_market(item["market"]),
          .session = item["session"].or_default("day").choice<TradingSession>(
              {{"day", TradingSession::Day}, {"after_hours", TradingSession::AfterHours}}),
          .heartbeat_s = item["heartbeat_s"].or_default("30").integer<std::uint8_t>(1),
          .listen = item["listen"].present() ? item["listen"].address() : listen,
          .sources = read_sources(item["source"]),
          .faults = read_faults(item["faults"], faults)};
}

std::vector<LineConfig> read_lines(const Setting& list, const Address& listen, const Faults& faults) {
  std::vector<LineConfig> lines;
  for (const Setting& item : list.items()) {
    const LineConfig line = read_line(item, listen, faults);
    for (const LineConfig& other : lines) {
      if (other.fcm_id != line.fcm_id || other.session_id != line.session_id) continue;
      if (other.market == line.market && other.session == line.session) {
        item.fail("has the fcm_id and session_id of an earlier line of the same market and session");
      }
      if (same_address(other.listen, line.listen)) {
        item.fail("has the fcm_id and session_id of an earlier line on " + escaped(to_string(line.listen)) +
                  "; give one of them a listen address of its own");
      }
    }
    lines.push_back(line);
  }
  if (lines.empty() || lines.size() > kMaxLines) list.fail("must list 1 to 65535 lines");
  return lines;
}

LockLimits read_locks(const Setting& section) {
  section.with_keys({"logons", "flow_excesses", "disconnections"});
  return {.logons = section["logons"].or_default("3").integer<std::uint32_t>(),
          .flow_excesses = section["flow_excesses"].or_default("10").integer<std::uint32_t>(),
          .disconnections = section["disconnections"].or_default("100").integer<std::uint32_t>()};
}

std::vector<Bulletin> read_bulletins(const Setting& list) {
  using tmp::MessageType;
  std::vector<Bulletin> bulletins;
  for (const Setting& item : list.items()) {
    item.with_keys({"at", "type", "text"});
    bulletins.push_back({.at = read_time_of_day(item["at"]),
                         .type = item["type"].or_default("R14").choice<MessageType>(
                             {{"R14", MessageType::R14}, {"R18", MessageType::R18}}),
                         .text = item["text"].text()});
    if (bulletins.back().text.size() > kMaxBulletinBytes) {
      item["text"].fail("must be at most " + std::to_string(kMaxBulletinBytes) + " bytes long");
    }
  }
  return bulletins;
}

}  // namespace

Config Config::read(const Setting& root, WallTime host_time) {
  root.with_keys({"listen", "ledger", "trades", "trading_day", "systems", "clock_offset_ms", "clock_warning", "locks",
                  "bulletins", "lines", "products", "instruments", "contracts", "product_files", "always_open",
                  "faults"});
  Config config{.calendar = Calendar(root["trading_day"])};
  config.listen = root["listen"].or_default("127.0.0.1:9000").address();
  config.ledger = root["ledger"].or_default("").text();
  config.trades = root["trades"].or_default(trades_path_beside(config.ledger)).text();
  config.systems = read_session_hours(root["systems"].with_keys({"day", "after_hours"}));
  const Setting offset = root["clock_offset_ms"].or_default("0");
  config.clock_offset = std::chrono::milliseconds(offset.integer(-kMaxClockOffsetMs, kMaxClockOffsetMs));
  config.clock_warning = root["clock_warning"].or_default("false").boolean();
  config.locks = read_locks(root["locks"]);
  config.bulletins = read_bulletins(root["bulletins"]);
  config.lines = read_lines(root["lines"], config.listen, read_faults(root["faults"], {}));
  config.product_files = root["product_files"].or_default("").text();
  const Date today = config.calendar.date_at(host_time + config.clock_offset);
  config.instruments = read_instrument_list(root, config.calendar, today, !config.product_files.empty());
  if (root["always_open"].or_default("false").boolean()) {
    config.systems = {};
    for (Instrument& instrument : config.instruments) instrument.hours.sessions = {};
  }
  return config;
}

}  // namespace ordergate::sim
