// The order state machine: what an event makes of an order. Every function here only describes the outcome;
// Book::apply carries it out. docs/risk.md draws the states.
#pragma once

#include <optional>

#include "core/oms/book.hpp"

namespace ordergate::oms {

// A report from the exchange, free of its wire form.
struct Execution {
  EventKind kind{};           // Accepted, Fill, Reduced, Repriced, Cancelled, Status or Rejected
  std::uint32_t request = 0;  // short id; it means nothing in a fill
  std::uint16_t status = 0;
  Qty before;
  Qty leaves;
  Qty fill_qty;
  Price price;
  Price fill_price;
};

// The order as it stands, as the subject of `change` or, without one, of its own request.
Outcome as_it_stands(const Order& order, const Change* change, EventKind kind) noexcept;

// The answer to the order's own request, when a report shows that the exchange has the order before its ack does.
std::optional<Outcome> implied_acceptance(const Order& order, const Execution& report) noexcept;

// The order with its lots open again, when the gateway has written it off and a fill or a first ack shows that the
// exchange has it after all. The report itself is applied afterwards.
std::optional<Outcome> reinstatement(const Book& book, const Order& order, const Execution& report) noexcept;

// Nothing if the report is a repeat, or says nothing new. `change` is the pending one that it answers, if any.
std::optional<Outcome> on_execution(const Book& book, const Order& order, const Change* change,
                                    const Execution& report) noexcept;

// Whether the report can't be true of this order, in which case on_execution ignores its lots.
bool contradicts(const Book& book, const Order& order, const Execution& report) noexcept;

// The line dropped before the answer came.
Outcome on_line_lost(const Order& order, const Change* change) noexcept;

// The request had no effect: a change leaves the order as it was, and a new order is dead.
Outcome on_refusal(const Order& order, const Change* change, RejectCode code) noexcept;

// All that is open goes without a report from the exchange: `kind` is Cancelled or Expired.
Outcome on_removal(const Order& order, EventKind kind, RejectCode code) noexcept;

}  // namespace ordergate::oms
