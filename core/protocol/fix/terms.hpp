// FIX's enumerations, and the gateway's reports before they are put into text. The log holds these bytes so that a
// message can be sent again. The values must therefore never change, and a layout may only grow at its end.
#pragma once

#include "core/base/combination.hpp"
#include "core/base/order_number.hpp"
#include "core/base/reject.hpp"

namespace ordergate::fix {

// A ClOrdID, or another label of the client's that is echoed.
using Id = FixedText<48>;

// The session of an order whose TradingSessionID names none.
inline constexpr TradingSession kUnknownSession{'?'};

enum class MsgType : char {
  None = 0,
  Heartbeat = '0',
  TestRequest = '1',
  ResendRequest = '2',
  Reject = '3',
  SequenceReset = '4',
  Logout = '5',
  ExecutionReport = '8',
  OrderCancelReject = '9',
  Logon = 'A',
  NewOrderSingle = 'D',
  OrderCancelRequest = 'F',
  OrderCancelReplaceRequest = 'G',
  OrderStatusRequest = 'H',
  BusinessMessageReject = 'j',
  OrderMassCancelRequest = 'q',
  OrderMassCancelReport = 'r',
};

// The reason of a Reject, a BusinessMessageReject or a Logout.
enum class Why : std::uint8_t {
  None = 0,

  InvalidTag = 1,
  TagMissing = 2,
  TagNotForType = 3,
  NoValue = 4,
  BadValue = 5,
  BadFormat = 6,
  Encrypted = 7,
  CompId = 8,
  SendingTime = 9,
  InvalidMsgType = 10,
  TagRepeated = 11,
  TagOutOfOrder = 12,
  GroupOutOfOrder = 13,
  GroupCount = 14,
  BadLabel = 15,
  LowersSequence = 16,
  ThirdParty = 17,
  OrigSendingTime = 18,

  UnsupportedType = 50,
  ConditionalTagMissing = 51,
  MayHaveBeenSent = 52,
  OverMessageRate = 53,

  Version = 100,
  SequenceTooLow = 101,
  Silent = 102,
  LoggedOnAlready = 103,
  ResetNotFromOne = 104,
  Credentials = 105,
  Stopping = 106,
  DayEnded = 107,
  GapNotFilled = 108,
  ExpectsTooMuch = 109,
  YesterdaysNumbers = 110,
  Revoked = 111,
};

enum class ExecType : char {
  New = '0',
  Canceled = '4',
  Replaced = '5',
  PendingCancel = '6',
  Rejected = '8',
  PendingNew = 'A',
  Expired = 'C',
  Restated = 'D',
  PendingReplace = 'E',
  Trade = 'F',
  OrderStatus = 'I',
};

enum class OrdStatus : char {
  New = '0',
  PartiallyFilled = '1',
  Filled = '2',
  Canceled = '4',
  PendingCancel = '6',
  Rejected = '8',
  PendingNew = 'A',
  Expired = 'C',
  PendingReplace = 'E',
};

constexpr char side_of(Side side) noexcept {
  if (side == Side::Buy) return '1';
  return side == Side::Sell ? '2' : '7';  // undisclosed
}

// An ExecutionReport, an OrderCancelReject or an OrderMassCancelReport.
struct Report {
  static constexpr std::uint8_t kCopy = 1;
  static constexpr std::uint8_t kInDoubt = 2;
  static constexpr std::uint8_t kCombination = 4;
  static constexpr std::uint8_t kHasLegPrices = 8;
  static constexpr std::uint8_t kLegGroup = 16;  // the legs go into NoLegs, not into Text

  Price price;
  Price last_px;
  Price avg_px;
  std::int64_t reject_limit = 0;
  std::int64_t reject_actual = 0;
  std::uint64_t exec_id = 0;
  AccountId account{};
  Qty order_qty;
  Qty leaves_qty;
  Qty cum_qty;
  Qty last_qty;
  RejectCode reject = RejectCode::None;
  OrderNumber order_number;
  MsgType type = MsgType::ExecutionReport;
  ExecType exec_type{};
  OrdStatus ord_status{};
  char side = 0;  // FIX's
  PriceType price_type{};
  TimeInForce time_in_force{};
  MsgType answers{};          // the request that a cancel reject is for
  char mass_cancel_type = 0;  // MassCancelRequestType
  std::uint8_t flags = 0;
  TradeDate trade_date{};
  Id cl_ord_id;
  Symbol symbol;
  Id other_id;  // OrigClOrdID; in an order status, OrdStatusReqID
  LegPrices leg_last_px;
};
static_assert(sizeof(Report) == 232);

}  // namespace ordergate::fix
