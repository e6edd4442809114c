// A line's numbered reports, kept for sending and for replay. Most are plain acks, which say nothing that their order
// doesn't, so only the order's index is kept of those. Fresh memory is the largest cost of an order here.
#pragma once

#include "exchange-sim/matcher.hpp"

namespace ordergate::sim {

class ReportStore {
 public:
  ReportStore(const Matcher& matcher, std::uint16_t line) : matcher_(matcher), line_(line) {}

  std::uint32_t last_seq() const noexcept { return entries_.size(); }

  // Gives the event the next number.
  std::uint32_t add(const Event& event) {
    const bool is_plain_ack = event.exec_type == tmp::ExecType::New && event.status == tmp::status::kOk;
    const bool is_short = event.message_type == tmp::MessageType::R22;
    return entries_.add(is_plain_ack ? Entry{event.order, false, is_short} : Entry{whole_.add(event), true, false}) + 1;
  }

  Event at(std::uint32_t seq) const noexcept {
    const Entry entry = entries_[seq - 1];
    return entry.is_whole ? whole_[entry.index] : matcher_.plain_ack(line_, entry.index, entry.is_short);
  }

  void clear() {
    entries_ = {};
    whole_ = {};
  }

 private:
  struct Entry {
    Entry(std::uint32_t place, bool whole, bool short_form)
        : index(place & 0x3FFF'FFFFU), is_whole(whole), is_short(short_form) {}

    std::uint32_t index : 30;  // into whole_, or else of the order
    bool is_whole : 1;
    bool is_short : 1;
  };

  const Matcher& matcher_;
  std::uint16_t line_;
  ChunkedVector<Entry> entries_;
  ChunkedVector<Event> whole_;
};

}  // namespace ordergate::sim
