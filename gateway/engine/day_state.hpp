// All that the log can rebuild. It changes only by applying records, the same way live and in recovery.
// Owned by the core thread once trading has begun.
#pragma once

#include "core/oms/halts.hpp"
#include "gateway/config/config.hpp"
#include "gateway/engine/order_numbers.hpp"
#include "gateway/engine/sessions.hpp"
#include "gateway/fix/fix_state.hpp"

namespace ordergate::gateway {

// Whom a halt or a mass cancel is for.
struct Target {
  journal::Scope scope = journal::Scope::Everything;
  oms::UserIndex user = oms::kNobody;
  oms::AccountIndex account{};
  SessionId session{};
};

struct DayState {
  explicit DayState(const Config& config);

  // A request that made an order, one that is a pending change, and any other.
  oms::Order& apply(const journal::Request& request, const oms::Holding& holding) noexcept;
  oms::Change& apply(const journal::Request& request, oms::Order& order) noexcept;
  oms::UserIndex apply(const journal::Request& request) noexcept;

  void apply(journal::Action action, const Target& target) noexcept;
  void apply(const journal::Unlogged& unlogged) noexcept;
  const FixName* apply(const journal::FixRequest& request, const fix::Id& id, std::string_view symbol) noexcept;
  // `change` is the pending one that the outcome is about, if any.
  void apply(oms::Order& order, oms::Change* change, const oms::Outcome& outcome) noexcept;

  // Null for a session, which can't be halted.
  oms::Brake* brake_of(const Target& target) noexcept;
  oms::AccountIndex account_of(const oms::Order& order) const noexcept { return risk.holding_of(order).account; }
  bool wants_cancelled(const oms::Order& order) noexcept;
  std::uint8_t system_of(const oms::Order& order) const noexcept {
    return tmp::system_type(directory[order.instrument].market, order.terms.session);
  }

  const oms::Directory& directory;
  oms::Risk risk;
  oms::Book book;
  oms::Halts halts;
  Sessions sessions;
  OrderNumbers numbers;
  std::vector<std::uint32_t> last_seq;  // by line
  std::unique_ptr<FixState> fix;        // null without fix.listen
  std::uint32_t trading_day = 0;        // yyyymmdd
  Epoch epoch{};
  Serial last_serial{};
  ReportNumber last_report{};
  std::uint32_t cancel_below = 0;  // no later order is wanted cancelled
  // An earlier order may have left the queue, on any line, in records that a power cut took.
  std::uint32_t line_unsure_below = 0;
};

}  // namespace ordergate::gateway
