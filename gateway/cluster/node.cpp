#include "gateway/cluster/node.hpp"

#include <fmt/core.h>

namespace ordergate::gateway {
namespace {

using namespace std::chrono_literals;
using Lease = Registry::Request::Lease;
using Role = NodeFile::Role;

constexpr Nanos kReadEvery = 200ms;
constexpr Nanos kReadWhileUnlinked = 25ms;
constexpr Nanos kStandbysTurn = 3s;  // after a handover, before this node takes the role back

}  // namespace

Node::Node(const Config& config, const Address& address, Registry& registry, Host& host, OperatorLog& log)
    : context_{config, config.cluster.value(), host, log},
      address_(to_string(address)),
      etcd_(context_, registry),
      copy_(config, log),
      follower_(context_, copy_),
      told_(log) {}

void Node::admit(Accepted accepted) {
  if (primary_) primary_->shipper().admit(std::move(accepted));
}

void Node::add_watched(std::vector<pollfd>& watched) {
  if (!primary_) return follower_.add_watched(watched);
  if (primary_->end() == PrimaryRole::End::None) primary_->shipper().add_watched(watched);
}

std::size_t Node::poll() {
  const auto outcome = etcd_.poll();
  if (outcome) on(*outcome);
  const std::size_t work = primary_ ? primary_->poll() : follow();
  if (primary_ && primary_->end() != PrimaryRole::End::None && !owner_has_logs_) {
    if (primary_->end() == PrimaryRole::End::Yielded) yielded_ = {etcd_.pair().roles.term, context_.host.now()};
    primary_.reset();
  }
  publish(outcome.has_value());
  return work + (outcome ? 1 : 0);
}

std::size_t Node::follow() {
  const PairRoles& roles = etcd_.firm() ? etcd_.pair().roles : copy_.node_file().followed();
  // A primary with our name is our former self, or else a twin whose refusal will say so.
  const bool has_primary =
      roles.primary != context_.cluster.node ? roles.term != 0 : roles.address != address_ && etcd_.pair().is_leased;
  const bool had_yield = follower_.yield().has_value();
  const std::size_t work = follower_.poll(has_primary && !is_standing_ ? &roles : nullptr);
  const Stamp now = context_.host.now();
  if (follower_.yield() && !had_yield) has_yield_to_take_ = true;
  if (etcd_.is_due({}, now) && may_stand(now)) {
    // From here on the old primary gets no confirmation, and so can release nothing that we lack.
    follower_.hang_up();
    is_standing_ = true;
    has_bid_first_ = has_bid_first_ || roles.term == 0;
    etcd_.ask({.lease = Lease::Hold,
               .only_if_vacant = true,
               .roles = PairRoles{roles.term + 1, context_.cluster.node, address_}});
  } else if (etcd_.is_due(
                 follower_.is_connected() && now - follower_.heard() < kReadEvery ? kReadEvery : kReadWhileUnlinked,
                 now)) {
    etcd_.ask({});
  }
  return work;
}

// Empty if it may be, as far as its log and etcd's roles go.
std::string Node::why_not_primary() const {
  const PairRoles& roles = etcd_.pair().roles;
  const NodeFile& file = copy_.node_file();
  const std::string& node = context_.cluster.node;
  if (roles.term == 0)
    return file.role() == Role::Standby ? "etcd doesn't know the pair, and this node was its standby" : "";
  if (roles.primary != node && roles.standby != node) {
    return fmt::format("this node was not in sync with node {}", roles.primary);
  }
  if (file.role() == Role::None)
    return has_bid_first_ && roles.primary == node ? "" : "this node's log_dir is not the one that it had";
  // After a power cut the last primary goes on as a single gateway would, unless the standby has more.
  if (file.is_complete() || (roles.primary == node && roles.standby.empty())) return {};
  return "this node may have lost its last records, as in a power cut";
}

bool Node::may_stand(Stamp now) {
  const PairView& pair = etcd_.pair();
  if (!etcd_.is_reached() || is_retired_ || (copy_.replica() != nullptr && copy_.replica()->is_failing())) return false;
  if (yielded_.term == pair.roles.term && pair.roles.term != 0 && now - yielded_.at < kStandbysTurn) return false;
  const bool is_other = pair.roles.term != 0 && pair.roles.primary != context_.cluster.node;
  if (is_other && std::exchange(has_yield_to_take_, false)) return why_not_primary().empty();
  if (pair.is_leased) return false;
  if (is_other && !follower_.yield() && now - follower_.heard() < kSilenceBeforeTakeover) return false;
  const std::string why_not = why_not_primary();
  if (why_not.empty()) return true;
  told_.write(Severity::Error, fmt::format("the pair has no primary, and {}. Start the other node or, if that one is "
                                           "lost, run `oms-gateway go-alone`",
                                           why_not));
  return false;
}

void Node::on(const EtcdView::Outcome& outcome) {
  const bool was_standing = std::exchange(is_standing_, false);
  if (primary_) return primary_->on(outcome);
  if (etcd_.pair().is_leased) told_.forget();
  if (was_standing && outcome.succeeded && outcome.request.roles)
    become_primary(*outcome.request.roles, outcome.leased_until);
}

void Node::become_primary(const PairRoles& roles, Stamp leased_until) {
  const auto& yield = follower_.yield();
  lines_closed_ = yield && yield->lines_are_free != 0 ? Stamp{} : context_.host.now();
  follower_.forget_primary();
  copy_.found_pair();
  primary_.emplace(context_, etcd_, roles, leased_until);
  context_.log.write(Severity::Warning, fmt::format("node {} is the primary of {}, in term {}", roles.primary,
                                                    context_.cluster.name, roles.term));
}

void Node::go_alone() {
  const bool is_paired =
      primary_ ? primary_->shipper().keeps_up(context_.host.now())
               : context_.host.now() - follower_.heard() < kSilenceBeforeTakeover && follower_.is_connected();
  const bool has_rival =
      etcd_.is_reached() && etcd_.pair().is_leased && etcd_.pair().roles.primary != context_.cluster.node;
  if (is_paired || has_rival)
    return context_.log.write(Severity::Warning, "go-alone is refused: the other node is alive");
  context_.log.write(Severity::Warning, "go-alone: this node trades without the other's or etcd's word");
  if (!primary_) {
    const PairRoles& roles = etcd_.pair().roles;
    const bool was_primary =
        copy_.node_file().role() == Role::Primary && (roles.term == 0 || roles.primary == context_.cluster.node);
    if (!was_primary) copy_.note_loss();
    become_primary({etcd_.pair().roles.term + 1, context_.cluster.node, address_}, {});
  }
  primary_.value().go_alone();
  publish(false);
}

std::optional<Inheritance> Node::begin_trading() {
  if (!primary_ || !primary_->may_trade()) return std::nullopt;
  owner_has_logs_ = true;
  Inheritance inheritance = copy_.bequeath(context_.config.calendar.day_at(context_.host.wall()).yyyymmdd);
  inheritance.lines_closed = lines_closed_;
  return inheritance;
}

void Node::on_gateway_opened(const journal::LogFile& file, const journal::Ring& ring, Channels& channels) {
  copy_.on_gateway_opened();
  primary_.value().open({file.path(), day_of(file.path()), &ring, channels.gate.get()}, channels);
}

void Node::before_gateway_closes() noexcept {
  if (primary_) primary_->close();
  lines_closed_ = context_.host.now();
}

void Node::resign(const link::Yield& yield) {
  if (primary_) primary_->resign(yield);
  publish(false);
}

void Node::publish(bool firm_has_changed) {
  {
    const std::lock_guard lock(view_mutex_);
    if (firm_has_changed) view_.firm = etcd_.firm();
    view_.reaches_etcd = etcd_.firm() && !etcd_.is_lost();
    if (primary_) {
      primary_->describe(view_);
    } else {
      const bool is_in_sync = follower_.follows() && etcd_.pair().roles.standby == context_.cluster.node;
      view_.state = follower_.is_connected() ? NodeState::CatchingUp : NodeState::Waiting;
      if (is_in_sync) view_.state = NodeState::Standby;
      view_.term = etcd_.pair().roles.term;
      view_.lag_bytes = 0;
      view_.checks_passed = follower_.latest_ack().checks_passed;
      view_.checks_failed = follower_.latest_ack().checks_failed;
    }
  }
  may_trade_.store(primary_ && primary_->may_trade(), std::memory_order_release);
  is_primary_.store(primary_.has_value(), std::memory_order_release);
}

NodeState Node::state() const {
  const std::lock_guard lock(view_mutex_);
  return view_.state;
}

ClusterView Node::view() const {
  const std::lock_guard lock(view_mutex_);
  return view_;
}

}  // namespace ordergate::gateway
