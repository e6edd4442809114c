#include "gateway/app/server.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <systemd/sd-daemon.h>

#include "gateway/app/cluster_thread.hpp"
#include "gateway/app/core_watch.hpp"
#include "gateway/app/day_threads.hpp"
#include "gateway/app/exporter.hpp"
#include "gateway/app/listeners.hpp"
#include "gateway/app/promotion.hpp"
#include "gateway/app/signals.hpp"
#include "gateway/app/wind_down.hpp"

namespace ordergate::gateway {
namespace {

using namespace std::chrono_literals;

constexpr Nanos kWatchPeriod = 5ms;
constexpr Nanos kPatienceForLines = 1500ms;  // of a new primary, before it lets clients in whose orders must be refused

// What the process creates is for its own user alone, and it may open as many files as the host allows.
void prepare_process() {
  ::umask(S_IRWXG | S_IRWXO);
  if (rlimit files{}; ::getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    ::setrlimit(RLIMIT_NOFILE, &files);
  }
}

// The day's product files count even when the configuration that names them can't be read again.
Config with_new_files(Config config) {
  if (config.trading.files.empty()) return config;
  try {
    config.trading = read_config_beside(config, config.source, wall_now()).trading;
  } catch (const std::runtime_error& error) {
    config.trading.reference = nullptr;
    config.trading.fault = error.what();
  }
  return config;
}

// Why a Gateway is closed. The last two are of a node in a pair.
enum class End : std::uint8_t { Roll, Stop, Handover, NotPrimary };

class Server {
 public:
  Server(const Config& config, std::string_view version);

  void run();

 private:
  std::unique_ptr<ClusterThread> join_pair();
  bool await_promotion();
  bool promote();
  End trade();
  End run_a_day();
  Config claimed(Config config);
  std::unique_ptr<Gateway> open_gateway();
  std::unique_ptr<Gateway> open_gateway_with(Config config);
  void describe();
  std::optional<End> watch(Gateway& gateway, CoreWatch& core_watch, const std::function<bool()>& until);
  bool nap(Nanos span);
  End close(Gateway& gateway, End end);

  const Config& config_;       // as at the start, which settled the ports, the threads and the log's place
  Config today_ = config_;     // the running Gateway refers to it
  Config in_force_ = config_;  // when the latest day ended
  bool has_rolled_ = false;
  std::string version_;
  Signals signals_;  // before any member that starts a thread
  DayThreads threads_{config_};
  Descriptor lock_ = journal::lock_log_dir(config_.log_dir);
  std::unique_ptr<Listeners> listeners_ = config_.cluster ? nullptr : std::make_unique<Listeners>(config_);
  std::vector<KeptRcClient> rc_clients_;  // between two days
  Host host_;
  OperatorLog log_;
  std::unique_ptr<ClusterThread> cluster_;  // null in a single gateway
  Inheritance inheritance_;
  link::Yield yield_;
  Exporter exporter_;
};

Server::Server(const Config& config, std::string_view version)
    : config_(config),
      version_(version),
      cluster_(config.cluster ? join_pair() : nullptr),
      exporter_(config, version_, cluster_.get()) {
  if (config.lock_memory) lock_memory();
}

std::unique_ptr<ClusterThread> Server::join_pair() {
  Listeners::try_out(config_);
  return std::make_unique<ClusterThread>(config_, threads_.background_cpus(), host_, log_);
}

void Server::run() {
  if (!cluster_) {
    trade();
    return;
  }
  if (const auto& metrics = exporter_.address()) log_.write(Severity::Info, "metrics on " + to_string(*metrics));
  for (End end = End::NotPrimary; end != End::Stop && await_promotion();) {
    if (!promote()) continue;
    end = trade();
    cluster_->call(&Node::end_trading);
    while (end == End::Stop && cluster_->node().is_primary()) host_.pause();
  }
}

// False if a signal came first.
bool Server::await_promotion() {
  Node& node = cluster_->node();
  threads_.start_recording([&node](Stamp now) { node.record(now); });
  bool stops = false;
  for (std::optional<NodeState> told; !stops && !node.may_trade();
       stops = !nap(told == NodeState::Standby ? 1ms : kWatchPeriod)) {
    const NodeState state = node.state();
    if (state == std::exchange(told, state)) continue;
    if (state == NodeState::Standby)
      log_.announce("standby: in sync with the primary of " + config_.cluster.value().name);
    ::sd_notify(0, fmt::format("READY=1\nSTATUS={}", kNodeStateNames[raw(state)]).c_str());
  }
  threads_.stop_recording();
  if (!stops) return true;
  log_.write(Severity::Info, "stopping");
  cluster_->call(&Node::retire);
  return false;
}

// False if the node has lost the role again.
bool Server::promote() {
  cluster_->take_handover();
  std::optional<Inheritance> inheritance;
  cluster_->call([&](Node& node) { inheritance = node.begin_trading(); });
  if (!inheritance) return false;
  inheritance_ = std::move(*inheritance);
  run_promotion_command(config_.cluster.value(), log_);
  listeners_ = std::make_unique<Listeners>(config_);
  has_rolled_ = false;
  // Passwords are not in the log, and may have been changed since this node started.
  try {
    in_force_ = config_for_new_day(in_force_);
  } catch (const std::runtime_error& error) {
    log_.write(Severity::Error, fmt::format("this node keeps the configuration that it had: {}", error.what()));
  }
  return true;
}

End Server::trade() {
  End end = run_a_day();
  while (end == End::Roll) end = run_a_day();
  return end;
}

// If another pair owns something of the files, the day goes on with the reference data of its log.
Config Server::claimed(Config config) {
  try {
    if (cluster_) cluster_->claim(config);
  } catch (const std::runtime_error& error) {
    log_.write(Severity::Error, fmt::format("the files are not taken: {}", error.what()));
    config.trading.reference = nullptr;
    config.trading.fault = error.what();
  }
  return config;
}

std::unique_ptr<Gateway> Server::open_gateway_with(Config config) {
  today_ = std::move(config);
  const std::string address = listeners_->address();
  const auto on_trading = [this, address] {
    log_.announce("ready: clients on " + address);
    ::sd_notify(0, ("READY=1\nSTATUS=clients on " + address).c_str());
  };
  return std::make_unique<Gateway>(
      today_,
      Gateway::Setup{today_.calendar.day_at(host_.wall()).yyyymmdd, threads_.conditions(version_), on_trading,
                     has_rolled_, cluster_.get(), std::exchange(inheritance_, {})},
      host_, log_);
}

std::unique_ptr<Gateway> Server::open_gateway() {
  ::sd_notify(0, "STATUS=reading the day's log");
  if (!has_rolled_) {
    // A node that started without etcd learns only now that something of its own is another pair's.
    if (cluster_ && !inheritance_.keeps_reference && cluster_->view().reaches_etcd) cluster_->claim(in_force_);
    return open_gateway_with(in_force_);
  }
  try {
    Config config = config_for_new_day(in_force_);
    if (cluster_) cluster_->claim(config);
    return open_gateway_with(std::move(config));
  } catch (const std::runtime_error& error) {
    log_.write(Severity::Error, fmt::format("the new day keeps the configuration that was in force: {}", error.what()));
    return open_gateway_with(claimed(with_new_files(in_force_)));
  }
}

void Server::describe() {
  threads_.describe(log_);
  for (const std::string& warning : config_.warnings) log_.write(Severity::Warning, warning);
  listeners_->describe(log_);
  if (const auto warning = warning_on_certificate(today_.tls, host_.wall())) log_.write(Severity::Warning, *warning);
  if (const auto& metrics = exporter_.address()) log_.write(Severity::Info, "metrics on " + to_string(*metrics));
}

End Server::run_a_day() {
  const std::unique_ptr<Gateway> gateway = open_gateway();
  Channels& channels = gateway->channels();
  describe();
  // A new primary's clients wait in the listeners' queues until their orders can be taken.
  const bool lets_clients_wait = cluster_ && !has_rolled_;
  if (!lets_clients_wait) listeners_->give_to(gateway->receiver());
  gateway->receiver().take_over(std::exchange(rc_clients_, {}));
  const Exporter::Showing showing(exporter_, *gateway);
  ::sd_notify(0, "STATUS=waiting for a line to log on");
  CoreWatch core_watch(threads_.core_thread_id(), channels.observations);
  if (cluster_) cluster_->call([&](Node& node) { node.on_gateway_opened(gateway->file(), gateway->ring(), channels); });
  threads_.start(*gateway);

  std::optional<End> end;
  if (lets_clients_wait) {
    const Stamp deadline = host_.now() + kPatienceForLines;
    end = watch(*gateway, core_watch, [&] { return channels.meters.core.trading.get() || host_.now() > deadline; });
    if (!end) channels.receive.call([&] { listeners_->give_to(gateway->receiver()); }, host_);
  }
  while (!end) end = watch(*gateway, core_watch, [] { return false; });
  end = close(*gateway, *end);
  in_force_ = gateway->config_in_force();
  has_rolled_ = end == End::Roll;
  return *end;
}

// Nothing if `until` came true first. This thread keeps the watch, because it never waits for the disk.
std::optional<End> Server::watch(Gateway& gateway, CoreWatch& core_watch, const std::function<bool()>& until) {
  // Each turn counts from the last waking, so that a freeze while the watch is at work is seen too.
  for (Stamp woke = monotonic_now(); !until();) {
    const Stamp due = woke + kWatchPeriod;
    const bool stops = !nap(kWatchPeriod);
    woke = monotonic_now();
    if (stops) return End::Stop;
    core_watch.on_wake(due, woke);
    if (cluster_ && !cluster_->node().may_trade()) return End::NotPrimary;
    if (cluster_ && cluster_->take_handover()) return End::Handover;
    if (wall_now() >= gateway.day_end()) return End::Roll;
  }
  return std::nullopt;
}

// False if a signal asks it to stop.
bool Server::nap(Nanos span) {
  const std::optional<Signal> signal = signals_.await(span);
  if (signal != Signal::GoAlone) return !signal;
  try {
    if (!cluster_) throw std::runtime_error("this gateway is no node of a pair");
    cluster_->call(&Node::go_alone);
  } catch (const std::runtime_error& error) {
    log_.write(Severity::Error, fmt::format("go-alone has failed: {}", error.what()));
  }
  return true;
}

// Returns how it has really ended.
End Server::close(Gateway& gateway, End end) {
  constexpr std::array kLogged{"the trading day has ended", "stopping", "handing over", "no longer trading"};
  constexpr std::array kToClients{"a new trading day begins", "the gateway is stopping", "the standby takes over",
                                  "this node is no longer the primary"};
  log_.write(Severity::Info, kLogged[raw(end)]);
  if (end == End::Stop) ::sd_notify(0, "STOPPING=1");
  if (end != End::NotPrimary) {
    WindDown wind_down(gateway, host_);
    wind_down.finish_requests();
    if (end == End::Roll) wind_down.end_day();
    wind_down.log_out_fix_sessions(end == End::Roll ? fix::Why::DayEnded : fix::Why::Stopping);
    if (cluster_ && end != End::Roll) yield_.lines_are_free = wind_down.free_lines() ? 1 : 0;
  }
  if (end == End::Roll && cluster_ && !cluster_->node().may_trade()) end = End::NotPrimary;
  threads_.stop(gateway);
  if (end == End::Roll) rc_clients_ = gateway.receiver().keep_rc_clients();
  if (cluster_ && end != End::Roll) listeners_.reset();
  gateway.receiver().shut_down(kToClients[raw(end)]);
  // A node that is no longer the primary leaves its log as a kill would.
  const bool is_complete = end == End::NotPrimary || gateway.finish_log(host_.now());
  if (cluster_) {
    cluster_->call([&](Node& node) {
      node.before_gateway_closes();
      if (end == End::Stop) node.retire();
      if (end == End::Stop || end == End::Handover) node.resign(yield_);
    });
  }
  if (!is_complete) throw std::runtime_error("stopped, but the log is not complete on disk");
  return end;
}

}  // namespace

void serve(const Config& config, std::string_view version) {
  prepare_process();
  Server(config, version).run();
}

}  // namespace ordergate::gateway
