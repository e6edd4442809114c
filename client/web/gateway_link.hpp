// One person's session with the gateway. It has a thread of its own, because the client library may block while it
// connects. The server's thread owns this object.
#pragma once

#include <atomic>
#include <mutex>
#include <thread>

#include "client/web/job_runner.hpp"
#include "core/platform/descriptor.hpp"

namespace ordergate::web {

class GatewayLink {
 public:
  enum class Phase : std::uint8_t { LoggingOn, LoggedOn, Ended };

  // It runs on the link's thread: with the session, or with zero and why the logon failed.
  using OnLogon = std::function<void(SessionId session, std::string_view failure)>;

  GatewayLink(client::Options options, OnLogon on_logon);
  // Waits for the thread, which takes no time once the phase is Ended.
  ~GatewayLink();

  Phase phase() const noexcept { return phase_.load(); }
  void submit(Job job);
  // Logs out, without waiting for that.
  void end() noexcept;

 private:
  void run(const client::Options& options, const OnLogon& on_logon);
  void serve(JobRunner& runner);
  std::vector<Job> take_jobs();

  std::atomic<Phase> phase_ = Phase::LoggingOn;
  std::atomic<bool> is_ending_ = false;
  Descriptor doorbell_;  // an eventfd
  std::mutex mutex_;     // guards jobs_, and the change of the phase to Ended
  std::vector<Job> jobs_;
  std::thread thread_;
};

}  // namespace ordergate::web
