#include "tests/gateway/simulation/rig/model_etcd.hpp"

#include <algorithm>

namespace ordergate::simulation {
namespace {

using namespace std::chrono_literals;
using Lease = gateway::Registry::Request::Lease;

constexpr Nanos kLeaseTime = 1s;
constexpr Nanos kTimeOut = 400ms;

}  // namespace

void ModelEtcd::Client::ask(const Request& request) {
  answer_ = std::make_shared<std::optional<Answer>>();
  asked_at_ = etcd_.now_;
  etcd_.pending_.push_back({node_, id_, request, answer_});
}

std::optional<gateway::Registry::Answer> ModelEtcd::Client::take_answer() {
  if (*answer_ && etcd_.reaches[node_]) return *answer_;
  return etcd_.now_ - asked_at_ >= kTimeOut ? std::optional(Answer{"timed out"}) : std::nullopt;
}

std::size_t ModelEtcd::step() {
  // As a new leader does, it gives each lease its whole time again.
  if (!is_up) lease_ends_ = now_ + kLeaseTime;
  pair_.is_leased = pair_.is_leased && now_ < lease_ends_;
  // The newest first, so that one which was held up meets the changes that came after it.
  const auto next =
      std::find_if(pending_.rbegin(), pending_.rend(), [&](const Pending& each) { return reaches[each.node]; });
  if (!is_up || next == pending_.rend()) return 0;
  *next->answer = serve(*next);
  pending_.erase(std::next(next).base());
  return 1;
}

gateway::Registry::Answer ModelEtcd::serve(const Pending& pending) {
  const gateway::Registry::Request& request = pending.request;
  const bool is_holder = pair_.is_leased && lease_holder_ == pending.client;
  if (request.lease == Lease::Release && is_holder) pair_.is_leased = false;
  const bool holds = request.revision == pair_.revision && !(request.only_if_vacant && pair_.is_leased);
  if (request.lease == Lease::Hold && (holds || is_holder)) {
    pair_.is_leased = true;
    lease_holder_ = pending.client;
    lease_ends_ = now_ + kLeaseTime;
  }
  if (holds && request.roles) {
    pair_.roles = *request.roles;
    pair_.revision = ++revision_;
  }
  return {
      .succeeded = holds, .lease_time = kLeaseTime, .firm = {.pairs = std::vector(pair_.revision != 0 ? 1 : 0, pair_)}};
}

}  // namespace ordergate::simulation
