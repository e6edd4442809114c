#include "gateway/app/server.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "core/platform/shared_rings.hpp"
#include "gateway/app/core_watch.hpp"
#include "gateway/app/exporter.hpp"
#include "gateway/app/gateway.hpp"
#include "gateway/app/layout.hpp"
#include "gateway/app/worker.hpp"

namespace ordergate::gateway {
namespace {

using namespace std::chrono_literals;

constexpr Nanos kRecorderPeriod = 4ms;
constexpr Nanos kWatchPeriod = 5ms;
constexpr Nanos kPatienceAtStop = 2s;
constexpr Nanos kLongestStop = 20s;
constexpr Nanos kPatienceAtRoll = 60s;

// Returns the stop signals, which it blocks in this thread and all that it starts.
sigset_t prepare_process() {
  ::umask(S_IRWXG | S_IRWXO);
  if (rlimit files{}; ::getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    ::setrlimit(RLIMIT_NOFILE, &files);
  }
  for (const int ignored : {SIGPIPE, SIGXFSZ}) std::signal(ignored, SIG_IGN);
  sigset_t stop_signals;
  sigemptyset(&stop_signals);
  for (const int stop : {SIGINT, SIGTERM}) sigaddset(&stop_signals, stop);
  ::pthread_sigmask(SIG_BLOCK, &stop_signals, nullptr);
  return stop_signals;
}

std::string cpu_model() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) return std::string(trimmed(split(line, ':').back()));
  }
  return "unknown";
}

const char* policy_of(const ThreadConfig& thread) { return thread.wait == WaitPolicy::Busy ? "busy" : "block"; }

template <class Agent>
void take_turn(Agent&& agent, WaitPolicy policy) {
  if (agent.poll() == 0) policy == WaitPolicy::Busy ? agent.spin() : agent.sleep();
}

// The core on the receive thread. An order goes through it from inside the read; the turn here is for all else.
struct InlineCore {
  std::size_t poll() {
    const std::size_t work = receiver.poll();
    return work + core.poll();
  }

  static void spin() noexcept { Receiver::spin(); }

  void sleep() {
    const Stamp deadline = core.next_turn();
    if (deadline == Stamp{}) return;
    core.note_sleep();
    receiver.sleep_until(deadline);
  }

  OmsCore& core;
  Receiver& receiver;
};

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

// A TCP listener besides `listen`.
struct FurtherListener {
  std::string name;
  Access access;
  Descriptor socket;
};

std::vector<FurtherListener> open_further_listeners(const Config& config) {
  std::vector<FurtherListener> listeners;
  const auto open = [&](const char* name, Access access, std::string_view key, const std::optional<Address>& address) {
    if (address) listeners.push_back({name, access, listen_on(key, *address)});
  };
  open("FIX", Access::Fix, "fix.listen", config.fix.listen);
  open("Rc", Access::Rc, "rc.listen", config.rc_listen);
  open("TLS", Access::NativeTls, "tls.listen", config.tls.listen);
  open("FIX over TLS", Access::FixTls, "fix.tls_listen", config.fix.tls_listen);
  return listeners;
}

class Server {
 public:
  Server(const Config& config, std::string_view version);

  // False once a signal has asked it to stop.
  bool run_a_day();

 private:
  std::string conditions() const;
  void describe_threads() const;
  void listen(Gateway& gateway);
  void start_threads(Gateway& gateway);
  bool watch_until(WallTime end, CoreWatch& watch) const;
  void wind_down(Gateway& gateway, bool rolled);
  void come_to_rest(Gateway& gateway);
  std::unique_ptr<Gateway> open_gateway();
  std::unique_ptr<Gateway> open_gateway_with(Config config);
  void stop_threads(Gateway& gateway);

  const Config& config_;       // as at the start, which settled the ports, the threads and the log's place
  Config today_ = config_;     // the running Gateway refers to it
  Config in_force_ = config_;  // when the latest day ended
  bool has_rolled_ = false;
  std::string version_;
  sigset_t stop_signals_ = prepare_process();
  Layout layout_ =
      plan_layout(config_.core, config_.core_inline ? ThreadConfig{} : config_.receive, current_cpus(), is_real_time());
  Descriptor lock_ = journal::lock_log_dir(config_.log_dir);
  Descriptor listener_ = listen_on("listen", config_.listen);
  Descriptor shm_listener_ = config_.shm_name.empty() ? Descriptor() : listen_on_shm(config_.shm_name);
  std::vector<FurtherListener> further_listeners_ = open_further_listeners(config_);
  std::vector<KeptRcClient> rc_clients_;  // between two days
  Host host_;
  std::optional<OperatorLog> log_;
  Worker core_{"oms-core", layout_.core};
  std::optional<Worker> receive_;
  std::optional<Worker> recorder_;
  std::optional<Worker> service_;
  std::optional<Exporter> exporter_;
};

Server::Server(const Config& config, std::string_view version) : config_(config), version_(version) {
  if (!config.core_inline) receive_.emplace("oms-recv", layout_.receive);
  ask_for_short_slices(core_.thread_id());
  if (receive_) ask_for_short_slices(receive_->thread_id());
  drop_real_time();
  run_on(layout_.background);
  log_.emplace();
  recorder_.emplace("oms-record", layout_.background);
  service_.emplace("oms-aux", layout_.background);
  exporter_.emplace(config, version_);
  if (config.lock_memory) lock_memory();
}

std::string Server::conditions() const {
  utsname system{};
  ::uname(&system);
  std::string text =
      fmt::format("version={}\nhost={}\nkernel={}\ncpu_model={}\ncpus={}\nclock_source={}\n", version_, system.nodename,
                  system.release, cpu_model(), std::thread::hardware_concurrency(), clock_source());
  const auto add = [&](std::string_view name, const ThreadConfig& thread, const Worker& worker) {
    text += fmt::format("{0}.wait={1}\n{0}.cpu={2}\n{0}.scheduling={3}\n", name, policy_of(thread),
                        thread.cpu ? std::to_string(*thread.cpu) : "any", worker.scheduling());
  };
  add("core", config_.core, core_);
  if (receive_) add("receive", config_.receive, *receive_);
  text += config_.core_inline ? "core.mode=inline\n" : "core.mode=threaded\n";
  text += fmt::format("stamps.kernel={}\n", config_.kernel_stamps);
  return text;
}

void Server::describe_threads() const {
  log_->write(Severity::Info, fmt::format("oms-core: {}, {} wait", core_.scheduling(), policy_of(config_.core)));
  log_->write(Severity::Info,
              receive_ ? fmt::format("oms-recv: {}, {} wait", receive_->scheduling(), policy_of(config_.receive))
                       : "the core's thread also receives (core.mode is inline)");
  log_->write(Severity::Info, "oms-record: " + recorder_->scheduling());
  log_->write(Severity::Info, "oms-aux: " + service_->scheduling());
  log_->write(Severity::Info, "clock source: " + clock_source());
  if (!layout_.warning.empty()) log_->write(Severity::Warning, layout_.warning);
  for (const std::string& warning : config_.warnings) log_->write(Severity::Warning, warning);
}

std::unique_ptr<Gateway> Server::open_gateway_with(Config config) {
  today_ = std::move(config);
  const std::string address = to_string(local_address(listener_));
  const auto on_trading = [this, address] {
    log_->announce("ready: clients on " + address);
    ::sd_notify(0, ("READY=1\nSTATUS=clients on " + address).c_str());
  };
  return std::make_unique<Gateway>(today_,
                                   Gateway::Setup{today_.calendar.day_at(host_.wall()).yyyymmdd, conditions(),
                                                  Descriptor(::dup(listener_.get())), on_trading, has_rolled_},
                                   host_, *log_);
}

std::unique_ptr<Gateway> Server::open_gateway() {
  ::sd_notify(0, "STATUS=reading the day's log");
  if (!has_rolled_) return open_gateway_with(in_force_);
  try {
    return open_gateway_with(config_for_new_day(in_force_));
  } catch (const std::runtime_error& error) {
    log_->write(Severity::Error,
                fmt::format("the new day keeps the configuration that was in force: {}", error.what()));
    return open_gateway_with(with_new_files(in_force_));
  }
}

bool Server::run_a_day() {
  const std::unique_ptr<Gateway> gateway = open_gateway();
  describe_threads();
  listen(*gateway);
  const Exporter::Showing showing(*exporter_, *gateway);
  ::sd_notify(0, "STATUS=waiting for a line to log on");
  CoreWatch watch(core_.thread_id(), gateway->channels().observations);
  start_threads(*gateway);

  has_rolled_ = watch_until(gateway->day_end(), watch);
  wind_down(*gateway, has_rolled_);
  in_force_ = gateway->config_in_force();
  return has_rolled_;
}

void Server::listen(Gateway& gateway) {
  if (shm_listener_) gateway.receiver().listen(Descriptor(::dup(shm_listener_.get())), Access::SharedMemory);
  gateway.receiver().take_over(std::exchange(rc_clients_, {}));
  log_->write(Severity::Info, "listening on " + to_string(local_address(listener_)) +
                                  (shm_listener_ ? " and shm:" + config_.shm_name : ""));
  for (const auto& [name, access, socket] : further_listeners_) {
    gateway.receiver().listen(Descriptor(::dup(socket.get())), access);
    log_->write(Severity::Info, name + " on " + to_string(local_address(socket)));
  }
  if (const auto warning = warning_on_certificate(today_.tls, host_.wall())) log_->write(Severity::Warning, *warning);
  if (const auto& metrics = exporter_->address()) log_->write(Severity::Info, "metrics on " + to_string(*metrics));
}

void Server::wind_down(Gateway& gateway, bool rolled) {
  log_->write(Severity::Info, rolled ? "the trading day has ended" : "stopping");
  if (!rolled) ::sd_notify(0, "STOPPING=1");
  Channels& channels = gateway.channels();
  channels.receive.call([&] { gateway.receiver().stop_taking_requests(); }, host_);
  come_to_rest(gateway);
  bool cancels = false;
  channels.core.call([&] { cancels = gateway.core().engine().logons.cancel_before_stop(); }, host_);
  if (cancels) come_to_rest(gateway);
  if (rolled) channels.core.call([&] { gateway.core().engine().supervisor.end_day(); }, host_);
  bool ready = !rolled;
  for (const Stamp deadline = host_.now() + kPatienceAtRoll; !ready && host_.now() < deadline; host_.pause()) {
    channels.core.call([&] { ready = gateway.core().ready_to_roll(); }, host_);
  }
  channels.core.call([&] { gateway.core().log_out_fix_sessions(rolled ? fix::Why::DayEnded : fix::Why::Stopping); },
                     host_);
  stop_threads(gateway);
  if (rolled) rc_clients_ = gateway.receiver().keep_rc_clients();
  gateway.receiver().shut_down(rolled ? "a new trading day begins" : "the gateway is stopping");
  if (!gateway.recorder().finish(host_.now())) throw std::runtime_error("stopped, but the log is not complete on disk");
}

void Server::start_threads(Gateway& gateway) {
  Meters& meters = gateway.channels().meters;
  recorder_->start([&gateway, &meters] {
    const Stamp now = monotonic_now();
    meters.record_turn.set(now);
    gateway.recorder().poll(now);
    std::this_thread::sleep_for(kRecorderPeriod);
  });
  service_->start([&gateway, &mailbox = gateway.channels().service, &meters] {
    const Stamp now = monotonic_now();
    meters.service_turn.set(now);
    if (gateway.poll_service() != 0) return;
    mailbox.doorbell.prepare_to_sleep();
    mailbox.waiting() ? mailbox.doorbell.stay_awake() : mailbox.doorbell.sleep_until(now + SignOfLife::kPeriod);
  });
  OmsCore& core = gateway.core();
  Receiver& receiver = gateway.receiver();
  if (receive_) {
    core_.start([&] { take_turn(core, config_.core.wait); });
    receive_->start([&] { take_turn(receiver, config_.receive.wait); });
  } else {
    receiver.hand_over_to([&] { core.poll(); });
    core_.start([&] { take_turn(InlineCore{core, receiver}, config_.core.wait); });
  }
}

// False if a signal came first. This thread keeps the watch, because it never waits for the disk.
bool Server::watch_until(WallTime end, CoreWatch& watch) const {
  // Each turn counts from the last waking, so that a freeze while the watch is at work is seen too.
  Stamp woke = monotonic_now();
  do {
    const Stamp due = woke + kWatchPeriod;
    const timespec nap{0, kWatchPeriod.count()};
    if (::sigtimedwait(&stop_signals_, nullptr, &nap) > 0) return false;
    woke = monotonic_now();
    watch.on_wake(due, woke);
  } while (wall_now() < end);
  return true;
}

// Lets the answers come that are on their way, so that nothing needs to be in doubt afterwards. It waits for as long
// as they keep coming, because a flow limit may let cancels go only slowly.
void Server::come_to_rest(Gateway& gateway) {
  const Stamp began = host_.now();
  bool at_rest = false;
  ReportNumber last_report{};
  for (Stamp deadline = began + kPatienceAtStop; !at_rest && host_.now() < deadline; host_.pause()) {
    const ReportNumber before = last_report;
    gateway.channels().core.call(
        [&] {
          at_rest = gateway.core().at_rest();
          last_report = gateway.core().state().last_report();
        },
        host_);
    if (last_report != before) deadline = std::min(host_.now() + kPatienceAtStop, began + kLongestStop);
  }
}

// The auxiliary thread first, because it may be waiting for the core.
void Server::stop_threads(Gateway& gateway) {
  Channels& channels = gateway.channels();
  service_->stop([&] { channels.service.doorbell.ring(); });
  if (receive_) receive_->stop([&] { channels.receive.doorbell.ring(); });
  core_.stop([&] { channels.core.doorbell.ring(); });
  gateway.receiver().hand_over_to({});
  recorder_->stop([] {});
}

}  // namespace

void serve(const Config& config, std::string_view version) {
  Server server(config, version);
  while (server.run_a_day()) {
  }
}

}  // namespace ordergate::gateway
