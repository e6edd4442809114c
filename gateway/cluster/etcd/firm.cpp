#include "gateway/cluster/etcd/firm.hpp"

#include <fmt/core.h>

#include <mutex>

#include "core/base/text.hpp"
#include "gateway/cluster/etcd/claim.hpp"
#include "gateway/cluster/etcd/etcd.hpp"

namespace ordergate::gateway {
namespace {

constexpr std::chrono::seconds kPatience{5};
// A call may carry the accounts of every pair, and so gets longer than one of the election.
constexpr Etcd::Limits kFirmLimits{std::chrono::seconds(2), std::size_t{64} << 20U};
constexpr std::size_t kMaxClaimBytes = 1'400'000;  // by default, etcd takes requests of up to 1.5 MiB
constexpr int kMaxClaimAttempts = 8;

}  // namespace

struct Firm::Parts {
  explicit Parts(const ClusterConfig& config)
      : key(std::string(kClaimKeys) + config.name),
        url_count(config.etcd.size()),
        for_claims(config, kFirmLimits),
        for_halts(config, kFirmLimits) {}

  // A read changes nothing, so it can try each member. The write that follows goes to the one that answered.
  Etcd::Outcome read(Etcd& etcd, std::string_view prefix, Stamp deadline) const {
    for (std::size_t tried = 1;; ++tried) {
      try {
        return etcd.transact({.read_prefix = std::string(prefix)}, deadline);
      } catch (const EtcdUnreachable&) {
        if (tried >= url_count || monotonic_now() >= deadline) throw;
      }
    }
  }

  Claim claim_in(const Etcd::Entry& entry) const {
    if (auto claim = Claim::parse(entry.value)) return std::move(*claim);
    throw std::runtime_error(fmt::format("etcd at {}: {} does not hold a pair's claim; restore it, or run `{}`",
                                         for_claims.url(), escaped(entry.key),
                                         for_claims.command_to_delete(entry.key)));
  }

  void refuse_overlap(const Claim& wanted, const std::vector<Etcd::Entry>& entries) const {
    for (const Etcd::Entry& entry : entries) {
      if (entry.key == key) continue;
      const auto obstacle = claim_in(entry).obstacle_to(wanted);
      if (!obstacle) continue;
      throw std::runtime_error(fmt::format(
          "{} belongs to pair {}; remove it there, and restart that pair or wait for its roll; if that pair is "
          "retired, run `{}`",
          *obstacle, escaped(entry.key.substr(kClaimKeys.size())), for_claims.command_to_delete(entry.key)));
    }
  }

  // False if a claim has changed since `read_revision`.
  bool write(const Claim& wanted, std::int64_t own_revision, std::int64_t read_revision, Stamp deadline) {
    using Kind = Etcd::Condition::Kind;
    const std::string text = wanted.text();
    if (text.size() > kMaxClaimBytes) {
      throw std::runtime_error(
          fmt::format("the claim of {} accounts takes {} bytes, but etcd has room for {}; divide them among more pairs",
                      wanted.accounts.size(), text.size(), kMaxClaimBytes));
    }
    known = known.shared_with(wanted);  // a write without an answer may take effect
    Etcd::Transaction transaction;
    transaction.conditions.push_back({Kind::WrittenAt, key, own_revision});
    transaction.conditions.push_back({Kind::NoneWrittenAfter, std::string(kClaimKeys), read_revision});
    transaction.puts.push_back({key, text});
    return for_claims.transact(transaction, deadline).succeeded;
  }

  // `change` makes the wanted claim from the one that etcd has.
  void change_claim(const std::function<Claim(const Claim&)>& change) {
    const Stamp deadline = monotonic_now() + kPatience;
    for (int attempt = 0; attempt < kMaxClaimAttempts; ++attempt) {
      const Etcd::Outcome all = read(for_claims, kClaimKeys, deadline);
      const auto own = std::ranges::find(all.entries, key, &Etcd::Entry::key);
      const bool has_own = own != all.entries.end();
      known = has_own ? claim_in(*own) : Claim{};
      Claim wanted = change(known);
      refuse_overlap(wanted, all.entries);
      if (wanted != known && !write(wanted, has_own ? own->revision : 0, all.revision, deadline)) continue;
      known = std::move(wanted);
      return;
    }
    throw std::runtime_error("other pairs keep changing their claims in etcd; try again");
  }

  const std::string key;
  const std::size_t url_count;
  std::mutex claims_mutex;
  Etcd for_claims;
  Claim known;  // what the pair has for certain, as far as this object can tell
  // A halt doesn't wait behind a claim.
  std::mutex halts_mutex;
  Etcd for_halts;
};

Firm::Firm(const ClusterConfig& config) : parts_(std::make_unique<Parts>(config)) {}

Firm::~Firm() = default;

void Firm::claim(const Config& config) {
  const std::lock_guard lock(parts_->claims_mutex);
  parts_->change_claim([&](const Claim& held) {
    Claim wanted = Claim::of(config);
    if (config.trading.reference == nullptr) wanted.accounts = held.accounts;
    return wanted;
  });
}

void Firm::claim_also(const Config& config) {
  const Claim more = Claim::of(config);
  const std::lock_guard lock(parts_->claims_mutex);
  if (parts_->known.shared_with(more) == more) return;
  parts_->change_claim([&](const Claim& held) { return held.joined_with(more); });
}

void Firm::set_halt(const std::optional<std::string>& by) {
  const std::lock_guard lock(parts_->halts_mutex);
  const Stamp deadline = monotonic_now() + kPatience;
  parts_->read(parts_->for_halts, kHaltKey, deadline);  // finds a member that answers
  Etcd::Transaction transaction;
  if (by) {
    transaction.puts.push_back({std::string(kHaltKey), *by});
  } else {
    transaction.deletions.emplace_back(kHaltKey);
  }
  parts_->for_halts.transact(transaction, deadline);
}

}  // namespace ordergate::gateway
