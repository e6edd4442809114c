// The messages of the client protocol that an application fills in and reads; docs/client-protocol.md gives their
// bytes. Each is a struct of fields, which may grow at its end, and a text that follows the fields in the frame.
#pragma once

#include "core/base/order_number.hpp"
#include "core/base/order_state.hpp"
#include "core/base/order_terms.hpp"
#include "core/base/reject.hpp"
#include "core/base/time.hpp"

namespace ordergate::native {

enum class MessageType : std::uint16_t {
  Logon = 1,
  Challenge = 2,
  Proof = 3,
  Welcome = 4,
  CaughtUp = 5,
  Logout = 6,
  Heartbeat = 7,
  NewOrder = 10,
  Change = 11,
  Report = 12,
  Command = 20,
  Rows = 21,
  Done = 22,
};

// TwfNew. Text: the symbol.
struct NewOrder {
  static constexpr auto kType = MessageType::NewOrder;

  Stamp planned;
  Stamp t0;
  OrderTerms terms;
  Tags tags;
  RequestId id{};
  std::uint32_t valid_ms = 0;  // reject it if it has waited this long for a line; 0 leaves that to the gateway
  OrderNumber order_number;    // empty: the gateway assigns one
  BrokerId broker;             // empty: the gateway's
  SubAccount sub_account;
  Market market = Market::Unstated;
  std::uint8_t reserved = 0;
};

// TwfChg. It names the order by `order`, by `order_number`, or by both.
struct Change {
  static constexpr auto kType = MessageType::Change;

  Stamp planned;
  Stamp t0;
  Price price;  // Reprice only
  Tags tags;
  RequestId id{};
  Serial order{};
  std::int32_t qty = 0;  // Reduce only. Negative: lots to remove. Positive: the wanted total, fills included
  OrderNumber order_number;
  BrokerId broker;
  RequestKind kind{};
  PriceType price_type{};       // Reprice only; zero is Limit
  TimeInForce time_in_force{};  // Reprice only; zero keeps the order's
  Market market = Market::Unstated;
  TradingSession session = TradingSession::Unstated;
  std::array<std::uint8_t, 3> reserved{};
};

// What one fill of a combination traded in one of its two instruments. The lots are the report's fill_qty.
struct LegFill {
  Price price;
  FixedText<15> symbol;
  Side side{};
};

// Something happened to a request or an order. Quantities are the order's, after the event. Text: the symbol.
struct Report {
  static constexpr auto kType = MessageType::Report;
  static constexpr std::uint8_t kAnswer = 1;       // the one final outcome of the request
  static constexpr std::size_t kFirstBytes = 112;  // as release 0.1.0 sends it

  ReportNumber number{};  // rising, with gaps; zero for a refusal that could not be logged
  SessionId session{};    // with `id`, who made the request; for a fill, who made the order
  RequestId id{};
  Serial order{};
  Price price;
  Price fill_price;
  std::int64_t reject_limit = 0;
  std::int64_t reject_actual = 0;
  Tags tags;  // the request's; for a fill, the order's
  AccountId account{};
  Qty ordered;
  Qty open;
  Qty filled;
  Qty fill_qty;
  Qty removed_qty;
  RejectCode reject = RejectCode::None;
  std::uint16_t exchange_status = 0;
  OrderNumber order_number;
  RequestKind request_kind{};
  EventKind event{};
  OrderState state{};
  Side side{};
  std::uint8_t flags = 0;
  std::array<std::uint8_t, 4> reserved{};
  TradeDate trade_date{};  // the order's; zero if there is no order
  PriceType price_type{};  // tells a limit of zero from a market order
  std::array<std::uint8_t, 3> reserved_too{};
  std::array<LegFill, 2> legs{};  // in the symbol's order; only if has_legs()

  // A session that follows gets these in every report, and any other in those with a fill.
  WallTime time;                   // by the gateway's clock
  WallTime exchange_time;          // zero unless the exchange reported it
  FixedText<32> user;              // whose order it is
  FixClOrdId fix_client_order_id;  // whole, if the request came by FIX

  std::string_view client_order_id() const noexcept {
    return fix_client_order_id.empty() ? tags.client_order_id.view() : fix_client_order_id.view();
  }
  bool has_legs() const noexcept { return !legs[0].symbol.empty(); }
};

}  // namespace ordergate::native
