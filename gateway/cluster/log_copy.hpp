// A node's logs while it isn't the primary. They are the primary's bytes at the same offsets, under a header of their
// own. Owned by the cluster thread, but for record().
#pragma once

#include <mutex>

#include "gateway/cluster/log_extent.hpp"
#include "gateway/cluster/node_file.hpp"
#include "gateway/cluster/replica.hpp"

namespace ordergate::gateway {

class LogCopy {
 public:
  // Joins a ring that a killed process left to its log, and finds out whether records are lost.
  LogCopy(const Config& config, OperatorLog& log);

  const NodeFile& node_file() const noexcept { return node_file_; }
  // Of the newest log.
  LogExtent extent();

  // Keeps that day's log up to the offset, and no later one. Whole steps that must go are set aside in a file.
  void resume(std::uint32_t day, std::uint64_t offset);
  // After resume(). The bytes go straight to the file.
  void copy(std::string_view bytes);
  // The copy is whole and may be believed. From now on the bytes go to replica().
  void follow(const PairRoles& primary);

  // These two are of the log that resume() named.
  std::uint32_t day() const noexcept { return day_; }
  std::uint64_t copied() const noexcept { return copied_; }
  // Null unless it follows.
  Replica* replica() noexcept { return replica_.get(); }
  // After a fault of the State, so that it is built again from the log.
  void close_replica() { take_open_day(); }

  // Recorder thread.
  void record(Stamp now);

  // For a node that an operator makes the primary, although the other may have more.
  void note_loss() { node_file_.note_loss(); }
  Inheritance bequeath(std::uint32_t today);
  // The pair's first primary makes its logs the pair's, whatever they hold.
  void found_pair();
  // A Gateway has written its Start record.
  void on_gateway_opened() {
    node_file_.set(NodeFile::Role::Primary, false);
    has_traded_ = true;
  }

 private:
  std::filesystem::path path_of(std::uint32_t day) const;
  std::filesystem::path ring_of(const std::filesystem::path& log) const;
  void vouch_for(const std::filesystem::path& log, std::uint64_t end) const;
  bool join_ring_to(const std::filesystem::path& log) const;
  OpenDay take_open_day();
  void finish_copy();
  void set_aside(const std::filesystem::path& log, std::uint64_t from, std::uint64_t to) const;

  const Config& config_;
  OperatorLog& log_;
  NodeFile node_file_;
  bool has_traded_ = false;  // in this process
  LogExtent extent_;         // as it was last given
  std::uint32_t day_ = 0;
  std::filesystem::path copy_path_;  // a new log is a draft until it is whole
  Descriptor copy_;
  std::uint64_t copied_ = 0;
  std::mutex replica_mutex_;  // against record(), while the pointer changes
  std::unique_ptr<Replica> replica_;
};

}  // namespace ordergate::gateway
