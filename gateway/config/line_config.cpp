// The `exchange` section: the lines, their passwords, and the counts at which the exchange locks one.
#include <fmt/format.h>

#include <fstream>

#include "core/base/text.hpp"
#include "gateway/config/cluster_config.hpp"

namespace ordergate::gateway {
namespace {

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

// A name is not looked up here: one that fails must stop neither a start nor a reload.
std::vector<Address> read_addresses(const Setting& setting) {
  std::vector<Address> addresses;
  for (const Setting& each : setting.is_list() ? setting.items() : std::vector{setting}) {
    addresses.push_back(each.address());
  }
  if (addresses.empty()) setting.fail("must list at least one HOST:PORT");
  return addresses;
}

std::optional<Address> read_bind(const Setting& setting) {
  if (!setting.present()) return std::nullopt;
  if (!is_numeric(setting.address())) setting.fail("must be a numeric address and a port, such as 10.0.0.5:49003");
  return setting.address();
}

LineConfig read_line(const Setting& line) {
  line.with_keys({"address", "bind", "fcm_id", "session_id", "password", "password_file", "password_env", "market",
                  "session", "ap_code", "cm_id", "long_symbols", "node"});
  const auto session = line["session"].or_default("day").choice<TradingSession>(
      {{"day", TradingSession::Day}, {"after_hours", TradingSession::AfterHours}});
  const auto fcm_id = line["fcm_id"].integer<std::uint16_t>();
  const Market market = read_market(line["market"]);
  return {.addresses = read_addresses(line["address"]),
          .bind = read_bind(line["bind"]),
          .system = {market, session},
          .credentials = {.fcm_id = fcm_id,
                          .session_id = line["session_id"].integer<std::uint16_t>(),
                          .password = read_password(line),
                          .system_type = tmp::system_type(market, session),
                          .ap_code = line["ap_code"].or_default("4").choice<std::uint8_t>({{"4", 4}, {"6", 6}})},
          .cm_id = line["cm_id"].or_default(std::to_string(fcm_id)).integer<std::uint16_t>(),
          .long_symbols = line["long_symbols"].or_default("false").boolean(),
          .node = line["node"].present() ? read_cluster_name(line["node"]) : ""};
}

std::uint16_t read_lock(const Setting& setting, std::string_view fallback) {
  const auto count = setting.or_default(fallback).integer<std::uint16_t>();
  if (count == 1) setting.fail("must be at least 2, or 0 for no lock");
  return count;
}

}  // namespace

std::string_view name_of(ExchangeSystem system) noexcept {
  const bool by_day = system.session == TradingSession::Day;
  if (system.market == Market::Options) return by_day ? "options-day" : "options-after-hours";
  return by_day ? "futures-day" : "futures-after-hours";
}

std::string LineConfig::ids() const { return fmt::format("{}/{}", credentials.fcm_id, credentials.session_id); }
std::string LineConfig::full_name() const { return fmt::format("{}/{}", ids(), name_of(system)); }

std::vector<LineConfig> read_lines(const Setting& list) {
  std::vector<LineConfig> lines;
  for (const Setting& item : list.items()) {
    LineConfig line = read_line(item);
    for (LineConfig& other : lines) {
      if (other.ids() != line.ids()) continue;
      if (other.system == line.system)
        item.fail(fmt::format("is line {} again; each needs its own session_id", line.ids()));
      other.shares_ids = line.shares_ids = true;
    }
    lines.push_back(line);
  }
  if (lines.empty() || lines.size() > kMaxLines) list.fail(fmt::format("must list 1 to {} lines", kMaxLines));
  return lines;
}

LockCounts read_locks(const Setting& section) {
  section.with_keys({"logons", "flow_excesses", "disconnections"});
  return {read_lock(section["logons"], "3"), read_lock(section["flow_excesses"], "10"),
          read_lock(section["disconnections"], "100")};
}

}  // namespace ordergate::gateway
