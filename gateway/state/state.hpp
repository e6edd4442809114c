// All that a day's log can rebuild: reference data, orders, positions, halts, sessions, and every kind of numbering. It
// knows nothing of connections, and decides nothing. Only records change it, in live trading, in recovery and at the
// roll, so the same records always give the same state. Owned by the core thread once trading has begun.
#pragma once

#include "gateway/state/fix_state.hpp"
#include "gateway/state/line_table.hpp"
#include "gateway/state/opening_positions.hpp"
#include "gateway/state/order_numbers.hpp"
#include "gateway/state/reference_draft.hpp"
#include "gateway/state/sessions.hpp"
#include "gateway/state/stops.hpp"

namespace ordergate::gateway {

inline oms::Origin origin_of(const journal::Request& request) noexcept {
  return {request.tags, request.serial, request.session, request.id};
}

// For the Request that makes an order.
inline void note_legs(journal::Request& request, const oms::Legs& legs) noexcept {
  if (legs.is_combination()) request.flags |= journal::Request::kCombination;
}

// Whose order it is, and in what: the account and the symbol of its Request, as the Directory finds them.
struct Subject {
  oms::AccountIndex account{};
  oms::Legs legs;
};

class State {
 public:
  explicit State(const StateShape& shape);
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  // Throws if the shape lacks something that the record needs, which the engine rules out for the records that it
  // writes. Only a Position record and reference data allocate.
  void apply(const journal::Record& record);
  // The same for a record that has not been encoded. An Event, which every order has, goes straight to its code.
  template <Fields Kind>
  void apply(const Kind& fields, std::string_view text = {}) {
    if constexpr (std::is_same_v<Kind, journal::Event>) {
      on(fields);
    } else {
      apply({.type = Kind::kType, .fields = bytes_of(fields), .text = text});
    }
  }
  // Without a `subject`, that is looked up.
  void apply(const journal::Request& request, std::string_view symbol, const Subject* subject);
  // In place of a change's entries and its second mark, when another thread has made the data of them. There is room.
  void put_in_force(const std::shared_ptr<const ReferenceData>& reference) noexcept;
  // Forgets all but the reference data, without allocating. The warmer does this to its private state after each order.
  void clear() noexcept;

  // No reference into it outlasts a step of the core, because the next may be a reload.
  const ReferenceData& reference() const noexcept { return *reference_; }
  const std::shared_ptr<const ReferenceData>& shared_reference() const noexcept { return reference_; }
  // False while it is still the shape's.
  bool has_logged_reference() const noexcept { return has_logged_reference_; }
  const Room& room() const noexcept { return room_; }
  const oms::Directory& directory() const noexcept { return reference_->directory; }
  const oms::Overrides& overrides() const noexcept { return overrides_; }
  const oms::Book& book() const noexcept { return book_; }
  const oms::Exposure& exposure() const noexcept { return exposure_; }
  const Stops& stops() const noexcept { return stops_; }
  const oms::Halts& halts() const noexcept { return stops_.halts(); }
  const Sessions& sessions() const noexcept { return sessions_; }
  const OrderNumbers& order_numbers() const noexcept { return order_numbers_; }
  const LineTable& lines() const noexcept { return lines_; }
  // Null without FIX sessions.
  const FixState* fix() const noexcept { return fix_.get(); }
  // Null for a request that didn't come by FIX.
  const ClOrdIdEntry* cl_ord_id_of(const oms::Origin& origin) const noexcept {
    return fix_ ? fix_->entry_of(origin) : nullptr;
  }
  const OpeningPositions& openings() const noexcept { return openings_; }

  Epoch epoch() const noexcept { return counters_.epoch; }
  // For a stamp of the latest run.
  WallTime wall_time_of(Stamp stamp) const noexcept { return counters_.stamps_begin + stamp.time_since_epoch(); }
  Serial last_serial() const noexcept { return counters_.last_serial; }
  ReportNumber last_report() const noexcept { return counters_.last_report; }
  std::span<const std::uint32_t> last_seq() const noexcept { return lines_.last_seq(); }
  // When this log took over from an earlier one; zero if it is the first.
  WallTime rolled_at() const noexcept { return counters_.rolled_at; }
  bool was_carried(const oms::Order& order) const noexcept { return order.origin.serial <= counters_.last_carried; }
  // Clients give out their order numbers and ClOrdIDs afresh each day. Those of such an order are free for that.
  bool is_yesterdays(const oms::Order& order) const noexcept {
    return was_carried(order) && !order.open && order.pending_changes == 0;
  }
  // No order with this index in the Book, or a higher one, is to be cancelled.
  std::uint32_t cancel_below() const noexcept { return counters_.cancel_below; }
  // An order with a lower index may have left the queue, on any line, in records that a power cut took.
  std::uint32_t line_unknown_below() const noexcept { return counters_.line_unknown_below; }

  // The target is everything, a user, an account or an instrument.
  const oms::HaltStatus& halt_status(const Target& target) const noexcept { return stops_.status(target); }
  // Whether a halt or a mass cancel covers the order.
  bool wants_cancelled(const oms::Order& order) const noexcept;
  oms::AccountIndex account_of(const oms::Order& order) const noexcept { return exposure_.holding_of(order).account; }
  Symbol symbol_of(const oms::Order& order) const noexcept { return oms::symbol_of(order.legs(), directory()); }
  ExchangeSystem system_of(const oms::Order& order) const noexcept {
    return {directory()[order.instrument].market, order.terms.session};
  }

 private:
  struct Counters {
    Epoch epoch{};
    WallTime stamps_begin;
    WallTime rolled_at;
    Serial last_carried{};
    Serial last_serial{};
    ReportNumber last_report{};
    std::uint32_t cancel_below = 0;
    std::uint32_t line_unknown_below = 0;
    bool run_marks_commits = false;
  };

  void on(const journal::Start& start);
  void on(const journal::Session& session, std::string_view text);
  void on(const journal::Dispatch& dispatch);
  void on(const journal::Event& event);
  void on(const journal::CarriedOrder& carried, std::string_view early_events);
  void on(const journal::Rolled& rolled);
  void on(const journal::Reconciliation& reconciliation, std::string_view text);
  void on(const journal::Control& control, std::string_view text);
  void on(const journal::ReferenceMark& mark);
  void on(const journal::LimitOverride& change, std::string_view text);
  void on(const journal::Settlement& settlement, std::string_view symbol);
  void on(const journal::Unlogged& unlogged);
  void on(const journal::FixRequest& message, std::string_view text);

  Subject subject_of(const journal::Request& request, std::string_view symbol) const;
  const oms::Order& add_order(const journal::Request& request, std::string_view symbol, Subject subject,
                              oms::UserIndex user);
  void add_change(const journal::Request& request, const oms::Order& order);
  void take_queued_as_sent();
  void make_room_for(const ReferenceData& reference);
  void use(const std::shared_ptr<const ReferenceData>& reference) noexcept;
  const oms::Holding* holding_named(AccountId account, std::string_view symbol);
  const oms::Order& order_named(OrderNumber number) const;
  const oms::Change* change_of(const oms::Order& order, Serial serial) const noexcept;
  [[noreturn]] void fail_for_capacity() const;

  std::shared_ptr<const ReferenceData> reference_;
  bool has_logged_reference_ = false;
  std::optional<ReferenceDraft> draft_;
  Room room_;
  Room spare_;
  std::size_t most_holdings_;
  LineTable lines_;
  oms::Exposure exposure_;
  oms::Book book_;
  Stops stops_;
  oms::Overrides overrides_;
  Sessions sessions_;
  OrderNumbers order_numbers_;
  std::unique_ptr<FixState> fix_;
  OpeningPositions openings_;
  Counters counters_;
};

}  // namespace ordergate::gateway
