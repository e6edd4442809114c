// The election's port to etcd: a pair's roles, which change only by compare-and-swap, and its primary's lease.
// No call waits. Owned by the cluster thread.
#pragma once

#include "gateway/channels/cluster.hpp"

namespace ordergate::gateway {

class Registry {
 public:
  // Its conditions are judged, and its changes made, in one transaction. A request without an answer may still take
  // effect, at any later time.
  struct Request {
    enum class Lease : std::uint8_t {
      Leave,
      Hold,     // renew ours, or get a new one. If the conditions hold, the pair is leased for as long as it lasts
      Release,  // end ours, before all else
    };

    Lease lease = Lease::Leave;
    std::int64_t revision = 0;       // a condition: the roles still have it. Zero is that there are none
    bool only_if_vacant = false;     // a condition: the pair is not leased
    std::optional<PairRoles> roles;  // to write, with Lease::Hold. Even the same roles get a new revision
  };

  struct Answer {
    std::string failure;     // empty if etcd has answered, and the rest is valid
    bool succeeded = false;  // the conditions held
    Nanos lease_time{};      // with Lease::Hold: it lasts at least this long from when the request was made
    FirmView firm;           // just after the transaction
  };

  virtual ~Registry() = default;

  // Only once the request before has had its answer. Every request gets one, within about a second.
  virtual void ask(const Request& request) = 0;
  virtual std::optional<Answer> take_answer() = 0;
};

}  // namespace ordergate::gateway
