// The file `node` in a log_dir: what a node must remember of its part in the pair, across restarts. Without it, a node
// that had lost its disk would believe etcd that it is in sync. Owned by the cluster thread.
#pragma once

#include <filesystem>

#include "gateway/channels/cluster.hpp"

namespace ordergate::gateway {

class NodeFile {
 public:
  enum class Role : std::uint8_t { None, Primary, Standby };

  // Throws if the file is there, but isn't one of ours.
  explicit NodeFile(const std::filesystem::path& log_dir);

  // The latest in which it wrote its log. None if these logs have never been the pair's.
  Role role() const noexcept { return role_; }
  // Whether the log may lack records that it once had, as after a power cut.
  bool has_lost_records() const noexcept { return has_lost_records_; }
  bool is_complete() const noexcept { return role_ != Role::None && !has_lost_records_; }
  // The primary that a standby followed last, so that it can find it again without etcd. Otherwise its term is zero.
  const PairRoles& followed() const noexcept { return followed_; }

  // It is on disk when these return.
  void set(Role role, bool has_lost_records, const PairRoles& followed = {});
  void note_loss() { set(role_, true, followed_); }

 private:
  std::filesystem::path path_;
  Role role_ = Role::None;
  bool has_lost_records_ = false;
  PairRoles followed_;
};

}  // namespace ordergate::gateway
