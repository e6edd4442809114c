// The open day of a standby that follows its primary: its own log and journal ring, and the State that the same
// records give. It decides nothing. Owned by the cluster thread, but for record().
#pragma once

#include "core/journal/recorder.hpp"
#include "core/journal/shared_end.hpp"
#include "gateway/channels/operator_log.hpp"
#include "gateway/state/open_day.hpp"

namespace ordergate::gateway {

class Replica {
 public:
  // Reads the log. Throws what stands in the way.
  Replica(const Config& config, const std::filesystem::path& log, const OperatorLog& operator_log);

  // Just past the records that survive a kill of this process.
  std::uint64_t end() const noexcept { return ring_.appended(); }
  const State& state() const noexcept { return *day_.state; }
  // Whether the primary's last run ended with a clean stop, so that it wrote nothing more.
  bool has_seen_stop() const noexcept { return last_type_ == journal::RecordType::Stop; }

  bool is_failing() const noexcept { return recorder_.failing(); }

  // Only after commit() has returned true.
  void take(std::string_view bytes) { waiting_ += bytes; }
  // Commits the whole steps that have been taken. False if one must wait for the disk. Throws link::Broken if they are
  // not records.
  bool commit();
  // Applies what has been committed. It comes second, so that the primary needn't wait for it.
  void apply();

  // Recorder thread.
  void record(Stamp now);

  // Once the recorder thread has let go. The file then has every record, and is synced. Throws if that fails.
  OpenDay close();

 private:
  void apply(const journal::Record& record);

  journal::RecordType last_type_{};  // of the latest record but Commits
  OpenDay day_;
  journal::Ring ring_;
  journal::Recorder recorder_;
  journal::SharedEnd shared_end_;
  std::string waiting_;
  std::size_t checked_ = 0;  // how many of those bytes are whole records of the first step
  std::string unapplied_;
};

}  // namespace ordergate::gateway
