// The `cluster` section, the files that it names, and the settings that the two nodes of a pair must share.
#include "gateway/config/cluster_config.hpp"

#include <fmt/core.h>

#include <fstream>

#include "core/base/text.hpp"

namespace ordergate::gateway {
namespace {

constexpr std::size_t kMinSecretBytes = 16;
constexpr std::size_t kMaxSecretFileBytes = 4096;

std::vector<Setting> one_or_many(const Setting& setting) {
  return setting.is_list() ? setting.items() : std::vector{setting};
}

// Empty if the setting is absent.
std::string read_path(const Setting& setting, const ConfigSource& source) {
  if (!setting.present()) return {};
  if (setting.text().empty()) setting.fail("is empty, but must name a file");
  return std::filesystem::path(source.path).parent_path() / setting.text();
}

Address read_listen(const Setting& setting) {
  Address address = setting.address();
  std::vector<Address> resolved;
  try {
    resolved = resolve_numeric(address);
  } catch (const std::runtime_error& error) {
    setting.fail(fmt::format("is not usable: {}", escaped(error.what())));
  }
  for (const Address& each : resolved) {
    if (each.host != "0.0.0.0" && each.host != "::" && each.host != "::ffff:0.0.0.0") continue;
    setting.fail("is a wildcard, but the other node dials it; give this host's own address");
  }
  return address;
}

// The message doesn't repeat the text, which may hold a password.
std::string read_url(const Setting& setting) {
  std::string url = setting.text();
  while (url.ends_with('/')) url.pop_back();
  const bool has_scheme = url.starts_with("http://") || url.starts_with("https://");
  const std::string_view place = has_scheme ? std::string_view(url).substr(url.find("//") + 2) : "";
  const auto address = Address::parse(place);
  if (!address || address->port == 0 || !is_printable(place) || place.find_first_of("/@?# ") != std::string::npos) {
    setting.fail("must be http://HOST:PORT or https://HOST:PORT, such as http://10.0.0.1:2379");
  }
  return url;
}

std::vector<std::string> read_urls(const Setting& setting) {
  std::vector<std::string> urls;
  for (const Setting& each : one_or_many(setting)) urls.push_back(read_url(each));
  if (urls.empty()) setting.fail("must list at least one URL");
  return urls;
}

TlsFiles read_tls_files(const Setting& section, const ConfigSource& source) {
  section.with_keys({"certificate", "key", "ca"});
  return {read_path(section["certificate"], source), read_path(section["key"], source),
          read_path(section["ca"], source)};
}

void check_link_tls(const Setting& section, const ConfigSource& source) {
  if (!section.present()) return;
  read_tls_files(section, source);
  for (const std::string_view key : {"certificate", "key", "ca"}) {
    if (!section[key].present()) section[key].fail("is missing, but each node must check the other's certificate");
  }
}

TlsFiles read_etcd_tls(const Setting& section, const std::vector<std::string>& urls, const ConfigSource& source) {
  if (!section.present()) return {};
  TlsFiles files = read_tls_files(section, source);
  if (files.certificate.empty() != files.key.empty()) section.fail("must have both certificate and key, or neither");
  for (const std::string& url : urls) {
    if (!url.starts_with("https://")) section.fail(fmt::format("needs https URLs, but cluster.etcd has {}", url));
  }
  return files;
}

std::vector<std::string> read_command(const Setting& setting, const ConfigSource& source) {
  if (!setting.present()) return {};
  const std::vector<Setting> words = one_or_many(setting);
  std::vector<std::string> command;
  command.reserve(words.size());
  for (const Setting& word : words) command.push_back(word.text());
  if (command.empty() || command.front().empty()) setting.fail("must name a program");
  if (command.front().find('/') != std::string::npos) command.front() = read_path(words.front(), source);
  return command;
}

// No message repeats the file's name, which may be the secret under the wrong key.
std::string read_secret(const Setting& setting, const ConfigSource& source) {
  std::ifstream file(read_path(setting, source), std::ios::binary);
  std::array<char, kMaxSecretFileBytes + 1> bytes{};
  if (!file || file.read(bytes.data(), bytes.size()).bad()) {
    setting.fail(fmt::format("names a file that cannot be read: {}", std::generic_category().message(errno)));
  }
  const std::string_view text(bytes.data(), static_cast<std::size_t>(file.gcount()));
  const std::string_view secret = trimmed(without_byte_order_mark(text));
  if (secret.size() < kMinSecretBytes || !file.eof()) {
    setting.fail(fmt::format("names a file that must hold {} to {} bytes; make one with `openssl rand -hex 32`",
                             kMinSecretBytes, kMaxSecretFileBytes));
  }
  return std::string(secret);
}

TlsContext load_context(const Setting& section, TlsContext::Side side, const TlsFiles& files) try {
  return {side, files};
} catch (const std::runtime_error& error) {
  section.fail(fmt::format("is not usable: {}", error.what()));
}

// By its offsets in January and in July, so that two names of one zone are alike.
std::string zone_of(const TradingCalendar& calendar) {
  const auto offset_in = [&](std::chrono::month month) {
    const auto offset = calendar.utc_offset_at(Date(month / 15 / 2027));
    const auto minutes = std::chrono::floor<std::chrono::minutes>(offset).count();
    return fmt::format("UTC{}{:02}:{:02}", minutes < 0 ? '-' : '+', std::abs(minutes) / 60, std::abs(minutes) % 60);
  };
  const std::string january = offset_in(std::chrono::January);
  const std::string july = offset_in(std::chrono::July);
  return january == july ? january : fmt::format("{}/{}", january, july);
}

}  // namespace

std::string read_cluster_name(const Setting& setting) {
  if (!is_valid_user_name(setting.text())) setting.fail(kNameRule);
  return setting.text();
}

std::optional<ClusterConfig> read_cluster_keys(const Setting& section, const ConfigSource& source) {
  if (!section.present()) return std::nullopt;
  section.with_keys({"name", "node", "listen", "etcd", "secret_file", "mode", "on_promotion", "tls", "etcd_tls"});
  ClusterConfig cluster;
  cluster.name = read_cluster_name(section["name"]);
  cluster.node = read_cluster_name(section["node"]);
  cluster.listen = read_listen(section["listen"]);
  cluster.etcd = read_urls(section["etcd"]);
  cluster.etcd_tls = read_etcd_tls(section["etcd_tls"], cluster.etcd, source);
  cluster.is_async = section["mode"].or_default("sync").choice<bool>({{"sync", false}, {"async", true}});
  cluster.on_promotion = read_command(section["on_promotion"], source);
  check_link_tls(section["tls"], source);
  if (read_path(section["secret_file"], source).empty() && !is_loopback(cluster.listen)) {
    section["secret_file"].fail("is missing, but cluster.listen is beyond loopback");
  }
  return cluster;
}

std::optional<ClusterConfig> read_cluster_config(const Setting& section, const ConfigSource& source) {
  using Side = TlsContext::Side;
  std::optional<ClusterConfig> cluster = read_cluster_keys(section, source);
  if (!cluster) return cluster;
  if (section["secret_file"].present()) cluster->secret = read_secret(section["secret_file"], source);
  if (const Setting tls = section["tls"]; tls.present()) {
    const TlsFiles files = read_tls_files(tls, source);
    cluster->tls = std::make_shared<const ClusterConfig::Tls>(
        ClusterConfig::Tls{load_context(tls, Side::Server, files), load_context(tls, Side::Client, files)});
  }
  // libcurl reads these files itself, but not before it connects.
  if (section["etcd_tls"].present()) load_context(section["etcd_tls"], Side::Client, cluster->etcd_tls);
  return cluster;
}

std::string shared_settings(const Config& config) {
  std::string text;
  const auto add = [&](std::string_view key, const auto& value) { text += fmt::format("{}={}\n", key, value); };
  if (config.cluster) {
    add("cluster.name", config.cluster->name);
    add("cluster.mode", config.cluster->is_async ? "async" : "sync");
  }
  add("capacity.orders", config.order_capacity);
  add("order_numbers.prefix", config.order_number_prefix);
  add("journal.ring_mb", static_cast<double>(config.journal.ring_bytes) / (1U << 20U));  // a power of two, so exact
  add("fix", config.fix.is_on() ? "on" : "off");
  add("rc", config.rc_listen ? "on" : "off");
  add("fix.comp_id", config.fix.comp_id);
  const auto roll = config.calendar.roll().count();
  add("trading_day.roll", fmt::format("{:02}:{:02}:{:02}", roll / 3600, roll / 60 % 60, roll % 60));
  add("trading_day.zone", zone_of(config.calendar));
  for (std::size_t place = 0; place < config.lines.size(); ++place) {
    const LineConfig& line = config.lines[place];
    add(fmt::format("exchange.lines.{}", place), line.full_name() + (line.node.empty() ? "" : " on " + line.node));
  }
  return text;
}

}  // namespace ordergate::gateway
