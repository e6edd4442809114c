// The gateway's configuration, checked and ready to use. docs/configuration.md describes every key.
#pragma once

#include <filesystem>
#include <memory>

#include "core/platform/clock.hpp"
#include "core/platform/tls_context.hpp"
#include "core/platform/waiting.hpp"
#include "core/protocol/native/scram.hpp"
#include "core/protocol/tmp/client_session.hpp"
#include "gateway/config/reference.hpp"

namespace ordergate::gateway {

using journal::LineIndex;

inline constexpr std::size_t kMaxLines = 32;

// One of the exchange's four trading systems, each of which has lines of its own.
struct ExchangeSystem {
  Market market{};
  TradingSession session{};

  bool operator==(const ExchangeSystem&) const = default;
};

// "futures-day", "options-after-hours".
std::string_view name_of(ExchangeSystem system) noexcept;

// Where the configuration came from, so that a reload reads the same.
struct ConfigSource {
  std::string path;
  std::vector<std::string> overrides;
  std::shared_ptr<const std::string> text;  // if it is set, it stands for the file

  // The same source, with the text that the file has now.
  ConfigSource afresh() const { return {path, overrides, std::make_shared<std::string>(Setting::read_text(path))}; }
  Setting read() const { return Setting::parse(text ? *text : Setting::read_text(path), path, overrides); }
};

struct ThreadConfig {
  WaitPolicy wait = WaitPolicy::Block;
  std::optional<unsigned> cpu;
};

struct LineConfig {
  std::vector<Address> addresses;  // as written, primary first
  std::optional<Address> bind;
  ExchangeSystem system;
  tmp::Credentials credentials;
  std::uint16_t cm_id = 0;
  bool long_symbols = false;
  bool shares_ids = false;  // with a line to another system
  std::string node;         // of a pair, if the line is that node's own

  std::string ids() const;        // "279/50"
  std::string full_name() const;  // "279/50/options-day"
  // What it is called everywhere.
  std::string name() const { return shares_ids ? full_name() : ids(); }
};

// The counts at which the exchange locks a line. Zero is never.
struct LockCounts {
  std::uint16_t logons = 0;
  std::uint16_t flow_excesses = 0;
  std::uint16_t disconnections = 0;
};

struct ClientsConfig {
  std::size_t max_connections = 0;
  std::size_t buffer_bytes = 0;
  Nanos heartbeat{};
  Nanos logon_timeout{};
};

struct JournalConfig {
  std::filesystem::path ring_dir;
  std::size_t ring_bytes = 0;
  Nanos sync_interval{};
};

struct OpeningPosition {
  AccountId account{};
  std::string symbol;
  std::int64_t lots = 0;
};

// A file of reference data, as it was when it was read.
struct SourceFile {
  static SourceFile at(const std::filesystem::path& path, std::optional<ExchangeSystem> system = {});

  std::filesystem::path path;
  std::optional<ExchangeSystem> system;  // set if the exchange issues it anew for each session of that system
  std::optional<WallTime> modified;      // not set if it is missing
};

using Verifiers = std::map<std::string, native::Verifier, std::less<>>;  // by user

// Who trades what, and within which limits.
struct TradingConfig {
  // Null if files are configured, and it can't be made. The gateway then goes on with what its log has.
  std::shared_ptr<const ReferenceData> reference;
  std::string fault;  // why not
  Verifiers verifiers;
  std::vector<OpeningPosition> positions;
  std::vector<SourceFile> files;
  std::vector<std::string> warnings;
  std::size_t left_out = 0;  // symbols
};

struct FixConfig {
  static constexpr std::size_t kMaxDropCopies = 8;  // each is one more record for every report

  bool is_on() const noexcept { return listen || tls_listen; }

  std::optional<Address> listen;
  std::optional<Address> tls_listen;
  std::string comp_id;
};

struct TlsConfig {
  std::optional<Address> listen;
  TlsFiles files;
  std::shared_ptr<const TlsContext> context;  // null unless a listener speaks TLS and the files have been read
};

struct ClusterConfig {
  // Of the link between the two nodes.
  struct Tls {
    TlsContext as_primary;
    TlsContext as_standby;
  };

  std::string name;  // the pair's
  std::string node;
  Address listen;
  std::vector<std::string> etcd;  // URLs, without a slash at the end
  TlsFiles etcd_tls;
  std::string secret;
  std::shared_ptr<const Tls> tls;  // null for a plain link
  bool is_async = false;
  std::vector<std::string> on_promotion;  // a program and its arguments
};

struct Config {
  bool has_tls() const noexcept { return tls.listen || fix.tls_listen; }

  ConfigSource source;
  Address listen;
  std::string shm_name;  // empty: no shared-memory clients
  std::filesystem::path log_dir;
  bool lock_memory = false;
  ThreadConfig core;
  bool core_inline = false;  // the core runs on the receive thread, which then waits and is pinned as `core` says
  bool keep_warm = false;
  ThreadConfig receive;
  bool kernel_stamps = false;
  std::size_t order_capacity = 0;
  std::string order_number_prefix;
  std::size_t queue_size = 0;
  Nanos queue_expiry{};
  ClientsConfig clients;
  JournalConfig journal;
  TradingCalendar calendar;
  std::vector<LineConfig> lines;
  bool expire_on_reset = false;
  LockCounts locks;
  BrokerId broker;
  FixConfig fix;
  std::optional<Address> rc_listen;
  TlsConfig tls;
  std::optional<ClusterConfig> cluster;
  TradingConfig trading;
  std::optional<Address> metrics_listen;
  std::vector<std::string> warnings;  // of settings that do nothing, or that leave a link open to the network
};

// These throw one line with the file, the line and the key. The time decides which session's product files count.
Config read_config(const ConfigSource& source, WallTime now = wall_now());
// For a reload: the users and instruments must fit the ports and lines that are in force, not those in the file.
// Certificates are read only on request, so that one which has expired can't keep the day's product files out.
enum class Certificates : std::uint8_t { Skip, Read };
Config read_config_beside(const Config& in_force, const ConfigSource& source, WallTime now,
                          Certificates certificates = Certificates::Skip);
// As YAML, with the defaults and without the secrets. A fault in a file of reference data is thrown too.
std::string effective_config(const ConfigSource& source, std::vector<std::string>* warnings = nullptr);
std::vector<LineConfig> read_lines(const Setting& list);
LockCounts read_locks(const Setting& section);
FixConfig read_fix_config(const Setting& section);
TlsConfig read_tls_config(const Setting& section, const ConfigSource& source);
std::shared_ptr<const TlsContext> load_certificates(const Setting& section, const TlsFiles& files);
// Nothing if the section is absent.
std::optional<ClusterConfig> read_cluster_config(const Setting& section, const ConfigSource& source);
// The rest of `config` has been read.
TradingConfig read_trading_config(const Setting& root, const Config& config, WallTime now);
Market read_market(const Setting& setting);

// The files read again. What only a start can change stays as it is in force: ports, threads, the log and its ring.
Config config_for_new_day(const Config& in_force);
// If it expires within two weeks.
std::optional<std::string> warning_on_certificate(const TlsConfig& tls, WallTime now);
// If the roll comes while a product takes orders.
std::optional<std::string> warning_on_roll(const Config& config);

// What both nodes of a pair must have alike, as "key=value" lines.
std::string shared_settings(const Config& config);

inline constexpr std::string_view kNameRule = "must be 1 to 32 letters, digits, or any of . _ - @";
bool is_valid_user_name(std::string_view name);

}  // namespace ordergate::gateway
