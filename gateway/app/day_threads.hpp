// The threads that run a day's Gateway, placed once for the life of the process.
#pragma once

#include "gateway/app/gateway.hpp"
#include "gateway/app/layout.hpp"
#include "gateway/app/worker.hpp"

namespace ordergate::gateway {

class DayThreads {
 public:
  // The core and the receive thread take the caller's priority, which the caller then gives up. It also moves to the
  // background's CPUs, so that every thread that it starts later is there.
  explicit DayThreads(const Config& config);

  const CpuSet& background_cpus() const noexcept { return layout_.background; }
  int core_thread_id() const noexcept { return core_.thread_id(); }
  // The text of the log's Start record.
  std::string conditions(std::string_view version) const;
  void describe(const OperatorLog& log) const;

  void start(Gateway& gateway);
  void stop(Gateway& gateway);
  // Without a Gateway, the recorder thread can serve a standby's log.
  void start_recording(const std::function<void(Stamp)>& record);
  void stop_recording();

 private:
  const Config& config_;
  Layout layout_;
  Worker core_{"oms-core", layout_.core};
  std::optional<Worker> receive_;
  std::optional<Worker> recorder_;
  std::optional<Worker> service_;
};

}  // namespace ordergate::gateway
