#include "exchange-sim/config.hpp"

#include <algorithm>
#include <map>

#include "core/base/text.hpp"
#include "exchange-sim/trades_file.hpp"

namespace ordergate::sim {
namespace {

constexpr std::size_t kMaxItems = 65'535;  // an order names its line and its instrument in 16 bits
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

Market read_market(const Setting& item) {
  return item["market"].or_default("futures").choice<Market>(
      {{"futures", Market::Futures}, {"options", Market::Options}});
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
          .market = read_market(item),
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
  if (lines.empty() || lines.size() > kMaxItems) list.fail("must list 1 to 65535 lines");
  return lines;
}

BySession<std::optional<Hours>> read_session_hours(const Setting& section) {
  BySession<std::optional<Hours>> hours;
  for (const TradingSession session : kSessions) {
    if (const Setting item = section[key_of(session)]; item.present()) hours[session] = read_hours(item);
  }
  return hours;
}

ProductHours read_product_hours(const Setting& section) {
  ProductHours hours{read_session_hours(section.with_keys({"day", "after_hours", "last_day_close"}))};
  const auto& day = hours.sessions.day;
  if (const Setting setting = section["last_day_close"]; setting.present()) {
    TimeOfDay close = read_time_of_day(setting);
    if (day && close <= day->from) close += std::chrono::days(1);
    if (day && close > day->until) setting.fail("must lie within the day session's hours, " + section["day"].text());
    hours.last_day_close = close;
  } else if (day) {
    hours.last_day_close = day->until;
  }
  return hours;
}

// By the beginning of their symbols.
using Products = std::map<std::string, ProductHours>;

Products read_products(const Setting& section) {
  Products products;
  for (const auto& [prefix, item] : section.entries()) {
    products[prefix] = read_product_hours(item.with_keys({"hours"})["hours"]);
  }
  return products;
}

ProductHours hours_by_longest_prefix(const Products& products, std::string symbol) {
  for (; !symbol.empty(); symbol.pop_back()) {
    if (const auto found = products.find(symbol); found != products.end()) return found->second;
  }
  return {};
}

std::int32_t read_price(const Setting& setting, int decimals) {
  const auto scaled = setting.price().scaled(decimals);
  if (!scaled) {
    setting.fail("is " + setting.text() +
                 ", which does not fit a 32-bit price with decimals: " + std::to_string(decimals));
  }
  return *scaled;
}

Instrument read_instrument(const std::string& symbol, const Setting& item, const Products& products) {
  item.with_keys(
      {"market", "decimals", "tick", "limit_down", "limit_up", "protection_ticks", "pseq", "hours", "last_day"});
  if (symbol.empty() || !Symbol::from(symbol) || symbol.find(' ') != std::string::npos) {
    item.fail("must be named by 1 to 40 ASCII characters without spaces");
  }
  Instrument result{.symbol = symbol, .market = read_market(item)};
  if (item["pseq"].present()) result.pseq = item["pseq"].integer<std::uint16_t>(1);
  result.decimals = item["decimals"].integer<int>(0, Price::kDecimals);
  result.tick = read_price(item["tick"], result.decimals);
  if (result.tick <= 0) item["tick"].fail("must be above zero");
  const auto read_limit = [&](const Setting& limit) {
    const std::int32_t price = read_price(limit, result.decimals);
    if (price % result.tick != 0) limit.fail("must be a multiple of the tick, " + item["tick"].text());
    return price;
  };
  result.limit_down = read_limit(item["limit_down"]);
  result.limit_up = read_limit(item["limit_up"]);
  if (result.limit_up < result.limit_down) item["limit_up"].fail("must not be below limit_down");
  result.protection = item["protection_ticks"].or_default("10").integer<std::int64_t>(0, kBillion) * result.tick;
  result.hours =
      item["hours"].present() ? read_product_hours(item["hours"]) : hours_by_longest_prefix(products, symbol);
  if (item["last_day"].present()) {
    result.last_day = read_date(item["last_day"]);
    if (!result.hours.last_day_close) {
      item["last_day"].fail(
          "needs a time to close at; give the instrument or its product hours.day or hours.last_day_close");
    }
  }
  return result;
}

std::vector<Instrument> read_instruments(const Setting& section, const Products& products) {
  std::vector<Instrument> instruments;
  for (const auto& [symbol, item] : section.entries()) {
    const Instrument instrument = read_instrument(symbol, item, products);
    const auto same = [&](const Instrument& other) {
      return other.pseq == instrument.pseq && other.market == instrument.market;
    };
    if (instrument.pseq != 0 && std::ranges::any_of(instruments, same)) {
      item["pseq"].fail("is that of an earlier instrument of the same market");
    }
    instruments.push_back(instrument);
  }
  if (instruments.empty() || instruments.size() > kMaxItems) {
    section.fail("must name 1 to 65535 instruments");
  }
  return instruments;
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

Config Config::read(const Setting& root) {
  root.with_keys({"listen", "ledger", "trades", "trading_day", "systems", "clock_offset_ms", "clock_warning", "locks",
                  "bulletins", "lines", "products", "instruments", "faults"});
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
  config.instruments = read_instruments(root["instruments"], read_products(root["products"]));
  return config;
}

}  // namespace ordergate::sim
