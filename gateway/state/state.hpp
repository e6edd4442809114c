// All that a day's log can rebuild: orders, positions, halts, sessions, and every kind of numbering. It knows nothing
// of connections, and decides nothing. apply() is the one way to change it, in live trading, in recovery and at the
// roll, so the same records always give the same state. Owned by the core thread once trading has begun.
#pragma once

#include <map>

#include "core/journal/format.hpp"
#include "core/oms/halts.hpp"
#include "gateway/state/fix_state.hpp"
#include "gateway/state/line_table.hpp"
#include "gateway/state/order_numbers.hpp"
#include "gateway/state/sessions.hpp"

namespace ordergate::gateway {

// Whom a halt or a mass cancel is for.
struct Target {
  journal::Scope scope = journal::Scope::Everything;
  oms::UserIndex user = oms::kNobody;
  oms::AccountIndex account{};
  SessionId session{};
};

// An action on a target, as the log has it. The record's text is who ordered it, a tab, and `user`.
struct ControlRecord {
  ControlRecord(journal::Action action, const Target& target, const oms::Directory& directory, Stamp at) noexcept
      : fields{.at = at,
               .account = target.scope == journal::Scope::Account ? directory[target.account].id : AccountId{},
               .action = action,
               .scope = target.scope,
               .session = target.session},
        user(target.user == oms::kNobody ? "" : directory.name_of(target.user)) {}

  journal::Control fields;
  std::string_view user;
};

using AccountAndSymbol = std::pair<AccountId, std::string>;

inline oms::Origin origin_of(const journal::Request& request) noexcept {
  return {request.tags, request.serial, request.session, request.id};
}

class State {
 public:
  explicit State(const StateShape& shape);
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  // Throws if the shape lacks something that the record needs, which the engine rules out for the records that it
  // writes. Only a Position record allocates.
  void apply(const journal::Record& record);
  // Back to before the first record, without allocating. The warmer does this to its private state after each order.
  void clear() noexcept;

  const oms::Directory& directory() const noexcept { return directory_; }
  const oms::Book& book() const noexcept { return book_; }
  const oms::Exposure& exposure() const noexcept { return exposure_; }
  const oms::Halts& halts() const noexcept { return halts_; }
  const Sessions& sessions() const noexcept { return sessions_; }
  const OrderNumbers& order_numbers() const noexcept { return order_numbers_; }
  const LineTable& lines() const noexcept { return lines_; }
  // Null without FIX sessions.
  const FixState* fix() const noexcept { return fix_.get(); }
  // The latest Position record of each pair.
  const std::map<AccountAndSymbol, journal::Position>& opening_positions() const noexcept { return openings_; }

  Epoch epoch() const noexcept { return counters_.epoch; }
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

  // Everything, then each user, then each account.
  template <class Visit>
  void for_each_halt_target(Visit visit) const {
    visit(Target{});
    for (std::size_t i = 0; i < halts_.users.size(); ++i) {
      visit(Target{.scope = journal::Scope::User, .user = static_cast<oms::UserIndex>(i)});
    }
    for (std::size_t i = 0; i < halts_.accounts.size(); ++i) {
      visit(Target{.scope = journal::Scope::Account, .account = static_cast<oms::AccountIndex>(i)});
    }
  }
  // The target is everything, a user or an account.
  const oms::HaltStatus& halt_status(const Target& target) const noexcept;
  // Who ordered the target's halt, if it is halted.
  std::string_view halted_by(const Target& target) const noexcept { return halted_by_[place_of(target)].view(); }
  // Whether a halt or a mass cancel covers the order.
  bool wants_cancelled(const oms::Order& order) const noexcept;
  oms::AccountIndex account_of(const oms::Order& order) const noexcept { return exposure_.holding_of(order).account; }
  ExchangeSystem system_of(const oms::Order& order) const noexcept {
    return {directory_[order.instrument].market, order.terms.session};
  }

 private:
  struct Counters {
    Epoch epoch{};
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
  void on(const journal::Request& request, std::string_view symbol);
  void on(const journal::Dispatch& dispatch);
  void on(const journal::Event& event);
  void on(const journal::CarriedOrder& carried, std::string_view early_events);
  void on(const journal::Rolled& rolled);
  void on(const journal::Reconciliation& reconciliation, std::string_view text);
  void on(const journal::Control& control, std::string_view text);
  void on(const journal::PriceLimits& limits, std::string_view symbol);
  void on(const journal::Position& position, std::string_view symbol);
  void on(const journal::Unlogged& unlogged);
  void on(const journal::FixRequest& message, std::string_view text);

  const oms::Order& add_order(const journal::Request& request, std::string_view symbol, oms::UserIndex user);
  void add_change(const journal::Request& request, const oms::Order& order);
  void take_queued_as_sent();
  oms::Holding* holding_named(AccountId account, std::string_view symbol);
  const oms::Order& order_named(OrderNumber number) const;
  const oms::Change* change_of(const oms::Order& order, Serial serial) const noexcept;
  std::size_t place_of(const Target& target) const noexcept;
  [[noreturn]] void fail_for_capacity() const;

  const oms::Directory& directory_;
  LineTable lines_;
  oms::Exposure exposure_;
  oms::Book book_;
  oms::Halts halts_;
  std::vector<FixedText<32>> halted_by_;  // everything, then the users, then the accounts
  Sessions sessions_;
  OrderNumbers order_numbers_;
  std::unique_ptr<FixState> fix_;
  std::map<AccountAndSymbol, journal::Position> openings_;
  Counters counters_;
};

}  // namespace ordergate::gateway
