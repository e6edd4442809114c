// The one way in which the day changes: a record is appended to the log, applied to the state, and reported.
// Nothing of it is seen outside before commit(). Owned by the core thread.
#pragma once

#include "core/journal/ring.hpp"
#include "gateway/engine/day_state.hpp"

namespace ordergate::gateway {

// When and where an outcome came from. For one that the gateway decided, only `at` is set.
struct Cause {
  Stamp at;
  LineIndex line = journal::kNoLine;
  std::uint32_t line_seq = 0;
  std::uint8_t flags = 0;  // journal::Event's
};

// How much of a walk over the orders one turn of the core does, so that live orders wait little behind it.
inline constexpr std::size_t kLookedAtPerTurn = 256;

class FixReporter;

class Bookkeeper {
 public:
  Bookkeeper(DayState& state, journal::Ring& log, SpscRing<Output>& outbound, CoreMeters& meters)
      : state_(state), log_(log), outbound_(outbound), meters_(meters) {}

  void report_also_to(FixReporter& fix) noexcept { fix_ = &fix; }

  // One step of the core's work, such as taking an input, may begin only if there is room for all that it can
  // produce. The log is rationed as it fills: new orders stop first, then changes, and exchange reports last.
  bool has_output_room() noexcept { return note_shortage(outbound_.has_room(kOutputsPerStep)); }
  bool logs_below(std::size_t sixteenths, std::size_t more_bytes = 0) const noexcept {
    return log_.used() + more_bytes < log_.capacity() / 16 * sixteenths;
  }
  bool logs_new_orders(std::size_t more_bytes = 0) const noexcept { return logs_below(8, more_bytes); }
  bool logs_changes(std::size_t more_bytes = 0) const noexcept { return logs_below(12, more_bytes); }
  bool logs_reports() const noexcept { return log_.used() < log_.capacity() - kLastResortBytes; }
  bool can_step() noexcept { return has_output_room() && note_shortage(logs_changes()); }
  // Whether a step has been put off in this turn. Room comes back unannounced, perhaps before the turn is over.
  void begin_turn() noexcept { put_off_ = false; }
  bool put_off_work() const noexcept { return put_off_; }

  // These give the request its serial. Its disposition is Sending, Queued or Adopted.
  oms::Order& take(journal::Request& request, const oms::Holding& holding) noexcept;
  oms::Change& take(journal::Request& request, oms::Order& order) noexcept;
  // A request that the gateway answers by itself, at once. `order` is the one that it found, if any.
  void refuse(journal::Request& request, std::string_view symbol, const oms::Order* order, const Reject& why) noexcept;
  void answer(journal::Request& request, oms::Order& order, EventKind kind) noexcept;

  void dispatch(oms::Order& order, oms::Change* change, LineIndex line, Stamp now) noexcept;
  void conclude(oms::Order& order, oms::Change* change, const oms::Outcome& outcome, const Cause& cause,
                const Reject& numbers = {}) noexcept;
  void control(journal::Action action, const Target& target, std::string_view by, Stamp now) noexcept;
  void connect(Session& session, ConnectionId connection, bool other_clock, std::string_view peer, Stamp now) noexcept;

  // A record that holds no outcome. False if the log is full.
  template <Fields Kind>
  bool note(const Kind& fields, std::string_view text = {}) noexcept {
    return log_.append(fields, text);
  }
  // The same, with a text of two words and a tab between.
  template <Fields Kind>
  bool note(const Kind& fields, std::string_view first, std::string_view second) noexcept {
    std::array<char, 160> text;
    std::size_t size = first.copy(text.data(), text.size() / 2);
    text[size++] = '\t';
    size += second.copy(&text[size], text.size() - size);
    return note(fields, {text.data(), size});
  }

  // Dropped if the ring is full, which has_output_room() rules out.
  template <class Kind>
  void tell(const Kind& output) noexcept {
    if (outbound_.has_room()) outbound_.claim() = output;
  }

  void commit() noexcept { log_.commit(); }
  void fetch_log() const noexcept { log_.fetch_ahead(); }
  std::uint64_t log_end() const noexcept { return log_.appended(); }
  std::size_t log_backlog_bytes() const noexcept { return log_.used(); }

 private:
  static constexpr std::size_t kOutputsPerStep = 128;  // a step's FIX copies, and two from each line in any turn
  static constexpr std::size_t kLastResortBytes = 32768;

  bool note_shortage(bool has_room) noexcept {
    if (!has_room) put_off_ = true;
    return has_room;
  }
  void log_request(journal::Request& request, std::string_view symbol) noexcept;
  void publish(journal::Event event, const oms::Origin& asker, RequestKind kind, const oms::Order& order) noexcept;
  void publish(journal::Event event, const oms::Origin& asker, RequestKind kind, const OrderTerms& terms,
               const out::Audience& audience, const Symbol& symbol) noexcept;

  DayState& state_;
  journal::Ring& log_;
  SpscRing<Output>& outbound_;
  CoreMeters& meters_;
  FixReporter* fix_ = nullptr;
  bool put_off_ = false;
};

}  // namespace ordergate::gateway
