#include "gateway/app/cluster_thread.hpp"

#include <sys/eventfd.h>

#include "gateway/cluster/etcd/etcd_registry.hpp"

namespace ordergate::gateway {
namespace {

using namespace std::chrono_literals;

// Nothing wakes the thread for records that no order waits for. These bound how long such records stay unshipped.
constexpr Nanos kLongestSleep = 10ms;
constexpr Nanos kLongestSleepIfAsync = 2ms;
constexpr Nanos kAcceptEvery = 5ms;

}  // namespace

ClusterThread::ClusterThread(const Config& config, const CpuSet& cpus, Host& host, OperatorLog& log)
    : host_(host),
      log_(log),
      longest_sleep_(config.cluster.value().is_async ? kLongestSleepIfAsync : kLongestSleep),
      listener_(listen_on("cluster.listen", config.cluster.value().listen)),
      firm_(config.cluster.value()),
      registry_(make_etcd_registry(config.cluster.value(), doorbell_)),
      node_(config, local_address(listener_), *registry_, host, log),
      worker_("oms-cluster", cpus) {
  // Before the node can win an election. Without etcd it can't, and a primary claims again.
  try {
    firm_.claim_also(config);
  } catch (const EtcdUnreachable& error) {
    log.write(Severity::Warning, error.what());
  }
  ask_for_short_slices(worker_.thread_id());
  worker_.start([this] { take_turn(); });
}

ClusterThread::~ClusterThread() {
  worker_.stop([this] { doorbell_.ring(); });
}

void ClusterThread::call(const std::function<void(Node&)>& task) {
  std::exception_ptr thrown;
  mailbox_.call(
      [&] {
        try {
          task(node_);
        } catch (const std::exception&) {
          thrown = std::current_exception();
        }
      },
      host_);
  if (thrown) std::rethrow_exception(thrown);
}

// The doorbell is armed before the turn, so that whatever the turn doesn't see ends the sleep.
void ClusterThread::take_turn() {
  doorbell_.prepare_to_sleep();
  mailbox_.poll();
  accept();
  try {
    if (node_.poll() == 0 && !mailbox_.waiting()) sleep();
  } catch (const std::runtime_error& error) {
    log_.write(Severity::Error, std::string("cluster: ") + error.what());
    std::this_thread::sleep_for(1s);
  }
}

void ClusterThread::accept() try {
  const Stamp now = host_.now();
  if (now < accept_at_) return;
  accept_at_ = now + kAcceptEvery;
  if (auto accepted = accept_from(listener_.get())) node_.admit(std::move(*accepted));
} catch (const std::runtime_error& error) {
  accept_at_ += 1s;
  log_.write(Severity::Error, std::string("cluster.listen: ") + error.what());
}

void ClusterThread::claim(const Config& config) {
  try {
    if (view().reaches_etcd) return firm_.claim(config);
  } catch (const EtcdUnreachable& error) {
    log_.write(Severity::Warning, error.what());
  }
  firm_.claim_also(config);
}

void ClusterThread::sleep() {
  watched_.assign(1, {doorbell_.descriptor(), POLLIN, 0});
  node_.add_watched(watched_);
  const timespec limit{0, longest_sleep_.count()};
  ::ppoll(watched_.data(), watched_.size(), &limit, nullptr);
  if (eventfd_t rings = 0; watched_.front().revents != 0) ::eventfd_read(doorbell_.descriptor(), &rings);
}

}  // namespace ordergate::gateway
