// An order, and a change to one that awaits its answer.
#pragma once

#include <bit>

#include "core/oms/legs.hpp"
#include "core/oms/outcome.hpp"

namespace ordergate::oms {

// Which line carries a request. Here it is only compared.
using Route = std::uint8_t;

// A bit for each route.
using Routes = std::uint32_t;
inline constexpr std::size_t kMaxRoutes = 32;
constexpr Routes bit_of(Route route) noexcept { return Routes{1} << route % kMaxRoutes; }
template <class Visit>
constexpr void for_each_route(Routes routes, Visit visit) {
  for (; routes != 0; routes &= routes - 1) visit(static_cast<Route>(std::countr_zero(routes)));
}

// The exchange echoes seven digits of a request's identity, so it knows a serial by this, from 1 to 9,999,999.
inline constexpr std::uint32_t kShortIds = 9'999'999;
constexpr std::uint32_t short_id(Serial serial) noexcept { return (raw(serial) - 1) % kShortIds + 1; }

// Whether short id `a` was given out after `b`, across the wrap too, if they are within half a cycle.
constexpr bool is_later(std::uint32_t a, std::uint32_t b) noexcept {
  return a != b && (a + kShortIds - b) % kShortIds < kShortIds / 2;
}

// Who asked, and how they label the request.
struct Origin {
  Tags tags;
  Serial serial{};
  SessionId session{};
  RequestId id{};
};

struct alignas(64) Order {
  OrderTerms terms;  // qty stays as ordered; price, price_type and time_in_force follow reprices
  Origin origin;
  std::uint32_t next_in_pool = 0;
  std::int64_t lot_value = 0;  // what one open lot counts against the limits; the highest of any pending reprice
  std::uint32_t holding = 0;   // index in the Exposure; for a combination, that of the first leg
  Serial priced_by{};          // the reprice that set the price; zero if none did
  std::uint32_t pending_changes = 0;
  std::uint16_t pending_cancels = 0;  // not counting those in doubt
  Qty pending_reduction;
  Qty open;
  Qty filled;
  Qty explained_to;              // every event that began with more lots open than this has been applied
  Qty written_off;               // the lots that were open when the gateway called it never arrived or expired
  InstrumentIndex instrument{};  // or the first leg, which has the market, decimals and hours of both, and ends first
  InstrumentIndex second_leg = kAnyInstrument;
  UserIndex user = kNobody;
  OrderNumber number;
  OrderState state = OrderState::None;
  Route route = 0;
  Route change_route = 0;  // of the latest request, which the next must not overtake
  CombinationKind combination = CombinationKind::None;
  bool ends_filled : 1 = false;   // the event that left nothing open was a fill
  bool fate_unknown : 1 = false;  // it ended with the exchange's run, while its line was down
  Routes fill_routes = 0;         // where its fills may come: its own route, and those of its reprices
  TradeDate trade_date{};         // zero in a log of release 0.1.0

  Legs legs() const noexcept { return {instrument, second_leg, combination}; }
  bool is_combination() const noexcept { return combination != CombinationKind::None; }
  Qty cancelled() const noexcept { return terms.qty - open - filled; }
  // Whether the request that made it still awaits its answer.
  bool unanswered() const noexcept {
    return state == OrderState::Queued || state == OrderState::Sent || state == OrderState::InDoubt;
  }
};
static_assert(sizeof(Order) == 128);

struct Change {
  Price price;
  Origin origin;
  std::uint32_t next_in_pool = 0;
  std::uint32_t order = 0;  // index in the Book
  Qty qty;                  // lots that a reduce removes
  RequestKind kind{};
  PriceType price_type{};
  TimeInForce time_in_force{};
  OrderState stage = OrderState::None;  // Queued, Sent or InDoubt
  Route route = 0;
};

// Of the change if there is one, else of the order itself.
inline const Origin& asker_of(const Order& order, const Change* change) noexcept {
  return change != nullptr ? change->origin : order.origin;
}

}  // namespace ordergate::oms
