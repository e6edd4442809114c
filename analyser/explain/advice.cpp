#include "analyser/explain/advice.hpp"

namespace ordergate::analyser {
namespace {

// A core that is kept from its CPU for this share of the sampled time has company there.
constexpr double kSharedCpu = 0.05;

// What the log says of one run. A file without conditions counts as the shipped configuration.
class Setup {
 public:
  Setup(const Trace& trace, const Row& row) : trace_(trace) {
    for (const Run& run : trace.runs) {
      if (run_ != nullptr && run.started > row.received) {
        ended_ = run.started;
        break;
      }
      run_ = &run;
    }
  }

  bool is_inline() const { return value_of("core.mode") == "inline"; }
  bool spins() const { return value_of("core.wait") == "busy"; }
  bool is_pinned(std::string_view key) const { return !value_of(key).empty() && value_of(key) != "any"; }
  bool is_real_time() const {
    const std::string_view policy = cut(value_of("core.scheduling"), '_').second;
    return policy.starts_with("FIFO") || policy.starts_with("RR");
  }
  bool could_stamp() const { return !value_of("core.wait").empty() && !trace_.has_kernel_stamps(); }

  bool spins_on_shared_cpu() const {
    if (!spins()) return false;
    // Each is like "CPU 1, SCHED_OTHER priority 0", or begins with "CPUs" if the thread may roam.
    const std::string_view core = cut(value_of("core.scheduling"), ',').first;
    const bool with_receiver = core.starts_with("CPU ") && core == cut(value_of("receive.scheduling"), ',').first;
    return with_receiver || value_of("cpus") == "1" || share_kept_waiting() >= kSharedCpu;
  }

 private:
  std::string_view value_of(std::string_view key) const {
    if (run_ == nullptr) return {};
    const auto found = std::ranges::find_if(run_->conditions, [&](const auto& each) { return each.first == key; });
    return found == run_->conditions.end() ? std::string_view() : found->second;
  }

  double share_kept_waiting() const {
    double waited = 0;
    double sampled = 1;
    for (const journal::Usage& sample : trace_.usage) {
      const std::int64_t at = sample.to.time_since_epoch().count();
      if (at < run_->started || at >= ended_) continue;
      waited += static_cast<double>(sample.waited_for_cpu.count());
      sampled += static_cast<double>((sample.to - sample.from).count());
    }
    return waited / sampled;
  }

  const Trace& trace_;
  const Run* run_ = nullptr;
  std::int64_t ended_ = INT64_MAX;
};

constexpr auto kStopSpinning =
    "The core spins on a CPU that it shares: set core.wait=block, or give it a CPU that nothing else uses.";

std::string against_queues(const Setup& setup) {
  const std::string spread = "Spread the burst out, or let its orders share a write (the console's batch 64)";
  if (setup.is_inline()) return spread + "; with core.mode=threaded, orders don't wait for the clients' sockets.";
  return setup.is_pinned("receive.cpu") ? spread + '.' : spread + "; give the receive thread a CPU of its own.";
}

std::string against_stalls(const Setup& setup) {
  std::string advice =
      setup.is_pinned("core.cpu") ? "Isolate the core's CPU" : "Pin the core to an isolated CPU (core.cpu)";
  if (!setup.is_real_time()) advice += ", run it under chrt,";
  return advice + " and lock its memory; on a virtual machine, reserve the CPUs.";
}

std::string against_late_reads(const Setup& setup) {
  if (setup.is_inline()) {
    return setup.spins()
               ? "The core's thread also receives: keep its CPU free of all else, or set core.mode=threaded."
               : "The core's thread also receives, and has to be woken: set core.wait=busy, on a CPU of its own.";
  }
  if (setup.is_pinned("receive.cpu")) return "Keep clients and the simulator off the receive thread's CPU.";
  return "Give the receive thread a CPU of its own (receive.cpu), away from clients and the simulator.";
}

}  // namespace

std::string advice_for(Cause cause, const Trace& trace, const Row& row) {
  const Setup setup(trace, row);
  switch (cause) {
    case Cause::Queued:
      return against_queues(setup);
    case Cause::Woken:
      return setup.is_pinned("core.cpu") ? "Set core.wait=busy, if nothing else uses the core's CPU."
                                         : "Set core.wait=busy, with core.cpu on a CPU that nothing else uses.";
    case Cause::Stalled:
      return setup.spins_on_shared_cpu() ? kStopSpinning : against_stalls(setup);
    case Cause::SocketFull:
      return "The exchange reads more slowly than you send: lower the rate, add a line, or check the link for loss.";
    case Cause::FlowLimit:
      return "Stay under the line's messages a second, add a line, or ask for a higher limit.";
    case Cause::SlowExchange:
      return "Capture packets on the line, to tell the exchange from the network; give a simulator a CPU of its own.";
    case Cause::ClientLate:
      return "The client sent after the planned time: give it a CPU of its own, or lower its pace.";
    case Cause::SlowClient:
      return "The time went before the request reached this host: look at the client's writes, its CPU and the "
             "network.";
    case Cause::ReceiveHeldUp:
      return setup.spins_on_shared_cpu() ? kStopSpinning : against_late_reads(setup);
    case Cause::DiskBehind:
      return "Put log_dir on a faster disk that nothing else writes to.";
    case Cause::LineDropped:
      return "The operator's log says why the line went down.";
    case Cause::Standby:
      return "Check the link between the two nodes for delay and loss, and give the standby a CPU that nothing else "
             "uses; the operator's log says if it fell silent.";
    case Cause::Unexplained:
      break;
  }
  if (setup.spins_on_shared_cpu()) return kStopSpinning;
  const std::string suspects =
      "Suspect the kernel's network path, or a thread other than the core that slept or lost its CPU.";
  return setup.could_stamp() ? suspects + " With stamps.kernel=true the log tells more." : suspects;
}

}  // namespace ordergate::analyser
