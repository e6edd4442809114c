#include "gateway/app/wind_down.hpp"

#include "gateway/channels/cluster.hpp"

namespace ordergate::gateway {
namespace {

using namespace std::chrono_literals;

constexpr Nanos kPatienceAtStop = 2s;
constexpr Nanos kLongestStop = 20s;
constexpr Nanos kPatienceAtRoll = 60s;
constexpr Nanos kPatienceForHangUp = 50ms;  // less than a line waits before it dials again

}  // namespace

void WindDown::finish_requests() {
  Channels& channels = gateway_.channels();
  channels.receive.call([&] { gateway_.receiver().stop_taking_requests(); }, host_);
  come_to_rest();
  bool cancels = false;
  channels.core.call([&] { cancels = gateway_.core().engine().logons.cancel_before_stop(); }, host_);
  if (cancels) come_to_rest();
}

void WindDown::end_day() {
  gateway_.channels().core.call([&] { gateway_.core().engine().supervisor.end_day(); }, host_);
  await(&OmsCore::ready_to_roll, kPatienceAtRoll);
}

bool WindDown::free_lines() {
  bool can_tell = false;
  gateway_.channels().core.call([&] { can_tell = gateway_.core().hang_up_lines(); }, host_);
  return await(&OmsCore::has_no_connection, kPatienceForHangUp) && can_tell;
}

void WindDown::log_out_fix_sessions(fix::Why why) {
  gateway_.channels().core.call([&] { gateway_.core().log_out_fix_sessions(why); }, host_);
  await(&OmsCore::has_published_all, kPatienceAtStop);
}

bool WindDown::may_wait() const {
  const Cluster* const cluster = gateway_.channels().cluster;
  if (cluster == nullptr) return true;
  const NodeState state = cluster->view().state;
  return state == NodeState::Alone || state == NodeState::Paired;
}

bool WindDown::await(const std::function<bool(OmsCore&)>& holds, Nanos patience) {
  bool held = false;
  for (const Stamp deadline = host_.now() + patience; !held && host_.now() < deadline && may_wait(); host_.pause()) {
    gateway_.channels().core.call([&] { held = holds(gateway_.core()); }, host_);
  }
  return held;
}

// It waits for as long as answers keep coming, because a flow limit may let cancels go only slowly.
void WindDown::come_to_rest() {
  const Stamp began = host_.now();
  bool at_rest = false;
  ReportNumber last_report{};
  for (Stamp deadline = began + kPatienceAtStop; !at_rest && host_.now() < deadline && may_wait(); host_.pause()) {
    const ReportNumber before = last_report;
    gateway_.channels().core.call(
        [&] {
          at_rest = gateway_.core().at_rest();
          last_report = gateway_.core().state().last_report();
        },
        host_);
    if (last_report != before) deadline = std::min(host_.now() + kPatienceAtStop, began + kLongestStop);
  }
}

}  // namespace ordergate::gateway
