// What the exchange keeps of one line whether or not anybody is connected: the run's numbered reports, for sending
// and for replay, its lock, and the dice for its faults.
#pragma once

#include <random>
#include <span>

#include "core/protocol/tmp/codec.hpp"
#include "exchange-sim/line_lock.hpp"
#include "exchange-sim/report_store.hpp"

namespace ordergate::sim {

class Session;

class Line {
 public:
  Line(const LineConfig& line, std::uint16_t place, const Matcher& matcher, const LockLimits& limits)
      : config(line),
        index(place),
        lock(limits),
        reports(matcher, place),
        matcher_(matcher),
        dice_(std::uint64_t{line.faults.seed} << 32U | std::uint64_t{line.fcm_id} << 16U | line.session_id) {}

  // From 0 to count - 1. The same seed gives the same throws on every platform.
  std::uint32_t throw_dice(std::uint32_t count) { return static_cast<std::uint32_t>(dice_() % count); }

  void end_run() {
    reports.clear();
    lock.clear_counts();
  }

  std::size_t encode(std::span<char> space, const Event& event, std::uint32_t seq) const noexcept {
    tmp::Report report = matcher_.report_of(event);
    report.header.session_fcm_id = config.fcm_id;
    report.header.session_id = config.session_id;
    report.header.msg_seq_num = report.rpt_seq = seq;
    return tmp::encode(space, report);
  }

  const LineConfig& config;
  const std::uint16_t index;
  LineLock lock;
  ReportStore reports;
  Session* holder = nullptr;   // the session whose L40 was accepted
  bool short_reports = false;  // as the latest logon asked

 private:
  const Matcher& matcher_;
  std::mt19937_64 dice_;
};

}  // namespace ordergate::sim
