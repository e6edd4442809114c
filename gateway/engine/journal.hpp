// The engine's only way to change the State: write() appends a record to the log and applies that same record. Records
// count from the next commit(), and nothing of them may be seen outside before it. Owned by the core thread.
#pragma once

#include "core/journal/recorder.hpp"
#include "gateway/channels/standby_gate.hpp"
#include "gateway/engine/invariant.hpp"
#include "gateway/engine/log_budget.hpp"
#include "gateway/state/state.hpp"

namespace ordergate::gateway {

class Journal {
 public:
  Journal(State& state, journal::Ring& ring, journal::Recorder& recorder, StandbyGate* gate = nullptr)
      : state_(state), ring_(ring), recorder_(recorder), gate_(gate) {}

  // Headroom has said that there is room for the step that this record is part of.
  template <Fields Kind>
  void write(const Kind& fields, std::string_view text = {}) noexcept {
    require(ring_.append(fields, text), kNoRoom);
    state_.apply(fields, text);
  }

  // The same for a request whose account and symbol may have been looked up already.
  void write(const journal::Request& request, std::string_view symbol, const Subject* subject) noexcept {
    require(ring_.append(request, symbol), kNoRoom);
    state_.apply(request, symbol, subject);
  }

  // The same, with a text of two words and a tab between them.
  template <Fields Kind>
  void write(const Kind& fields, std::string_view first, std::string_view second) noexcept {
    std::array<char, StepBounds::kShortTextBytes> text;
    std::size_t size = first.copy(text.data(), text.size() / 2);
    text[size++] = '\t';
    size += second.copy(&text[size], text.size() - size);
    write(fields, {text.data(), size});
  }

  // A change of reference data is only appended. Another thread has applied its entries, and made `reference`.
  void write_start_of_entries(const journal::ReferenceMark& mark, std::string_view by) noexcept {
    require(ring_.append(mark, by), kNoRoom);
  }
  void write_entries(std::string_view encoded) noexcept { require(ring_.append_encoded(encoded), kNoRoom); }
  void write_end_of_entries(const journal::ReferenceMark& mark, std::string_view by,
                            const std::shared_ptr<const ReferenceData>& reference) noexcept {
    require(ring_.append(mark, by), kNoRoom);
    state_.put_in_force(reference);
  }

  // Call it only between steps, because a restart keeps what is committed and drops the rest.
  void commit() noexcept {
    ring_.commit();
    if (std::exchange(sync_wanted_, false)) recorder_.hurry_sync_to(end());
  }
  // Has this step synced to disk as soon as it is committed, without waiting for journal.sync_ms.
  void sync_soon() noexcept { sync_wanted_ = true; }

  // Offsets in the log.
  std::uint64_t end() const noexcept { return ring_.appended(); }
  // Neither a power cut nor a takeover loses the records up to here.
  std::uint64_t synced() const noexcept {
    const std::uint64_t on_disk = recorder_.synced();
    return gate_ == nullptr || gate_->waits() ? on_disk : std::min(on_disk, gate_->copied());
  }
  // The bytes that wait in the ring for the disk.
  std::size_t backlog_bytes() const noexcept { return ring_.used(); }
  // Any thread. Whether the log can't be written or synced.
  bool failing() const noexcept { return recorder_.failing(); }
  void fetch_ahead() const noexcept { ring_.fetch_ahead(); }

 private:
  static constexpr const char* kNoRoom = "a step began without room for its records";

  State& state_;
  journal::Ring& ring_;
  journal::Recorder& recorder_;
  StandbyGate* gate_;
  bool sync_wanted_ = false;
};

}  // namespace ordergate::gateway
