// What the commands and the metrics know of the cluster, and can ask of it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/platform/waiting.hpp"

namespace ordergate::gateway {

struct Config;

// What etcd holds of a pair.
struct PairRoles {
  std::uint64_t term = 0;  // rises each time a node becomes the primary; zero if none ever has
  std::string primary;
  std::string address;  // the primary's cluster.listen
  std::string standby;  // empty unless it is in sync

  bool operator==(const PairRoles&) const = default;
};

struct PairView {
  std::string name;
  PairRoles roles;
  std::int64_t revision = 0;  // of the roles, which etcd raises with each write
  bool is_leased = false;     // its primary has been heard from lately
};

struct FirmView {
  std::vector<PairView> pairs;           // by name
  std::optional<std::string> halted_by;  // set while `halt firm` is in force
};

enum class NodeState : std::uint8_t {
  Waiting,     // neither the primary nor following one
  CatchingUp,  // a standby that can't take over yet
  Standby,
  Alone,     // the primary, with no standby in sync
  Paired,    // the primary, with one
  Isolated,  // the primary, but it reaches neither etcd nor its standby, and so doesn't trade
};

inline constexpr std::array<std::string_view, 6> kNodeStateNames{"waiting", "catching-up", "standby",
                                                                 "alone",   "paired",      "isolated"};

struct ClusterView {
  NodeState state = NodeState::Waiting;
  std::uint64_t term = 0;
  bool reaches_etcd = false;
  std::uint64_t lag_bytes = 0;      // on a primary: the records that its standby has yet to confirm
  std::uint64_t checks_passed = 0;  // comparisons of the two nodes' states
  std::uint64_t checks_failed = 0;
  std::optional<FirmView> firm;  // as etcd last gave it
};

// Any thread but the core and the receive thread may call it.
class Cluster {
 public:
  virtual ~Cluster() = default;

  // The cluster thread's.
  virtual Doorbell& doorbell() noexcept = 0;
  virtual ClusterView view() const = 0;
  // Returns at once. The gateway then stops, and the standby takes over.
  virtual void hand_over() = 0;

  // These two wait for etcd, and throw what stands in the way.
  virtual void claim_also(const Config& wanted) = 0;
  virtual void set_firm_halt(const std::optional<std::string>& by) = 0;
};

}  // namespace ordergate::gateway
