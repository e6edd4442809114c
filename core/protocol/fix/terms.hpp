// FIX's enumerations, and the gateway's reports before they are put into text. The log holds these bytes so that a
// message can be sent again. The values must therefore never change, and a layout may only grow at its end.
#pragma once

#include "core/base/combination.hpp"
#include "core/base/order_number.hpp"
#include "core/base/reject.hpp"
#include "core/base/time.hpp"

namespace ordergate::fix {

// A ClOrdID, or another label of the client's that is echoed.
using Id = FixedText<48>;

// The fields of a request that its reports repeat, as FIX's text. See echo.hpp.
using Echo = FixedText<192>;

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
  // FIX names these with two letters, so each has a character that no MsgType has.
  OrderMassStatusRequest = '<',
  RequestForPositions = '=',
  RequestForPositionsAck = '>',
  PositionReport = '?',
};

// As it is written in a message.
constexpr FixedText<2> letters_of(MsgType type) noexcept {
  if (type < MsgType::OrderMassStatusRequest || type > MsgType::PositionReport) return {{raw(type)}};
  return {{'A', std::string_view("FNOP")[static_cast<std::size_t>(raw(type) - raw(MsgType::OrderMassStatusRequest))]}};
}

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
  TooManyInquiries = 54,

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

// Any application message but a BusinessMessageReject.
struct Report {
  static constexpr std::uint8_t kCopy = 1;
  static constexpr std::uint8_t kInDoubt = 2;
  static constexpr std::uint8_t kCombination = 4;
  static constexpr std::uint8_t kHasLegPrices = 8;
  static constexpr std::uint8_t kLegGroup = 16;  // the legs go into NoLegs, not into Text

  Price price;  // in a PositionReport, the instrument's reference price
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
  Id cl_ord_id;  // in an answer about positions, PosReqID
  Symbol symbol;
  Id other_id;  // OrigClOrdID; in an order status, OrdStatusReqID or MassStatusReqID
  LegPrices leg_last_px;
};
static_assert(sizeof(Report) == 232);

// Why an order was cancelled, when its session sent no OrderCancelRequest for it.
enum class CancelCause : std::uint8_t {
  None = 0,
  Exchange = 1,
  TimeInForce = 2,  // the rest of an IOC or FOK order
  OtherClient = 3,
  MassCancel = 4,  // the session's own
  Halt = 5,
  Disconnection = 6,
  CancelAll = 7,
  SessionClose = 8,
};

// The rest of a report, which is the text of its record. All of it is zero in a log of release 0.1.0.
struct ReportDetail {
  static constexpr std::uint8_t kMassStatus = 1;
  static constexpr std::uint8_t kLast = 2;  // of the answers to an OrderMassStatusRequest

  WallTime exchange_time;             // zero unless the exchange reported the event
  std::int64_t position = 0;          // lots; negative is short
  std::uint32_t total = 0;            // of the reports that answer the same request
  std::uint16_t exchange_status = 0;  // of a cancel by the exchange
  CancelCause cause{};
  std::uint8_t flags = 0;
  char account_type = 0;  // AccountType
  std::array<std::uint8_t, 7> reserved{};
  Echo echo;  // the record leaves out its padding
};
static_assert(sizeof(ReportDetail) == 224);

struct DetailedReport {
  Report report;
  ReportDetail detail;
};

}  // namespace ordergate::fix
