#include "gateway/cluster/log_copy.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include "core/journal/file_writes.hpp"
#include "core/journal/reader.hpp"

namespace ordergate::gateway {
namespace {

namespace fs = std::filesystem;
using Role = NodeFile::Role;

std::optional<fs::path> newest_log(const Config& config) {
  const std::vector<fs::path> logs = journal::logs_in(config.log_dir);
  return logs.empty() ? std::nullopt : std::optional(logs.back());
}

fs::path unused_name(const fs::path& log) {
  fs::path name;
  for (int number = 1; name.empty() || exists(name); ++number) name = fmt::format("{}.aside-{}", log.string(), number);
  return name;
}

}  // namespace

LogCopy::LogCopy(const Config& config, OperatorLog& log) : config_(config), log_(log), node_file_(config.log_dir) {
  const auto newest = newest_log(config);
  const bool is_whole = newest ? join_ring_to(*newest) : node_file_.role() == Role::None;
  if (!is_whole) node_file_.note_loss();
}

fs::path LogCopy::path_of(std::uint32_t day) const {
  return config_.log_dir / std::to_string(day) / journal::kFileName;
}

fs::path LogCopy::ring_of(const fs::path& log) const {
  return journal::Ring::path_for(config_.journal.ring_dir, journal::Reader(log).header().file_id);
}

// An empty ring tells the next opening of the log that there has been no power cut, and that it is synced so far.
void LogCopy::vouch_for(const fs::path& log, std::uint64_t end) const {
  const journal::Ring witness(ring_of(log), journal::Reader(log).header().file_id, end, journal::kMaxRecordBytes);
}

// False if records may be lost.
bool LogCopy::join_ring_to(const fs::path& log) const {
  return !journal::LogFile(log, config_.journal.ring_dir, [](const journal::Record&) {}).resumption().may_have_lost;
}

LogExtent LogCopy::extent() {
  copy_ = {};
  const auto newest = newest_log(config_);
  if (!newest) return extent_ = {};
  if (!replica_) join_ring_to(*newest);  // a deposed primary leaves its last records there
  extent_ = LogExtent::of(*newest);
  if (replica_) extent_.end = replica_->end();
  return extent_;
}

OpenDay LogCopy::take_open_day() {
  std::unique_lock lock(replica_mutex_);
  const std::unique_ptr<Replica> replica = std::move(replica_);
  lock.unlock();
  return replica ? replica->close() : OpenDay{};
}

void LogCopy::resume(std::uint32_t day, std::uint64_t offset) {
  const bool is_stranger = node_file_.role() == Role::None && extent_.day != 0 && day_ == 0;
  if (is_stranger && offset == 0) {
    throw std::runtime_error(fmt::format("{} has logs that are not this pair's; move them away, or set another log_dir",
                                         config_.log_dir.string()));
  }
  if (offset != 0 && (day != extent_.day || offset > extent_.end || offset < sizeof(journal::FileHeader))) {
    throw std::runtime_error("the primary names a part of the log that this node doesn't have");
  }
  take_open_day();
  if (copy_ && day > day_) finish_copy();

  for (const fs::path& log : journal::logs_in(config_.log_dir)) {
    if (day_of(log) < day && day_of(log) >= extent_.day) {
      fs::remove(ring_of(log));
      journal::SharedEnd(log).set(file_size(log));
    } else if (day_of(log) > day || (day_of(log) == day && offset == 0)) {
      fs::remove(ring_of(log));
      set_aside(log, 0, file_size(log));
      fs::remove(log);
      journal::SharedEnd::remove(log);
    }
  }
  day_ = day;
  copy_path_ = path_of(day);
  if (offset == 0) {
    copy_path_ += ".copy";
    journal::LogFile::create(copy_path_, day, {});
  } else {
    if (offset < extent_.end) set_aside(copy_path_, offset, extent_.end);
    vouch_for(copy_path_, offset);
    resize_file(copy_path_, offset);
  }
  copy_ = open_file(copy_path_, O_WRONLY);
  copied_ = file_size(copy_path_);
  extent_ = {day, 0};
}

// The file that is set aside is a whole log, which the analyser can read.
void LogCopy::set_aside(const fs::path& log, std::uint64_t from, std::uint64_t to) const {
  const fs::path name = unused_name(log);
  copy_file(log, name);
  journal::sync_entry(name);
  log_.write(Severity::Warning, fmt::format("the primary doesn't have the last {} bytes of {}. They are dropped, and "
                                            "the log as it was is kept as {}",
                                            to - from, log.string(), name.filename().string()));
}

void LogCopy::copy(std::string_view bytes) { journal::write_at(copy_, copy_path_, bytes, copied_); }

void LogCopy::finish_copy() {
  const fs::path log = path_of(day_);
  copy_ = {};
  journal::sync_entry(copy_path_);
  const journal::SharedEnd mark(log);  // before a follower can see the log
  vouch_for(copy_path_, copied_);
  rename(copy_path_, log);
  journal::sync_entry(log.parent_path());
}

void LogCopy::follow(const PairRoles& primary) {
  finish_copy();
  log_.write_also_to(path_of(day_).parent_path() / "gateway.log");
  auto replica = std::make_unique<Replica>(config_, path_of(day_), log_);
  if (replica->end() != copied_) throw std::runtime_error("the copy of the primary's log doesn't end with a step");
  node_file_.set(Role::Standby, false, primary);
  const std::lock_guard lock(replica_mutex_);
  replica_ = std::move(replica);
}

void LogCopy::record(Stamp now) {
  const std::lock_guard lock(replica_mutex_);
  if (replica_) replica_->record(now);
}

void LogCopy::found_pair() {
  if (node_file_.role() == Role::None) node_file_.set(Role::Primary, node_file_.has_lost_records());
}

Inheritance LogCopy::bequeath(std::uint32_t today) {
  const bool was_standby = node_file_.role() == Role::Standby;
  // An asynchronous primary may have gone on past what it had shipped, unless that ends with its Stop.
  const bool may_lag = was_standby && config_.cluster.value().is_async;
  const bool has_lost = node_file_.has_lost_records();
  Inheritance inheritance{.after_loss = has_lost || (may_lag && replica_ && !replica_->has_seen_stop())};
  if (replica_) replica_->apply();
  inheritance.day = take_open_day();
  copy_ = {};
  day_ = 0;
  const auto newest = newest_log(config_);
  if (!newest) return inheritance;
  inheritance.keeps_reference = (was_standby || has_traded_) && day_of(*newest) >= today;
  if (inheritance.day.state && inheritance.keeps_reference) return inheritance;

  // The log is read again, and its ring tells that reading whether anything is lost.
  inheritance.day = {};
  if (has_lost || may_lag) {
    join_ring_to(*newest);
    fs::remove(ring_of(*newest));
  } else if (!exists(ring_of(*newest))) {
    vouch_for(*newest, sizeof(journal::FileHeader));
  }
  return inheritance;
}

}  // namespace ordergate::gateway
