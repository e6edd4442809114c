#include "gateway/cluster/primary_role.hpp"

#include <fmt/core.h>

namespace ordergate::gateway {
namespace {

using namespace std::chrono_literals;
using Lease = Registry::Request::Lease;

constexpr Nanos kRenewEvery = 200ms;
constexpr std::uint64_t kNearBytes = 256 << 10U;  // orders wait for so much when a standby begins to be waited for
// A process that has been frozen gets this long to hear from either side, before it takes itself for cut off.
constexpr Nanos kPatienceForContact = 150ms;
constexpr Nanos kPatienceAtResignation = 2s;

}  // namespace

PrimaryRole::PrimaryRole(const ClusterContext& context, EtcdView& etcd, PairRoles roles, Stamp leased_until)
    : context_(context), etcd_(etcd), roles_(std::move(roles)), leased_until_(leased_until) {}

void PrimaryRole::open(const LiveLog& log, Channels& channels) {
  shipper_.open(log);
  channels_ = &channels;
  catch_up_to_ = log.end();
  copied_ = 0;
  open_until_ = {};
  set_gate(context_.host.now());
}

void PrimaryRole::close() noexcept {
  shipper_.close();
  channels_ = nullptr;
}

void PrimaryRole::resign(const link::Yield& yield) {
  resigning_ = {yield, context_.host.now() + kPatienceAtResignation};
}

void PrimaryRole::go_alone() noexcept {
  awaited_.clear();
  overrules_ = true;
}

std::size_t PrimaryRole::poll() {
  const std::size_t work = end_ == End::None ? shipper_.poll() : 0;
  const Stamp now = context_.host.now();
  review_standby(now);
  review_contact(now);
  set_gate(now);
  if (end_ == End::None) ask_etcd(now);
  return work;
}

void PrimaryRole::review_standby(Stamp now) {
  const LiveLog& log = shipper_.live_log();
  if (!awaited_.empty() && shipper_.standby() == awaited_) copied_ = std::max(copied_, shipper_.confirmed());
  // To stop waiting takes etcd, so without it we don't begin.
  if (!awaited_.empty() || overrules_ || log.gate == nullptr || !etcd_.is_reached() || !shipper_.keeps_up(now)) return;
  if (shipper_.confirmed() == 0 || log.end() - shipper_.confirmed() > kNearBytes) return;
  awaited_ = shipper_.standby();
  copied_ = shipper_.confirmed();
  log.gate->set_copied(copied_);
  catch_up_to_ = log.end();  // only now, for the core may have released up to here just before
}

// No other node can have taken over before this time.
Stamp PrimaryRole::sure_until() const noexcept {
  if (end_ != End::None) return {};
  if (awaited_.empty()) return kNever;
  const bool is_awaited = shipper_.standby().empty() || shipper_.standby() == awaited_;
  return std::max(leased_until_, is_awaited ? shipper_.latest_ack().heartbeat + kSilenceBeforeTakeover : Stamp{});
}

void PrimaryRole::review_contact(Stamp now) {
  const bool is_sure = now < sure_until() || shipper_.is_opening(now);
  unsure_since_ = is_sure ? kNever : std::min(unsure_since_, now);
  const bool is_isolated = !is_sure && now - unsure_since_ >= kPatienceForContact;
  if (end_ != End::None || is_isolated == std::exchange(is_isolated_, is_isolated)) return;
  context_.log.write(is_isolated ? Severity::Error : Severity::Info,
                     is_isolated ? "this node reaches neither etcd nor its standby, so it closes its lines and its "
                                   "clients. If you know that the other node is dead, run `oms-gateway go-alone`"
                                 : "this node is still the primary, and trades again");
}

void PrimaryRole::set_gate(Stamp now) {
  StandbyGate* const gate = shipper_.live_log().gate;
  if (gate == nullptr) return;
  // Even an asynchronous standby must have a run's first records, which lease its order numbers.
  const Stamp open_until = !awaited_.empty() && copied_ == 0 ? Stamp{} : sure_until();
  const bool has_opened = std::exchange(open_until_, open_until) <= now && open_until > now;
  gate->set_open_until(open_until);
  gate->set_has_standby(!awaited_.empty());
  const bool has_moved = gate->set_copied(awaited_.empty() ? StandbyGate::kAll : copied_);
  if (has_opened || (has_moved && gate->waits())) channels_->core.doorbell.ring();
}

bool PrimaryRole::has_lost_standby(Stamp now) const noexcept {
  return !awaited_.empty() && (shipper_.standby() != awaited_ || !shipper_.keeps_up(now));
}

bool PrimaryRole::standby_has_all() const noexcept {
  return !awaited_.empty() && etcd_.pair().roles.standby == awaited_ && copied_ == shipper_.live_log().end();
}

void PrimaryRole::ask_etcd(Stamp now) {
  if (etcd_.is_asking()) return;
  if (resigning_ && (awaited_.empty() || standby_has_all() || has_lost_standby(now) || now >= resigning_->deadline)) {
    return etcd_.ask({.lease = Lease::Release});
  }
  if (!etcd_.is_due({}, now)) return;
  PairRoles wanted = roles_;
  const bool is_lost = has_lost_standby(now);
  const bool is_recorded = etcd_.pair().roles.standby == awaited_;
  wanted.standby = !is_lost && (is_recorded || copied_ >= catch_up_to_) ? awaited_ : "";
  // To stop waiting always takes a write, since an earlier one that called it in sync may still be on its way.
  if (is_lost || overrules_ || wanted != etcd_.pair().roles || !etcd_.pair().is_leased) {
    if (overrules_ && etcd_.pair().roles != roles_) wanted.term = std::max(wanted.term, etcd_.pair().roles.term + 1);
    etcd_.ask({.lease = Lease::Hold, .roles = wanted});
    stops_waiting_ = is_lost;
  } else if (etcd_.is_due(kRenewEvery, now)) {
    etcd_.ask({.lease = Lease::Hold});
  }
}

void PrimaryRole::on(const EtcdView::Outcome& outcome) {
  if (outcome.request.lease == Lease::Release && resigning_) {
    end_ = standby_has_all() ? End::Yielded : End::Resigned;
    if (end_ == End::Yielded) shipper_.yield(resigning_->yield);
    return;
  }
  if (outcome.succeeded && outcome.request.lease == Lease::Hold) leased_until_ = outcome.leased_until;
  if (outcome.succeeded && outcome.request.roles) {
    roles_.term = outcome.request.roles->term;
    overrules_ = overrules_ && !outcome.request.roles->standby.empty();
    if (stops_waiting_) awaited_.clear();
  }
  if (etcd_.is_reached()) review_roles();
}

// Roles of an earlier term, or none, mean that etcd has lost its data. They are written again.
void PrimaryRole::review_roles() {
  const PairView& pair = etcd_.pair();
  const bool is_ours = pair.roles.term == roles_.term && pair.roles.primary == roles_.primary;
  const bool has_rival = pair.is_leased && pair.roles.primary != roles_.primary;
  if (!is_ours && (has_rival || (!overrules_ && pair.roles.term >= roles_.term))) {
    end_ = End::Deposed;
    context_.log.write(Severity::Error, fmt::format("node {} has taken over, in term {}; this node stops trading",
                                                    pair.roles.primary, pair.roles.term));
  }
  if (is_ours && pair.roles.standby != roles_.standby) {
    const std::string before = std::exchange(roles_.standby, pair.roles.standby);
    context_.log.write(roles_.standby.empty() ? Severity::Error : Severity::Info,
                       roles_.standby.empty()
                           ? fmt::format("the standby, node {}, is lost; this node goes on alone", before)
                           : fmt::format("the standby, node {}, is in sync", roles_.standby));
  }
  const bool is_firm_halted = etcd_.firm() && etcd_.firm()->halted_by;
  if (is_firm_halted != std::exchange(was_firm_halted_, is_firm_halted) && channels_ != nullptr) {
    channels_->service.post([] {});  // wakes the thread that acts on it
  }
}

void PrimaryRole::describe(ClusterView& view) const {
  const bool is_paired = !awaited_.empty() && roles_.standby == awaited_;
  view.state = is_paired ? NodeState::Paired : NodeState::Alone;
  if (is_isolated_) view.state = NodeState::Isolated;
  if (end_ != End::None) view.state = NodeState::Waiting;
  view.term = roles_.term;
  view.lag_bytes = shipper_.standby().empty() ? 0 : shipper_.live_log().end() - shipper_.confirmed();
  view.checks_passed = shipper_.latest_ack().checks_passed;
  view.checks_failed = shipper_.latest_ack().checks_failed;
}

}  // namespace ordergate::gateway
