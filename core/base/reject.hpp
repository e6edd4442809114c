// Why a request had no effect. The numbers are in the client protocol and the log, and are never reused.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace ordergate {

enum class RejectCode : std::uint16_t {
  None = 0,
  Exchange = 1,  // `actual` is the exchange's status code

  // 100s: the request is wrong in itself, and touched no order.
  BadKind = 100,
  BadSide = 101,
  BadQty = 102,
  BadPrice = 103,
  BadPriceType = 104,
  BadTimeInForce = 105,
  BadPositionEffect = 106,
  BadAccountFlag = 107,
  BadSource = 108,
  BadSession = 109,
  BadMarket = 110,
  BadText = 111,
  BadOrderNumber = 112,
  UnknownBroker = 113,
  UnknownSymbol = 114,
  UnknownAccount = 115,
  UnknownOrder = 116,
  DuplicateOrderNumber = 117,
  NotPermitted = 118,
  PriceAndQty = 119,
  DuplicateClOrdId = 120,
  Unsupported = 121,  // `actual` is the FIX tag
  Stale = 122,
  NotTheOrders = 123,  // `actual` is the FIX tag
  BadCombination = 124,
  UnknownLeg = 125,  // in this and the next two, the numbers hold a symbol, which describe() shows
  CombinationSpelling = 126,
  LegOrder = 127,
  UnlikeLegs = 128,
  ProtectedCombination = 129,

  // 200s: the order's state forbids it.
  TooLate = 200,
  NothingToReduce = 201,
  CancelledInQueue = 202,
  ChangePending = 203,
  Superseded = 204,

  // 300s: risk controls.
  Halted = 300,
  Restricted = 301,
  OffTick = 302,
  PriceLimit = 303,
  PriceCollar = 304,
  MaxOrderQty = 305,
  MaxOrderValue = 306,
  MaxPosition = 307,
  MaxOpenValue = 308,
  MaxOpenOrders = 309,
  MaxMessageRate = 310,
  LargestOrder = 311,
  MaxGroupPosition = 312,  // both numbers are in millionths of a lot
  MaxMargin = 313,
  NoMargin = 314,
  CloseOnly = 315,
  AccountRestricted = 316,

  // 400s: the gateway can't carry it.
  NoLine = 400,
  QueueFull = 401,
  QueueExpired = 402,
  OrderCapacity = 403,
  OrderNumbersUsedUp = 404,
  TooManyChanges = 405,
  LogUnavailable = 406,
  NeverArrived = 407,
  PositionCapacity = 408,
  ExchangeReset = 409,
  DayEnded = 410,
  ClOrdIdCapacity = 411,
  MarketClosed = 412,  // `actual` is the next opening in Unix seconds, or zero; `limit` is its zone's offset in seconds
  SessionClosed = 413,
  FateUnknown = 414,
  ExpiredByAdmin = 415,
  MassCancelCapacity = 416,

  // 500s: made by the client library after a reconnection, never sent by the gateway.
  NotReceived = 500,
  OutcomeUnknown = 501,
};

// With the two numbers of a limit, where there is one. Prices are in millionths.
struct Reject {
  RejectCode code = RejectCode::None;
  std::int64_t limit = 0;
  std::int64_t actual = 0;

  constexpr explicit operator bool() const noexcept { return code != RejectCode::None; }
};

constexpr bool touched_no_order(RejectCode code) noexcept {
  return code >= RejectCode::BadKind && code < RejectCode::TooLate;
}

// A short stable label such as "max_order_qty".
std::string_view name_of(RejectCode code) noexcept;
// A sentence that names the field or the limit, and both numbers.
std::string describe(const Reject& reject);
// The same in two steps, which allocate nothing. In a pattern, %l and %a stand for the limit and the actual number,
// %L and %A for them as prices, %s for the meaning of the exchange's status, %t for a time, and %y for a symbol. What
// doesn't fit is cut.
using Sentence = std::array<char, 200>;
std::string_view pattern_of(RejectCode code) noexcept;
std::string_view fill_in(Sentence& space, std::initializer_list<std::string_view> patterns,
                         const Reject& reject) noexcept;
// The meaning of a TMP StatusCode.
std::string_view exchange_status_text(std::int64_t status) noexcept;

}  // namespace ordergate
