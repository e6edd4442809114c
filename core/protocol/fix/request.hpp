// A client's application message, in the gateway's types.
#pragma once

#include "core/base/time.hpp"
#include "core/protocol/fix/message.hpp"

namespace ordergate::fix {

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
  bool has_price = false;
  bool poss_dup = false;
  bool poss_resend = false;
  Id cl_ord_id;
  Id other_id;  // OrigClOrdID; of a status request, OrdStatusReqID
  Symbol symbol;
};

constexpr bool is_request(MsgType type) noexcept {
  return type == MsgType::NewOrderSingle || type == MsgType::OrderCancelRequest ||
         type == MsgType::OrderCancelReplaceRequest || type == MsgType::OrderStatusRequest ||
         type == MsgType::OrderMassCancelRequest;
}

// Reads the body into a blank request. What comes from the header is the session's to fill in.
Fault decode(const Message& message, Request& request) noexcept;

}  // namespace ordergate::fix
