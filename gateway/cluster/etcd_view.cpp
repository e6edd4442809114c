#include "gateway/cluster/etcd_view.hpp"

namespace ordergate::gateway {
namespace {

using namespace std::chrono_literals;

constexpr Nanos kRetryAfter = 50ms;
constexpr Nanos kLostAfter = 2s;

}  // namespace

bool EtcdView::is_due(Nanos period, Stamp now) const noexcept {
  return !request_ && now - asked_at_ >= (is_reached_ ? period : kRetryAfter);
}

void EtcdView::ask(Registry::Request request) {
  request.revision = pair_.revision;
  asked_at_ = context_.host.now();
  registry_.ask(request);
  request_ = std::move(request);
}

std::optional<EtcdView::Outcome> EtcdView::poll() {
  if (!request_) return std::nullopt;
  auto answer = registry_.take_answer();
  if (!answer) return std::nullopt;
  Outcome outcome{*request_};
  request_.reset();
  is_reached_ = answer->failure.empty();
  if (!is_reached_) {
    const Stamp now = context_.host.now();
    failing_since_ = std::min(failing_since_, now);
    if (now - failing_since_ >= kLostAfter && !std::exchange(is_lost_, true)) {
      context_.log.write(Severity::Error, "etcd can't be reached, so no node can take over: " + answer->failure);
    }
    return outcome;
  }
  failing_since_ = kNever;
  if (std::exchange(is_lost_, false)) context_.log.write(Severity::Info, "etcd can be reached again");
  const std::vector<PairView>& pairs = answer->firm.pairs;
  const auto ours = std::ranges::find(pairs, context_.cluster.name, &PairView::name);
  pair_ = ours != pairs.end() ? *ours : PairView{};
  firm_ = std::move(answer->firm);
  outcome.succeeded = answer->succeeded;
  outcome.leased_until = asked_at_ + answer->lease_time;
  return outcome;
}

}  // namespace ordergate::gateway
