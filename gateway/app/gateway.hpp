// The gateway for one trading day, assembled but without threads: each part has a poll(), which its thread, or a test
// that steps them all by hand, calls in a loop.
#pragma once

#include "core/journal/shared_end.hpp"
#include "gateway/admin/admin_commands.hpp"
#include "gateway/app/oms_core.hpp"
#include "gateway/app/opening.hpp"
#include "gateway/app/receiver.hpp"

namespace ordergate::gateway {

class Gateway {
 public:
  struct Setup {
    std::uint32_t trading_day = 0;
    std::string conditions;  // the text of the log's Start record
    std::function<void()> on_trading = [] {};
    bool after_roll = false;  // this process has just closed the previous day
    Cluster* cluster = nullptr;
    Inheritance inheritance;
  };

  // Recovers the day, or begins it. Throws what stands in the way.
  Gateway(const Config& config, Setup setup, Host& host, OperatorLog& log);
  ~Gateway();

  const Config& config() const noexcept { return config_; }
  // Once the threads have stopped: the configuration with what `reload` has changed.
  Config config_in_force() const { return commands_.config_in_force(); }
  // When the log's day ends. That is the next roll, or later if the log is that of a later day than today.
  WallTime day_end() const noexcept { return day_end_; }

  Channels& channels() noexcept { return *channels_; }
  OmsCore& core() noexcept { return core_; }
  Receiver& receiver() noexcept { return receiver_; }
  // One turn of the service thread; returns how much work it did.
  std::size_t poll_service();
  // The same for the recorder thread.
  std::size_t poll_recorder(Stamp now);
  // Once the threads have stopped: ends the log with a Stop. False if it is not complete on disk.
  bool finish_log(Stamp now);
  journal::Recorder& recorder() noexcept { return recorder_; }
  const journal::Ring& ring() const noexcept { return ring_; }
  const journal::LogFile& file() const noexcept { return *file_; }

 private:
  void mark_shared_end();

  const Config& config_;
  Stamp started_;
  std::unique_ptr<Channels> channels_;
  std::unique_ptr<State> state_;
  std::unique_ptr<journal::LogFile> file_;
  LogDay day_;
  WallTime day_end_;
  journal::Ring ring_;
  journal::Recorder recorder_;
  std::optional<journal::SharedEnd> shared_end_;  // in a pair
  std::filesystem::path previous_log_;            // until its end is known to be shared
  OmsCore core_;
  SharedRoster roster_;  // the service thread's
  History history_;
  AdminCommands commands_;
  Background background_;
  NoticeWriter notices_;
  Receiver receiver_;
};

}  // namespace ordergate::gateway
