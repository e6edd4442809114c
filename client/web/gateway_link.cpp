#include "client/web/gateway_link.hpp"

#include <fmt/core.h>
#include <sys/eventfd.h>

namespace ordergate::web {
namespace {

void turn_away(const Job& job) { job.respond(refusal(Status::NotLoggedOn, "the gateway has ended your session")); }

}  // namespace

GatewayLink::GatewayLink(client::Options options, OnLogon on_logon)
    : doorbell_(::eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC)) {
  if (!doorbell_) throw_errno("eventfd");
  thread_ = std::thread(&GatewayLink::run, this, std::move(options), std::move(on_logon));
}

GatewayLink::~GatewayLink() {
  end();
  thread_.join();
}

void GatewayLink::submit(Job job) {
  const std::scoped_lock lock(mutex_);
  if (phase() == Phase::Ended) return turn_away(job);
  jobs_.push_back(std::move(job));
  ::eventfd_write(doorbell_.get(), 1);
}

void GatewayLink::end() noexcept {
  is_ending_ = true;
  ::eventfd_write(doorbell_.get(), 1);
}

void GatewayLink::run(const client::Options& options, const OnLogon& on_logon) {
  try {
    JobRunner runner(options);
    phase_ = Phase::LoggedOn;
    on_logon(runner.session(), {});
    serve(runner);
  } catch (const std::exception& error) {
    if (phase() == Phase::LoggingOn) {
      phase_ = Phase::Ended;  // first, so that the next attempt finds this one's place free
      return on_logon({}, error.what());
    }
    fmt::print(stderr, "oms-web: the session of {} has ended: {}\n", options.user, error.what());
  }
  const std::scoped_lock lock(mutex_);
  phase_ = Phase::Ended;
  std::ranges::for_each(std::exchange(jobs_, {}), turn_away);
}

void GatewayLink::serve(JobRunner& runner) {
  for (;;) {
    eventfd_t rings = 0;
    ::eventfd_read(doorbell_.get(), &rings);
    if (is_ending_) return;
    if (const auto why = runner.why_closed()) throw std::runtime_error(*why);
    for (Job& job : take_jobs()) runner.add(std::move(job));
    runner.poll(doorbell_.get());
  }
}

std::vector<Job> GatewayLink::take_jobs() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(jobs_, {});
}

}  // namespace ordergate::web
