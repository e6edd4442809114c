#include "gateway/app/day_threads.hpp"

#include <fmt/core.h>
#include <sys/utsname.h>

#include <fstream>

namespace ordergate::gateway {
namespace {

constexpr Nanos kRecorderPeriod = std::chrono::milliseconds(4);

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
    doorbell.prepare_to_sleep();  // before the core looks for work, as the cluster thread may release some at any time
    const Stamp deadline = core.next_turn();
    if (deadline == Stamp{}) return doorbell.stay_awake();
    core.note_sleep();
    receiver.sleep_until(deadline);
  }

  OmsCore& core;
  Receiver& receiver;
  Doorbell& doorbell;
};

}  // namespace

DayThreads::DayThreads(const Config& config)
    : config_(config),
      layout_(plan_layout(config.core, config.core_inline ? ThreadConfig{} : config.receive, current_cpus(),
                          is_real_time())) {
  if (!config.core_inline) receive_.emplace("oms-recv", layout_.receive);
  ask_for_short_slices(core_.thread_id());
  if (receive_) ask_for_short_slices(receive_->thread_id());
  drop_real_time();
  run_on(layout_.background);
  recorder_.emplace("oms-record", layout_.background);
  service_.emplace("oms-aux", layout_.background);
}

std::string DayThreads::conditions(std::string_view version) const {
  utsname system{};
  ::uname(&system);
  std::string text =
      fmt::format("version={}\nhost={}\nkernel={}\ncpu_model={}\ncpus={}\nclock_source={}\n", version, system.nodename,
                  system.release, cpu_model(), std::thread::hardware_concurrency(), clock_source());
  const auto add = [&](std::string_view name, const ThreadConfig& thread, const Worker& worker) {
    text += fmt::format("{0}.wait={1}\n{0}.cpu={2}\n{0}.scheduling={3}\n", name, policy_of(thread),
                        thread.cpu ? std::to_string(*thread.cpu) : "any", worker.scheduling());
  };
  add("core", config_.core, core_);
  if (receive_) add("receive", config_.receive, *receive_);
  text += config_.core_inline ? "core.mode=inline\n" : "core.mode=threaded\n";
  text += fmt::format("stamps.kernel={}\n", config_.kernel_stamps);
  if (const auto& cluster = config_.cluster) {
    text += fmt::format("cluster.node={}\ncluster.mode={}\n", cluster->node, cluster->is_async ? "async" : "sync");
  }
  return text;
}

void DayThreads::describe(const OperatorLog& log) const {
  log.write(Severity::Info, fmt::format("oms-core: {}, {} wait", core_.scheduling(), policy_of(config_.core)));
  log.write(Severity::Info,
            receive_ ? fmt::format("oms-recv: {}, {} wait", receive_->scheduling(), policy_of(config_.receive))
                     : "the core's thread also receives (core.mode is inline)");
  log.write(Severity::Info, "oms-record: " + recorder_->scheduling());
  log.write(Severity::Info, "oms-aux: " + service_->scheduling());
  log.write(Severity::Info, "clock source: " + clock_source());
  if (!layout_.warning.empty()) log.write(Severity::Warning, layout_.warning);
}

void DayThreads::start_recording(const std::function<void(Stamp)>& record) {
  recorder_->start([record] {
    record(monotonic_now());
    std::this_thread::sleep_for(kRecorderPeriod);
  });
}

void DayThreads::stop_recording() {
  recorder_->stop([] {});
}

void DayThreads::start(Gateway& gateway) {
  Meters& meters = gateway.channels().meters;
  start_recording([&gateway, &meters](Stamp now) {
    meters.record_turn.set(now);
    gateway.poll_recorder(now);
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
    core_.start([&, &doorbell = gateway.channels().core.doorbell] {
      take_turn(InlineCore{core, receiver, doorbell}, config_.core.wait);
    });
  }
}

// The auxiliary thread first, because it may be waiting for the core.
void DayThreads::stop(Gateway& gateway) {
  Channels& channels = gateway.channels();
  service_->stop([&] { channels.service.doorbell.ring(); });
  if (receive_) receive_->stop([&] { channels.receive.doorbell.ring(); });
  core_.stop([&] { channels.core.doorbell.ring(); });
  gateway.receiver().hand_over_to({});
  stop_recording();
}

}  // namespace ordergate::gateway
