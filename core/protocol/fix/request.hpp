// A client's application message, in the gateway's types.
#pragma once

#include "core/protocol/fix/tags.hpp"
#include "core/protocol/fix/terms.hpp"

namespace ordergate::fix {

// What a message says of its instrument that only the reference data can confirm. What it leaves out is zero.
struct InstrumentClaims {
  std::uint32_t multiplier = 0;
  TradeDate last_day{};
  Market market = Market::Unstated;

  bool operator==(const InstrumentClaims&) const = default;
};

struct Request {
  Stamp t0;             // zero if the client gave none
  WallTime first_sent;  // SendingTime; of a possible duplicate, OrigSendingTime
  OrderTerms terms;     // what the message leaves out is zero
  // Valid FIX that asks for what the exchange doesn't have. It is refused as an order is, not as a message.
  RejectCode unsupported = RejectCode::None;
  Tag unsupported_tag{};
  MsgType type{};
  char side = 0;  // as the client gave it
  char mass_cancel_type = 0;
  char account_type = 0;  // of a RequestForPositions
  bool has_price = false;
  bool poss_dup = false;
  bool poss_resend = false;
  OrderNumber order_number;  // OrderID
  TradeDate trade_date{};    // of a RequestForPositions, ClearingBusinessDate
  InstrumentClaims claims;
  Id cl_ord_id;   // of an inquiry, MassStatusReqID or PosReqID
  Id other_id;    // OrigClOrdID; of a status request, OrdStatusReqID
  Symbol symbol;  // the exchange's, however the message named the instrument
  Echo echo;
};

// Whether any number of reports may answer it.
constexpr bool is_inquiry(MsgType type) noexcept {
  return type == MsgType::OrderMassStatusRequest || type == MsgType::RequestForPositions;
}

constexpr bool is_request(MsgType type) noexcept {
  return type == MsgType::NewOrderSingle || type == MsgType::OrderCancelRequest ||
         type == MsgType::OrderCancelReplaceRequest || type == MsgType::OrderStatusRequest ||
         type == MsgType::OrderMassCancelRequest || is_inquiry(type);
}

}  // namespace ordergate::fix
