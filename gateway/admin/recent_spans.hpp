// The spans of the requests that were sent in the last minutes, and the slowest of those requests. They are read back
// from the log, and only when somebody asks, so they cost the order path nothing. Owned by the service thread.
#pragma once

#include <deque>
#include <map>

#include "core/base/histogram.hpp"
#include "core/journal/reader.hpp"
#include "core/journal/records.hpp"
#include "core/oms/directory.hpp"

namespace ordergate::gateway {

struct CommandContext;

// The analyser has the same names for them.
enum class SpanKind : std::uint8_t { Inbound, Ring, Core, Standby, Send, Gateway, Outbound, Exchange };
inline constexpr std::array<std::string_view, 8> kSpanNames{"T1-T0", "ring",  "core",  "standby",
                                                            "send",  "T2-T1", "T2-T0", "T3-T2"};

struct TimedRequest {
  // Nothing if one of its two stamps is missing.
  std::optional<Nanos> span(SpanKind kind) const noexcept;

  Stamp t0;  // zero unless it is exact, and from our clock
  Stamp t1;
  Stamp dequeued;
  Stamp held;  // zero unless it waited for the standby
  Stamp presend;
  Stamp t2;
  Stamp t3;
  Serial serial{};
  AccountId account{};
  oms::UserIndex user = oms::kNobody;
  OrderNumber order_number;
  RequestKind kind{};
  bool is_over = false;  // no further record adds a stamp to it
};

class RecentSpans {
 public:
  static constexpr Nanos kSlotLength = std::chrono::seconds(5);
  static constexpr Nanos kWindow = std::chrono::minutes(5);
  static constexpr std::size_t kSlowestPerSlot = 10;

  // The requests whose T2 lies in one stretch of kSlotLength.
  struct Slot {
    std::array<Histogram, kSpanNames.size()> spans;
    std::vector<TimedRequest> slowest;  // by T2-T1, the slowest first
  };

  enum class Progress : std::uint8_t { More, AwaitsRecorder, CaughtUp };

  // This run's records begin at that offset. Those before it may have the stamps of another boot.
  explicit RecentSpans(std::uint64_t log_end) : marks_{{Stamp{}, log_end}} {}

  // Call it every second or so. It notes how far the log has come, so that reading can begin at the window's start.
  void mark(Stamp now, std::uint64_t log_end);
  // Reads a stretch more of the log, up to that offset at most.
  Progress read_towards(std::uint64_t log_end, const CommandContext& context);

  static Stamp start_of_slot(Stamp time) noexcept { return time - time.time_since_epoch() % kSlotLength; }
  // The start of the oldest slot of a window that ends now.
  static Stamp first_slot(Stamp now, Nanos window) noexcept { return start_of_slot(now) + kSlotLength - window; }
  // By their starts. There is none for a stretch in which nothing was sent.
  const std::map<Stamp, Slot>& slots() const noexcept { return slots_; }

 private:
  struct Mark {
    Stamp at;
    std::uint64_t log_end = 0;
  };

  struct Sender {
    oms::UserIndex user = oms::kNobody;
    bool shares_clock = false;
  };

  void take(const journal::Request& request, const CommandContext& context);
  void take(const journal::Sent& sent, std::string_view serials);
  void take(const journal::Event& event);
  Sender sender_of(SessionId id, const CommandContext& context);
  TimedRequest* find_open(Serial serial) noexcept;

  std::deque<Mark> marks_;
  std::optional<journal::Reader> reader_;
  std::map<SessionId, Sender> senders_;
  std::deque<TimedRequest> open_;  // by serial, without gaps, from the oldest that isn't over
  std::map<Stamp, Slot> slots_;
};

}  // namespace ordergate::gateway
