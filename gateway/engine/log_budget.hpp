// How the journal's ring is shared out when the disk falls behind. As the ring fills, work stops in the order of
// LogUse. A step of work that is allowed to begin always has room to finish.
#pragma once

#include "core/journal/format.hpp"
#include "gateway/config/config.hpp"

namespace ordergate::gateway {

enum class LogUse : std::uint8_t {
  NewOrder,          // also reference data, and evidence on stalls
  Refusal,           // for a protocol that has to log even its refusals
  SessionMessage,    // for a protocol that logs its logons and heartbeats
  Change,            // cancels above all; also the gateway's own work on orders
  Report,            // the exchange's reports, and a logon that may be an operator's
  Control,           // halts, resumes and mass cancels
  HaltOfEverything,  // the last record that fits
};

// The most that one step of the core's work can produce.
struct StepBounds {
  // A report of the exchange may first answer the order's own request or reinstate it, and then have its own outcome.
  static constexpr std::size_t kOutcomes = 2;
  // An adapter may tell one outcome as an ack, a fill and a removal, to the order's owner and to each drop copy.
  static constexpr std::size_t kMessagesPerOutcome = 3 * (1 + FixConfig::kMaxDropCopies);
  static constexpr std::size_t kRequests = 1;
  static constexpr std::size_t kNotices = 8;
  // Also what each line can add while it is flushed and timed, which includes the notices of its loss.
  static constexpr std::size_t kOutputs =
      kRequests + kOutcomes * (1 + kMessagesPerOutcome) + kNotices * (1 + kMaxLines);

  static constexpr std::size_t kShortTextBytes = 160;  // of any record that a step writes, but for Sent and entries

  template <Fields Kind>
  static constexpr std::size_t kBytesOf = journal::room_to_encode<Kind>({}) + kShortTextBytes;

  static constexpr std::size_t kFixReportBytes =
      journal::room_to_encode<journal::FixReport>({}) + journal::FixReport::kMostTextBytes;
  static constexpr std::size_t kLogBytes =
      kOutcomes * (kBytesOf<journal::Event> + kMessagesPerOutcome * kFixReportBytes) +
      2 * kBytesOf<journal::FixRequest> + sizeof(journal::FixEcho) + kBytesOf<journal::Unlogged> +
      kBytesOf<journal::Request> + kBytesOf<journal::Control> + 2 * kBytesOf<journal::Line> + journal::kCommitBytes;
  static_assert(kLogBytes >= journal::kMaxRecordBytes, "a step may also be one record of any size");
};

class LogBudget {
 public:
  constexpr explicit LogBudget(std::size_t ring_bytes) noexcept {
    // The top of the ring is reserved in bytes. Each line that is up can go down once more, which is always logged.
    constexpr std::size_t kControl = StepBounds::kBytesOf<journal::Control> + journal::kCommitBytes;
    constexpr std::size_t kLinesDown = kMaxLines * (journal::room_to_encode<journal::Line>({}) + journal::kCommitBytes);
    constexpr std::size_t kControlsAfterReportsStop = 16;
    const std::size_t halt = ring_bytes - kControl;
    const std::size_t control = halt - kLinesDown - kControl;
    const std::size_t report = control - kControlsAfterReportsStop * kControl - StepBounds::kLogBytes;

    // The rest is shared in proportion. The last quarter is left for the answers to what has been sent. A connection
    // that was ended for want of room for a refusal can log on again, so that the cancels behind it get their turn.
    const auto sixteenths = [&](std::size_t count) { return std::min(ring_bytes / 16 * count, report); };
    limits_ = {sixteenths(8), sixteenths(10), sixteenths(11), sixteenths(12), report, control, halt};
  }

  // A step of this kind may begin while the ring holds fewer bytes than this.
  constexpr std::size_t limit(LogUse use) const noexcept { return limits_[raw(use)]; }

 private:
  std::array<std::size_t, raw(LogUse::HaltOfEverything) + 1> limits_{};
};

}  // namespace ordergate::gateway
