#include "gateway/cluster/etcd/etcd_registry.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>

#include "core/base/text.hpp"
#include "core/platform/scheduling.hpp"
#include "gateway/cluster/etcd/etcd.hpp"

namespace ordergate::gateway {
namespace {

constexpr std::chrono::seconds kLeaseTime{1};
constexpr std::chrono::seconds kRequestTime{1};
constexpr Etcd::Limits kRegistryLimits{std::chrono::milliseconds(400), std::size_t{16} << 20U};

std::string roles_text(const PairRoles& roles) {
  return nlohmann::json{
      {"term", roles.term}, {"primary", roles.primary}, {"address", roles.address}, {"standby", roles.standby}}
      .dump();
}

// Fields that a later version adds are ignored.
std::optional<PairRoles> parse_roles(const std::string& text) try {
  const auto json = nlohmann::json::parse(text);
  PairRoles roles{json.at("term").get<std::uint64_t>(), json.at("primary").get<std::string>(),
                  json.at("address").get<std::string>(), json.at("standby").get<std::string>()};
  if (!json.at("term").is_number_unsigned() || !is_printable(roles.primary + roles.address + roles.standby)) {
    return std::nullopt;
  }
  return roles;
} catch (const nlohmann::json::exception&) {
  return std::nullopt;
}

// One pair's keys and this node's lease. Owned by the etcd thread.
class PairKeys {
 public:
  PairKeys(const ClusterConfig& config, Etcd& etcd)
      : etcd_(etcd),
        node_(config.node),
        roles_key_(fmt::format("{}{}/roles", kPairKeys, config.name)),
        lease_key_(fmt::format("{}{}/lease", kPairKeys, config.name)) {}

  Registry::Answer carry_out(const Registry::Request& request, Stamp deadline) try {
    const bool holds = request.lease == Registry::Request::Lease::Hold;
    Registry::Answer answer;
    if (request.lease == Registry::Request::Lease::Release) release(deadline);
    if (holds) answer.lease_time = hold(deadline);
    const bool attaches = holds && (request.roles || !is_attached_);
    Etcd::Outcome outcome = transact(request, attaches, deadline);
    // Someone has deleted or replaced the lease key. The transaction only read, so this repeats no write.
    if (holds && !attaches && outcome.succeeded && !is_attached_) outcome = transact(request, true, deadline);
    answer.succeeded = outcome.succeeded;
    answer.firm = view_of(outcome.entries);
    return answer;
  } catch (const std::exception& error) {
    return {.failure = error.what()};
  }

 private:
  Nanos hold(Stamp deadline) {
    if (lease_ != Etcd::LeaseId::None) {
      if (const auto ttl = etcd_.keep_alive(lease_, deadline); ttl.count() > 0) return ttl;
    }
    lease_ = Etcd::LeaseId::None;
    is_attached_ = false;
    const Etcd::Lease granted = etcd_.grant(kLeaseTime, deadline);
    lease_ = granted.id;
    return granted.ttl;
  }

  // A revocation without an answer may take effect at any time, so that lease is never renewed again.
  void release(Stamp deadline) {
    if (lease_ != Etcd::LeaseId::None) to_revoke_ = std::exchange(lease_, Etcd::LeaseId::None);
    if (to_revoke_ != Etcd::LeaseId::None) etcd_.revoke(to_revoke_, deadline);
    to_revoke_ = Etcd::LeaseId::None;
  }

  Etcd::Outcome transact(const Registry::Request& request, bool attaches, Stamp deadline) {
    constexpr auto kWrittenAt = Etcd::Condition::Kind::WrittenAt;
    Etcd::Transaction transaction{.read_prefix = std::string(kLiveKeys)};
    transaction.conditions.push_back({kWrittenAt, roles_key_, request.revision});
    if (request.only_if_vacant) transaction.conditions.push_back({kWrittenAt, lease_key_, 0});
    if (request.roles) transaction.puts.push_back({roles_key_, roles_text(*request.roles)});
    if (attaches) transaction.puts.push_back({lease_key_, node_, lease_});
    Etcd::Outcome outcome = etcd_.transact(transaction, deadline);
    const auto leased = std::ranges::find(outcome.entries, lease_key_, &Etcd::Entry::key);
    is_attached_ = leased != outcome.entries.end() && leased->lease == lease_;
    return outcome;
  }

  FirmView view_of(const std::vector<Etcd::Entry>& entries) const {
    FirmView firm;
    std::map<std::string_view, PairView> pairs;
    std::set<std::string_view> unreadable;
    for (const Etcd::Entry& entry : entries) {
      if (entry.key == kHaltKey) firm.halted_by = escaped(std::string_view(entry.value).substr(0, 200));
      if (!entry.key.starts_with(kPairKeys)) continue;
      const auto [name, leaf] = cut(std::string_view(entry.key).substr(kPairKeys.size()), '/');
      if (!is_valid_user_name(name)) continue;
      if (leaf == "lease") pairs[name].is_leased = true;
      if (leaf != "roles") continue;
      if (const auto roles = parse_roles(entry.value)) {
        pairs[name].roles = *roles;
        pairs[name].revision = entry.revision;
      } else if (entry.key == roles_key_) {
        throw std::runtime_error(
            fmt::format("etcd at {}: {} does not hold a pair's roles; restore it, or stop both nodes and run `{}`",
                        etcd_.url(), roles_key_, etcd_.command_to_delete(roles_key_)));
      } else {
        unreadable.insert(name);
      }
    }
    for (auto& [name, pair] : pairs) {
      pair.name = name;
      if (!unreadable.contains(name)) firm.pairs.push_back(std::move(pair));
    }
    return firm;
  }

  Etcd& etcd_;
  std::string node_;
  std::string roles_key_;
  std::string lease_key_;
  Etcd::LeaseId lease_ = Etcd::LeaseId::None;
  Etcd::LeaseId to_revoke_ = Etcd::LeaseId::None;
  bool is_attached_ = false;  // the lease key was on `lease_` when it was last read
};

class EtcdRegistry final : public Registry {
 public:
  EtcdRegistry(const ClusterConfig& config, Doorbell& doorbell)
      : etcd_(config, kRegistryLimits), keys_(config, etcd_), doorbell_(doorbell), thread_([this] { serve(); }) {}

  ~EtcdRegistry() override {
    {
      const std::lock_guard lock(mutex_);
      is_stopping_ = true;
    }
    asked_.notify_one();
    etcd_.abandon();
    thread_.join();
  }

  void ask(const Request& request) override {
    {
      const std::lock_guard lock(mutex_);
      request_ = request;
    }
    asked_.notify_one();
  }

  std::optional<Answer> take_answer() override {
    const std::lock_guard lock(mutex_);
    return std::exchange(answer_, std::nullopt);
  }

 private:
  std::optional<Request> await_request() {
    std::unique_lock lock(mutex_);
    asked_.wait(lock, [this] { return is_stopping_ || request_; });
    if (is_stopping_) return std::nullopt;
    return std::exchange(request_, std::nullopt);
  }

  void serve() {
    name_thread("oms-etcd");
    while (const std::optional<Request> request = await_request()) {
      Answer answer = keys_.carry_out(*request, monotonic_now() + kRequestTime);
      {
        const std::lock_guard lock(mutex_);
        answer_ = std::move(answer);
      }
      doorbell_.ring();
    }
  }

  Etcd etcd_;
  PairKeys keys_;
  Doorbell& doorbell_;
  std::mutex mutex_;  // guards the three after `asked_`, and is never held during a call to etcd
  std::condition_variable asked_;
  std::optional<Request> request_;
  std::optional<Answer> answer_;
  bool is_stopping_ = false;
  std::thread thread_;
};

}  // namespace

std::unique_ptr<Registry> make_etcd_registry(const ClusterConfig& config, Doorbell& doorbell) {
  return std::make_unique<EtcdRegistry>(config, doorbell);
}

}  // namespace ordergate::gateway
