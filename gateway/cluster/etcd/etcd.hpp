// A small blocking client of etcd's JSON gateway: transactions and leases. One thread at a time may use it.
// A call that fails throws one line with the URL and the cause, and the next call begins with the next URL.
#pragma once

#include "gateway/cluster/etcd/firm.hpp"

namespace ordergate::gateway {

inline constexpr std::string_view kLiveKeys = "/ordergate/live/";
inline constexpr std::string_view kPairKeys = "/ordergate/live/pairs/";
inline constexpr std::string_view kHaltKey = "/ordergate/live/halt";
inline constexpr std::string_view kClaimKeys = "/ordergate/claims/";

class Etcd {
 public:
  enum class LeaseId : std::int64_t { None };

  struct Limits {
    Nanos call_time{};
    std::size_t answer_bytes = 0;
  };

  struct Lease {
    LeaseId id = LeaseId::None;
    std::chrono::seconds ttl{};
  };

  struct Entry {
    std::string key;
    std::string value;
    LeaseId lease = LeaseId::None;
    std::int64_t revision = 0;  // of its latest write
  };

  struct Condition {
    enum class Kind : std::uint8_t {
      WrittenAt,         // the key has that revision, which is zero if it is absent
      NoneWrittenAfter,  // no key with that prefix has a later one
    };

    Kind kind{};
    std::string key;
    std::int64_t revision = 0;
  };

  struct Transaction {
    std::vector<Condition> conditions;
    std::vector<Entry> puts;  // these two are made if the conditions hold
    std::vector<std::string> deletions;
    std::string read_prefix;  // unless it is empty, its keys are read afterwards in either case, linearizably
  };

  struct Outcome {
    bool succeeded = false;
    std::int64_t revision = 0;  // of the whole store
    std::vector<Entry> entries;
  };

  Etcd(const ClusterConfig& config, Limits limits);
  ~Etcd();

  // These throw EtcdUnreachable, or std::runtime_error if etcd refuses. A request that may have been delivered is
  // never sent again.
  Outcome transact(const Transaction& transaction, Stamp deadline);
  Lease grant(std::chrono::seconds ttl, Stamp deadline);
  // The new time to live, or zero if the lease has ended.
  std::chrono::seconds keep_alive(LeaseId lease, Stamp deadline);
  // A lease that has ended already is no failure.
  void revoke(LeaseId lease, Stamp deadline);

  // Any thread may call it. The present call and all later ones fail at once.
  void abandon() noexcept;

  // Where the next call goes, which is where the last one went if it succeeded.
  const std::string& url() const noexcept;
  // The command with which an operator deletes the key.
  std::string command_to_delete(std::string_view key) const;

 private:
  class Session;

  std::unique_ptr<Session> session_;
};

}  // namespace ordergate::gateway
