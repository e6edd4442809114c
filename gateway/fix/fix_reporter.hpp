// Turns outcomes into FIX reports. Every message gets its MsgSeqNum and its record here, also while its session is
// logged out, in the same commit as its cause; the receive thread puts it into text. Owned by the core thread.
#pragma once

#include "gateway/engine/pulse.hpp"

namespace ordergate::gateway {

class FixReporter {
 public:
  FixReporter(DayState& state, Bookkeeper& books, Pulse& pulse);

  // An outcome that is about to be applied to its order.
  void on_outcome(const journal::Event& event, const oms::Origin& asker, RequestKind kind,
                  const oms::Order& order) noexcept;
  // The refusal of a request that made or found no order.
  void on_refusal(const journal::Event& event, const oms::Origin& asker, RequestKind kind, const OrderTerms& terms,
                  const Symbol& symbol) noexcept;

  // These answer a message that never becomes a request. `order` is the one that it names, if any.
  void refuse(FixSession& session, const fix::Request& request, const oms::Order* order, const Reject& why) noexcept;
  void tell_status(FixSession& session, const fix::Request& request, const oms::Order* order) noexcept;
  void confirm_mass_cancel(FixSession& session, const fix::Request& request) noexcept;
  void send(FixSession& session, const fix::Notice& notice, std::uint32_t next_in) noexcept;

  // The message that is being taken, whose OrigClOrdID the refusal of an unknown order echoes.
  const fix::Request* at_hand = nullptr;

 private:
  const FixOrder& kept_for(const oms::Order& order) const noexcept;
  // As it stands. `answered` is a request that is no longer pending, though its answer has yet to be applied.
  fix::Report describe(const oms::Order& order, Serial answered = {}) const noexcept;
  void report_refusal(fix::Report& report, const FixName* asker, const FixName* owner) noexcept;
  void report_pending(fix::Report& report, const FixName* asker, const FixName* owner) noexcept;
  void report_lots(fix::Report& report, const oms::Outcome& outcome, const FixName* asker,
                   const FixOrder& kept) noexcept;
  void broadcast(fix::Report report, const FixName* owner, std::uint64_t exec_id = 0) noexcept;
  void send(FixSession& session, const fix::Report& report) noexcept;
  std::uint64_t new_exec_id() const noexcept;
  std::uint64_t exec_id_of_fill(const oms::Outcome& outcome) const noexcept;

  DayState& state_;
  FixState& fix_;
  Bookkeeper& books_;
  Pulse& pulse_;
  std::vector<FixSession*> drop_copies_;
};

}  // namespace ordergate::gateway
