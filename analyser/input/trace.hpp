// What a log says about each request, in 64 bytes a request, whichever kind of file it came from.
// Times are nanoseconds since 1970: a stamp plus one fixed offset for its boot, so a stepped wall clock moves no span.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/journal/records.hpp"

namespace ordergate::analyser {

// The points on a request's way, in order up to T3. The rest are the kernel's stamps, which few logs have.
// Held is where the wait for the standby begins. For a request that had none, it is the same as Presend.
enum class Mark : std::uint8_t { Planned, T0, T1, Dequeued, Held, Presend, T2, T3, Arrived, Departed, AnswerArrived };
inline constexpr std::array<std::string_view, 8> kMarkNames{"planned", "T0",      "T1", "dequeued",
                                                            "held",    "presend", "T2", "T3"};

using RowIndex = std::uint32_t;
inline constexpr RowIndex kNoRow = UINT32_MAX;

// Where a request's planned time and T0 are from. Coarse is the client's wall clock: FIX's SendingTime, often in
// whole ms, or Rc's UsrDef.
enum class Clock : std::uint8_t { Gateways, Other, Coarse };

// What many requests have in common. The names are printable ASCII.
struct Origin {
  std::string form;
  std::string group;
  std::string user;
  std::size_t boot = 0;
  Clock clock = Clock::Gateways;

  friend auto operator<=>(const Origin&, const Origin&) = default;
};

struct Row {
  std::int64_t received = 0;                                 // T1, or the nearest time to it that is known
  std::array<std::int32_t, kMarkNames.size() - 1> packed{};  // all but Held; see Trace::own_time()
  Serial serial{};
  RowIndex order = kNoRow;  // the request that made its order
  std::uint32_t origin = 0;
  OrderNumber order_number;
  RequestKind kind{};
  journal::Disposition disposition{};
  OrderState state{};  // the latest of the order that this request made
  std::uint16_t ahead = 0;
  std::uint16_t batch = 0;
  RejectCode reject{};
  EventKind answer{};  // zero while there is none
  bool woke_core : 1 = false;
  bool throttled : 1 = false;
  bool blocked : 1 = false;
  bool replayed : 1 = false;
  bool t0_from_usr_def : 1 = false;
  bool reinstated : 1 = false;  // its order was written off, and then turned out to be at the exchange
};
static_assert(sizeof(Row) == 64);

// One start of the gateway.
struct Run {
  std::int64_t started = 0;
  std::vector<std::pair<std::string, std::string>> conditions;
};

// The kernel stamps a whole read or send(), so its time is found by the one that we took of that call.
struct KernelTime {
  std::int64_t ours = 0;
  std::int64_t kernels = 0;
};

class Trace {
 public:
  std::string path;
  bool is_table = false;  // one of f9omstw's tables, not a whole log
  std::vector<Row> rows;
  std::vector<Origin> origins;
  std::vector<std::int64_t> boot_offsets{0};  // a time, less its boot's offset, is the stamp that was logged
  std::vector<Run> runs;
  std::vector<journal::Stall> stalls;  // in these two, the offset has been added
  std::vector<journal::Usage> usage;
  std::vector<KernelTime> arrivals;  // both in the order of `ours`
  std::vector<KernelTime> departures;
  std::vector<std::string> notes;  // what the reader of the figures should know about the file

  const Origin& origin_of(const Row& row) const { return origins[row.origin]; }
  bool has_kernel_stamps() const { return !arrivals.empty() || !departures.empty(); }
  bool has_standby_waits() const { return !held_.empty(); }

  std::optional<std::int64_t> time(const Row& row, Mark mark) const {
    if (mark == Mark::Held) {
      const auto time = held(row);
      return time ? time : own_time(row, Mark::Presend);
    }
    if (mark <= Mark::T3) return own_time(row, mark);
    if (mark == Mark::Departed) return kernel_time(departures, row, Mark::Presend);
    return kernel_time(arrivals, row, mark == Mark::Arrived ? Mark::T1 : Mark::T3);
  }

  // Nothing if the request didn't wait for the standby.
  std::optional<std::int64_t> held(const Row& row) const {
    const RowIndex index = held_.empty() ? kNoRow : find(row.serial);
    return index < held_.size() && held_[index] != kNotHeld ? std::optional(held_[index]) : std::nullopt;
  }

  void set_held(RowIndex index, std::int64_t time) {
    if (index >= held_.size()) held_.resize(std::size_t{index} + 1, kNotHeld);
    held_[index] = time;
  }

  // Of a mark up to T3, other than Held.
  void set_time(Row& row, Mark mark, std::int64_t time) {
    constexpr std::int64_t kNear = INT32_MAX / 2;
    const std::int64_t distance = time - row.received;
    const bool near = distance > -kNear && distance < kNear;
    if (!near) far_.push_back(time);
    row.packed[place_of(mark)] = static_cast<std::int32_t>(near ? distance * 2 + 1 : std::ssize(far_) * 2);
  }

  // Serials rise, in our own logs by one.
  RowIndex find(Serial serial) const {
    if (rows.empty() || serial < rows.front().serial) return kNoRow;
    const RowIndex guess = raw(serial) - raw(rows.front().serial);
    if (guess < rows.size() && rows[guess].serial == serial) return guess;
    const auto found = std::ranges::lower_bound(rows, serial, {}, &Row::serial);
    return found != rows.end() && found->serial == serial ? static_cast<RowIndex>(found - rows.begin()) : kNoRow;
  }

 private:
  static constexpr std::int64_t kNotHeld = INT64_MIN;

  static std::size_t place_of(Mark mark) { return std::size_t{raw(mark)} - (mark > Mark::Held ? 1U : 0U); }

  // A packed time is 0 if missing; odd, its distance from `received`; even, a place in far_ counted from one.
  std::optional<std::int64_t> own_time(const Row& row, Mark mark) const {
    const std::int32_t packed = row.packed[place_of(mark)];
    if (packed % 2 != 0) return row.received + (packed >> 1);
    if (packed == 0) return std::nullopt;
    return far_[static_cast<std::size_t>(packed / 2 - 1)];
  }

  std::optional<std::int64_t> kernel_time(const std::vector<KernelTime>& times, const Row& row, Mark call) const {
    const auto ours = times.empty() ? std::nullopt : own_time(row, call);
    if (!ours) return std::nullopt;
    const auto found = std::ranges::lower_bound(times, *ours, {}, &KernelTime::ours);
    return found != times.end() && found->ours == *ours ? std::optional(found->kernels) : std::nullopt;
  }

  std::vector<std::int64_t> far_;
  std::vector<std::int64_t> held_;  // by row; apart from the rows, so that only a pair's log pays for it
};

}  // namespace ordergate::analyser
