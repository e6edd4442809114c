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
    const Entry ack{event.order, false, event.message_type == tmp::MessageType::R22};
    const bool is_ack = event.exec_type == tmp::ExecType::New && event == event_of(ack);
    return entries_.add(is_ack ? ack : Entry{whole_.add(event), true, false}) + 1;
  }

  Event at(std::uint32_t seq) const noexcept { return event_of(entries_[seq - 1]); }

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

  Event event_of(Entry entry) const noexcept {
    if (entry.is_whole) return whole_[entry.index];
    Event ack = matcher_.plain_ack(line_, entry.index);
    if (entry.is_short) ack.message_type = tmp::MessageType::R22;
    return ack;
  }

  const Matcher& matcher_;
  std::uint16_t line_;
  ChunkedVector<Entry> entries_;
  ChunkedVector<Event> whole_;
};

}  // namespace ordergate::sim
